#pragma once

#include <ontic/backend/detail/raw.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/kind/detail/parts.hpp>
#include <ontic/ops/operations.hpp>

#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

// Ways of writing several components: each looked up when it is needed, all looked up beforehand,
// or all-or-nothing.

namespace ontic::detail {

/// What an update does to one component: sets it, erases it, or neither.
template <class C>
struct Assignment {
    std::optional<C> value;
    bool erases;
};

/// Goes to the adapter for each component.
template <class B>
struct DirectWriters {
    B* backend;

    template <class C>
    ONTIC_INLINE Result<void> set(IdOf<B> id, std::type_identity_t<C>&& value) const {
        return Raw<B>::template set<C>(*backend, id, std::move(value));
    }
};

/// Holds the adapter's writer for each component, so that a refusal comes before the first change
/// and many entities share one lookup.
template <class B, class Components>
class Writers;

template <class B, class... Component>
class Writers<B, List<Component...>> {
    template <class C>
    using Writer = decltype(Raw<B>::template writer<C>(std::declval<B&>()));

    template <class C>
    static constexpr bool set_can_fail =
        !std::is_nothrow_move_constructible_v<C> ||
        (std::is_move_assignable_v<C> && !std::is_nothrow_move_assignable_v<C>) ||
        is_result<decltype(std::declval<Writer<C>&>().set(std::declval<IdOf<B>>(),
                                                          std::declval<C>()))>;

public:
    static constexpr bool erase_can_fail =
        (is_result<decltype(std::declval<Writer<Component>&>().erase(std::declval<IdOf<B>>()))> ||
         ...);
    static constexpr bool can_fail = erase_can_fail || (set_can_fail<Component> || ...);

    ONTIC_INLINE explicit Writers([[maybe_unused]] B* backend)
        : held_{{Raw<B>::template writer<Component>(*backend)}...} {}

    /// The first refusal. Nothing else may be called after one.
    [[nodiscard]] ONTIC_INLINE Result<void> status() {
        return try_each(List<List<Component>...>{},
                        [&]<class C>(List<C>) ONTIC_INLINE_LAMBDA -> Result<void> {
                            if constexpr (requires(Writer<C>& writer) { writer.status(); }) {
                                return this->template held<C>().status();
                            } else {
                                return {};
                            }
                        });
    }

    template <class C>
    ONTIC_INLINE Result<void> set(IdOf<B> id, std::type_identity_t<C>&& value) {
        return as_result([&]() ONTIC_INLINE_LAMBDA { return held<C>().set(id, std::move(value)); });
    }
    template <class C>
    ONTIC_INLINE Result<void> erase(IdOf<B> id) {
        return as_result([&]() ONTIC_INLINE_LAMBDA { return held<C>().erase(id); });
    }

private:
    template <class C>
    ONTIC_INLINE Writer<C>& held() noexcept {
        return at<first_true<std::is_same_v<C, Component>...>>(held_);
    }

    Pack<Writer<Component>...> held_;
};

/// Remembers what one entity had, and puts it back at the end of the scope unless dismissed. The
/// components are listed with the needed ones first.
template <class B, class Components>
class Rollback;

template <class B, class... Component>
class Rollback<B, List<Component...>> {
public:
    Rollback(B& backend, IdOf<B> id) noexcept : backend_(backend), id_(id) {}
    Rollback(const Rollback&) = delete;
    Rollback& operator=(const Rollback&) = delete;
    ~Rollback() {
        if (armed_) restore(std::index_sequence_for<Component...>{});
    }

    void dismiss() noexcept { armed_ = false; }

    /// Call before `C` is set or erased. A plain value is copied; any other is moved out of the
    /// entity, since copying it may not compile, and only if `may_move`. A share may be other
    /// entities' too, so it is copied or not remembered at all.
    template <class C>
    ONTIC_INLINE void remember(bool may_move) {
        Before<C>& before = at<first_true<std::is_same_v<C, Component>...>>(before_);
        auto current = Raw<B>::template peek<C>(backend_, id_);
        if (!current) {
            before.absent = true;
        } else if constexpr (is_share<C>) {
            if constexpr (std::is_copy_constructible_v<C>) before.value.emplace(*current);
        } else if (may_move || std::is_trivially_copyable_v<C>) {
            // Sound: the backend is not const, and neither is what it stores.
            before.value.emplace(std::move(const_cast<C&>(*current)));
        }
    }

    /// `remember` and `set` with one lookup. False, with nothing done, unless the backend can.
    template <class C>
    ONTIC_INLINE bool exchange(const C& value)
        requires requires(B& backend, IdOf<B> id) {
            Raw<B>::A::template find_assignable<C>(backend, id);
        }
    {
        C* current = Raw<B>::A::template find_assignable<C>(backend_, id_);
        if (current == nullptr) return false;
        at<first_true<std::is_same_v<C, Component>...>>(before_).value.emplace(*current);
        std::construct_at(current, value);
        return true;
    }

private:
    template <class C>
    struct Before {
        std::optional<C> value;
        bool absent = false;
    };

    template <std::size_t... I>
    ONTIC_COLD void restore(std::index_sequence<I...> /*indices*/) noexcept {
        if (!Raw<B>::alive(backend_, id_)) return;
        (put_back(at<I>(before_)), ...);
        (take_away(at<sizeof...(I) - 1 - I>(before_)), ...);
    }

    template <class C>
    void put_back([[maybe_unused]] Before<C>& before) noexcept {
        if constexpr (Raw<B>::template supports<C>) {
            if (!before.value) return;
            C& value = *before.value;
            static_cast<void>(catch_all([&]() ONTIC_INLINE_LAMBDA {
                return Raw<B>::template set<C>(backend_, id_, std::move(value));
            }));
        }
    }

    template <class C>
    void take_away(const Before<C>& before) noexcept {
        if (!before.absent) return;
        static_cast<void>(catch_all(
            [&]() ONTIC_INLINE_LAMBDA { return Raw<B>::template erase<C>(backend_, id_); }));
    }

    B& backend_;
    IdOf<B> id_;
    Pack<Before<Component>...> before_ = {};
    bool armed_ = true;
};

/// Takes `Rollback`'s place where no write can fail.
struct NoRollback {
    template <class B>
    NoRollback(B& /*backend*/, IdOf<B> /*id*/) noexcept {}
    void dismiss() noexcept {}
    template <class C>
    void remember(bool /*may_move*/) noexcept {}
};

/// Puts `value` on the entity as field `F`, through the field's `custom` function if it has one.
template <class F, class B, class W, class V>
ONTIC_INLINE Result<void> write_field([[maybe_unused]] B& backend, IdOf<B> id,
                                      [[maybe_unused]] W& writers, V& value) {
    if constexpr (!F::custom) {
        return writers.template set<typename F::Component>(id, to_component<F>(value));
    } else if constexpr (requires {
                             F::template function<CustomTag>(backend, id, std::move(value));
                         }) {
        return as_result([&]() ONTIC_INLINE_LAMBDA {
            return F::template function<CustomTag>(backend, id, std::move(value));
        });
    } else if constexpr (requires { F::template function<CustomTag>(backend, id, value); }) {
        return as_result([&]() ONTIC_INLINE_LAMBDA {
            return F::template function<CustomTag>(backend, id, value);
        });
    } else {
        static_assert(never<F>,
                      "ontic: custom(fn) needs a function that takes this backend, its id "
                      "and the field's value: [](auto& backend, auto id, T value)");
        return {};
    }
}

template <class K, class F>
inline constexpr Action spawn_action = action_on<K, F>("spawn");
template <class K, class F>
inline constexpr Action update_action = action_on<K, F>("update");

} // namespace ontic::detail
