#pragma once

#include <ontic/adapters/bridge/foreign_type.hpp>
#include <ontic/core/result.hpp>
#include <ontic/kind/detail/diagnosis.hpp>

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ontic {

namespace detail {

struct RustDialect {
    std::string_view crate;
    bool derives_component;
};

Result<std::string> write_mirrors(std::span<const ForeignType* const> types, RustDialect dialect);

} // namespace detail

namespace bridge {

template <class Engine>
class World;

/// A list of the components that Rust is to see.
template <class Engine>
class Mirrors {
public:
    /// Adds each kind's components and `Kind` tags.
    template <class... K>
    Mirrors& kinds() {
        (add_kind<K>(), ...);
        return *this;
    }

    template <class... C>
    Mirrors& components() {
        return add(detail::List<C...>{});
    }

    /// Rust source with a `#[repr(C)]` struct for each, and a function `bindings()` that binds them
    /// all. It fails if two would get one name.
    [[nodiscard]] Result<std::string> rust_source() const {
        return detail::write_mirrors(types_, {Engine::crate, Engine::derives_component});
    }

private:
    friend class World<Engine>;

    template <class K>
    void add_kind() {
        if constexpr (detail::check_kind<K>())
            add(detail::ComponentsOf<detail::FieldsOf<K>>{} + detail::TagsOf<K>{});
    }

    template <class... C>
    Mirrors& add(detail::List<C...> /*components*/) {
        if constexpr ((detail::check_component<C>() && ...))
            (types_.push_back(&detail::foreign_type<Engine, C>), ...);
        return *this;
    }

    std::vector<const detail::ForeignType*> types_;
};

} // namespace bridge

} // namespace ontic
