#pragma once

#include <ontic/type/type.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

// Built types that were defined alike have one identity, so a backend's values still belong to a
// schema that is built again. Backends compare identities by address. So the living ones are listed
// for the whole program, by their shapes.

namespace ontic::detail {

/// All that decides what a built type's values are and mean. Defaults and earlier names don't.
class TypeShape {
public:
    TypeShape& add(std::uint64_t number);
    TypeShape& add(std::string_view text);
    /// Whoever holds the shape's identity has to keep this one alive.
    TypeShape& add(const TypeInfo& inner);

    /// The same one for as long as anybody holds it. Several threads may call this at once.
    [[nodiscard]] std::shared_ptr<const TypeInfo> identity(std::uint64_t signature) const;

private:
    std::string bytes_;
};

} // namespace ontic::detail
