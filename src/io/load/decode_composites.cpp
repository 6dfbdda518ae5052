#include "decoder.hpp"
#include "io/document/wording.hpp"
#include "io/unknown/given_defaults.hpp"
#include "merge.hpp"
#include "query/bound_backend.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/core/detail/mix.hpp>

#include <cstring>
#include <memory>

namespace ontic::detail::io {

namespace {

using NodeSort = Node::Sort;

const Naming& part_naming(const TypeMember& part) noexcept { return part.naming; }

/// Such as `"i32", "f32" or "string"`.
std::string listed_keys(const Type& variant) {
    const std::vector<std::string> keys = alternative_keys(variant);
    std::string text;
    for (const std::string& key : keys)
        text += joined({text.empty() ? "" : &key == &keys.back() ? " or " : ", ", in_quotes(key)});
    return text;
}

} // namespace

std::vector<Layer> Decoder::present_layers(Layers layers, bool unwraps) {
    std::vector<Layer> present;
    for (const Layer& layer : layers) {
        if (layer.node->is(NodeSort::null)) {
            present.clear();
        } else {
            present.push_back({unwraps ? unwrap_present(layer.node) : layer.node, layer.scope});
        }
    }
    return present;
}

bool Decoder::is_retired(const Type& type, const Node& node) {
    if (type.sort == TypeSort::variant) {
        return node.is(NodeSort::object) && node.size == 1 && retired(*node.children[0].key) &&
               alternative_named(type, *node.children[0].key, versions.format() == 1).index >=
                   type.parts.size();
    }
    // Of flags, only that one is dropped.
    return !type.retired.empty() && type.sort == TypeSort::enumeration &&
           why_absent(type, node.text()) == Absence::retired &&
           enumerator_named(type, node.text()) == nullptr &&
           !enums_.try_emplace(&type, type).first->second.surely_flags();
}

bool Decoder::optional(const Type& type, void* value, Layers layers) {
    std::vector<Layer> present = present_layers(layers, type.owner == nullptr);
    if (present.size() != layers.size() || (type.indirect && !overriding)) type.clear(value);
    if (type.owner != nullptr && !shared_pointer(type, value, present)) return false;
    if (present.empty()) return true;
    if (is_retired(type.element(), *present.back().node)) return type.clear(value), true;
    // What a shared_ptr holds may be another's too.
    if (type.owner != nullptr && type.owner(value).use_count() > 2) {
        const Type& element = type.element();
        element.copy == nullptr
            ? type.clear(value)
            : void(type.insert(value, ValueBuffer::copy_of(element, type.held(value)).get(),
                               nullptr));
    }
    void* held = type.held(value);
    if (held == nullptr && type.engage != nullptr) held = type.engage(value);
    if (held != nullptr) return read(type.element(), held, present);
    ValueBuffer box;
    return make(type.element(), box, present) && type.insert(value, box.get(), nullptr);
}

bool Decoder::alternative(const Type& type, const Node& member, std::size_t& index) {
    const bool format_1 = versions.stated() && versions.format() == 1;
    const auto [known, added] = choices_.try_emplace({&type, format_1, std::string{*member.key}});
    if (added) known->second = alternative_named(type, *member.key, format_1);
    index = known->second.index;
    if (index >= type.parts.size()) {
        Suggestion suggestion{*member.key};
        for (std::size_t i = 0; i != type.parts.size(); ++i)
            suggestion.consider(alternative_name(type, i));
        const std::string near = suggestion.text();
        return fail(member, joined({"there is no such alternative",
                                    near.empty() ? "; expected " + listed_keys(type) : near}));
    }
    if (!known->second.by_position) return true;
    return fail(member, "several alternatives have this name, and they could swap; write one of " +
                            listed_keys(type));
}

bool Decoder::variant(const Type& type, void* value, Layers layers) {
    std::size_t index = type.chosen(value);
    bool merges = true;
    std::vector<Layer> held;
    for (const Layer& layer : layers) {
        if (!layer.node->is(NodeSort::object) || layer.node->size != 1)
            return expected(
                joined({"an object with one key, such as ", in_quotes(alternative_name(type, 0))}),
                *layer.node);
        const Node& choice = layer.node->children[0];
        std::size_t named = 0;
        if (!alternative(type, choice, named)) return false;
        if (std::exchange(index, named) != named) {
            merges = false;
            held.clear();
        }
        held.push_back({&choice, layer.scope});
    }
    const TypeMember& part = type.parts[index];
    const Inside inside{*this, alternative_name(type, index)};
    const std::size_t since = mark();
    ValueBuffer box;
    if (merges ? !read(part.type(), part.in(value), held) : !make(part.type(), box, held))
        return false;
    if (!merges) part.choose(value, box.get());
    return nest(since, index), true;
}

void Decoder::no_such_member(const Type& type, const Type& owner, const Node& member) {
    const std::string_view name = *member.key;
    const Absence absence = std::max(why_absent(type, name), why_absent(owner, name));
    if (absence == Absence::retired || is_defaults(member)) return;
    const Inside inside{*this, name, true};
    if (absence == Absence::transient)
        return note(Notes::Cause::not_understood, member, [] { return "it is transient"; });
    note_unknown(member, [&] {
        return "there is no such field" + suggest_among(type.parts, name, part_naming);
    });
    keep(UnknownPart::Sort::member, name, member);
}

bool Decoder::record(const Type& type, const Type& owner, void* value, Layers layers) {
    Merge members{type.parts.size(), layers.size()};
    const std::size_t start = mark();
    for (std::size_t i = 0; i != layers.size(); ++i) {
        const Node& object = *layers[i].node;
        if (!object.is(NodeSort::object)) return expected("an object", object);
        if (object_name(object) != nullptr) {
            return fail(object, "only a std::shared_ptr can name one of the \"objects\"; keep "
                                "that type, or give the field an upgrade from it");
        }
        for (const Node& member : object.items()) {
            const std::size_t part = index_named(type.parts, *member.key, part_naming);
            if (part == no_index) {
                no_such_member(type, owner, member);
                continue;
            }
            // A save writes what it has kept after what the game has.
            const Node* const first = members.given(part, i);
            const Node* const given =
                first != nullptr ? one_of(*first, member, is_untouched(&object, *first)) : &member;
            if (given == nullptr)
                return fail(member, "this is given twice, by an earlier name too");
            members.put(part, i, {given, layers[i].scope});
        }
    }
    const auto defaults =
        mark() != start ? std::make_unique<GivenDefaults>(*this, layers.back().node) : nullptr;
    for (std::size_t i = 0; i != type.parts.size(); ++i) {
        const TypeMember& part = type.parts[i];
        const Layers given = members.take(i);
        const std::size_t since = mark();
        if (given.empty()) {
            note_default(part.naming.name, *layers.back().node);
        } else if (const Inside inside{*this, part.naming.name};
                   !read(owner.naming, part, part.in(value), given)) {
            return false;
        }
        if (collector != nullptr) nest(since, hash_text(part.naming.name));
        if (defaults)
            defaults->add(part.naming.name, given.empty() ? nullptr : given.back().node,
                          part.type(), part.in(value));
    }
    if (defaults) defaults->keep();
    return true;
}

bool Decoder::fixed_list(const Type& type, void* value, Layer layer) {
    const Node& list = *layer.node;
    const bool is_array = type.sort == Type::Sort::array;
    const std::size_t length = is_array ? type.length : type.parts.size();
    if (is_array && type.element().character && list.is(NodeSort::text)) {
        if (list.size >= length)
            return fail(
                list, joined({"expected at most ", std::to_string(length - 1), " bytes of text"}));
        std::memset(value, 0, length);
        std::ranges::copy(list.text(), static_cast<char*>(value));
        return true;
    }
    if (!list.is(NodeSort::list)) return expected("a list", list);
    const Inside inside{*this, "[]"};
    const std::size_t start = mark();
    for (std::size_t i = 0; i != std::min<std::size_t>(length, list.size); ++i) {
        const Type& element = is_array ? type.element() : type.parts[i].type();
        void* place = is_array ? static_cast<std::byte*>(value) + i * element.size()
                               : type.parts[i].in(value);
        const Layer item = {&list.children[i], layer.scope};
        const std::size_t since = mark();
        if (!read(element, place, {&item, 1})) return false;
        if (collector != nullptr)
            is_array ? collector->nest_element(since, type, place) : nest(since, i);
    }
    if (collector != nullptr && is_array) collector->close_elements(start);
    const auto explain = [&] {
        return joined({"it has ", std::to_string(length), " elements, and the save gives ",
                       std::to_string(list.size)});
    };
    if (list.size < length && notes_defaults) note(Notes::Cause::defaulted, list, explain);
    if (list.size > length) note_unknown(list, explain);
    for (std::size_t i = length; i < list.size; ++i)
        keep(UnknownPart::Sort::element, {}, list.children[i]);
    return true;
}

bool Decoder::collection(const Type& type, void* value, Layer layer) {
    const Node& items = *layer.node;
    const bool is_map = type.sort == Type::Sort::map;
    if (!items.is(NodeSort::list) && !(is_map && items.is(NodeSort::object)))
        return expected(is_map ? "an object, or a list of pairs" : "a list", items);
    type.clear(value);
    const Inside inside{*this, "[]"};
    const std::size_t start = mark();
    std::size_t wanted = 0;
    const auto add = [&](const Node& item, const Node* mapped) {
        if (is_retired(is_map ? type.key() : type.element(), item) ||
            (is_map && is_retired(type.element(), *mapped)))
            return true;
        return ++wanted, insert(type, value, {&item, layer.scope}, mapped);
    };
    for (const Node& item : items.items()) {
        bool inserted = false;
        if (!is_map) {
            inserted = add(item, nullptr);
        } else if (items.is(NodeSort::object)) {
            // People write a map's integer keys in quotes.
            const bool numeric = ids.sort_of(type.key()) == TypeSort::number ||
                                 ids.sort_of(type.key()) == TypeSort::enumeration;
            Node key =
                (numeric ? integer_in(*item.key) : std::nullopt).value_or(Node::view_of(*item.key));
            key.line = item.line;
            inserted = add(key, &item);
        } else if (item.is(NodeSort::list) && item.size == 2) {
            inserted = add(item.children[0], &item.children[1]);
        } else {
            return expected("a pair, [key, value]", item);
        }
        if (!inserted) return false;
    }
    if (collector != nullptr) collector->close_elements(start);
    if (type.finish != nullptr) type.finish(value);
    if (type.keyed || type.naming.name.empty()) return true;
    // One of the program's own may have a capacity.
    std::size_t held = 0;
    type.for_each(value, [&](const void*, const void*) { ++held; });
    return held == wanted || fail(items,
                                  joined({"its container has kept ", std::to_string(held), " of ",
                                          std::to_string(wanted), " elements"}),
                                  ErrorCode::unsupported);
}

bool Decoder::insert(const Type& type, void* value, Layer item, const Node* mapped) {
    const Type& first_type = mapped != nullptr ? type.key() : type.element();
    const Layer second_layer = {mapped, item.scope};
    ValueBuffer first;
    ValueBuffer second;
    const std::size_t nulls_before = nulls_;
    const std::size_t waiting = objects.waiting.size();
    const std::size_t since = mark();
    if (!make(first_type, first, {&item, 1})) return false;
    if (mapped != nullptr) nest(since, 0);
    const std::size_t after_key = mark();
    const bool has_null = nulls_ != nulls_before;
    // The order of keys may depend on what they point to.
    if (type.keyed && !read_waiting(waiting)) return false;
    if (mapped != nullptr && !make(type.element(), second, {&second_layer, 1})) return false;
    if (collector != nullptr) {
        nest(after_key, 1);
        collector->nest_element(since, type, first.get(), second.get());
    }
    if (type.insert(value, first.get(), second.get())) return true;
    if (!has_null) return fail(mapped != nullptr ? *mapped : *item.node, "this key is repeated");

    // Keys that referred to different dead entities stay different, as handles that never live.
    const Guard restore{[this, before = for_null_, gatherer = std::exchange(collector, nullptr)] {
        for_null_ = before;
        collector = gatherer;
    }};
    for_null_ = Entity::from_bits(~(++dead_keys_ << 40U));
    if (!make(first_type, first, {&item, 1})) return false;
    if (!type.insert(value, first.get(), second.get()))
        note(Notes::Cause::not_understood, *item.node,
             [] { return "several keys are null, and only the first is kept"; });
    return true;
}

} // namespace ontic::detail::io
