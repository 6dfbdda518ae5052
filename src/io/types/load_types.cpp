#include "load_types.hpp"

#include "io/document/wording.hpp"
#include "io/json/json.hpp"
#include "io/load/pending_load.hpp"
#include "kind/definitions.hpp"
#include "placeholders.hpp"

#include <ontic/io/types.hpp>

#include <deque>

// Reads a types file. Each definition is built when it is first needed, so their order doesn't
// matter. The first fault is kept, and whatever follows it gives null or nothing.

namespace ontic {

namespace detail::io {

namespace {

constexpr std::size_t most_types_bytes = std::size_t{1} << 24U;
constexpr std::size_t most_definitions = 4096; // in one section
constexpr std::size_t most_members = 1024;
constexpr std::size_t most_names = 32;
constexpr std::size_t deepest_definition = 128;
// Defaults multiply through lists, so a short file could otherwise take any amount of memory.
constexpr std::uint64_t most_default_bytes = std::uint64_t{1} << 26U;

/// The keys that an object may have, with a space after each. The second are those of an export.
struct Keys {
    std::string_view typed;
    std::string_view exported = {};
};

constexpr Keys file_keys = {"ontic_types enums structs components kinds resources retired $schema ",
                            "shares "};
constexpr Keys member_keys = {"type default was transient version ", "upgrades "};
constexpr Keys field_keys = {"type default was transient version by_name ", "upgrades lazy share "};
constexpr Keys enumerator_keys = {"value was "};

struct FileSection {
    std::string_view name;
    Keys attributes;
};
constexpr FileSection file_sections[] = {
    {"enums", {"$type $was $retired $version $plain_number ", "$name $upgrades "}},
    {"structs", {"$was $retired $version $transient ", "$name $upgrades $saved_as $variant "}},
    {"components",
     {"$was $retired $version $transient $tracked $needs ",
      "$name $upgrades $saved_as $share $type "}},
    {"kinds",
     {"$was $retired $version $transient ", "$name $upgrades $component $tracked $needs $share "}},
    {"resources",
     {"$was $retired $version $transient $rewound ", "$name $upgrades $saved_as $type "}},
    {"shares", {"$was $retired $version ", "$name $upgrades $saved_as $type "}}};

bool lists_word(std::string_view words, std::string_view word) {
    return word.find(' ') == std::string_view::npos &&
           joined({" ", words}).find(joined({" ", word, " "})) != std::string::npos;
}

void consider_words(Suggestion& suggestion, std::string_view words) {
    for (std::size_t end = 0; (end = words.find(' ')) != std::string_view::npos;) {
        suggestion.consider(words.substr(0, end));
        words.remove_prefix(end + 1);
    }
}

/// A name that starts with `$` has another ahead of it.
bool is_attribute(const Node& item) noexcept {
    return item.key->starts_with('$') && !item.key->starts_with("$$");
}
std::string name_in(const Node& item) {
    return std::string{item.key->substr(item.key->starts_with('$') ? 1 : 0)};
}

std::string_view without_spaces(std::string_view text) noexcept {
    while (text.starts_with(' ')) text.remove_prefix(1);
    while (text.ends_with(' ')) text.remove_suffix(1);
    return text;
}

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

class TypesReader {
public:
    /// `exported` is null unless the file may have what only `export_types` writes. It is then
    /// given every type.
    TypesReader(const Document& document, DynamicSchema& schema, std::vector<SharedType>* exported)
        : document_(document), schema_(schema), exported_(exported != nullptr),
          kept_(exported != nullptr ? *exported : own_), batch_(schema) {}

    Result<void> read() {
        if (!check_root()) return outcome_;
        for (const FileSection& section : file_sections) declare(section);
        for (Definition& definition : definitions_) {
            if (type_of(definition) == nullptr) break;
        }
        for (; outcome_ && !unfinished_.empty(); unfinished_.pop_front()) unfinished_.front()();
        for (Definition& definition : definitions_) {
            if (outcome_) add_entry(definition);
        }
        commit();
        for (const Definition& definition : definitions_) {
            if (outcome_ && definition.is("kinds"))
                note_added(batch_.add_kind(definition.kind, definition.traits), definition);
        }
        for (const Node& name : names(document_.root, "retired", most_definitions))
            batch_.retire(name.text());
        commit();
        return outcome_;
    }

private:
    struct Definition {
        [[nodiscard]] bool is(std::string_view name) const { return section->name == name; }

        const Node* node;
        const FileSection* section;
        const Type* type = nullptr;
        bool open = false; ///< Its type is being built, or its needs are being added.
        bool added = false;
        KindDefinition kind = {};
        ExportedTraits traits = {};
    };

    // Faults, and the values of keys.

    std::nullptr_t fail(const Node& at, std::string_view cause,
                        ErrorCode code = ErrorCode::bad_format) {
        if (outcome_) outcome_ = document_.fault(at, cause, code);
        return nullptr;
    }
    std::nullptr_t expected(std::string_view what, const Node& found) {
        return fail(found, joined({"expected ", what, ", found ", described(found)}));
    }
    std::nullptr_t beyond(const Node& at, std::uint64_t limit, std::string_view what) {
        return fail(at, joined({"this goes beyond the limit of ", std::to_string(limit), what}),
                    ErrorCode::out_of_capacity);
    }
    /// A builder's refusal. It names a member as "Type.member", which has a line of its own.
    std::nullptr_t refused(const Node& at, const Error& error) {
        const ErrorCode code =
            error.code() == ErrorCode::invalid_argument ? ErrorCode::bad_format : error.code();
        const std::string_view message = error.message();
        for (const Node& item : at.is(Node::Sort::object) ? at.items() : std::span<const Node>{}) {
            const std::string start = joined({*at.key, ".", *item.key, ": "});
            if (message.starts_with(start))
                return fail(item, printable(message.substr(start.size())), code);
        }
        return fail(at, printable(message), code);
    }
    std::nullptr_t only_exported(const Node& at, std::string_view what) {
        return fail(at,
                    joined({in_quotes(what), " describes a C++ type to ontic check, and nothing "
                                             "can be defined with it"}),
                    ErrorCode::unsupported);
    }

    void check_key(const Node& item, const Keys& keys) {
        if (lists_word(keys.typed, *item.key)) return;
        if (lists_word(keys.exported, *item.key)) {
            if (!exported_) only_exported(item, *item.key);
            return;
        }
        Suggestion suggestion{*item.key};
        consider_words(suggestion, keys.typed);
        std::string advice = suggestion.text();
        if (advice.empty()) advice = joined({"; expected one of: ", without_spaces(keys.typed)});
        fail(item, "there is no such key" + advice);
    }
    void check_keys(const Node& object, const Keys& keys) {
        for (const Node& item : object.items()) check_key(item, keys);
    }

    bool flag(const Node& object, std::string_view key, bool otherwise = false) {
        const Node* node = object.find(key);
        if (node != nullptr && !node->is(Node::Sort::boolean)) expected("true or false", *node);
        return node != nullptr && node->is(Node::Sort::boolean) ? node->bits != 0 : otherwise;
    }
    /// One name, or a list of them.
    std::span<const Node> names(const Node& object, std::string_view key,
                                std::size_t most = most_names) {
        const Node* node = object.find(key);
        if (node == nullptr) return {};
        const std::span<const Node> all =
            node->is(Node::Sort::list) ? node->items() : std::span{node, 1};
        if (all.size() > most) beyond(*node, most, " names");
        for (const Node& name : all) {
            if (name.text().empty()) expected("a name in quotes", name);
        }
        return outcome_ ? all : std::span<const Node>{};
    }
    std::vector<std::string> former_names(const Node& object, std::string_view key,
                                          std::size_t most = most_names) {
        std::vector<std::string> former;
        for (const Node& name : names(object, key, most)) former.emplace_back(name.text());
        return former;
    }
    std::uint32_t version_in(const Node& node) {
        const std::optional<Node> whole = node.whole();
        if (whole && whole->bits != 0 && whole->bits <= 0xffffffff)
            return static_cast<std::uint32_t>(whole->bits);
        expected("a version, which is an integer from 1 up", node);
        return 1;
    }
    /// Of a type, whose keys have the `mark` "$", or of a member.
    template <class Described>
    void read_history(const Node& object, std::string_view mark, Described& into) {
        into.was = former_names(object, joined({mark, "was"}));
        if (const Node* version = object.find(joined({mark, "version"})))
            into.version = version_in(*version);
        for (const Node& step : items_of(object.find(joined({mark, "upgrades"})))) {
            const std::optional<Node> from = integer_in(step.key != nullptr ? *step.key : "");
            if (!from) return void(expected("types by their versions", step));
            into.upgrades.push_back({version_in(*from), type_in(step),
                                     [](const void*, void*) { return Result<void>{}; }});
        }
    }

    // The file and its sections.

    bool check_root() {
        const Node& root = document_.root;
        const Node* version = root.find("ontic_types");
        if (version == nullptr) {
            outcome_ = document_.fault(
                root.line, {},
                R"(this is no types file, which is an object with "ontic_types": 1)");
        } else if (version_in(*version) != 1) {
            fail(*version, "this Ontic reads types files of format 1; use a newer one",
                 ErrorCode::newer_version);
        } else {
            check_keys(root, file_keys);
        }
        return outcome_.has_value();
    }

    /// An entry that only names a type lists it, and doesn't define it.
    void declare(const FileSection& section) {
        const Node* all = document_.root.find(section.name);
        if (all == nullptr || !outcome_) return;
        if (!all->is(Node::Sort::object)) return void(expected("an object", *all));
        if (all->size > most_definitions) return void(beyond(*all, most_definitions, " types"));
        for (const Node& node : all->items()) {
            Definition& definition = definitions_.emplace_back(Definition{&node, &section});
            const std::string_view name = *node.key;
            if (definition.is("components") || node.find("$component") != nullptr)
                components_.emplace(name, &definition);
            const bool lists = definition.is("components") || definition.is("resources");
            if (lists && node.text() == name) continue;
            if (!node.is(Node::Sort::object) &&
                !(definition.is("enums") && node.is(Node::Sort::list))) {
                expected(definition.is("enums") ? "a list of names, or an object"
                         : lists ? "an object of members, or this name again to list such a type"
                                 : "an object of members",
                         node);
            } else if (!definition.is("enums") && node.find("$type") != nullptr) {
                continue;
            } else if (name.empty() || name.starts_with('$') || without_spaces(name) != name ||
                       name.find_first_of("<,>") != std::string_view::npos) {
                fail(node, "a type's name isn't empty, has none of < , > in it, doesn't start with "
                           "$, and has no space at either end");
            } else if (known_type(name) != nullptr || index().find_kind(name) != nullptr) {
                fail(node, name_is_taken(printable(name)).message(), ErrorCode::type_conflict);
            } else if (const auto [first, fresh] = by_name_.emplace(name, &definition); !fresh) {
                fail(node,
                     joined({"this name is defined in ", in_quotes(first->second->section->name),
                             " too, on line ", std::to_string(first->second->node->line)}),
                     ErrorCode::type_conflict);
            }
            if (!outcome_) return;
        }
    }

    [[nodiscard]] const SchemaIndex& index() const { return *SchemaAccess::state(schema_)->index; }

    [[nodiscard]] const Type* known_type(std::string_view name) const {
        if (name == "char") return &ontic::type_of<char>();
        const Type* builtin = builtin_type(name);
        return builtin != nullptr ? builtin : schema_.find_type(name);
    }

    // Types.

    const Type* keep(const Result<SharedType>& made, const Node& at) {
        return made ? kept_.emplace_back(*made).get() : refused(at, made.error());
    }

    const Type* type_in(const Node& node) {
        if (node.is(Node::Sort::text)) return type_named(without_spaces(node.text()), node);
        return expected("a type's name in quotes", node);
    }

    const Type* type_named(std::string_view text, const Node& at) {
        if (!outcome_) return nullptr;
        if (const auto defined = by_name_.find(text); defined != by_name_.end()) {
            if (!defined->second->open) return type_of(*defined->second);
            return fail(at, joined({in_quotes(text), " would contain itself; refer to an entity "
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

    std::nullptr_t too_deep(const Node& at) { return fail(at, "types nest more than 64 deep"); }

    std::nullptr_t no_such_type(std::string_view text, const Node& at) {
        if (!outcome_) return nullptr;
        Suggestion suggestion{text, 3};
        for (const auto& defined : by_name_) suggestion.consider(defined.first);
        for (const Type* type : index().value_types) suggestion.consider(type->naming.name);
        consider_words(suggestion, "bool i32 u32 f32 f64 string entity ");
        std::string advice = suggestion.text();
        if (lists_word("int integer long float double number ", text) || advice.empty())
            advice = "; a type is bool, i8 to i64, u8 to u64, f32, f64, string, entity, list<T>, "
                     "optional<T>, array<T, N>, or a name from this file or the schema";
        return fail(at, joined({"there is no type ", in_quotes(text), advice}));
    }

    const Type* container(std::string_view word, const std::vector<std::string_view>& inside,
                          const Node& at) {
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
        if (!exported_) return only_exported(at, word);
        if (word == "tuple") {
            StructDefinition tuple = {"tuple"};
            for (const std::string_view element : inside)
                tuple.members.push_back(
                    {std::to_string(tuple.members.size()), type_named(element, at)});
            const Type* made = outcome_ ? keep(make_struct(tuple), at) : nullptr;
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

    BuiltType& placeholder(std::string_view word, std::string_view label) {
        const std::shared_ptr<BuiltType> type = make_placeholder(word, label);
        kept_.push_back(type);
        placeholders_.insert(type.get());
        return *type;
    }

    /// Two of a game's types may have one name, and some have none.
    static BuiltType& rename(const Type& made, std::string_view name) {
        // Sound: this reader has just built it, and nobody else has it yet.
        auto& type = const_cast<BuiltType&>(BuiltType::of(&made));
        type.naming.name = type.keep(name);
        return type;
    }

    const Type* type_of(Definition& definition) {
        const Node& node = *definition.node;
        if (definition.type != nullptr || !outcome_) return outcome_ ? definition.type : nullptr;
        if (node.is(Node::Sort::text)) return definition.type = type_in(node);
        for (const Node& item : node.is(Node::Sort::object) ? node.items() : items_of(nullptr)) {
            if (is_attribute(item)) check_key(item, definition.section->attributes);
        }
        if (const Node* listed = definition.is("enums") ? nullptr : node.find("$type"))
            return definition.type = type_in(*listed);
        if (++depth_ > deepest_definition) return too_deep(node);
        definition.open = true;
        const bool described =
            node.find("$saved_as") != nullptr || node.find("$variant") != nullptr;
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

    const Type* enum_in(const Node& node) {
        EnumDefinition made = {std::string{*node.key}};
        if (const Node* underlying = node.find("$type")) {
            made.underlying = builtin_type(underlying->text());
            if (made.underlying == nullptr) return expected(R"("i8" to "u64")", *underlying);
        }
        made.plain_number = flag(node, "$plain_number");
        made.retired = former_names(node, "$retired", most_members);
        read_history(node, "$", made);
        for (const Node& item : node.items()) {
            if (node.is(Node::Sort::list)) {
                if (item.text().empty()) return expected("a name in quotes", item);
                made.values.push_back({std::string{item.text()}, std::ssize(made.values)});
            } else if (!is_attribute(item)) {
                const bool detailed = item.is(Node::Sort::object);
                if (detailed) check_keys(item, enumerator_keys);
                const Node* value = detailed ? item.find("value") : &item;
                const std::optional<Node> whole = value != nullptr ? value->whole() : std::nullopt;
                if (!whole) return expected(R"(an integer, or {"value": 1, "was": "old"})", item);
                // Only the sign tells -1 from the highest u64.
                if ((whole->bits >> 63U) != 0 &&
                    whole->is(Node::Sort::natural) != (made.underlying == builtin_type("u64")))
                    return fail(item, "the underlying type can't hold it");
                made.values.push_back({name_in(item), static_cast<std::int64_t>(whole->bits),
                                       former_names(item, "was")});
            }
        }
        return outcome_ ? keep(make_enum(made), node) : nullptr;
    }

    /// A variant, or a type that is saved as another.
    const Type* described_in(const Node& node) {
        const Node* alternatives = node.find("$variant");
        BuiltType& type = placeholder(alternatives != nullptr ? "variant" : "saved_as", *node.key);
        if (alternatives != nullptr) {
            if (!alternatives->is(Node::Sort::object) || alternatives->size == 0)
                return expected("types by their keys", *alternatives);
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
        if (!outcome_) return nullptr;
        const Result<History> history = type.keep(own.version, own.upgrades, type);
        if (!history) return refused(node, history.error());
        type.history = *history;
        return &type;
    }

    const Type* struct_in(Definition& definition) {
        const Node& node = *definition.node;
        if (node.size > most_members) return beyond(node, most_members, " members");
        StructDefinition made = {std::string{*node.key}};
        read_history(node, "$", made);
        made.transient = flag(node, "$transient");
        made.retired = former_names(node, "$retired", most_members);
        definition.kind = {made.name,     {},          made.was, made.version, made.transient,
                           made.upgrades, made.retired};
        std::uint64_t bytes = 0;
        for (const Node& item : node.items()) {
            if (is_attribute(item)) continue;
            MemberDefinition member = member_in(item, definition);
            if (!outcome_) return nullptr;
            bytes += bytes_of(*member.type, item.find("default"));
            if (flag(item, "lazy")) definition.traits.lazy.push_back(made.members.size());
            if (flag(item, "share")) definition.traits.shares.push_back(made.members.size());
            if (definition.is("kinds"))
                definition.kind.fields.push_back({member, flag(item, "by_name")});
            made.members.push_back(std::move(member));
        }
        const Type* type = outcome_ ? keep(make_struct(made), node) : nullptr;
        if (bytes > most_default_bytes)
            return beyond(node, most_default_bytes, " bytes of default values");
        default_bytes_[type] = bytes;
        return type;
    }

    MemberDefinition member_in(const Node& item, const Definition& owner) {
        MemberDefinition member = {name_in(item)};
        if (!item.is(Node::Sort::text) && item.find("type") == nullptr) {
            const std::string attribute = joined({"$", *item.key});
            if (lists_word(owner.section->attributes.typed, attribute))
                fail(item, "this is no type; the attribute is written " + in_quotes(attribute));
            if (item.is(Node::Sort::object) && item.size == 1 &&
                edits_between(*item.children[0].key, "type") < 2)
                check_keys(item, member_keys);
            expected(item.is(Node::Sort::object)
                         ? R"(a "type" in it (a nested struct is defined in "structs"))"
                         : R"(a type, such as "f32" or {"type": "f32", "default": 10})",
                     item);
            return member;
        }
        check_keys(item, owner.is("kinds") ? field_keys : member_keys);
        member.type = type_in(item.is(Node::Sort::text) ? item : *item.find("type"));
        member.transient = flag(item, "transient");
        read_history(item, "", member);
        if (const Node* given = outcome_ ? item.find("default") : nullptr)
            member.default_value = default_in(*member.type, *given);
        return member;
    }

    // Defaults.

    /// At least the memory of that value, or without one of the type's default.
    [[nodiscard]] std::uint64_t bytes_of(const Type& type, const Node* given) const {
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

    const void* default_in(const Type& type, const Node& node) {
        if (!placeholders_.empty() &&
            reaches(type, [&](const Type& inner) { return placeholders_.contains(&inner); }))
            return fail(node, "a member of this type takes no default");
        if ((all_default_bytes_ += bytes_of(type, &node)) > most_default_bytes)
            return beyond(node, most_default_bytes, " bytes of default values");
        const IdTable no_entities;
        Decoder decoder{document_, {}, {&no_entities}, {}};
        Notes notes{document_.name};
        decoder.notes = &notes;
        decoder.notes_defaults = false;
        const Layer layer = {&node, 0};
        const Decoder::Inside inside{decoder, type.naming.name};
        if (!decoder.make(type, defaults_.emplace_back(), {&layer, 1})) {
            outcome_ = decoder.error();
        } else if (const LoadNote* loss = notes.first_loss()) {
            outcome_ = Error{ErrorCode::bad_format, loss->message};
        }
        return defaults_.back().get();
    }

    // The schema's entries. Its kinds come after all the others.

    void add_entry(Definition& definition) {
        const Node& node = *definition.node;
        if (definition.is("enums") || definition.is("structs") || definition.added) return;
        const Type* type = definition.type;
        ExportedTraits& traits = definition.traits;
        traits.exported = exported_;
        traits.share = definition.is("shares") || flag(node, "$share");
        if (definition.is("resources") || definition.is("shares"))
            return note_added(batch_.add_resource({type, flag(node, "$rewound", true)}, traits),
                              definition);
        if (definition.is("kinds")) {
            const Node* role = node.find("$component");
            if (role == nullptr) return;
            traits.kind = role->text() == "unless spawned";
        }
        ComponentDefinition component = {type, flag(node, "$tracked")};
        if (++depth_ > deepest_definition)
            return void(beyond(node, deepest_definition, " components in a chain of needs"));
        definition.open = true;
        for (const Node& need : names(node, "$needs")) component.needs.push_back(needed(need));
        definition.open = false;
        definition.added = true;
        --depth_;
        if (outcome_) note_added(batch_.add_component(component, traits), definition);
    }

    /// Adds it first if it is the file's, and gives its name.
    std::string needed(const Node& need) {
        if (const auto own = components_.find(need.text()); own != components_.end()) {
            if (own->second->open) fail(need, "this makes a ring of needs", ErrorCode::cycle);
            if (outcome_) add_entry(*own->second);
            if (outcome_) return std::string{own->second->type->name()};
        } else if (!index().find_component(need.text())) {
            Suggestion suggestion{need.text()};
            for (const auto& other : components_) suggestion.consider(other.first);
            for (const SchemaIndex::Component& other : index().components)
                suggestion.consider(other.name);
            fail(need, joined({"there is no component ", described(need), suggestion.text()}));
        }
        return std::string{need.text()};
    }

    void note_added(const Result<void>& added, const Definition& definition) {
        if (!added) refused(*definition.node, added.error());
        batched_.push_back(definition.node);
    }

    void commit() {
        std::size_t culprit = 0;
        if (const Result<void> done = outcome_ ? batch_.commit(&culprit) : Result<void>{}; !done)
            refused(culprit < batched_.size() ? *batched_[culprit] : document_.root, done.error());
        batched_.clear();
    }

    const Document& document_;
    DynamicSchema& schema_;
    bool exported_;
    std::vector<SharedType> own_;
    std::vector<SharedType>& kept_;
    std::vector<ValueBuffer> defaults_;
    DefinitionBatch batch_;
    std::vector<const Node*> batched_;
    Result<void> outcome_;

    std::deque<Definition> definitions_;
    std::map<std::string_view, Definition*> by_name_;
    std::map<std::string_view, Definition*> components_;
    std::map<std::string_view, const Type*> spelt_; ///< The others that have been named.
    std::set<const Type*> placeholders_;
    std::deque<std::function<void()>> unfinished_; ///< Each fills in a placeholder.
    std::map<const Type*, std::uint64_t> default_bytes_;
    std::uint64_t all_default_bytes_ = 0;
    std::size_t depth_ = 0;
};

Result<void> read_types(DynamicSchema& types, std::string name, Result<std::string> text,
                        std::vector<SharedType>* exported = nullptr) {
    if (!text) return text.error();
    if (Result<void> sound = types.status(); !sound) return sound;
    Document document;
    document.name = std::move(name);
    DynamicSchema grown = types;
    Result<void> read = read_json(*std::move(text), document);
    if (read) read = TypesReader{document, grown, exported}.read();
    if (read) types = grown;
    return read;
}

} // namespace

Result<void> ExportedTypes::add(const std::filesystem::path& path) {
    return read_types(schema_, path_text(path), read_file(path, most_types_bytes), &kept_);
}

Result<void> check_strictly(const AnyBackend& backend, DocumentPointer save,
                            const SaveLimits& limits) {
    Result<BoundBackend> target = target_of(backend);
    if (!target) return target.error();
    const auto pending =
        PendingLoad::check(std::move(*target), std::move(save), {.strict = true, .limits = limits});
    return pending ? Result<void>{} : pending.error();
}

} // namespace detail::io

Result<void> load_types(DynamicSchema& types, const std::filesystem::path& path) {
    using namespace detail;
    return catch_bad_alloc([&] {
        return io::read_types(types, path_text(path), read_file(path, io::most_types_bytes));
    });
}

Result<void> load_types(DynamicSchema& types, std::span<const std::byte> bytes) {
    using namespace detail::io;
    if (bytes.size() > most_types_bytes) return too_many("<memory>", "bytes", most_types_bytes);
    return detail::catch_bad_alloc(
        [&] { return read_types(types, "<memory>", std::string{as_text(bytes)}); });
}

} // namespace ontic
