#pragma once

#include "node.hpp"

#include <ontic/io/value_type.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace ontic::detail::io {

/// The key that names a variant's alternative: its type's name, or else what sort of value it is.
[[nodiscard]] std::string alternative_name(const ValueType& variant, std::size_t index);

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
    Node number(const ValueType& type, const void* value);
    Node reference(const ValueType& type, const void* value);
    Node composite(const ValueType& type, void* value);
    Node collection(const ValueType& type, const void* value);
    Node map(const ValueType& type, const void* value);
    Node fail(ErrorCode code, std::string_view cause);

    NodeBuilder& nodes_;
    Numbering numbering_;
    std::size_t depth_ = 0;
    Result<void> outcome_;
};

Error foreign_reference();

} // namespace ontic::detail::io
