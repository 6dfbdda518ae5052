#include "census.hpp"

#include <ontic/core/mix.hpp>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace ontic::detail::io {

using Standing = ComponentType::Standing;

void EntityNumbers::reserve(std::size_t count) {
    if (2 * count < slots_.size()) return;
    const std::vector<Slot> old =
        std::exchange(slots_, std::vector<Slot>(std::bit_ceil(2 * count + 1)));
    for (const Slot& slot : old) {
        if (slot.entity) slots_[place_of(slot.entity)] = slot;
    }
}

std::size_t EntityNumbers::place_of(Entity entity) const noexcept {
    // Neighbouring handles stay in one cache line.
    auto place = static_cast<std::size_t>(mix(entity.bits() >> 2U) << 2U | (entity.bits() & 3U));
    for (;; ++place) {
        const Entity held = slots_[place &= slots_.size() - 1].entity;
        if (!held || held == entity) return place;
    }
}

void EntityNumbers::add(Entity entity, std::uint32_t id) {
    reserve(++size_);
    slots_[place_of(entity)] = {entity, id};
}

std::optional<std::uint64_t> EntityNumbers::find(Entity entity) const noexcept {
    const Slot& slot = slots_[place_of(entity)];
    return slot.entity ? std::optional<std::uint64_t>{slot.id} : std::nullopt;
}

class Census::Taker {
public:
    Taker(const Catalog& catalog, const Reading& reading, void* backend)
        : catalog_(catalog), reading_(reading), backend_(backend),
          holdings_(catalog.components.size(), Holding::none) {}

    void visit(std::span<const Entity> block) {
        if (reading_.holding != nullptr) {
            for (std::size_t i = 0; i != holdings_.size(); ++i)
                holdings_[i] =
                    reading_.holding(backend_, block[0], *catalog_.components[i].type->identity);
            // Whether a Parent still counts is known only for each entity.
            const bool linked =
                std::exchange(holdings_[catalog_.parent], Holding::none) != Holding::none;
            const std::size_t batch = classify();
            if (batch != mixed && (batch != unsaved || !linked)) {
                if (batch == unsaved) return;
                census.batches[batch].blocks.push_back(block);
                census.batches[batch].rows += block.size();
                for (const Entity entity : linked ? block : block.first(0)) note_parent(entity);
                return;
            }
        }
        for (const Entity entity : block) visit(entity);
    }

    Result<void> check_unlisted(const SaveOptions& options) {
        if (reading_.for_each_other_component != nullptr && !options.leave_out_unlisted)
            reading_.for_each_other_component(backend_, [&](std::string_view name) {
                if (!unlisted_.contains(name)) unlisted_.emplace(name);
            });
        for (const std::string& name : options.leave_out) unlisted_.erase(name);
        if (!nameless_.empty()) {
            return Error::join(ErrorCode::type_conflict, {"two flattened kinds are named ",
                                                          nameless_, "; give one a name<\"...\">"});
        }
        if (unlisted_.empty() || options.leave_out_unlisted) return {};
        std::string names;
        for (const std::string& name : unlisted_)
            names.append(names.empty() ? "" : ", ").append(name);
        return Error::join(ErrorCode::unlisted_component,
                           {"the schema doesn't know ", names,
                            "; list each, as ontic::Transient<T> if it isn't to be saved, or name "
                            "it in SaveOptions::leave_out"});
    }

    /// Adds the ancestors that have nothing of their own to save, and then the links.
    void link() {
        if (links_.empty()) return;
        census.number();
        if (reading_.fixed_kinds)
            std::erase_if(links_, [&](const auto& link) { return !census.id_of(link.second); });
        Batch bare;
        // NOLINTNEXTLINE(modernize-loop-convert): it grows
        for (std::size_t i = 0; i != links_.size(); ++i) {
            const Entity parent = links_[i].second;
            if (census.id_of(parent)) continue;
            census.numbers_->add(parent, static_cast<std::uint32_t>(census.size++));
            bare.singles.push_back(parent);
            note_parent(parent);
        }
        bare.rows = bare.singles.size();
        if (bare.rows != 0) census.batches.push_back(std::move(bare));

        census.parents.assign(census.size, null_reference);
        std::vector<bool> ordered(census.size);
        for (const auto& [child, parent] : links_) {
            const auto above = static_cast<std::uint32_t>(*census.id_of(parent));
            census.parents[*census.id_of(child)] = above;
            if (!ordered[above]) order_children(parent);
            ordered[above] = true;
        }
    }

    Census census;

private:
    static constexpr std::size_t unsaved = no_index;
    static constexpr std::size_t mixed = no_index - 1; ///< The block's entities differ.

    void visit(Entity entity) {
        for (std::size_t i = 0; i != holdings_.size(); ++i) {
            const auto has = reading_.components[i].has;
            holdings_[i] = has != nullptr && has(backend_, entity) ? Holding::all : Holding::none;
        }
        // A schema that lists Parent covers every child.
        if (catalog_.components[catalog_.parent].type->listed && parent_of(entity))
            holdings_[catalog_.parent] = Holding::all;
        if (const std::size_t batch = classify(); batch != unsaved) {
            census.batches[batch].singles.push_back(entity);
            ++census.batches[batch].rows;
            note_parent(entity);
        }
    }

    [[nodiscard]] Entity parent_of(Entity entity) const {
        return reading_.parent_of != nullptr ? reading_.parent_of(backend_, entity) : Entity{};
    }
    void note_parent(Entity entity) {
        if (const Entity parent = parent_of(entity)) links_.emplace_back(entity, parent);
    }

    void order_children(Entity parent) {
        std::vector<std::uint64_t> ids;
        for (const Entity child : reading_.children(backend_, parent)) {
            if (const std::optional<std::uint64_t> id = census.id_of(child)) ids.push_back(*id);
        }
        if (std::ranges::is_sorted(ids)) return;
        census.orders.resize(census.size, null_reference);
        for (std::uint32_t i = 0; i != ids.size(); ++i) census.orders[ids[i]] = i;
    }

    std::size_t classify() {
        if (last_ == nullptr || last_->first != holdings_) {
            auto known = known_.find(holdings_);
            if (known == known_.end()) known = known_.emplace(holdings_, new_batch()).first;
            last_ = &*known;
        }
        return last_->second;
    }

    [[nodiscard]] bool held(std::size_t component) const noexcept {
        return holdings_[component] != Holding::none;
    }
    [[nodiscard]] bool dropped(std::size_t component) const noexcept {
        return std::ranges::any_of(catalog_.components[component].dropped_by,
                                   [&](std::size_t tag) { return held(tag); });
    }

    std::size_t new_batch() {
        Batch batch;
        batch.kind = catalog_.kind_for(holdings_);
        if (batch.kind != nullptr ? batch.kind->transient() : reading_.fixed_kinds) return unsaved;
        std::vector<bool> done(holdings_.size());
        if (batch.kind != nullptr && !add_fields(batch, done)) return mixed;
        for (std::size_t i = 0; i != holdings_.size(); ++i) {
            const Catalog::Component& component = catalog_.components[i];
            if (done[i] || !held(i) || dropped(i)) continue;
            if (component.type->standing == Standing::unlisted)
                unlisted_.emplace(component.type->naming.name);
            if (!component.kept()) continue;
            if (holdings_[i] == Holding::some) return mixed;
            if (component.name.empty()) nameless_ = component.type->naming.name;
            batch.columns.push_back({Section::components, component.name, i, holdings_[i], false});
        }
        if (batch.kind == nullptr && batch.columns.empty() && !held(catalog_.parent))
            return unsaved;
        census.batches.push_back(std::move(batch));
        return census.batches.size() - 1;
    }

    bool add_fields(Batch& batch, std::vector<bool>& done) const {
        for (const std::size_t tag : batch.kind->tags) done[tag] = true;
        for (std::size_t i = 0; i != batch.kind->components.size(); ++i) {
            const FieldType& field = batch.kind->type->fields[i];
            const std::size_t component = batch.kind->components[i];
            const Holding holding = holdings_[component];
            done[component] = true;
            if (field.part.type == nullptr || dropped(component)) continue;
            const bool nullable = field.optional && !field.lazy;
            if (holding == Holding::some && !nullable) return false;
            if (holding != Holding::none || nullable) {
                batch.columns.push_back(
                    {Section::fields, field.part.naming.name, component, holding, field.optional});
            } else if (!field.lazy && !field.custom) {
                batch.without.push_back(field.part.naming.name);
            }
        }
        return true;
    }

    const Catalog& catalog_;
    const Reading& reading_;
    void* backend_;
    std::vector<Holding> holdings_;
    std::map<std::vector<Holding>, std::size_t> known_;
    const std::pair<const std::vector<Holding>, std::size_t>* last_ = nullptr;
    std::vector<std::pair<Entity, Entity>> links_;
    std::set<std::string, std::less<>> unlisted_;
    std::string_view nameless_;
};

Result<Census> Census::take(const Catalog& catalog, const Reading& reading, void* backend,
                            const SaveOptions& options) {
    Taker taker{catalog, reading, backend};
    reading.for_each_block(backend, [&](std::span<const Entity> block) { taker.visit(block); });
    if (Result<void> listed = taker.check_unlisted(options); !listed) return listed.error();
    for (const Batch& batch : taker.census.batches) taker.census.size += batch.rows;
    taker.link();
    const std::size_t most = std::min<std::size_t>(options.limits.entities, null_reference);
    if (taker.census.size > most) return too_many("the backend", "entities", most);
    return std::move(taker.census);
}

void Census::number() {
    numbers_.emplace().reserve(size);
    std::uint32_t id = 0;
    for (const Batch& batch : batches) {
        batch.for_each_run([&](std::span<const Entity> run, bool /*is_block*/) {
            for (const Entity entity : run) numbers_->add(entity, id++);
        });
    }
}

std::optional<std::uint64_t> Census::id_of(Entity entity) {
    if (!numbers_) number();
    return numbers_->find(entity);
}

} // namespace ontic::detail::io
