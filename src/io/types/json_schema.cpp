#include "io/alternatives.hpp"
#include "io/binary/column_format.hpp"
#include "io/enum_names.hpp"
#include "json_pieces.hpp"
#include "query/bound_backend.hpp"
#include "type/visit.hpp"

#include <ontic/io/types.hpp>

#include <bit>
#include <deque>

// Writes the JSON Schema of a schema's files. It follows document/grammar.cpp and the Decoder, and
// takes all that a strict load does of a level: earlier and retired names, and the old layouts that
// upgrades read.

namespace ontic {

namespace detail::io {

namespace {

// In these, `@name` stands for a reference to that definition.
constexpr std::string_view file_outline = R"(
    "type": "object", "required": ["ontic"], "additionalProperties": false,
    "properties": {
      "$schema": {},
      "ontic": {"enum": [1, 2]},
      "versions": {"type": "object", "additionalProperties": {"type": "integer", "minimum": 1}},
      "resources": @resources, "shares": @shares,
      "scopes": {"type": "array", "items": @scope},
      "prefabs": {"type": "object", "additionalProperties": @entity},
      "entities": {"type": "array", "items": @entity},
      "aliases": {"type": "object", "additionalProperties": {"type": "array"}},
      "objects": {"type": "object"}, "layout": {"type": "object"},
      "next_id": {"type": "integer", "minimum": 0}})";
constexpr std::string_view entity_outline = R"(
    "type": "object", "additionalProperties": false,
    "properties": {
      "id": @id, "kind": @kind, "fields": {"type": "object"}, "components": @components,
      "without": @names, "parent": @reference, "order": {"type": "integer", "minimum": 0},
      "prefab": {"type": "string"}, "children": {"type": "array", "items": @entity}})";
constexpr std::pair<std::string_view, std::string_view> fixed_definitions[] = {
    {"id", R"({"type": ["string", "integer"], "minLength": 1})"},
    {"reference", R"({"type": ["string", "integer", "null"], "minLength": 1})"},
    {"real", R"({"type": ["number", "string"], "pattern": "^(-?Infinity|-?NaN|NaN:\\w+)$"})"},
    {"text", R"({"type": ["string", "object"], "required": ["$bytes"], "maxProperties": 1})"},
    {"scope", R"({"type": "object", "required": ["scope"], "additionalProperties": false,
      "properties": {
        "scope": {"enum": ["pool", "archetype"]}, "shares": @shares,
        "entities": {"type": "array", "items": @id},
        "kind": @kind, "with": @names, "without": @names, "key": @components}})"}};

std::string reference_to(std::string_view key) {
    return joined({R"({"$ref": "#/definitions/)", key, R"("})"});
}

std::string with_references(std::string_view outline) {
    std::string text;
    for (std::size_t at = 0; (at = outline.find('@')) != std::string_view::npos;) {
        const std::size_t end = outline.find_first_of(",}", at);
        text.append(outline.substr(0, at)) += reference_to(outline.substr(at + 1, end - at - 1));
        outline.remove_prefix(end);
    }
    return text.append(outline);
}

std::string any_of(std::string_view choices) { return joined({R"({"anyOf": [)", choices, "]}"}); }

std::string object_with(const ObjectText& properties, std::string_view more = {}) {
    return joined({R"({"type": "object", "additionalProperties": false, )", more,
                   R"("properties": )", properties.text(), "}"});
}

std::string object_with_one(std::string_view key, std::string_view value) {
    ObjectText property;
    property.add(key, value);
    return object_with(property, R"("minProperties": 1, )");
}

/// An "enum" must have a value, and none twice.
template <class Names>
std::string one_of_names(const Names& names) {
    std::string items;
    for (const std::string_view name : std::set<std::string_view>(names.begin(), names.end()))
        append_item(items, json_string(name));
    return items.empty() ? "false" : joined({R"({"enum": [)", items, "]}"});
}

std::string number_schema(const Type& type) {
    if (type.number == Number::boolean) return R"({"type": "boolean"})";
    if (type.number == Number::real) {
        if (type.size() != sizeof(float)) return reference_to("real");
        char digits[longest_spelling];
        const std::string_view limit = spell(Node::finite(float_overflow), digits);
        return joined({R"({"allOf": [)", reference_to("real"), R"(], "exclusiveMinimum": -)", limit,
                       R"(, "exclusiveMaximum": )", limit, "}"});
    }
    const bool has_sign = type.number == Number::integer;
    const std::uint64_t most = ~std::uint64_t{0} >> (64 - 8 * type.size() + (has_sign ? 1 : 0));
    return joined({R"({"type": "integer", "minimum": )",
                   has_sign ? std::to_string(static_cast<std::int64_t>(~most)) : "0",
                   R"(, "maximum": )", std::to_string(most), "}"});
}

/// The inside of a pattern's group that matches any of them.
template <class Names>
std::string pattern_of(const Names& names) {
    std::string pattern;
    for (const std::string_view name : names) {
        if (!pattern.empty()) pattern += '|';
        for (const char c : name) {
            if (std::string_view{R"(\^$.|?*+()[]{})"}.find(c) != std::string_view::npos)
                pattern += '\\';
            pattern += c;
        }
    }
    return pattern;
}

/// An enum that isn't surely one of flags joins only the names of single bits, unless a retired
/// name is among them.
std::string enum_schema(const Type& type) {
    std::vector<std::string_view> names = retired_names(type);
    const bool flags = type.plain_number || !names.empty() || EnumNames{type}.surely_flags();
    std::vector<std::string_view> joinable = names;
    for (const Enumerator& known : type.enumerators) {
        names.push_back(known.name);
        if (flags || std::has_single_bit(known.bits)) joinable.push_back(known.name);
    }
    const std::string word =
        joined({" *(-?[0-9]+", joinable.empty() ? "" : "|", pattern_of(joinable), ") *"});
    return any_of(joined({one_of_names(names), ",", number_schema(type),
                          R"(, {"type": "string", "pattern": )",
                          json_string(joined({"^", word, R"((\|)", word, ")+$"})), "}"}));
}

class JsonSchemaWriter {
public:
    explicit JsonSchemaWriter(const SchemaIndex& schema) : schema_(schema) {
        for (const std::string_view key :
             {"entity", "kind", "components", "resources", "shares", "names"})
            unique_.take(key);
        for (const auto& [key, outline] : fixed_definitions)
            definitions_.add(unique_.take(key), with_references(outline));
    }

    std::string write() {
        add_components();
        add_kinds();
        std::string name = one_of_names(names_);
        if (!schema_.retired.empty())
            name = any_of(
                joined({name, R"(, {"type": "string", "pattern": )", retired_pattern(), "}"}));
        definitions_.add("names", joined({R"({"type": "array", "items": )", name, "}"}));
        definitions_.add("resources", singles(schema_.resources()));
        definitions_.add("shares", singles(schema_.shares()));
        for (; !waiting_.empty(); waiting_.pop_front()) {
            const Type& type = *waiting_.front();
            definitions_.add(keys_[&type], or_older(todays(type), type.history, &type));
        }
        return joined({R"({"$schema": "http://json-schema.org/draft-07/schema#",)",
                       R"("allowComments": true, "allowTrailingCommas": true,)",
                       with_references(file_outline), R"(, "definitions": )", definitions_.text(),
                       "}"});
    }

private:
    std::string of(const Type& type) {
        const auto [known, fresh] = keys_.try_emplace(&type);
        if (fresh) {
            known->second =
                unique_.take(!type.naming.name.empty()       ? type.naming.name
                             : type.sort == TypeSort::number ? number_name(type.number, type.size())
                                                             : "value");
            waiting_.push_back(&type);
        }
        return reference_to(known->second);
    }

    /// A type's old layouts may have the members that it has retired, and a member's may not.
    std::string or_older(std::string choices, const History& history, const Type* owner = nullptr) {
        for (const UpgradeStep& step : history.upgrades) {
            const Type& old = step.old();
            const bool gains =
                owner != nullptr && old.sort == TypeSort::record && !retired_names(*owner).empty();
            append_item(choices,
                        gains ? record(old.parts, std::identity{}, {owner, &old}) : of(old));
        }
        return history.upgrades.empty() ? choices : any_of(choices);
    }

    /// Matches a retired type or kind, the tag of such a kind, and its fields.
    [[nodiscard]] std::string retired_pattern() const {
        const std::string any = pattern_of(schema_.retired);
        return json_string(joined({"^(Kind<(", any, ")>|(", any, R"()(\.[^.]*)?)$)"}));
    }

    /// Of values by their types' names. A retired name takes any value.
    [[nodiscard]] std::string values_by_name(const ObjectText& values) const {
        if (schema_.retired.empty()) return object_with(values);
        return object_with(values,
                           joined({R"("patternProperties": {)", retired_pattern(), ": {}}, "}));
    }

    std::string of(const TypeMember& part) { return or_older(of(part.type()), part.history); }

    /// Today's names come first, since one of them may have been another member's. The names that
    /// the `owners` have retired take any value.
    template <class Parts, class PartOf>
    std::string record(const Parts& parts, PartOf part_of,
                       std::initializer_list<const Type*> owners) {
        ObjectText members;
        for (const bool former : {false, true}) {
            for (const auto& item : parts) {
                const TypeMember& part = part_of(item);
                for (const std::string_view name : all_names(part.naming)) {
                    if (part.type != nullptr && (former || name == part.name()))
                        members.add(name, of(part));
                }
            }
        }
        for (const Type* owner : owners) {
            for (const std::string_view name : retired_names(*owner)) members.add(name, "{}");
        }
        return object_with(members);
    }

    std::string todays(const Type& type) {
        std::string element = type.element != nullptr ? of(type.element()) : "";
        std::string items;
        switch (type.sort) {
        case TypeSort::number:
            return number_schema(type);
        case TypeSort::enumeration:
            return enum_schema(type);
        case TypeSort::reference:
            return reference_to("reference");
        case TypeSort::text:
            return reference_to("text");
        case TypeSort::optional:
            if (type.owner != nullptr) items = "," + object_with_one("$object", reference_to("id"));
            return any_of(joined(
                {element, R"(, {"type": "null"}, )", object_with_one("$some", element), items}));
        case TypeSort::variant:
            return variant(type);
        case TypeSort::array:
            return joined(
                {R"({"type": )", type.element().character ? R"(["array", "string"])" : R"("array")",
                 R"(, "maxItems": )", std::to_string(type.length), R"(, "items": )", element, "}"});
        case TypeSort::collection:
            return joined({R"({"type": "array", "items": )", element, "}"});
        case TypeSort::map:
            return joined(
                {R"({"type": ["object", "array"], "additionalProperties": )", element,
                 R"(, "items": {"type": "array", "minItems": 2, "maxItems": 2, "items": [)",
                 of(type.key()), ",", element, "]}}"});
        case TypeSort::tuple:
            for (const TypeMember& part : type.parts) append_item(items, of(part.type()));
            return joined({R"({"type": "array", "maxItems": )", std::to_string(type.parts.size()),
                           R"(, "items": [)", items.empty() ? "{}" : items, "]}"});
        case TypeSort::record:
            return record(type.parts, std::identity{}, {&type});
        case TypeSort::stand_in:
            return element;
        case TypeSort::opaque:
            break;
        }
        return "false";
    }

    /// The Decoder is asked about each key that a person or an older save may have.
    std::string variant(const Type& type) {
        std::vector<std::string> keys = alternative_keys(type);
        for (std::size_t i = 0; i != type.parts.size(); ++i) {
            keys.push_back(alternative_name(type, i));
            for (const std::string_view name : all_names(type.parts[i].type().naming))
                keys.emplace_back(name);
            keys.emplace_back(type.parts[i].type().family);
        }
        for (const char* number :
             {"i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64"})
            keys.emplace_back(number);
        ObjectText alternatives;
        for (const std::string& key : keys) {
            const std::size_t today = alternative_named(type, key, false).index;
            const std::size_t then = alternative_named(type, key, true).index;
            if (key.empty() || today >= type.parts.size()) continue;
            const std::string held = of(type.parts[today].type());
            alternatives.add(key, then == today || then >= type.parts.size()
                                      ? held
                                      : any_of(joined({held, ",", of(type.parts[then].type())})));
        }
        for (const std::string_view name : schema_.retired) alternatives.add(name, "{}");
        return object_with(alternatives, R"("minProperties": 1, "maxProperties": 1, )");
    }

    void add_components() {
        std::vector<bool> optional(schema_.components.size());
        for (const SchemaIndex::Component& component : schema_.components) {
            names_.push_back(component.name);
            for (const std::string_view name : all_names(component.type->naming)) {
                names_.push_back(component.type->role == ComponentType::Role::kind_tag
                                     ? joined({"Kind<", name, ">"})
                                     : std::string{name});
            }
        }
        for (const SchemaIndex::Kind& kind : schema_.kinds) {
            std::vector<std::string_view> fields;
            if (!kind.transient()) fields = retired_names(kind.type->type());
            for (std::size_t i = 0; i != kind.fields.size(); ++i) {
                if (kind.fields[i].optional) optional[kind.components[i]] = true;
                std::ranges::copy(all_names(kind.fields[i].part.naming),
                                  std::back_inserter(fields));
            }
            for (const std::string_view field : fields) {
                names_.emplace_back(field);
                for (const std::string_view owner : all_names(kind.type->naming))
                    names_.push_back(joined({owner, ".", field}));
            }
        }
        std::erase(names_, "");
        ObjectText components;
        for (const std::string& name : names_) {
            const std::optional<SchemaIndex::Slot> slot = schema_.find_component(name);
            if (!slot && schema_.is_retired(name)) components.add(name, "{}");
            if (!slot || !schema_.components[slot->component].kept()) continue;
            std::string value = of(schema_.components[slot->component].type->type());
            if (slot->field != nullptr) value = or_older(value, slot->field->part.history);
            // Where the entity's kind has it, it is read as that field.
            if (optional[slot->component]) value = any_of(joined({value, R"(, {"type": "null"})"}));
            components.add(name, value);
        }
        definitions_.add("components", values_by_name(components));
    }

    void add_kinds() {
        std::vector<std::string_view> all(schema_.retired.begin(), schema_.retired.end());
        std::string rules;
        std::string any_fields = R"({"maxProperties": 0})";
        for (const SchemaIndex::Kind& kind : schema_.kinds) {
            std::vector<std::string_view> names = all_names(kind.type->naming);
            std::erase_if(names, [&](auto name) { return schema_.find_kind(name) != &kind; });
            if (kind.transient()) continue;
            all.insert(all.end(), names.begin(), names.end());
            const std::string key = unique_.take(joined({kind.name(), "_fields"}));
            const Type& type = kind.type->type();
            const std::string fields =
                record(kind.fields, std::mem_fn(&SchemaIndex::Field::part), {&type});
            definitions_.add(key, or_older(fields, type.history, &type));
            append_item(any_fields, reference_to(key));
            append_item(rules,
                        joined({R"({"if": {"required": ["kind"], "properties": {"kind": )",
                                one_of_names(names), R"(}}, "then": {"properties": {"fields": )",
                                reference_to(key), "}}}"}));
        }
        // Its kind is then a prefab's, or that of the instances.
        append_item(rules,
                    joined({R"({"if": {"not": {"required": ["kind"]}},)",
                            R"("then": {"properties": {"fields": )", any_of(any_fields), "}}}"}));
        definitions_.add("kind", one_of_names(all));
        definitions_.add("entity", joined({"{", with_references(entity_outline), R"(, "allOf": [)",
                                           rules, "]}"}));
    }

    std::string singles(std::span<const SingleType> all) {
        ObjectText values;
        for (const SingleType& single : all) {
            for (const std::string_view name : all_names(single.naming))
                values.add(name, of(all[index_named(all, name, single_naming)].type()));
        }
        return values_by_name(values);
    }

    const SchemaIndex& schema_;
    UniqueKeys unique_;
    ObjectText definitions_;
    std::vector<std::string> names_; ///< Of components and fields.
    std::map<const Type*, std::string> keys_;
    std::deque<const Type*> waiting_; ///< They have a key, and no definition yet.
};

} // namespace

} // namespace detail::io

Result<std::string> json_schema(const DynamicSchema& types) {
    using namespace detail;
    if (const Result<void> sound = types.status(); !sound) return sound.error();
    return without_bad_alloc([&] {
        return io::laid_out(io::JsonSchemaWriter{*SchemaAccess::state(types)->index}.write());
    });
}

} // namespace ontic
