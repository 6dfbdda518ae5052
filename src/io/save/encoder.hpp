#pragma once

#include "io/document/node.hpp"
#include "io/enum_names.hpp"

#include <ontic/type/type.hpp>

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

    /// Without a numbering, a reference is its handle's bits.
    explicit Encoder(NodeBuilder& nodes, Numbering numbering = {}) noexcept
        : nodes_(nodes), numbering_(std::move(numbering)) {}

    /// Fails for a value that a load would refuse.
    Result<Node> encode(const ValueType& type, const void* value);

    /// If it is set, it gives a reference's id in place of the numbering.
    std::function<Node(Entity)> naming;

private:
    Node any(const ValueType& type, void* value);
    Node enumerator(const ValueType& type, const void* value);
    Node reference(const ValueType& type, const void* value);
    Node composite(const ValueType& type, void* value);
    Node collection(const ValueType& type, const void* value);
    Node map(const ValueType& type, const void* value);
    Node fail(ErrorCode code, std::string_view cause);

    NodeBuilder& nodes_;
    Numbering numbering_;
    std::size_t depth_ = 0;
    Result<void> outcome_;
    std::map<const ValueType*, EnumNames> enums_;
    std::map<const ValueType*, std::vector<std::string>> alternatives_;
};

Error foreign_reference();

} // namespace ontic::detail::io
