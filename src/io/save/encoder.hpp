#pragma once

#include "backend/unknown_data.hpp"
#include "io/document/node.hpp"
#include "io/enum_names.hpp"
#include "io/unknown/element_keys.hpp"
#include "type/shared_objects.hpp"

#include <ontic/type/detail/engine_ids.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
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

    /// Fails for a value that a load would refuse. `unknown` is what a load has kept aside of it.
    Result<Node> encode(const Type& type, const void* value, const UnknownPart* unknown = nullptr);

    /// Gives a reference's id. Without it, that is the handle's bits.
    std::function<Node(Entity)> naming;
    /// Gives the name of a std::shared_ptr's object, or nothing if that is to stand in the
    /// pointer's place, as all do without this.
    std::function<std::optional<std::uint64_t>(const Type& pointer, const void* value)> sharing;
    /// Whether to fail for a value in which one object would stand twice.
    bool refuses_repeats = true;
    /// Gives an unknown member or element, with its name as the key. Without it, they are left out.
    std::function<Node(const UnknownPart&, NodeBuilder&)> unknown_value;
    /// Gives what is unknown of a std::shared_ptr's object, from what was found at the pointer.
    std::function<const UnknownPart*(const Type&, const std::shared_ptr<void>&, const UnknownPart*)>
        unknown_of_object;

private:
    using Unknown = const UnknownPart*;

    Node any(const Type& type, void* value, Unknown unknown);
    Node enumerator(const Type& type, const void* value);
    Node reference(const Type& type, const void* value, Unknown unknown);
    Node shared_pointer(const Type& type, void* value, Unknown unknown);
    Node composite(const Type& type, void* value, Unknown unknown);
    Node collection(const Type& type, const void* value, Unknown unknown);
    Node map(const Type& type, const void* value, Unknown unknown);
    /// What is unknown of each element of an array, a collection or a map; or nothing.
    std::vector<Unknown> match(const Type& type, const void* value, Unknown unknown);
    void add_unknown(const Type& type, Unknown unknown);
    Node fail(ErrorCode code, std::string_view cause);

    NodeBuilder& nodes_;
    EngineIds ids_;
    std::size_t depth_ = 0;
    std::unique_ptr<SharedObjects> written_; ///< Those in the place of their pointers.
    std::unique_ptr<ElementKeys> element_keys_;
    Result<void> outcome_;
    std::map<const Type*, EnumNames> enums_;
    std::map<const Type*, std::vector<std::string>> alternatives_;
};

Error foreign_reference();

/// `{"$object": name}` stands for a pointer to one of the file's "objects".
inline constexpr std::string_view object_key = "$object";

/// That name, or null for any other node.
[[nodiscard]] inline const Node* named_object(const Node& node) noexcept {
    return node.size == 1 ? node.find(object_key) : nullptr;
}

} // namespace ontic::detail::io
