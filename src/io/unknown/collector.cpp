#include "collector.hpp"

#include "io/load/decoder.hpp"
#include "io/save/encoder.hpp"
#include "kind/schema_index.hpp"
#include "origins.hpp"

#include <ontic/core/detail/mix.hpp>

#include <algorithm>
#include <iterator>

namespace ontic::detail::io {

UnknownCollector::UnknownCollector(UnknownFile& file, const Document& document, Decoder& decoder)
    : file_(file), decoder_(decoder), packer_(file.bytes), element_keys_(decoder.ids),
      objects_(document.root.find("objects")) {
    const auto add_origin = [&](const Node& source) {
        UnknownFile::Origin& origin = file.origins.emplace_back();
        origin.format = Versions{source}.format();
        for (const Node& version : items_of(source.find("versions"))) {
            if (const auto number = static_cast<std::uint32_t>(version.whole()->bits); number != 1)
                origin.versions.emplace(*version.key, number);
        }
    };
    add_origin(document.root);
    for (const Node& origin : items_of(document.root.find("origins"))) add_origin(origin);
}

void UnknownCollector::add(Sort sort, std::string_view name, const Node& value) {
    std::size_t origin = decoder_.origin();
    const Node* const inner = unwrap_origin(value, file_.origins.size(), origin);
    Node member = inner != nullptr ? *inner : value;
    survey(member, origin);
    member.key = &name;
    Node named{Node::Sort::object, 0, 1};
    named.children = &member;

    const std::size_t end = file_.bytes.size();
    packer_.pack(named);
    const auto [stored, added] = offsets_.emplace(as_text(Bytes{file_.bytes}.subspan(end)), end);
    if (!added) file_.bytes.resize(end);
    open_.push_back({sort, static_cast<std::uint32_t>(origin), stored->second, &file_});
}

void UnknownCollector::add_entity(const Node& entity) {
    nodes_.clear();
    for (const std::string_view key : {"kind", "without", "fields", "components"}) {
        if (const Node* part = entity.find(key)) nodes_.add(*part, part->key);
    }
    const std::string_view kind = entity.find("kind") != nullptr ? entity.find("kind")->text() : "";
    add(Sort::whole, kind, nodes_.object(0));

    const Node* const id = entity.find("id");
    const std::uint64_t digest = combine(hash_text(kind), id != nullptr ? fingerprint(*id) : 0);
    if (entities.empty()) file_.first_unknown = digest;
    entities.insert(digest);
}

void UnknownCollector::survey(const Node& value, std::size_t origin) {
    if (const Node* inner = unwrap_origin(value, file_.origins.size(), origin))
        return survey(*inner, origin);
    if (const Node* name = file_.origins[origin].format != 1 ? named_object(value) : nullptr) {
        if (const Node* object = objects_.find(id_text(*name).value_or(""))) {
            if (file_.named_objects.try_emplace(std::string{*object->key}).second)
                waiting_.push_back(object);
            return;
        }
    }
    if (value.is_whole() || !value.text().empty()) note_id(value, origin);
    for (const Node& item : value.items()) {
        if (item.key != nullptr && !item.key->empty()) note_id(Node::view_of(*item.key), origin);
        survey(item, origin);
    }
}

void UnknownCollector::note_id(const Node& id, std::size_t origin) {
    const Decoder::From from{decoder_, origin};
    if (const std::optional<Entity> target = decoder_.references.find(0, id))
        file_.origins[origin].targets.try_emplace(*id_text(id), *target);
}

void UnknownCollector::nest(std::size_t mark, std::uint64_t key) {
    if (open_.size() != mark) nest_always(mark, key);
}

void UnknownCollector::nest_always(std::size_t mark, std::uint64_t key) {
    const auto first = open_.begin() + static_cast<std::ptrdiff_t>(mark);
    UnknownPart outer = {.key = key};
    outer.parts.assign(std::make_move_iterator(first), std::make_move_iterator(open_.end()));
    open_.erase(first, open_.end());
    open_.push_back(std::move(outer));
}

void UnknownCollector::nest_element(std::size_t mark, const Type& container, const void* item,
                                    const void* mapped) {
    // A list of numbers or texts has no parts at all.
    const TypeSort sort = decoder_.ids.sort_of(container.element());
    if (mapped == nullptr && (sort == TypeSort::number || sort == TypeSort::text)) return;
    nest_always(mark, element_keys_.key_of(container, item, mapped));
    if (mapped == nullptr) open_.back().label = element_keys_.label_of(container.element(), item);
}

/// Those without parts stay only to mark the places of the others.
void UnknownCollector::close_elements(std::size_t mark) {
    const auto is_known = [](const UnknownPart& element) { return element.parts.empty(); };
    if (std::ranges::all_of(std::span{open_}.subspan(mark), is_known)) open_.resize(mark);
}

UnknownPart UnknownCollector::take(std::uint64_t key) {
    nest_always(0, key);
    UnknownPart all = std::move(open_.back());
    open_.clear();
    return all;
}

void UnknownCollector::finish() {
    while (!waiting_.empty()) {
        const Node& node = *waiting_.back();
        waiting_.pop_back();
        add(Sort::member, {}, node);
        const std::string name{*node.key};
        UnknownFile::Object& object = file_.named_objects[name];
        object.part = std::move(take().parts[0]);
        const auto& known = decoder_.objects.all();
        if (const auto live = known.lower_bound({name, 0});
            live != known.end() && live->first.first == name) {
            object.live = live->second.owner;
            object.signature = live->first.second;
        }
    }
    file_.key_texts = packer_.keys();
    file_.keys.assign(file_.key_texts.begin(), file_.key_texts.end());
    file_.bytes.shrink_to_fit();
}

} // namespace ontic::detail::io
