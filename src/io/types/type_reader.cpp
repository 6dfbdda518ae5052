#include "type_reader.hpp"

#include "io/load/decoder.hpp"
#include "type/visit.hpp"

#include <ontic/type/type_of.hpp>

namespace ontic::detail::io {

namespace {

// Defaults multiply through lists, so a short file could otherwise take any amount of memory.
constexpr std::uint64_t most_default_bytes = std::uint64_t{1} << 26U;

/// The parts of "a, b<c, d>".
std::vector<std::string_view> type_arguments(std::string_view text) {
    std::vector<std::string_view> parts;
    std::size_t start = 0;
    std::ptrdiff_t open = 0;
    for (std::size_t i = 0; !text.empty() && i <= text.size(); ++i) {
        if (i == text.size() || (text[i] == ',' && open == 0)) {
            parts.push_back(without_spaces(text.substr(start, i - start)));
            start = i + 1;
        } else if (text[i] == '<' || text[i] == '>') {
            open += text[i] == '<' ? 1 : -1;
        }
    }
    return parts;
}

} // namespace

void TypeReader::read() {
    for (const FileSection& section : file_sections) declare(section);
    for (TypeDeclaration& definition : definitions) {
        if (type_of(definition) == nullptr) break;
    }
    // The schema checks its entries. An export's types are the compiler's, which may share a name.
    FormerNames inner;
    for (const TypeDeclaration& definition : definitions) {
        if (!file_.outcome || file_.exported) break;
        if (!definition.is("enums") && !definition.is("structs")) continue;
        if (const Result<void> distinct = inner.add(definition.type->naming); !distinct)
            file_.refused(*definition.node, distinct.error());
    }
    for (; file_.outcome && !unfinished_.empty(); unfinished_.pop_front()) unfinished_.front()();
}

template <class Described>
void TypeReader::read_history(const Node& object, std::string_view mark, Described& into) {
    into.was = file_.former_names(object, joined({mark, "was"}));
    if (const Node* version = object.find(joined({mark, "version"})))
        into.version = file_.version_in(*version);
    for (const Node& step : items_of(object.find(joined({mark, "upgrades"})))) {
        const std::optional<Node> from = integer_in(step.key != nullptr ? *step.key : "");
        if (!from) return void(file_.expected("types by their versions", step));
        into.upgrades.push_back({file_.version_in(*from), type_in(step),
                                 [](const void*, void*) { return Result<void>{}; }});
    }
}

void TypeReader::declare(const FileSection& section) {
    const Node* all = file_.document.root.find(section.name);
    if (all == nullptr || !file_.outcome) return;
    if (!all->is(Node::Sort::object)) return void(file_.expected("an object", *all));
    if (all->size > most_definitions) return void(file_.beyond(*all, most_definitions, " types"));
    for (const Node& node : all->items()) {
        TypeDeclaration& definition = definitions.emplace_back(TypeDeclaration{&node, &section});
        const std::string_view name = *node.key;
        if (definition.is("components") || node.find("$component") != nullptr)
            components.emplace(name, &definition);
        const bool lists = definition.is("components") || definition.is("resources");
        if (lists && node.is(Node::Sort::text) && node.text() == name) continue;
        if (!node.is(Node::Sort::object) &&
            !(definition.is("enums") && node.is(Node::Sort::list))) {
            file_.expected(definition.is("enums") ? "a list of names, or an object"
                           : lists ? "an object of members, or this name again to list such a type"
                                   : "an object of members",
                           node);
        } else if (!definition.is("enums") && node.find("$type") != nullptr) {
            continue;
        } else if (name.empty() || name.starts_with('$') || without_spaces(name) != name ||
                   name.find_first_of("<,>") != std::string_view::npos) {
            file_.fail(node,
                       "a type's name isn't empty, has none of < , > in it, doesn't start with "
                       "$, and has no space at either end");
        } else if (known_type(name) != nullptr || index().find_kind(name) != nullptr) {
            file_.fail(node, name_is_taken(printable(name)).message(), ErrorCode::type_conflict);
        } else if (const auto [first, fresh] = by_name_.emplace(name, &definition); !fresh) {
            file_.fail(node,
                       joined({"this name is defined in ", in_quotes(first->second->section->name),
                               " too, on line ", std::to_string(first->second->node->line)}),
                       ErrorCode::type_conflict);
        }
        if (!file_.outcome) return;
    }
}

const SchemaIndex& TypeReader::index() const { return *SchemaAccess::state(schema_)->index; }

const Type* TypeReader::known_type(std::string_view name) const {
    if (name == "char") return &ontic::type_of<char>();
    const Type* builtin = builtin_type(name);
    return builtin != nullptr ? builtin : schema_.find_type(name);
}

// Types.

const Type* TypeReader::keep(const Result<SharedType>& made, const Node& at) {
    return made ? kept_.emplace_back(*made).get() : file_.refused(at, made.error());
}

const Type* TypeReader::type_in(const Node& node) {
    if (node.is(Node::Sort::text)) return type_named(without_spaces(node.text()), node);
    return file_.expected("a type's name in quotes", node);
}

const Type* TypeReader::type_named(std::string_view text, const Node& at) {
    if (!file_.outcome) return nullptr;
    if (const auto defined = by_name_.find(text); defined != by_name_.end()) {
        if (!defined->second->open) return type_of(*defined->second);
        return file_.fail(at, joined({in_quotes(text), " would contain itself; refer to an entity "
                                                       "instead"}));
    }
    if (const auto known = spelt_.find(text); known != spelt_.end()) return known->second;
    const Type* type = known_type(text);
    const std::size_t open = text.find('<');
    if (type == nullptr && open != std::string_view::npos && text.ends_with('>')) {
        if (++depth_ > deepest_definition) return too_deep(at);
        type = container(without_spaces(text.substr(0, open)),
                         type_arguments(text.substr(open + 1, text.size() - open - 2)), at);
        --depth_;
    }
    return type != nullptr ? spelt_[text] = type : no_such_type(text, at);
}

std::nullptr_t TypeReader::too_deep(const Node& at) {
    return file_.fail(at, "types nest more than 64 deep");
}

std::nullptr_t TypeReader::no_such_type(std::string_view text, const Node& at) {
    if (!file_.outcome) return nullptr;
    Suggestion suggestion{text, 3};
    for (const auto& defined : by_name_) suggestion.consider(defined.first);
    for (const Type* type : index().value_types) suggestion.consider(type->naming.name);
    consider_words(suggestion, "bool i32 u32 f32 f64 string entity ");
    std::string advice = suggestion.text();
    if (lists_word("int integer long float double number ", text) || advice.empty())
        advice = "; a type is bool, i8 to i64, u8 to u64, f32, f64, string, entity, list<T>, "
                 "optional<T>, array<T, N>, or a name from this file or the schema";
    return file_.fail(at, joined({"there is no type ", in_quotes(text), advice}));
}

const Type* TypeReader::container(std::string_view word,
                                  const std::vector<std::string_view>& inside, const Node& at) {
    if (word == "list" || word == "optional" || word == "array") {
        if (inside.size() != (word == "array" ? 2U : 1U)) return nullptr;
        const Type* element = type_named(inside[0], at);
        if (element == nullptr) return nullptr;
        if (word != "array")
            return keep(word == "list" ? make_list(*element) : make_optional(*element), at);
        const Node length = integer_in(inside[1]).value_or(Node::of(std::int64_t{-1}));
        return keep(make_array(*element, length.bits), at);
    }
    if (!lists_word("tuple sequence set map multimap pointer shared ", word)) return nullptr;
    if (!file_.exported) return file_.only_exported(at, word);
    if (word == "tuple") {
        StructDefinition tuple = {"tuple"};
        for (const std::string_view element : inside)
            tuple.members.push_back(
                {std::to_string(tuple.members.size()), type_named(element, at)});
        const Type* made = file_.outcome ? keep(make_struct(tuple), at) : nullptr;
        if (made != nullptr) rename(*made, "").sort = TypeSort::tuple;
        return made;
    }
    if (inside.size() != (word.ends_with("map") ? 2U : 1U)) return nullptr;
    BuiltType& type = placeholder(word, at.text());
    unfinished_.emplace_back([this, &type, &at, inside] {
        if (inside.size() == 2) type.key = type_named(inside[0], at);
        type.element = type_named(inside.back(), at);
    });
    return &type;
}

BuiltType& TypeReader::placeholder(std::string_view word, std::string_view label) {
    const std::shared_ptr<BuiltType> type = make_placeholder(word, label);
    kept_.push_back(type);
    placeholders_.insert(type.get());
    return *type;
}

BuiltType& TypeReader::rename(const Type& made, std::string_view name) {
    // Sound: this reader has just built it, and nobody else has it yet.
    auto& type = const_cast<BuiltType&>(BuiltType::of(&made));
    type.naming.name = type.keep(name);
    return type;
}

const Type* TypeReader::type_of(TypeDeclaration& definition) {
    const Node& node = *definition.node;
    if (definition.type != nullptr || !file_.outcome)
        return file_.outcome ? definition.type : nullptr;
    if (node.is(Node::Sort::text)) return definition.type = type_in(node);
    for (const Node& item : node.is(Node::Sort::object) ? node.items() : items_of(nullptr)) {
        if (is_attribute(item)) file_.check_key(item, definition.section->attributes);
    }
    if (const Node* listed = definition.is("enums") ? nullptr : node.find("$type"))
        return definition.type = type_in(*listed);
    if (++depth_ > deepest_definition) return too_deep(node);
    definition.open = true;
    const bool described = node.find("$saved_as") != nullptr || node.find("$variant") != nullptr;
    const Type* type = definition.is("enums") ? enum_in(node)
                       : described            ? described_in(node)
                                              : struct_in(definition);
    definition.open = false;
    --depth_;
    if (const Node* name = type != nullptr ? node.find("$name") : nullptr) {
        rename(*type, name->text());
        definition.kind.name = name->text();
    }
    return definition.type = type;
}

const Type* TypeReader::enum_in(const Node& node) {
    EnumDefinition made = {std::string{*node.key}};
    if (const Node* underlying = node.find("$type")) {
        made.underlying = builtin_type(underlying->text());
        if (made.underlying == nullptr) return file_.expected(R"("i8" to "u64")", *underlying);
    }
    made.plain_number = file_.flag(node, "$plain_number");
    made.retired = file_.former_names(node, "$retired", most_members);
    read_history(node, "$", made);
    for (const Node& item : node.items()) {
        if (node.is(Node::Sort::list)) {
            if (item.text().empty()) return file_.expected("a name in quotes", item);
            made.values.push_back({std::string{item.text()}, std::ssize(made.values)});
        } else if (!is_attribute(item)) {
            const bool detailed = item.is(Node::Sort::object);
            if (detailed) file_.check_keys(item, enumerator_keys);
            const Node* value = detailed ? item.find("value") : &item;
            const std::optional<Node> whole = value != nullptr ? value->whole() : std::nullopt;
            if (!whole) return file_.expected(R"(an integer, or {"value": 1, "was": "old"})", item);
            // Only the sign tells -1 from the highest u64.
            if ((whole->bits >> 63U) != 0 &&
                whole->is(Node::Sort::natural) != (made.underlying == builtin_type("u64")))
                return file_.fail(item, "the underlying type can't hold it");
            made.values.push_back({name_in(item), static_cast<std::int64_t>(whole->bits),
                                   file_.former_names(item, "was")});
        }
    }
    const Type* type = file_.outcome ? keep(make_enum(made), node) : nullptr;
    if (type != nullptr) rename(*type, made.name).exported = file_.exported;
    return type;
}

const Type* TypeReader::described_in(const Node& node) {
    const Node* alternatives = node.find("$variant");
    BuiltType& type = placeholder(alternatives != nullptr ? "variant" : "saved_as", *node.key);
    if (alternatives != nullptr) {
        if (!alternatives->is(Node::Sort::object) || alternatives->size == 0)
            return file_.expected("types by their keys", *alternatives);
        unfinished_.emplace_back([this, &type, alternatives] {
            for (const Node& one : alternatives->items()) {
                if (const Type* held = type_in(one)) add_alternative(type, *one.key, *held);
            }
        });
        return &type;
    }
    StructDefinition own = {std::string{*node.key}};
    read_history(node, "$", own);
    type.naming = type.keep(own.name, own.was);
    type.element = type_in(*node.find("$saved_as"));
    if (!file_.outcome) return nullptr;
    const Result<History> history = type.keep(own.version, own.upgrades, type);
    if (!history) return file_.refused(node, history.error());
    type.history = *history;
    return &type;
}

const Type* TypeReader::struct_in(TypeDeclaration& definition) {
    const Node& node = *definition.node;
    if (node.size > most_members) return file_.beyond(node, most_members, " members");
    StructDefinition made = {std::string{*node.key}};
    read_history(node, "$", made);
    made.transient = file_.flag(node, "$transient");
    made.retired = file_.former_names(node, "$retired", most_members);
    definition.kind = {made.name,     {},          made.was, made.version, made.transient,
                       made.upgrades, made.retired};
    std::uint64_t bytes = 0;
    for (const Node& item : node.items()) {
        if (is_attribute(item)) continue;
        MemberDefinition member = member_in(item, definition);
        if (!file_.outcome) return nullptr;
        bytes += bytes_of(*member.type, item.find("default"));
        if (file_.flag(item, "lazy")) definition.traits.lazy.push_back(made.members.size());
        if (file_.flag(item, "share")) definition.traits.shares.push_back(made.members.size());
        if (definition.is("kinds"))
            definition.kind.fields.push_back({member, file_.flag(item, "by_name")});
        made.members.push_back(std::move(member));
    }
    if (const Result<void> named = check_member_names(made); !named && !file_.exported)
        return file_.refused(node, named.error());
    // A backend keeps the attributes that a component had when it first stored one.
    TypeShape shape;
    if (file_.flag(node, "$tracked")) shape.add("tracked");
    for (const Node& need : file_.names(node, "$needs")) shape.add("needs").add(need.text());
    const Type* type = file_.outcome ? keep(build_struct(made, shape), node) : nullptr;
    if (bytes > most_default_bytes)
        return file_.beyond(node, most_default_bytes, " bytes of default values");
    default_bytes_[type] = bytes;
    return type;
}

MemberDefinition TypeReader::member_in(const Node& item, const TypeDeclaration& owner) {
    MemberDefinition member = {name_in(item)};
    if (!item.is(Node::Sort::text) && item.find("type") == nullptr) {
        const std::string attribute = joined({"$", *item.key});
        if (lists_word(owner.section->attributes.typed, attribute))
            file_.fail(item, "this is no type; the attribute is written " + in_quotes(attribute));
        if (item.is(Node::Sort::object) && item.size == 1 &&
            edits_between(*item.children[0].key, "type") < 2)
            file_.check_keys(item, member_keys);
        file_.expected(item.is(Node::Sort::object)
                           ? R"(a "type" in it (a nested struct is defined in "structs"))"
                           : R"(a type, such as "f32" or {"type": "f32", "default": 10})",
                       item);
        return member;
    }
    file_.check_keys(item, owner.is("kinds") ? field_keys : member_keys);
    member.type = type_in(item.is(Node::Sort::text) ? item : *item.find("type"));
    member.transient = file_.flag(item, "transient");
    read_history(item, "", member);
    if (const Node* given = file_.outcome ? item.find("default") : nullptr)
        member.default_value = default_in(*member.type, *given);
    return member;
}

// Defaults.

std::uint64_t TypeReader::bytes_of(const Type& type, const Node* given) const {
    const auto known = default_bytes_.find(&type);
    std::uint64_t bytes = known != default_bytes_.end() ? known->second : type.size();
    if (type.sort == TypeSort::array) bytes = type.length * bytes_of(type.element(), nullptr);
    if (given == nullptr) return bytes;
    if (type.sort == TypeSort::optional && type.element != nullptr)
        return bytes + bytes_of(type.element(), unwrap_present(given));
    for (const Node& item : given->items()) {
        const std::size_t part = index_named(type.parts, item.key != nullptr ? *item.key : "",
                                             [](const TypeMember& one) { return one.naming; });
        const TypeRef inner = part != no_index ? type.parts[part].type : type.element;
        if (inner != nullptr && bytes <= most_default_bytes) bytes += bytes_of(inner(), &item);
    }
    return bytes + given->text().size();
}

const void* TypeReader::default_in(const Type& type, const Node& node) {
    if (!placeholders_.empty() &&
        reaches(type, [&](const Type& inner) { return placeholders_.contains(&inner); }))
        return file_.fail(node, "a member of this type takes no default");
    all_default_bytes_ += bytes_of(type, &node);
    if (all_default_bytes_ > most_default_bytes)
        return file_.beyond(node, most_default_bytes, " bytes of default values");
    const IdTable no_entities;
    Decoder decoder{file_.document, {}, {&no_entities}, {}};
    Notes notes{file_.document.name};
    decoder.notes = &notes;
    decoder.notes_defaults = false;
    const Layer layer = {&node, 0};
    const Decoder::Inside inside{decoder, type.naming.name};
    if (!decoder.make(type, defaults_.emplace_back(), {&layer, 1})) {
        file_.outcome = decoder.error();
    } else if (const LoadNote* loss = notes.first_loss()) {
        file_.outcome = Error{ErrorCode::bad_format, loss->message};
    }
    return defaults_.back().get();
}

} // namespace ontic::detail::io
