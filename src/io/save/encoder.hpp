#pragma once

#include "io/document/node.hpp"
#include "io/enum_names.hpp"

#include <ontic/type/detail/engine_ids.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ontic::detail::io {

/// Makes nodes of values.
class Encoder {
public:
    /// Gives an entity's id, or nothing for null.
    using Numbering = std::function<std::optional<std::uint64_t>(Entity)>;

    Encoder(NodeBuilder& nodes, EngineIds ids) noexcept : nodes_(nodes), ids_(ids) {}

    /// Fails for a value that a load would refuse.
    Result<Node> encode(const Type& type, const void* value);

    /// Gives a reference's id. Without it, that is the handle's bits.
    std::function<Node(Entity)> naming;

private:
    Node any(const Type& type, void* value);
    Node enumerator(const Type& type, const void* value);
    Node reference(const Type& type, const void* value);
    Node composite(const Type& type, void* value);
    Node collection(const Type& type, const void* value);
    Node map(const Type& type, const void* value);
    Node fail(ErrorCode code, std::string_view cause);

    NodeBuilder& nodes_;
    EngineIds ids_;
    std::size_t depth_ = 0;
    Result<void> outcome_;
    std::map<const Type*, EnumNames> enums_;
    std::map<const Type*, std::vector<std::string>> alternatives_;
};

Error foreign_reference();

} // namespace ontic::detail::io
