#include "object_table.hpp"

#include <string>

namespace ontic::detail::io {

ObjectTable::ObjectTable(EngineIds ids) : hasher_(ids) {
    objects_.rank = [this](const Type& type, const void* item) {
        return hasher_.hash(type, item, 0);
    };
}

std::uint64_t ObjectTable::list(std::size_t number) {
    names_.resize(objects_.size());
    return *(names_[number] = names_[number].value_or(0));
}

Result<void> ObjectTable::write(Encoder& encoder, NodeBuilder& nodes) {
    std::uint64_t named = 0;
    names_.resize(objects_.size());
    for (std::size_t i = 0; i != objects_.size(); ++i) {
        if (names_[i] || objects_[i].pointers > 1 || objects_.may_hold(*objects_[i].type))
            names_[i] = named++;
    }
    for (std::size_t i = 0; i != names_.size(); ++i) {
        if (!names_[i]) continue;
        const Type& type = *objects_[i].type;
        const std::shared_ptr<void>& object = objects_[i].owner;
        const Result<Node> node = encoder.encode(
            type, object.get(),
            encoder.unknown_of_object ? encoder.unknown_of_object(type, object, nullptr) : nullptr);
        if (!node) {
            return Error::join(node.error().code(),
                               {"a shared ", type.name(), ": ", node.error().message()});
        }
        nodes.add(std::to_string(*names_[i]), *node);
    }
    return {};
}

std::shared_ptr<LiveObjects> ObjectTable::listed() const {
    auto all = std::make_shared<LiveObjects>();
    for (std::size_t i = 0; i != names_.size(); ++i) {
        const SharedObjects::Object& object = objects_[i];
        if (names_[i])
            all->remember({{std::to_string(*names_[i]), object.type->identity->signature},
                           object.type,
                           object.owner});
    }
    return all;
}

std::optional<std::uint64_t> ObjectTable::name_of(const Type& pointer, const void* value) const {
    // A stand-in may have made the object just now.
    const std::optional<std::size_t> number = objects_.find(pointer, value);
    return number ? names_[*number] : std::nullopt;
}

} // namespace ontic::detail::io
