#include "decoder.hpp"

#include "io/document/wording.hpp"
#include "io/unknown/origins.hpp"
#include "kind/schema_index.hpp"

#include <algorithm>

// Versions, stand-ins and messages. The decode_*.cpp files have the rest.

namespace ontic::detail::io {

namespace {

/// Whether the node leaves out no member.
bool gives_all(const Type& type, const Node& node) {
    return type.sort != TypeSort::record || !node.is(Node::Sort::object) ||
           std::ranges::all_of(type.parts, [&](const TypeMember& part) {
               const Node* member = node.find(part.naming.name);
               return member != nullptr && gives_all(part.type(), *member);
           });
}

/// An empty optional, and a record without members, mean the same in every version.
bool gives_value(const Layer& layer) noexcept {
    const Node& node = *layer.node;
    return !node.is(Node::Sort::null) && (!node.is(Node::Sort::object) || node.size != 0);
}

} // namespace

Decoder::Inside::Inside(Decoder& decoder, std::string_view name, bool typed)
    : subject_(decoder.subject_), size_(subject_.size()) {
    if (typed) {
        append_key(subject_, name);
    } else {
        if (size_ != 0 && name != "[]") subject_ += '.';
        subject_ += name;
    }
}

bool Decoder::fail(const Node& at, std::string_view cause, ErrorCode code) {
    const Document& holder =
        overrides != nullptr && !overrides->path_of(at).empty() ? *overrides : document_;
    if (const std::string path = holder.path_of(at); !path.empty()) {
        outcome_ = holder.fault(at.line, path,
                                joined({subject_, subject_.empty() ? "" : ": ", cause}), code);
    } else {
        const std::string row =
            entity != no_entity
                ? joined({"entity ", std::to_string(entity), subject_.empty() ? "" : ": "})
                : "";
        outcome_ = document_.fault(at.line, row + subject_, cause, code);
    }
    return false;
}

bool Decoder::expected(std::string_view what, const Node& found) {
    return fail(found, joined({"expected ", what, ", found ", described(found)}));
}

void Decoder::note(Notes::Cause cause, const Node& at,
                   const std::function<std::string()>& explain) {
    // What the file says has been noted by its load.
    if (notes != nullptr && (overrides == nullptr || !overrides->path_of(at).empty()))
        notes->add(cause, subject_, at.line, explain);
}

void Decoder::note_default(std::string_view name, const Node& at) {
    if (notes == nullptr || !notes_defaults) return;
    const Inside inside{*this, name};
    note(Notes::Cause::defaulted, at, [] { return "not given, so it has its default"; });
}

void Decoder::note_unknown(const Node& at, const std::function<std::string()>& explain) {
    ++unknowns;
    note(Notes::Cause::not_understood, at, [&] {
        notes->unknown.push_back(notes->list.size());
        return explain();
    });
}

bool Decoder::retired(std::string_view name) const {
    return schema != nullptr && schema->is_retired(name);
}

void Decoder::read_origins() {
    const Node* const listed = document_.root.find("origins");
    if (listed != nullptr) origins_.push_back({{}, MemberIndex{nullptr}});
    for (const Node& origin : items_of(listed))
        origins_.push_back({Versions{origin}, MemberIndex{origin.find("ids")}});
}

void Decoder::From::unwrap(Layers& layers) noexcept {
    std::size_t origin = 0;
    inner_.node = unwrap_origin(*layers.back().node, decoder_.origins_.size(), origin);
    if (inner_.node == nullptr) return;
    layers = {&inner_, 1};
    decoder_.enter(origin);
}

bool Decoder::choose_upgrade(const Type& type, Layers layers, const Node& at,
                             const UpgradeStep*& step) {
    return choose_upgrade(type.naming, nullptr, type.history, versions.of(type), layers, at, step);
}

bool Decoder::choose_upgrade(const Naming& owner, const TypeMember* part, const History& history,
                             std::uint32_t version, Layers layers, const Node& at,
                             const UpgradeStep*& step) {
    if (!history.upgrades.empty() && versions.hand_written()) {
        step = nullptr;
        if (std::ranges::none_of(layers, gives_value)) return true;
        const std::string key = part != nullptr ? joined({owner.name, ".", part->naming.name})
                                                : std::string{owner.name};
        return fail(at, joined({"this is ambiguous, since ", key,
                                " has upgrades and the file has no \"versions\"; ",
                                versions.choices(key, history)}));
    }
    step = version < history.version ? upgrade_for(history, version) : nullptr;
    if (version <= history.version) return true;
    return fail(at,
                joined({"the save has version ", std::to_string(version),
                        " of this, and the program has version ", std::to_string(history.version)}),
                ErrorCode::newer_version);
}

bool Decoder::upgrade(const UpgradeStep& step, const Type& type, bool of_type, ValueBuffer& box,
                      Layers layers) {
    const Node& at = *layers.back().node;
    const Type& old_type = step.old();
    const std::string from = joined({"version ", std::to_string(step.from)});
    ValueBuffer old;
    bool read = false;
    const std::size_t waiting = objects.waiting.size();
    // The save's version of a type is that of its old layout, whatever that is called.
    if (of_type && old_type.construct != nullptr) {
        old = ValueBuffer::with_default(old_type);
        read = old_type.sort == TypeSort::record ? record(old_type, type, old.get(), layers)
                                                 : read_as_is(old_type, old.get(), layers);
    } else if (of_type && old_type.sort == TypeSort::stand_in) {
        ValueBuffer stand_in;
        read = make(old_type.element(), stand_in, layers) &&
               from_stand_in(old_type, stand_in, old, at, waiting);
    } else {
        read = make(old_type, old, layers);
    }
    if (!read || !read_waiting(waiting)) {
        outcome_ = Error::join(error().code(), {error().message(), " (read as ", from,
                                                ", by the file's \"versions\")"});
        return false;
    }
    const bool builds = step.run != nullptr;
    box = builds ? ValueBuffer{type} : ValueBuffer::with_default(type);
    if (const Result<void> made =
            builds ? step.run(old.get(), box.end()) : (*step.convert)(old.get(), box.get());
        !made)
        return fail(at, joined({"the upgrade from ", from, " failed: ", made.error().message()}),
                    made.error().code());
    if (builds) box.built();
    note(Notes::Cause::upgraded, at, [&] { return "upgraded from " + from; });
    return true;
}

bool Decoder::from_stand_in(const Type& type, ValueBuffer& stand_in, ValueBuffer& box,
                            const Node& at, std::size_t waiting) {
    if (!read_waiting(waiting)) return false;
    box = ValueBuffer{type};
    if (const Result<void> made = type.from_stand_in(stand_in.get(), box.end()); !made)
        return fail(at, made.error().message(), made.error().code());
    box.built();
    return true;
}

bool Decoder::replace(const Type& type, void* value, ValueBuffer& box, const Node& at) {
    if (type.assign == nullptr)
        return fail(at, "it has to be replaced whole, and its type can't be moved",
                    ErrorCode::unsupported);
    type.assign(value, box.get());
    return true;
}

bool Decoder::read(const Type& type, void* value, Layers layers) {
    const From from{*this, layers};
    const Node& at = *layers.back().node;
    const UpgradeStep* step = nullptr;
    if (!choose_upgrade(type, layers, at, step)) return false;
    if (step == nullptr) return read_as_is(type, value, layers);
    ValueBuffer box;
    return upgrade(*step, type, true, box, layers) && replace(type, value, box, at);
}

bool Decoder::make(const Type& type, ValueBuffer& box, Layers layers) {
    const From from{*this, layers};
    const Node& at = *layers.back().node;
    const UpgradeStep* step = nullptr;
    if (!choose_upgrade(type, layers, at, step)) return false;
    if (step != nullptr) return upgrade(*step, type, true, box, layers);
    if (type.construct != nullptr) {
        box = ValueBuffer::with_default(type);
        return read_as_is(type, box.get(), layers);
    }
    if (type.sort != TypeSort::stand_in)
        return fail(at, "a load has to make this value, and its type has no default constructor",
                    ErrorCode::unsupported);
    ValueBuffer stand_in;
    const std::size_t waiting = objects.waiting.size();
    return make(type.element(), stand_in, layers) &&
           from_stand_in(type, stand_in, box, at, waiting);
}

bool Decoder::read(const Naming& owner, const TypeMember& part, void* value, Layers layers) {
    const From from{*this, layers};
    const Node& at = *layers.back().node;
    const Type& type = part.type();
    const UpgradeStep* step = nullptr;
    if (!choose_upgrade(owner, &part, part.history, versions.of(owner, part), layers, at, step))
        return false;
    if (step == nullptr || (part.upgrades_held && at.is(Node::Sort::null)))
        return read(type, value, layers);
    ValueBuffer box;
    if (!part.upgrades_held)
        return upgrade(*step, type, false, box, layers) && replace(type, value, box, at);
    return upgrade(*step, type.element(), false, box, present_layers(layers)) &&
           type.insert(value, box.get(), nullptr);
}

bool Decoder::make(const Naming& owner, const TypeMember& part, const Type& type, ValueBuffer& box,
                   Layers layers) {
    const From from{*this, layers};
    const UpgradeStep* step = nullptr;
    if (!choose_upgrade(owner, &part, part.history, versions.of(owner, part), layers,
                        *layers.back().node, step))
        return false;
    if (step != nullptr) return upgrade(*step, type, false, box, layers);
    return box ? read(type, box.get(), layers) : make(type, box, layers);
}

bool Decoder::read_as_is(const Type& type, void* value, Layers layers) {
    const Opened opened{*this};
    return read_sort(type, value, layers) && (open_ != 1 || read_waiting(0));
}

bool Decoder::read_sort(const Type& type, void* value, Layers layers) {
    const Layer& last = layers.back();
    if (is_retired(type, *last.node)) return true;
    switch (ids.sort_of(type)) {
    case TypeSort::number:
        return number(type, value, *last.node);
    case TypeSort::enumeration:
        return enumerator(type, value, *last.node);
    case TypeSort::reference:
        return reference(type, value, last);
    case TypeSort::text:
        return text(type, value, *last.node);
    case TypeSort::optional:
        return optional(type, value, layers);
    case TypeSort::variant:
        return variant(type, value, layers);
    case TypeSort::array:
    case TypeSort::tuple:
        return fixed_list(type, value, last);
    case TypeSort::collection:
    case TypeSort::map:
        return collection(type, value, last);
    case TypeSort::record:
        return record(type, type, value, layers);
    case TypeSort::opaque:
        return fail(*last.node, "a load can't see inside its type", ErrorCode::unsupported);
    case TypeSort::stand_in:
        break;
    }
    // A default value may be one that has no stand-in, so it is asked for one only if need be.
    const bool whole = gives_all(type.element(), *layers[0].node);
    ValueBuffer stand_in = whole ? ValueBuffer{} : ValueBuffer::stand_in_for(type, value);
    ValueBuffer box;
    const std::size_t waiting = objects.waiting.size();
    return (whole ? make(type.element(), stand_in, layers)
                  : read(type.element(), stand_in.get(), layers)) &&
           from_stand_in(type, stand_in, box, *last.node, waiting) &&
           replace(type, value, box, *last.node);
}

} // namespace ontic::detail::io
