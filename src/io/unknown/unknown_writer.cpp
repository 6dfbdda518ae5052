#include "unknown_writer.hpp"

#include "blank_entities.hpp"
#include "io/document/ids.hpp"
#include "origins.hpp"

#include <algorithm>

namespace ontic::detail::io {

namespace {

/// A save numbers its other objects.
std::string kept_object_name(std::size_t number) { return "kept" + std::to_string(number); }

} // namespace

void UnknownWriter::survey() {
    if (!unknown_.data) return;
    NodeBuilder scratch;
    for (const Entity entity : saved_entities_.unknown) {
        scratch.clear();
        add_entity(entity, scratch);
        if (const Node* kind = scratch.object(0).find("kind")) kinds.emplace(kind->text());
    }
    for (const UnknownPart* part : unknown_.parts) survey(*part, scratch);
    for (const auto& [key, setting] : unknown_.data->settings) survey(setting.part, scratch);
    for (const auto& [serial, load] : unknown_.data->loads) {
        for (const UnknownFile::Object& object : load.file->known_objects) {
            const auto number = objects_.find(object.live.lock().get(), object.signature);
            if (!number) continue;
            known_objects_[*number] = &object.part;
            survey(object.part, scratch);
        }
    }
    add_scopes(scratch);
    add_objects(scratch);
}

void UnknownWriter::survey(const UnknownPart& part, NodeBuilder& scratch) {
    for (const UnknownPart& inner : part.parts) survey(inner, scratch);
    if (part.file == nullptr || part.sort == UnknownPart::Sort::whole ||
        part.sort == UnknownPart::Sort::without)
        return;
    scratch.clear();
    value_of(part, scratch);
}

void UnknownWriter::equip(Encoder& encoder) {
    encoder.unknown_value = [this](const UnknownPart& part, NodeBuilder& nodes) {
        return value_of(part, nodes);
    };
    if (known_objects_.empty()) return;
    encoder.unknown_of_object = [this](const Type& type, const std::shared_ptr<void>& object,
                                       const UnknownPart* in_place) {
        // A stand-in makes a new object each time.
        const auto number = objects_.find(object.get(), type.identity->signature);
        const auto known = number ? known_objects_.find(*number) : known_objects_.end();
        return known != known_objects_.end() ? known->second : number ? nullptr : in_place;
    };
}

UnknownWriter::Source& UnknownWriter::source_of(const UnknownFile& file, std::size_t origin) {
    const UnknownFile::Origin& own = file.origins[origin];
    if (const auto known = sources_.find(&own); known != sources_.end()) return known->second;
    Source source = {&file, &own,
                     own.format == format_version && own.versions == source_.schema->versions};
    for (const auto& [id, target] : own.targets) {
        const auto place = target ? saved_entities_.place_of(target) : std::nullopt;
        const Node now = place ? ids_.node(static_cast<std::size_t>(*place)) : Node{};
        if (id_text(now) != id) source.renamed.emplace(id, now);
    }
    return sources_.emplace(&own, std::move(source)).first->second;
}

Node UnknownWriter::number_of(Source& source) {
    if (!source.number) {
        source.number = listed_.size();
        listed_.push_back(&source);
    }
    return Node::of(*source.number);
}

Node UnknownWriter::value_of(const UnknownPart& part, NodeBuilder& nodes) {
    const Node value = unpacked(part, nodes);
    Node made = wrapped(value, source_of(*part.file, part.origin), nodes);
    made.key = value.key;
    return made;
}

Node UnknownWriter::wrapped(const Node& value, Source& source, NodeBuilder& nodes, bool always) {
    std::size_t origin = 0;
    if (const Node* inner = unwrap_origin(value, source.file->origins.size(), origin))
        return wrapped(*inner, source_of(*source.file, origin), nodes, always);
    bool stale = always || !source.current;
    const Node made = rewritten(value, source, nodes, stale);
    if (!stale) return made;
    const std::size_t mark = nodes.mark();
    nodes.add(number_of(source), &from_key);
    nodes.add(made, &value_key);
    return nodes.object(mark);
}

Node UnknownWriter::rewritten(const Node& value, Source& source, NodeBuilder& nodes, bool& stale) {
    const UnknownFile& file = *source.file;
    if (std::size_t origin = 0; unwrap_origin(value, file.origins.size(), origin) != nullptr)
        return wrapped(value, source, nodes, true);
    const std::size_t mark = nodes.mark();
    if (const Node* name = source.origin->format != 1 ? named_object(value) : nullptr) {
        if (const auto object = file.named_objects.find(id_text(*name).value_or(""));
            object != file.named_objects.end()) {
            nodes.add(name_of(object->second, nodes), &object_key);
            return nodes.object(mark);
        }
    }
    const auto check = [&](const Node& id) {
        stale =
            stale || (!source.renamed.empty() && source.renamed.contains(id_text(id).value_or("")));
    };
    if (value.is_whole() || value.is(Node::Sort::text)) check(value);
    if (value.items().empty()) return value;
    for (const Node& item : value.items()) {
        if (item.key != nullptr) check(Node::view_of(*item.key));
        nodes.add(rewritten(item, source, nodes, stale), item.key);
    }
    return nodes.close(mark, value.sort);
}

/// An object that known values lead to as well is saved as the game has it now.
Node UnknownWriter::name_of(const UnknownFile::Object& object, NodeBuilder& nodes) {
    if (const auto number = objects_.find(object.live.lock().get(), object.signature))
        return Node::of(objects_.list(*number));
    const auto [known, added] = numbers_.emplace(&object, named_.size());
    if (added) named_.push_back(&object);
    return nodes.text(kept_object_name(known->second));
}

void UnknownWriter::add_objects(NodeBuilder& nodes) {
    // NOLINTNEXTLINE(modernize-loop-convert): it grows
    for (std::size_t i = 0; i != named_.size(); ++i)
        nodes.add(kept_object_name(i), value_of(named_[i]->part, nodes));
}

void UnknownWriter::add_origins(NodeBuilder& nodes) const {
    const std::size_t all = nodes.mark();
    for (const Source* source : listed_) {
        const std::size_t own = nodes.mark();
        nodes.add("ontic", Node::of(std::uint64_t{source->origin->format}));
        for (const auto& [name, version] : source->origin->versions)
            nodes.add(name, Node::of(std::uint64_t{version}));
        nodes.add("versions", nodes.object(own + 1));
        for (const auto& [id, now] : source->renamed) nodes.add(id, now);
        if (!source->renamed.empty()) nodes.add("ids", nodes.object(own + 2));
        nodes.add(nodes.object(own));
    }
    if (!listed_.empty()) nodes.add("origins", nodes.list(all));
}

const UnknownPart* UnknownWriter::inside(OwnerId owner, std::string_view name) const {
    if (!unknown_.data) return nullptr;
    const auto found = unknown_.data->settings.find({owner, std::string{name}});
    return found != unknown_.data->settings.end() ? &found->second.part : nullptr;
}

void UnknownWriter::add_settings(OwnerId owner, std::size_t mark, NodeBuilder& nodes) {
    if (!unknown_.data) return;
    const std::size_t known = nodes.mark() - mark;
    for (const auto& [key, setting] : unknown_.data->settings) {
        const std::string_view name = key.second;
        const auto taken = [&](const Node& value) { return *value.key == name; };
        if (key.first == owner && setting.part.sort == UnknownPart::Sort::member &&
            !unknown_.drops(name) && std::ranges::none_of(nodes.since(mark).first(known), taken))
            nodes.add(name, value_of(setting.part, nodes));
    }
}

void UnknownWriter::add_scope(const UnknownPart& part, NodeBuilder& nodes) {
    const Node scope = unpacked(part, nodes);
    for (const Node& item : scope.items()) {
        const std::size_t mark = nodes.mark();
        const bool has_values = item.is(Node::Sort::object);
        for (const Node& value : has_values ? item.items() : std::span<const Node>{}) {
            if (!unknown_.drops(*value.key))
                nodes.add(wrapped(value, source_of(*part.file, part.origin), nodes), value.key);
        }
        nodes.add(has_values ? nodes.object(mark) : item, item.key);
    }
}

void UnknownWriter::add_scopes(NodeBuilder& nodes) {
    if (!unknown_.data) return;
    for (const UnknownFile* file : unknown_.files) {
        for (const UnknownFile::ScopeShares& scope : file->scopes) {
            const std::size_t mark = nodes.mark();
            for (const auto& [member, owner] : scope.members) {
                const std::optional<std::uint64_t> place = saved_entities_.place_of(member);
                if (place &&
                    (owner == OwnerId::none || source_.owner_at(scope_of(owner), member) == owner))
                    nodes.add(ids_.node(static_cast<std::size_t>(*place)));
            }
            if (nodes.mark() == mark) continue;
            const Node members = nodes.list(mark);
            add_scope(scope.part, nodes);
            nodes.add("entities", members);
            nodes.add(nodes.object(mark));
        }
    }
    for (const auto& [key, setting] : unknown_.data->settings) {
        if (setting.part.sort != UnknownPart::Sort::whole) continue;
        const std::size_t mark = nodes.mark();
        add_scope(setting.part, nodes);
        nodes.add(nodes.object(mark));
    }
}

void UnknownWriter::add_entity(Entity entity, NodeBuilder& nodes) {
    const UnknownPart& part = *unknown_.of(entity);
    Source& source = source_of(*part.file, part.origin);
    bool stale = !source.current;
    const Node whole = rewritten(unpacked(part, nodes), source, nodes, stale);
    if (stale) nodes.add("from", number_of(source));
    for (const Node& item : whole.items()) {
        const std::size_t mark = nodes.mark();
        for (const Node& value : *item.key == "components" ? item.items() : items_of(nullptr)) {
            if (!unknown_.drops(*value.key)) nodes.add(value, value.key);
        }
        if (*item.key != "components") {
            nodes.add(item, item.key);
        } else if (nodes.mark() != mark) {
            nodes.add(nodes.object(mark), item.key);
        }
    }
}

void UnknownWriter::for_each_value(const UnknownPart* own, const EntityGroup& group,
                                   Section section, NodeBuilder& nodes,
                                   const std::function<void(const Node&)>& visit) {
    if (own == nullptr) return;
    const auto sort =
        section == Section::fields ? UnknownPart::Sort::member : UnknownPart::Sort::component;
    bool any = false;
    for (const UnknownPart& part : own->parts) {
        if (part.sort != sort) continue;
        const Node value = value_of(part, nodes);
        if (!unknown_.writes(*own, part, *value.key, group)) continue;
        visit(value);
        any = true;
    }
    if (!any || group.kind != nullptr || !group.columns.empty()) return;
    Node spawned = Node::of(true);
    spawned.key = &spawned_key;
    visit(spawned);
}

} // namespace ontic::detail::io
