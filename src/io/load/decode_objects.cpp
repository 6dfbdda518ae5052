#include "decoder.hpp"
#include "io/document/wording.hpp"
#include "io/save/encoder.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/core/detail/mix.hpp>

// Pointers to the file's "objects". A pointer is given its object at once, with a default value,
// and the object is read when the outermost value has been. So a ring closes, and a chain of any
// length fits the stack. Before one of the game's functions is given a value, such as an upgrade,
// the objects that the value leads to are read too, as far as the stack allows.

namespace ontic::detail::io {

namespace {

/// With more values than this open around it, an object waits for its turn.
constexpr std::size_t most_open = 2 * deepest;

} // namespace

const Node* Decoder::object_name(const Node& node) const noexcept {
    return versions.stated() && versions.format() == 1 ? nullptr : named_object(node);
}

const Node* Decoder::object_node(const Node& name) {
    const std::optional<std::string> text = id_text(name);
    if (!text) return expected("an object's name, which is a string or an integer", name), nullptr;
    const Node* const table = document_.root.find("objects");
    if (!object_index_) object_index_.emplace(table);
    if (const Node* found = object_index_->find(*text)) return found;
    Suggestion suggestion{*text};
    for (const Node& object : items_of(table)) suggestion.consider(*object.key);
    fail(name, joined({R"("objects" has no )", in_quotes(*text), suggestion.text()}));
    return nullptr;
}

bool Decoder::shared_pointer(const Type& type, void* value, std::vector<Layer>& layers) {
    // The last layer that names an object replaces those before it.
    for (std::size_t i = layers.size(); i-- != 0;) {
        const Node* const name = object_name(*layers[i].node);
        if (name == nullptr) {
            layers[i].node = unwrap_present(layers[i].node);
        } else if (i + 1 == layers.size()) {
            layers.clear();
            return point_to(type, value, *name);
        } else {
            // Later layers change it, so this pointer gets a copy of its own.
            const Node* const node = object_node(*name);
            type.clear(value);
            layers[i] = {node, 0};
            layers.erase(layers.begin(), layers.begin() + static_cast<std::ptrdiff_t>(i));
            return node != nullptr;
        }
    }
    return true;
}

bool Decoder::point_to(const Type& type, void* value, const Node& name) {
    if (recorded != nullptr)
        return type.share(value, (*recorded)[static_cast<std::size_t>(name.bits)].owner), true;
    const Node* const node = object_node(name);
    if (node == nullptr) return false;
    const Type& element = type.element();
    ObjectKey key = {std::string{*node->key}, element.identity->signature};
    if (object_uses != nullptr) {
        const bool first = object_uses->keys.insert(key).second;
        object_uses->digest =
            combine_all(object_uses->digest, hash_text(key.first), first ? fingerprint(*node) : 0);
    }
    FileObject* object = objects.find(key, element);
    if (object != nullptr) {
        type.share(value, object->owner);
    } else if (type.engage != nullptr) {
        type.engage(value);
        object = &objects.add({std::move(key), &element, type.owner(value), node, true});
    } else {
        if (open_ > most_open) {
            return fail(name,
                        joined({"a chain or a ring of objects needs a default constructor for ",
                                element.name()}),
                        ErrorCode::out_of_capacity);
        }
        ValueBuffer box;
        if (!read_object(element, *node, nullptr, box)) return false;
        type.insert(value, box.get(), nullptr);
        object = &objects.add({std::move(key), &element, type.owner(value), nullptr, true});
    }
    if (object->unread != nullptr) objects.waiting.push_back(object);
    return true;
}

bool Decoder::read_object(const Type& type, const Node& node, void* value, ValueBuffer& box) {
    // It belongs to the file, and not to the entity or the prefab that has led to it.
    const From file{*this, std::size_t{0}};
    UnknownCollector* gatherer = open_ == 0 ? collector : nullptr;
    std::string subject{type.name()};
    References scope = references.outer != nullptr ? *references.outer : references;
    Notes* said = notes != nullptr ? notes : object_notes;
    Versions others = overrides != nullptr ? file_versions_ : Versions{};
    const auto exchange = [&] {
        if (overrides != nullptr) std::swap(versions, others);
        subject_.swap(subject);
        std::swap(references, scope);
        std::swap(notes, said);
        std::swap(collector, gatherer);
    };
    exchange();
    const Guard back{exchange};
    const Layer layer = {&node, 0};
    return value != nullptr ? read(type, value, {&layer, 1}) : make(type, box, {&layer, 1});
}

bool Decoder::read_waiting(std::size_t mark) {
    if (objects.waiting.size() == mark || open_ > most_open) return true;
    const Opened opened{*this};
    for (ValueBuffer unused; objects.waiting.size() > mark;) {
        FileObject& object = *objects.waiting.back();
        objects.waiting.pop_back();
        const Node* const node = std::exchange(object.unread, nullptr);
        if (node != nullptr && !read_object(*object.type, *node, object.owner.get(), unused))
            return false;
    }
    return true;
}

} // namespace ontic::detail::io
