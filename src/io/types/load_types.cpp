#include "load_types.hpp"

#include "io/json/json.hpp"
#include "io/load/pending_load.hpp"
#include "type_reader.hpp"

#include <ontic/io/types.hpp>

// Gives a schema the components, resources and kinds of a types file: all of them, or none.

namespace ontic {

namespace detail::io {

namespace {

constexpr std::size_t most_types_bytes = std::size_t{1} << 24U;

class EntryAdder {
public:
    EntryAdder(TypesDocument& file, TypeReader& types, DynamicSchema& schema) noexcept
        : file_(file), types_(types), schema_(schema), batch_(schema) {}

    /// The kinds come after all the others.
    void add_all() {
        for (TypeDeclaration& definition : types_.definitions) {
            if (file_.outcome) add_entry(definition);
        }
        commit();
        for (const TypeDeclaration& definition : types_.definitions) {
            if (file_.outcome && definition.is("kinds"))
                note_added(batch_.add_kind(definition.kind, definition.traits), definition);
        }
        for (const Node& name : file_.names(file_.document.root, "retired", most_definitions))
            batch_.retire(name.text());
        commit();
    }

private:
    [[nodiscard]] const SchemaIndex& index() const { return *SchemaAccess::state(schema_)->index; }

    void add_entry(TypeDeclaration& definition) {
        const Node& node = *definition.node;
        if (definition.is("enums") || definition.is("structs") || definition.added) return;
        const Type* type = definition.type;
        ExportedTraits& traits = definition.traits;
        traits.exported = file_.exported;
        traits.share = definition.is("shares") || file_.flag(node, "$share");
        if (definition.is("resources") || definition.is("shares"))
            return note_added(
                batch_.add_resource({type, file_.flag(node, "$rewound", true)}, traits),
                definition);
        if (definition.is("kinds")) {
            const Node* role = node.find("$component");
            if (role == nullptr) return;
            traits.kind = role->text() == "unless spawned";
        }
        ComponentDefinition component = {type, file_.flag(node, "$tracked")};
        if (++depth_ > deepest_definition)
            return void(file_.beyond(node, deepest_definition, " components in a chain of needs"));
        definition.open = true;
        for (const Node& need : file_.names(node, "$needs"))
            component.needs.push_back(needed(need));
        definition.open = false;
        definition.added = true;
        --depth_;
        if (file_.outcome) note_added(batch_.add_component(component, traits), definition);
    }

    /// Adds it first if it is the file's, and gives its name.
    std::string needed(const Node& need) {
        if (const auto own = types_.components.find(need.text()); own != types_.components.end()) {
            if (own->second->open) file_.fail(need, "this makes a ring of needs", ErrorCode::cycle);
            if (file_.outcome) add_entry(*own->second);
            if (file_.outcome) return std::string{own->second->type->name()};
        } else if (!index().find_component(need.text())) {
            Suggestion suggestion{need.text()};
            for (const auto& other : types_.components) suggestion.consider(other.first);
            for (const SchemaIndex::Component& other : index().components)
                suggestion.consider(other.name);
            file_.fail(need,
                       joined({"there is no component ", described(need), suggestion.text()}));
        }
        return std::string{need.text()};
    }

    void note_added(const Result<void>& added, const TypeDeclaration& definition) {
        if (!added) file_.refused(*definition.node, added.error());
        batched_.push_back(definition.node);
    }

    void commit() {
        std::size_t culprit = 0;
        if (const Result<void> done = file_.outcome ? batch_.commit(&culprit) : Result<void>{};
            !done)
            file_.refused(culprit < batched_.size() ? *batched_[culprit] : file_.document.root,
                          done.error());
        batched_.clear();
    }

    TypesDocument& file_;
    TypeReader& types_;
    DynamicSchema& schema_;
    DefinitionBatch batch_;
    std::vector<const Node*> batched_;
    std::size_t depth_ = 0;
};

/// `exported` is null unless the file may have what only `export_types` writes. It is then given
/// every type.
Result<void> read_types(DynamicSchema& types, std::string name, Result<std::string> text,
                        std::vector<SharedType>* exported = nullptr) {
    if (!text) return text.error();
    if (Result<void> sound = types.status(); !sound) return sound;
    Document document;
    document.name = std::move(name);
    if (Result<void> read = read_json(*std::move(text), document); !read) return read;
    TypesDocument file{document, exported != nullptr};
    if (!file.check_root()) return file.outcome;

    std::vector<SharedType> own;
    DynamicSchema grown = types;
    TypeReader reader{file, grown, exported != nullptr ? *exported : own};
    reader.read();
    EntryAdder{file, reader, grown}.add_all();
    if (file.outcome) types = grown;
    return file.outcome;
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
