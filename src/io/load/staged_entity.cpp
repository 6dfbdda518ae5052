#include "staged_entity.hpp"

#include "io/document/stable_sort.hpp"
#include "io/unknown/blank_entities.hpp"
#include "io/unknown/given_defaults.hpp"
#include "merge.hpp"

#include <algorithm>

namespace ontic::detail::io {

namespace {

using Cause = Notes::Cause;
using Inside = Decoder::Inside;

class EntityStager {
public:
    EntityStager(const BoundBackend& target, Decoder& decoder, Layers layers, StagedEntity& staged,
                 bool partial)
        : target_(target), schema_(*target.schema), decoder_(decoder), layers_(layers),
          own_(*layers.back().node), staged_(staged),
          fields_(staged.kind != nullptr ? std::span{staged.kind->fields}
                                         : std::span<const SchemaIndex::Field>{}),
          merge_(fields_.size(), layers.size()), removed_(fields_.size()),
          checks_needs_(!partial && !decoder.versions.stated()) {}

    bool read() {
        if (staged_.kind != nullptr) {
            const Inside inside{decoder_, staged_.kind->name()};
            const Type& type = staged_.kind->type->type();
            std::vector<Layer> given;
            for (const Layer& layer : type.history.upgrades.empty() ? Layers{} : layers_) {
                const Node* fields = layer.node->find("fields");
                if (fields != nullptr && !is_override(layer))
                    given.push_back({fields, layer.scope});
            }
            if (!decoder_.choose_upgrade(type, given, own_, upgrade_)) return false;
        }
        const std::size_t start = decoder_.mark();
        for (std::size_t i = 0; i != layers_.size(); ++i) {
            if (!sort_fields(i) || !sort_components(i)) return false;
            for (const Node& name : items_of(layers_[i].node->find("without"))) {
                if (!remove(name, i)) return false;
            }
        }
        staged_.blank = staged_.kind == nullptr && lacks_some_ && !knows_some_;
        return (staged_.kind == nullptr || read_kind(decoder_.mark() != start)) && read_extras() &&
               (!checks_needs_ || check_needs());
    }

private:
    struct Loose {
        SchemaIndex::Slot slot;
        std::vector<Layer> layers;
        std::size_t last_layer = no_index;
    };

    void unknown(UnknownPart::Sort sort, std::string_view name, const Node& at,
                 const std::function<std::string()>& explain) {
        const Inside inside{decoder_, name, true};
        decoder_.note_unknown(at, explain);
        decoder_.keep(sort, name, at);
    }

    void not_saved(std::string_view name, const Node& at, const char* cause) {
        const Inside inside{decoder_, name, true};
        decoder_.note(Cause::not_understood, at, [&] { return cause; });
    }

    [[nodiscard]] bool is_retired_field(std::string_view name) const {
        return staged_.kind != nullptr &&
               why_absent(staged_.kind->type->type(), name) == Absence::retired;
    }

    [[nodiscard]] std::uint64_t signature_of(std::size_t component) const noexcept {
        return target_.type_of(component).identity->signature;
    }

    [[nodiscard]] const Node* fields_in(std::size_t layer) const noexcept {
        return layers_[layer].node->find("fields");
    }

    [[nodiscard]] bool is_field(std::size_t layer, const Node& value) const noexcept {
        return fields_in(layer) != nullptr && fields_in(layer)->find(*value.key) == &value;
    }

    /// A save has the field `name`, and its type as a component too, so the game that saved it knew
    /// only one. That was the component, unless a load had defaulted the field and the type has
    /// been renamed.
    [[nodiscard]] bool is_newer_component(const Node& component, std::size_t field,
                                          std::string_view name, std::size_t layer) const {
        return *component.key == schema_.components[staged_.kind->components[field]].name ||
               decoder_.default_in(fields_in(layer), name) == nullptr;
    }

    /// As `Decoder::one_of`. Of two in one section, a save writes the game's first.
    const Node* one_of(std::size_t field, std::size_t layer, const Node& first, const Node& later) {
        if (is_field(layer, first) && !is_field(layer, later) &&
            is_newer_component(later, field, *first.key, layer))
            return decoder_.one_of(later, first, false);
        return decoder_.one_of(first, later, decoder_.is_untouched(fields_in(layer), first));
    }

    /// A save gives the field a value under one name, and lacks it under another. Notes the choice.
    bool value_counts(std::size_t field, std::size_t layer, const Node& value, const Node& absent) {
        const Inside inside{decoder_, staged_.kind->name()};
        const bool is_newer = is_field(layer, value)
                                  ? absent.text() != fields_[field].part.naming.name
                                  : is_newer_component(value, field, absent.text(), layer);
        if (!is_newer) return decoder_.note_choice(absent.text(), *value.key, value, false), false;
        const bool untouched = decoder_.is_untouched(fields_in(layer), value);
        decoder_.note_choice(*value.key, absent.text(), absent, untouched);
        return !untouched;
    }

    bool give_field(std::size_t field, std::size_t layer, const Node& value) {
        const TypeMember& part = fields_[field].part;
        if (part.type == nullptr)
            return not_saved(part.naming.name, value, "it is transient"), true;
        removed_[field] = false;
        const Node* given = &value;
        if (const Node* first = merge_.given(field, layer))
            given = one_of(field, layer, *first, value);
        if (given == nullptr)
            return decoder_.fail(value, "this is given twice, by another name too");
        return merge_.put(field, layer, {given, layers_[layer].scope}), true;
    }

    bool sort_fields(std::size_t layer) {
        const Node* fields = fields_in(layer);
        if (fields == nullptr || staged_.kind == nullptr) return true;
        if (upgrade_ != nullptr && !is_override(layers_[layer]))
            return old_fields_.push_back({fields, layers_[layer].scope}), true;
        const Inside inside{decoder_, staged_.kind->name()};
        return std::ranges::all_of(fields->items(), [&](const Node& value) {
            const std::size_t field = staged_.kind->find_field(*value.key);
            if (field != no_index) return give_field(field, layer, value);
            if (is_retired_field(*value.key) || decoder_.is_defaults(value)) return true;
            unknown(UnknownPart::Sort::member, *value.key, value, [&] {
                return "there is no such field" + suggest_among(fields_, *value.key, field_naming);
            });
            return true;
        });
    }

    [[nodiscard]] std::string no_such_component(std::string_view name) const {
        if (index_named(schema_.resources(), name, single_naming) != no_index)
            return R"(it is a resource, so it goes in the file's "resources")";
        if (index_named(schema_.shares(), name, single_naming) != no_index)
            return R"(it is a global share, so it goes in the file's "shares" or "scopes")";
        return "the schema has no such component" + schema_.suggest_component(name);
    }

    bool sort_components(std::size_t layer) {
        for (const Node& value : items_of(layers_[layer].node->find("components"))) {
            if (decoder_.resaved && *value.key == spawned_key) {
                staged_.spawned = true;
                continue;
            }
            const std::optional<SchemaIndex::Slot> slot = schema_.find_component(*value.key);
            (slot ? knows_some_ : lacks_some_) = true;
            if (!slot && decoder_.retired(*value.key)) continue;
            if (slot &&
                schema_.components[slot->component].standing == SchemaIndex::Standing::transient) {
                not_saved(*value.key, value, "it isn't saved");
                continue;
            }
            if (!slot || !schema_.components[slot->component].kept()) {
                unknown(UnknownPart::Sort::component, *value.key, value,
                        [&] { return slot ? "it isn't saved" : no_such_component(*value.key); });
                continue;
            }
            // It may have joined the kind since.
            const std::size_t field = staged_.kind != nullptr && upgrade_ == nullptr
                                          ? staged_.kind->field_of(slot->component)
                                          : no_index;
            if (field != no_index && fields_[field].part.type != nullptr) {
                const Inside inside{decoder_, staged_.kind->name()};
                if (!give_field(field, layer, value)) return false;
                continue;
            }
            auto known = std::ranges::find(loose_, slot->component,
                                           [](const Loose& loose) { return loose.slot.component; });
            if (known == loose_.end()) known = loose_.insert(known, {*slot, {}});
            if (std::exchange(known->last_layer, layer) != layer) {
                known->layers.push_back({&value, layers_[layer].scope});
                continue;
            }
            const Node*& given = known->layers.back().node;
            const Type& type = target_.type_of(slot->component).type();
            given = decoder_.one_of(*given, value, decoder_.is_untouched(nullptr, *given, &type));
            if (given == nullptr)
                return decoder_.fail(value, "this is given twice, by another name too");
        }
        return true;
    }

    bool remove(const Node& name, std::size_t layer) {
        std::size_t field =
            staged_.kind != nullptr ? staged_.kind->find_field(name.text()) : no_index;
        const std::optional<SchemaIndex::Slot> slot =
            field == no_index ? schema_.find_component(name.text()) : std::nullopt;
        if (slot && staged_.kind != nullptr) field = staged_.kind->field_of(slot->component);
        const Node* given = nullptr;
        if (field != no_index) {
            given = merge_.given(field, layer);
            // A save may have written one of the two back, under an earlier name.
            if (given != nullptr && decoder_.resaved && *given->key != name.text()) {
                if (value_counts(field, layer, *given, name)) return true;
                given = nullptr;
            }
            // The fields of a kind that is upgraded whole aren't sorted.
            const Node* fields = fields_in(layer);
            if (given == nullptr && fields != nullptr) given = fields->find(name.text());
            merge_.forget(field);
            removed_[field] = true;
        } else if (slot) {
            std::erase_if(loose_, [&](const Loose& loose) {
                const bool named = loose.slot.component == slot->component;
                if (named && loose.last_layer == layer) given = loose.layers.back().node;
                return named;
            });
        } else if (!is_retired_field(name.text()) && !decoder_.retired(name.text())) {
            unknown(UnknownPart::Sort::without, name.text(), name, [&] {
                const std::string near = suggest_among(fields_, name.text(), field_naming);
                return "there is no such field or component" +
                       (near.empty() ? schema_.suggest_component(name.text()) : near);
            });
        }
        return given == nullptr || given->is(Node::Sort::null) ||
               decoder_.fail(name, joined({described(name),
                                           " is both given a value and taken away; keep one"}));
    }

    bool read_kind(bool has_kept) {
        const KindType& kind = *staged_.kind->type;
        const Inside inside{decoder_, kind.naming.name};
        staged_.given.assign(fields_.size(), 0);
        if (upgrade_ != nullptr) {
            Node nothing;
            nothing.sort = Node::Sort::object;
            nothing.children = nullptr;
            if (old_fields_.empty()) old_fields_.push_back({&nothing, 0});
            if (!decoder_.upgrade(*upgrade_, kind.type(), true, staged_.value, old_fields_))
                return false;
        } else {
            staged_.value = ValueBuffer::with_default(kind.type());
        }
        std::vector<const Node*> given;
        for (std::size_t i = 0; i != fields_.size(); ++i) {
            if (has_kept && upgrade_ == nullptr)
                given.push_back(merge_.given(i, layers_.size() - 1));
            if (!read_field(i)) return false;
        }
        order_erasures();
        const Result<void> settled = kind.settle != nullptr
                                         ? kind.settle(staged_.value.get(), staged_.given.data())
                                         : Result<void>{};
        if (!given.empty()) keep_defaults(given);
        return settled || !checks_needs_ ||
               decoder_.fail(own_, settled.error().message(), settled.error().code());
    }

    /// `given` has each field's node, or null.
    void keep_defaults(std::span<const Node* const> given) {
        GivenDefaults defaults{decoder_, own_.find("fields")};
        for (std::size_t i = 0; i != fields_.size(); ++i) {
            const TypeMember& part = fields_[i].part;
            if (part.type != nullptr)
                defaults.add(part.naming.name, given[i], part.type(), part.in(staged_.value.get()));
        }
        defaults.keep();
    }

    /// Dependants go first, and a transient one goes with what it needs.
    void order_erasures() {
        std::vector<std::size_t>& without = staged_.without;
        for (std::size_t gone = 0; gone != without.size(); ++gone) {
            for (std::size_t i = 0; i != fields_.size(); ++i) {
                const std::size_t component = staged_.kind->components[i];
                if (fields_[i].part.type == nullptr &&
                    std::ranges::count(without, component) == 0 &&
                    std::ranges::count(schema_.components[component].needs, without[gone]) != 0)
                    without.push_back(component);
            }
        }
        stable_sort_by(without,
                       [&](std::size_t component) { return ~schema_.components[component].rank; });
    }

    [[nodiscard]] bool is_override(const Layer& layer) const noexcept {
        return decoder_.overrides != nullptr && layer.scope == 0;
    }

    /// Calls `step` for the file's layers, and then for the game's overrides, which have today's
    /// versions.
    template <class F>
    bool by_author(Layers layers, F step) {
        const auto own =
            std::ranges::find_if(layers, [&](const Layer& layer) { return is_override(layer); });
        if (own != layers.begin() && !step(Layers{layers.begin(), own})) return false;
        if (own == layers.end()) return true;
        Versions saved = std::exchange(decoder_.versions, Versions{});
        decoder_.overriding = own != layers.begin();
        const Guard restore{[&] {
            decoder_.versions = std::move(saved);
            decoder_.overriding = false;
        }};
        return step(Layers{own, layers.end()});
    }

    [[nodiscard]] bool upgraded_from_given(const SchemaIndex::Field& field) const {
        const auto given = [&](std::string_view name) {
            return find_last(old_fields_, name) != nullptr;
        };
        return field.part.type != nullptr && (given(field.part.naming.name) ||
                                              std::ranges::any_of(field.part.naming.former, given));
    }

    bool read_field(std::size_t index) {
        const SchemaIndex::Field& field = fields_[index];
        const std::size_t component = staged_.kind->components[index];
        const Layers given = merge_.take(index);
        if (removed_[index] && field.optional && field.part.type != nullptr) {
            field.part.type().clear(field.part.in(staged_.value.get()));
            staged_.given[index] = 1;
        } else if (removed_[index]) {
            if (!field.lazy) staged_.without.push_back(component);
        } else if (!given.empty()) {
            const Inside inside{decoder_, field.part.naming.name};
            const auto read_part = [&](Layers some) {
                return decoder_.read(staged_.kind->type->naming, field.part,
                                     field.part.in(staged_.value.get()), some);
            };
            const std::size_t since = decoder_.mark();
            if (!by_author(given, read_part)) return false;
            decoder_.nest(since, signature_of(component));
            staged_.given[index] = 1;
        } else if (field.part.type != nullptr && !field.lazy && !field.computed && !field.custom &&
                   upgrade_ == nullptr) {
            decoder_.note_default(field.part.naming.name, own_);
        }
        if (field.lazy && !removed_[index] && (!given.empty() || upgraded_from_given(field))) {
            if (void* made = field.value(staged_.value.get()))
                staged_.extras.push_back(
                    {component,
                     ValueBuffer::moved_from(schema_.components[component].type->type(), made)});
        }
        return true;
    }

    bool read_extras() {
        for (const Loose& loose : loose_) {
            const Inside inside{decoder_, schema_.components[loose.slot.component].name};
            if (!target_.can_put(loose.slot.component))
                return decoder_.fail(*loose.layers.back().node,
                                     "this backend can't hold this component",
                                     ErrorCode::unsupported);
            staged_.extras.push_back({loose.slot.component, {}});
            const auto read_some = [&](Layers some) {
                return read_component(schema_, decoder_, loose.slot, some,
                                      staged_.extras.back().value);
            };
            const std::size_t since = decoder_.mark();
            if (!by_author(loose.layers, read_some)) return false;
            decoder_.nest(since, signature_of(loose.slot.component));
        }
        // Kind tags go last, as in a spawn.
        stable_sort_by(staged_.extras, [&](const StagedEntity::Extra& extra) {
            const SchemaIndex::Component& component = schema_.components[extra.component];
            return component.type->role == ComponentType::Role::kind_tag ? no_index
                                                                         : component.rank;
        });
        return true;
    }

    [[nodiscard]] bool has(std::size_t component) const {
        if (std::ranges::count(staged_.extras, component, &StagedEntity::Extra::component) != 0)
            return true;
        const std::size_t field =
            staged_.kind != nullptr ? staged_.kind->field_of(component) : no_index;
        return field != no_index && !removed_[field] && !fields_[field].lazy &&
               fields_[field].value(staged_.value.get()) != nullptr;
    }

    /// A need for something that is never saved is the game's to meet.
    bool check_needs() {
        for (const StagedEntity::Extra& extra : staged_.extras) {
            const SchemaIndex::Component& component = schema_.components[extra.component];
            for (const std::size_t need : component.needs) {
                const SchemaIndex::Component& needed = schema_.components[need];
                if (needed.kept() && !has(need))
                    return decoder_.fail(
                        own_, joined({component.name, " needs ", needed.name, ", which is absent"}),
                        ErrorCode::unmet_need);
            }
        }
        return true;
    }

    const BoundBackend& target_;
    const SchemaIndex& schema_;
    Decoder& decoder_;
    Layers layers_;
    const Node& own_;
    StagedEntity& staged_;
    std::span<const SchemaIndex::Field> fields_;
    Merge merge_;
    std::vector<bool> removed_;
    bool checks_needs_;       ///< What a game has saved is put back as it was.
    bool knows_some_ = false; ///< The schema has one of its components.
    bool lacks_some_ = false;
    std::vector<Loose> loose_;
    const UpgradeStep* upgrade_ = nullptr; ///< The whole kind's.
    std::vector<Layer> old_fields_;
};

bool choose_kind(const BoundBackend& target, Decoder& decoder, const Node& name,
                 StagedEntity& staged) {
    const SchemaIndex::Kind* kind = target.schema->find_kind(name.text());
    if (kind == nullptr && decoder.retired(name.text())) return staged.dropped = true;
    if (kind == nullptr && !decoder.versions.lists(name.text()))
        return decoder.fail(name, joined({"the schema has no kind ", described(name),
                                          target.schema->suggest_kind(name.text())}));
    if (kind == nullptr || kind->transient()) {
        const Inside inside{decoder, name.text(), true};
        if (kind != nullptr) {
            decoder.note(Cause::not_understood, name,
                         [] { return "this kind is transient, so its entities are left out"; });
        } else {
            decoder.note_unknown(name, [&] {
                return "the schema no longer has this kind, so its entities are left out" +
                       target.schema->suggest_kind(name.text());
            });
        }
        staged.dropped = true;
        staged.unknown_kind = kind == nullptr;
        return true;
    }
    if (!target.holds(kind))
        return decoder.fail(name, joined({"this backend can't hold the kind ", kind->name()}),
                            ErrorCode::unsupported);
    staged.kind = kind;
    return true;
}

std::size_t origin_of_entity(const Node& entity) {
    const Node* const origin = entity.find("from");
    return origin != nullptr ? static_cast<std::size_t>(origin->whole()->bits) + 1 : 0;
}

} // namespace

bool read_staged(const BoundBackend& target, Decoder& decoder, Layers layers, StagedEntity& staged,
                 bool partial) {
    staged = {};
    if (const Node* name = find_last(layers, "kind")) {
        if (!choose_kind(target, decoder, *name, staged)) return false;
    } else if (partial) {
        return EntityStager{target, decoder, layers, staged, true}.read();
    } else if (const Node* fields = find_last(layers, "fields");
               fields != nullptr && fields->size != 0) {
        return decoder.fail(*fields, R"(an entity with fields needs a "kind")");
    } else if (target.functions->fixed_kinds) {
        return decoder.fail(*layers.back().node, "this backend can't hold an entity without a kind",
                            ErrorCode::unsupported);
    }
    const Node& own = *layers.back().node;
    const Decoder::From from{decoder, origin_of_entity(own)};
    if (staged.unknown_kind && decoder.collector != nullptr) decoder.collector->add_entity(own);
    return staged.dropped || EntityStager{target, decoder, layers, staged, partial}.read();
}

void stage_aside(Decoder& decoder, const Node& entity, StagedEntity& staged) {
    staged = {};
    staged.dropped = staged.unknown_kind = true;
    const Decoder::From from{decoder, origin_of_entity(entity)};
    if (decoder.collector != nullptr) decoder.collector->add_entity(entity);
}

bool read_component(const SchemaIndex& schema, Decoder& decoder, const SchemaIndex::Slot& slot,
                    Layers layers, ValueBuffer& box) {
    const ComponentType& component = *schema.components[slot.component].type;
    const Type& type = component.type();
    if (!box && type.construct == nullptr && slot.field != nullptr) {
        const ValueBuffer kind = ValueBuffer::with_default(slot.kind->type->type());
        if (void* value = slot.field->value(kind.get())) box = ValueBuffer::moved_from(type, value);
    }
    if (slot.field != nullptr && component.role == ComponentType::Role::field)
        return decoder.make(slot.kind->type->naming, slot.field->part, type, box, layers);
    return box ? decoder.read(type, box.get(), layers) : decoder.make(type, box, layers);
}

Result<void> place_staged(const BoundBackend& target, StagedEntity& staged, Entity entity) {
    Result<void> done = target.place(staged.kind, entity, staged.value.get());
    // An engine's listener may have destroyed it.
    for (const std::size_t component : staged.without) {
        if (done && target.alive(entity)) done = target.erase(entity, component);
    }
    for (const StagedEntity::Extra& extra : staged.extras) {
        if (done && target.alive(entity))
            done = target.put(entity, extra.component, extra.value.get());
    }
    return done;
}

} // namespace ontic::detail::io
