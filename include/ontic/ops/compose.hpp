#pragma once

#include <ontic/kind/impute.hpp>
#include <ontic/ops/spawn.hpp>

#include <type_traits>
#include <utility>

namespace ontic {

/// A `K` being filled in, field by field; see `compose`. Calls on an lvalue change or copy it, and
/// calls on an rvalue move it.
template <class K>
class Composer {
public:
    constexpr Composer() = default;
    constexpr explicit Composer(K start) : kind_(std::move(start)) {}

    template <class V>
    constexpr Composer& impute(V&& value) & {
        ontic::impute(kind_, std::forward<V>(value));
        return *this;
    }
    template <class V>
    [[nodiscard]] constexpr Composer impute(V&& value) && {
        return std::move(impute(std::forward<V>(value)));
    }
    template <class V>
    [[nodiscard]] constexpr Composer impute(V&& value) const& {
        return Composer{*this}.impute(std::forward<V>(value));
    }

    template <detail::FixedString Name, class V>
    constexpr Composer& impute(V&& value) & {
        ontic::impute<Name>(kind_, std::forward<V>(value));
        return *this;
    }
    template <detail::FixedString Name, class V>
    [[nodiscard]] constexpr Composer impute(V&& value) && {
        return std::move(impute<Name>(std::forward<V>(value)));
    }
    template <detail::FixedString Name, class V>
    [[nodiscard]] constexpr Composer impute(V&& value) const& {
        return Composer{*this}.template impute<Name>(std::forward<V>(value));
    }

    /// The struct as it stands. Computed fields are worked out at spawn, not here.
    [[nodiscard]] constexpr const K& value() const& noexcept { return kind_; }
    [[nodiscard]] constexpr K value() && { return std::move(kind_); }

    template <class B>
    Result<IdOf<B>> spawn_into(B& backend) const& {
        return ontic::spawn_into(backend, kind_);
    }
    template <class B>
    Result<IdOf<B>> spawn_into(B& backend) && {
        return ontic::spawn_into(backend, std::move(kind_));
    }

private:
    K kind_ = {};
};

/// Starts a `K` from its defaults: `compose<Player>().impute(Transform{1, 2,
/// 0}).spawn_into(world)`.
template <class K>
[[nodiscard]] constexpr Composer<K> compose() {
    static_assert(
        std::is_default_constructible_v<K>,
        "ontic: this kind has a field with no default; start from a value: compose(K{...})");
    if constexpr (std::is_default_constructible_v<K>) {
        static_cast<void>(detail::check_kind<K>());
        return {};
    } else {
        detail::bad_result_access(detail::ill_formed());
    }
}

/// Starts from `start`.
template <class K>
[[nodiscard]] constexpr Composer<K> compose(K start) {
    static_cast<void>(detail::check_kind<K>());
    return Composer<K>{std::move(start)};
}

} // namespace ontic
