#include "object_table.hpp"

#include <string>

namespace ontic::detail::io {

ObjectTable::ObjectTable(EngineIds ids) : hasher_(ids) {
    objects_.rank = [this](const Type& type, const void* item) {
        return hasher_.hash(type, item, 0);
    };
}

Result<void> ObjectTable::write(Encoder& encoder, NodeBuilder& nodes) {
    std::uint64_t named = 0;
    for (std::size_t i = 0; i != objects_.size(); ++i) {
        const bool listed = objects_[i].pointers > 1 || objects_.may_hold(*objects_[i].type);
        names_.push_back(listed ? std::optional{named++} : std::nullopt);
    }
    if (named == 0) return {};
    const std::size_t mark = nodes.mark();
    for (std::size_t i = 0; i != names_.size(); ++i) {
        if (!names_[i]) continue;
        const Type& type = *objects_[i].type;
        const Result<Node> node = encoder.encode(type, objects_[i].owner.get());
        if (!node) {
            return Error::join(node.error().code(),
                               {"a shared ", type.name(), ": ", node.error().message()});
        }
        nodes.add(std::to_string(*names_[i]), *node);
    }
    nodes.add("objects", nodes.object(mark));
    return {};
}

std::optional<std::uint64_t> ObjectTable::name_of(const Type& pointer, const void* value) const {
    // A stand-in may have made the object just now.
    const std::optional<std::size_t> number = objects_.find(pointer, value);
    return number ? names_[*number] : std::nullopt;
}

} // namespace ontic::detail::io
