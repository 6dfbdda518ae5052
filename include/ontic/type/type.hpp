#pragma once

#include <ontic/type/detail/type_data.hpp>

#include <cstddef>
#include <span>
#include <string_view>

namespace ontic {

/// A member of a struct.
struct TypeMember : detail::MemberData {
    static constexpr std::size_t no_offset = ~std::size_t{0};

    /// Its `name<>`, or else its identifier.
    [[nodiscard]] constexpr std::string_view name() const noexcept { return naming.name; }

    /// Its address in `whole`, which must be a value of the struct.
    [[nodiscard]] void* in(void* whole) const {
        return offset != no_offset ? static_cast<std::byte*>(whole) + offset : locate(whole);
    }
    [[nodiscard]] const void* in(const void* whole) const {
        return in(const_cast<void*>(whole)); // Sound: it only finds an address.
    }

    /// `type()` gives its Type.
    detail::TypeRef type = nullptr;
    /// In bytes. It is `no_offset` for a member that only a function or a virtual base leads to.
    std::size_t offset = no_offset;
    /// Saves and `hash` leave it out.
    bool transient = false;
};

/// What Ontic knows of a type at run time. Saves, `hash` and the inspector all work from this.
/// `type_of<T>()` gives that of a C++ type, and <ontic/type/builder.hpp> makes new ones. A Type
/// never changes, so any thread may read it.
class Type : public detail::TypeData {
public:
    /// The name that saves know a struct or an enum by: its `name<>`, or else its identifier. A
    /// number or a standard type has the name that the compiler gives it.
    [[nodiscard]] constexpr std::string_view name() const noexcept {
        return naming.name.empty() ? label : naming.name;
    }

    /// In bytes.
    using Lifetime::alignment;
    using Lifetime::size;

    /// A struct's members in the order of their declaration, or of its attribute `members`, with
    /// the transient ones. Empty for any other type, and where reflection can't see inside.
    [[nodiscard]] constexpr std::span<const TypeMember> members() const noexcept {
        return declared;
    }
};

} // namespace ontic
