#include "definitions.hpp"

#include "type/built_type.hpp"

#include <ontic/core/detail/guard.hpp>

// Components, kinds and resources that are defined at run time. Each is described just as the
// compiler describes its C++ twin, so nothing else has to tell the two apart.

namespace ontic {

namespace detail {

namespace {

using ComponentRole = ComponentType::Role;

/// A backend keeps this for as long as it knows the component.
struct DefinedComponent {
    /// `stored` is the value's type, or a struct around it that gives it an identity of its own.
    static std::shared_ptr<DefinedComponent> make(const Type& stored, const Type& value,
                                                  ComponentRole role) {
        auto made = std::make_shared<DefinedComponent>();
        made->self = made;
        made->stored = keep_alive(stored);
        ComponentInfo& info = made->info;
        info.type = stored.identity;
        info.label = stored.label;
        info.lifetime = &stored;
        info.owner = &made->self;
        if (!stored.plain || !stored.empty) {
            info.boxed = stored.relocate == nullptr;
            info.size = info.boxed ? sizeof(void*) : stored.size();
            info.alignment = info.boxed ? alignof(void*) : stored.alignment();
            info.inert = stored.plain;
            info.relocates = !stored.plain && !info.boxed;
        }
        made->type = {stored.identity, &info, &value, stored.naming, role, true, stored.transient};
        made->type.own_lifetime = &stored;
        return made;
    }

    std::weak_ptr<const void> self;
    SharedType stored;
    std::vector<const TypeInfo*> needs;
    std::vector<std::shared_ptr<const void>> used; ///< The owners of what it refers to.
    ComponentInfo info;
    ComponentType type;
};

/// One definition, as a part of a schema.
struct DefinedEntry {
    DefinedEntry() noexcept { part.entries = {&listed, 1}; }

    const ComponentType* use(const ComponentType& component) {
        if (component.is_defined()) used.push_back(component.info->owner->lock());
        return &component;
    }

    SchemaPart part;
    EntryType entry;
    const EntryType* listed = &entry;
    std::vector<std::shared_ptr<const void>> used;
    const Lifetime* rewound = nullptr;
    std::string retired;

    KindType kind;
    std::vector<KindField> fields;
    const ComponentType* tag = nullptr;
    std::vector<FieldSpec> specs;
    std::vector<std::vector<std::string_view>> dependencies;
    std::vector<FieldDetails> details;
    std::span<const FieldDetails> all_details;
};

Error bad_entry(std::string_view name, std::string_view cause) noexcept {
    return Error::join(ErrorCode::invalid_argument, {name, ": ", cause});
}

Result<void> check_built(const Type* type, std::string_view entry) noexcept {
    if (type == nullptr) return Error{ErrorCode::invalid_argument, "the definition has no type"};
    if (type->built != nullptr && !type->naming.name.empty()) return {};
    return Error::join(
        ErrorCode::invalid_argument,
        {type->name(),
         ": it is not from make_struct or make_enum; list a C++ type as ontic::schema<", entry,
         ">(), and put any other in a struct"});
}

class KindBuilder {
public:
    KindBuilder(const SchemaIndex& schema, const KindDefinition& definition,
                const ExportedTraits& traits, DefinitionBatch::ComponentsByName& named_fields,
                DefinedEntry& made) noexcept
        : schema_(schema), definition_(definition), traits_(traits), named_fields_(named_fields),
          made_(made) {}

    Result<void> build() {
        StructDefinition whole = {definition_.name,    {},    definition_.was,
                                  definition_.version, false, definition_.upgrades};
        whole.retired = definition_.retired;
        TypeShape shape;
        shape.add("kind");
        for (const FieldDefinition& field : definition_.fields) {
            whole.members.push_back(field.member);
            shape.add(field.by_name ? 1U : 0U);
        }
        if (Result<void> named = check_member_names(whole); !named && !traits_.exported)
            return named;
        const Result<SharedType> type = build_struct(whole, shape);
        if (!type) return type.error();
        const Result<SharedType> tag = build_struct({joined({"Kind<", definition_.name, ">"})},
                                                    TypeShape{}.add(*(*type)->identity));
        if (!tag) return tag.error();

        const auto own_tag =
            DefinedComponent::make(**tag, kind_tag_type(), ComponentRole::kind_tag);
        own_tag->type.naming = (*type)->naming;
        own_tag->used.push_back(*type);
        made_.tag = made_.use(own_tag->type);
        for (const TypeMember& member : (*type)->members()) {
            if (Result<void> added = add_field(member); !added) return added;
        }
        if (Result<void> ordered = order_fields(); !ordered) return ordered;
        add_details();
        made_.kind = {(*type)->naming, type->get(), made_.fields, {&made_.tag, 1}};
        made_.entry.transient = definition_.transient;
        made_.entry.kind = &made_.kind;
        return {};
    }

private:
    [[nodiscard]] Error refused(const TypeMember& member, std::string_view cause) const {
        return bad_entry(joined({definition_.name, ".", member.name()}), cause);
    }

    Result<void> add_field(const TypeMember& member) {
        const bool optional = member.type().sort == TypeSort::optional && !member.type().indirect;
        const Type& value = optional ? member.type().element() : member.type();
        const bool named =
            value.naming.name.empty() || definition_.fields[made_.fields.size()].by_name;
        const Result<const ComponentType*> component =
            named ? named_component(member, value) : own_component(member, value);
        if (!component) return component.error();
        for (const KindField& other : made_.fields) {
            if (same_type(*other.component->identity, *(*component)->identity))
                return refused(member,
                               joined({"it has the same component as ", other.member->name(),
                                       "; store one of them by name"}));
        }
        made_.fields.push_back({*component, &member, named ? member.name() : value.name(), 0,
                                optional,
                                std::ranges::count(traits_.lazy, made_.fields.size()) != 0});
        return {};
    }

    Result<const ComponentType*> own_component(const TypeMember& member, const Type& value) {
        if (const std::size_t known = schema_.index_of(*value.identity); known != no_index) {
            const ComponentType& type = *schema_.components[known].type;
            if (type.is_link()) return refused(member, "a parent is no field");
            return made_.use(type);
        }
        if (value.built == nullptr)
            return refused(
                member,
                joined(
                    {value.name(),
                     " is no component of the schema; add it first, or store the field by name"}));
        return made_.use(DefinedComponent::make(value, value, ComponentRole::value)->type);
    }

    /// As in C++, the fields of one name and type are one component, in whichever kind.
    Result<const ComponentType*> named_component(const TypeMember& member, const Type& value) {
        for (auto [known, end] = named_fields_.equal_range(member.name()); known != end; ++known) {
            const ComponentType& type = *known->second;
            if ((type.savable || member.transient) && is_alike(type.type(), value))
                return made_.use(type);
        }
        MemberDefinition held = {.name = "value", .type = &value, .transient = member.transient};
        if (!member.upgrades_held)
            held.default_value = definition_.fields[made_.fields.size()].member.default_value;
        const Result<SharedType> stored =
            build_struct({std::string{member.name()}, {held}}, TypeShape{}.add("field"));
        if (!stored) return refused(member, stored.error().message());
        const auto made = DefinedComponent::make(**stored, value, ComponentRole::field);
        made->type.savable = !member.transient;
        made->info.share = std::ranges::count(traits_.shares, made_.fields.size()) != 0;
        named_fields_.emplace(made->type.naming.name, &made->type);
        return made_.use(made->type);
    }

    /// Each `make_list`, `make_array` and `make_optional` makes a new Type.
    static bool is_alike(const Type& a, const Type& b) noexcept {
        if (same_type(*a.identity, *b.identity)) return true;
        return a.built != nullptr && b.built != nullptr && a.sort == b.sort &&
               a.length == b.length && a.naming.name.empty() && a.key == nullptr &&
               a.element != nullptr && is_alike(a.element(), b.element());
    }

    /// The needed ones come first.
    Result<void> order_fields() {
        std::vector<KindField>& fields = made_.fields;
        made_.dependencies.resize(fields.size());
        for (std::size_t i = 0; i != fields.size(); ++i) {
            for (const TypeInfo* need : fields[i].component->info->needs) {
                const auto needed = std::ranges::find_if(fields, [&](const KindField& other) {
                    return !other.optional && same_type(*other.component->identity, *need);
                });
                if (needed != fields.end()) {
                    made_.dependencies[i].push_back(needed->member->identifier);
                    continue;
                }
                if (traits_.exported) continue;
                const std::size_t known = schema_.index_of(*need);
                const Error unmet =
                    refused(*fields[i].member,
                            joined({"it needs ",
                                    known != no_index ? schema_.components[known].type->label()
                                                      : "a component that the schema lacks",
                                    "; make that a field too, and not an optional one"}));
                return Error{ErrorCode::unmet_need, unmet.message()};
            }
        }
        std::multimap<std::size_t, KindField*> ranked;
        for (KindField& field : fields) {
            const std::size_t known = schema_.index_of(*field.component->identity);
            ranked.emplace(known != no_index ? schema_.components[known].rank : 0, &field);
        }
        for (std::size_t turn = 0; const auto& entry : ranked) entry.second->turn = turn++;
        return {};
    }

    void add_details() {
        made_.specs.resize(made_.fields.size());
        for (std::size_t i = 0; i != made_.fields.size(); ++i) {
            const KindField& field = made_.fields[i];
            FieldSpec& spec = made_.specs[i];
            spec.name = spec.identifier = field.member->name();
            spec.component = field.stable_name;
            spec.strategy = field.optional ? Strategy::optional : Strategy::required;
            spec.dependencies = made_.dependencies[i];
            made_.details.push_back({.spec = &spec, .share = field.component->info->share});
        }
        made_.all_details = made_.details;
        made_.part.details = {&made_.all_details, 1};
    }

    const SchemaIndex& schema_;
    const KindDefinition& definition_;
    const ExportedTraits& traits_;
    DefinitionBatch::ComponentsByName& named_fields_;
    DefinedEntry& made_;
};

} // namespace

Result<void> DefinitionBatch::add_component(const ComponentDefinition& definition,
                                            const ExportedTraits& traits) {
    if (Result<void> built = check_built(definition.type, "T"); !built) return built;
    const Type& type = *definition.type;
    const SchemaIndex& schema = *state_.index;
    const auto component = DefinedComponent::make(type, type, ComponentRole::value);
    for (const std::string& name : definition.needs) {
        const auto own = components_.find(name);
        const std::optional<SchemaIndex::Slot> slot = schema.find_component(name);
        if (own == components_.end() && !slot)
            return bad_entry(type.name(), joined({"it needs ", in_quotes(name),
                                                  ", which is no component of the schema",
                                                  schema.suggest_component(name)}));
        const ComponentType& needed =
            own != components_.end() ? *own->second : *schema.components[slot->component].type;
        component->needs.push_back(needed.identity);
        if (needed.is_defined()) component->used.push_back(needed.info->owner->lock());
    }
    component->info.needs = component->needs;
    component->info.tracked = definition.tracked;
    component->info.share = traits.share;
    static const std::atomic<bool> never_a_field = false;
    if (traits.kind) component->type.is_field = &never_a_field;
    const auto made = std::make_shared<DefinedEntry>();
    made->entry.transient = type.transient;
    made->entry.component = made->use(component->type);
    sources_.push_back({&made->part, made});
    components_.emplace(type.name(), &component->type);
    return {};
}

Result<void> DefinitionBatch::add_kind(const KindDefinition& definition,
                                       const ExportedTraits& traits) {
    const SchemaIndex& schema = *state_.index;
    if (schema.find_kind(definition.name) != nullptr) return name_is_taken(definition.name);
    if (!has_kinds_) {
        for (const SchemaIndex::Component& known : schema.components) {
            if (known.type->role == ComponentRole::field)
                named_fields_.emplace(known.type->naming.name, known.type);
        }
    }
    has_kinds_ = true;
    const auto made = std::make_shared<DefinedEntry>();
    sources_.push_back({&made->part, made});
    return KindBuilder{schema, definition, traits, named_fields_, *made}.build();
}

Result<void> DefinitionBatch::add_resource(const ResourceDefinition& definition,
                                           const ExportedTraits& traits) {
    if (Result<void> built = check_built(definition.type, "ontic::Resource<T>"); !built)
        return built;
    const Type& type = *definition.type;
    const std::span<const SingleType> known = state_.index->all_resources;
    const std::size_t namesake = index_named(known, type.name(), single_naming);
    if (!traits.share && namesake != no_index && known[namesake].identity != type.identity)
        return name_is_taken(type.name());
    const auto made = std::make_shared<DefinedEntry>();
    made->used.push_back(keep_alive(type));
    made->entry.sort = traits.share ? EntrySort::share : EntrySort::resource;
    made->entry.transient = type.transient;
    made->entry.single = {type.identity, type.naming, &type, &type};
    made->rewound = &type;
    if (definition.rewound) {
        made->part.copies.resources = {&made->rewound, 1};
    } else {
        made->part.copies.not_rewound = {&type.identity, 1};
    }
    sources_.push_back({&made->part, made});
    return {};
}

void DefinitionBatch::retire(std::string_view name) {
    const auto made = std::make_shared<DefinedEntry>();
    made->entry = {EntrySort::retired, true};
    made->entry.single.naming.name = made->retired = name;
    sources_.push_back({&made->part, made});
}

Result<void> DefinitionBatch::commit(std::size_t* culprit) {
    const std::vector<SchemaIndex::Source> all = std::exchange(sources_, {});
    components_.clear();
    named_fields_.clear();
    has_kinds_ = false;
    Result<void> done = extend(state_, all);
    if (done || culprit == nullptr) return done;
    // The schema takes the first `*culprit` of them, and refuses the first `refused`.
    *culprit = 0;
    for (std::size_t refused = all.size(); *culprit + 1 < refused;) {
        const std::size_t tried = (*culprit + refused) / 2;
        SchemaState trial = state_;
        const Result<void> taken = extend(trial, std::span{all}.first(tried));
        (taken ? *culprit : refused) = tried;
        if (!taken) done = taken;
    }
    return done;
}

namespace {

template <class Add, class Definition>
Result<void> add_definition(DynamicSchema& schema, Add add, const Definition& definition) {
    return catch_bad_alloc([&] {
        DefinitionBatch batch{schema};
        return (batch.*add)(definition, {}).and_then([&] { return batch.commit(); });
    });
}

} // namespace

} // namespace detail

Result<void> DynamicSchema::add_component(const ComponentDefinition& definition) {
    return detail::add_definition(*this, &detail::DefinitionBatch::add_component, definition);
}

Result<void> DynamicSchema::add_kind(const KindDefinition& definition) {
    return detail::add_definition(*this, &detail::DefinitionBatch::add_kind, definition);
}

Result<void> DynamicSchema::add_resource(const ResourceDefinition& definition) {
    return detail::add_definition(*this, &detail::DefinitionBatch::add_resource, definition);
}

Result<void> DynamicSchema::add_all(const Definitions& definitions) {
    return detail::catch_bad_alloc([&]() -> Result<void> {
        DynamicSchema grown = *this;
        detail::DefinitionBatch batch{grown};
        for (const ComponentDefinition& component : definitions.components) {
            if (Result<void> added = batch.add_component(component); !added) return added;
        }
        for (const ResourceDefinition& resource : definitions.resources) {
            if (Result<void> added = batch.add_resource(resource); !added) return added;
        }
        // A kind sees only the components that have been committed.
        if (Result<void> committed = batch.commit(); !committed) return committed;
        for (const KindDefinition& kind : definitions.kinds) {
            if (Result<void> added = batch.add_kind(kind); !added) return added;
        }
        Result<void> committed = batch.commit();
        if (committed) *this = grown;
        return committed;
    });
}

Result<void> DynamicSchema::retire(std::string_view name) {
    return detail::catch_bad_alloc([&] {
        detail::DefinitionBatch batch{*this};
        batch.retire(name);
        return batch.commit();
    });
}

} // namespace ontic
