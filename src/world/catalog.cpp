#include "cells.hpp"

#include <ontic/core/guard.hpp>
#include <ontic/world/catalog.hpp>

#include <algorithm>
#include <utility>

namespace ontic::detail {

namespace {

using Allocator = std::pmr::polymorphic_allocator<>;

std::uint64_t order_of(const Archetype::Column& column) noexcept { return column.type->order; }

std::uint64_t hash_of(std::span<const Archetype::Column> columns) noexcept {
    std::uint64_t hash = 0;
    for (const Archetype::Column& column : columns) {
        hash = combine(hash, order_of(column) * 2 + (column.optional ? 1 : 0));
    }
    return hash;
}

void free_type(StoredType* type, std::pmr::memory_resource* memory) noexcept {
    if (type->spare != nullptr)
        memory->deallocate(type->spare, type->info.size, type->info.alignment);
    if (type->observers != nullptr) Allocator{memory}.delete_object(type->observers);
    Allocator{memory}.delete_object(type);
}

void note_flags(Archetype& archetype) noexcept {
    archetype.cells = Cells::plain;
    archetype.watched = archetype.involved = false;
    for (const Archetype::Column& column : archetype.columns) {
        const StoredType& type = *column.type;
        archetype.watched |= type.watched;
        archetype.parental |= type.info.parental;
        archetype.disabled |= type.info.disables;
        archetype.involved |= type.watched || type.info.parental || type.info.share != nullptr;
        if (column.optional) archetype.cells = std::max(archetype.cells, Cells::inert);
        if (archetype.involved || type.info.destroy != nullptr) archetype.cells = Cells::any;
    }
    const GapCloser plain =
        archetype.fitted_closer != nullptr ? archetype.fitted_closer : &close_any_gap<Cells::plain>;
    archetype.close_gap = archetype.cells == Cells::plain ? plain : nullptr;
}

/// `closer` is null, or known to fit the archetype's cells.
void offer_closer(Archetype& archetype, GapCloser closer) noexcept {
    if (archetype.fitted_closer != nullptr) return;
    archetype.fitted_closer = closer;
    note_flags(archetype);
}

constexpr ComponentInfo stamps_info = [] {
    ComponentInfo info = component_info<Named<"ticks", Tick>>;
    info.stamps = true;
    return info;
}();

/// A tracked type brings its ticks wherever it goes.
void add_column(std::pmr::vector<Archetype::Column>& columns, StoredType& type, bool optional) {
    columns.push_back({&type, optional});
    if (!type.tracked()) return;
    for (StoredType* stamps : type.stamps) columns.push_back({stamps, false});
}

} // namespace

StoredType::StoredType(const ComponentInfo& description, std::uint32_t number,
                       std::pmr::memory_resource* memory) noexcept
    : columns(memory), order(std::uint64_t{description.size} << 32U | number), info(description) {}

Pool::Pool(Archetype& owner, PoolId identity, std::pmr::memory_resource* memory) noexcept
    : archetype(&owner), key(memory), id(identity) {}

Archetype::Archetype(std::size_t number, std::pmr::memory_resource* memory) noexcept
    : columns(memory), plain(*this, PoolId{make_owner(OwnerSort::plain_pool, number)}, memory),
      edges(memory), needs(memory), id(make_owner(OwnerSort::archetype, number)) {}

const Archetype::Column* Archetype::find(const StoredType* type) const noexcept {
    if (type == nullptr) return nullptr;
    const auto found = std::ranges::lower_bound(columns, type->order, {}, order_of);
    return found != columns.end() && found->type == type ? &*found : nullptr;
}

Catalog::Catalog(std::pmr::memory_resource* memory) noexcept
    : type_index_(memory), site_index_(memory), archetype_index_(memory), types_(memory),
      archetypes_(memory), sites_(memory), memory_(memory) {}

Catalog::Catalog(Catalog&& other) noexcept
    : type_index_(std::move(other.type_index_)), site_index_(std::move(other.site_index_)),
      archetype_index_(std::move(other.archetype_index_)), types_(std::move(other.types_)),
      archetypes_(std::move(other.archetypes_)), sites_(std::move(other.sites_)),
      memory_(other.memory_), type_shortcuts_(std::exchange(other.type_shortcuts_, {})),
      site_shortcuts_(std::exchange(other.site_shortcuts_, {})) {
    for (const StoredType* type : types_) {
        if (type->observers == nullptr) continue;
        for (ObserverList& list : type->observers->lists) list.catalog = this;
    }
}

Catalog::~Catalog() {
    Allocator allocator{memory_};
    for (SpawnSite* site : sites_) allocator.delete_object(site);
    for (Archetype* archetype : archetypes_) allocator.delete_object(archetype);
    for (StoredType* type : types_) free_type(type, memory_);
}

StoredType& Catalog::new_type(const ComponentInfo& info) {
    reserve_one(types_);
    auto* type = Allocator{memory_}.new_object<StoredType>(
        info, static_cast<std::uint32_t>(types_.size()), memory_);
    Guard unfinished{[&] { free_type(type, memory_); }};
    if (info.destroy != nullptr) type->spare = memory_->allocate(info.size, info.alignment);
    unfinished.dismiss();
    types_.push_back(type);
    return *type;
}

StoredType& Catalog::type(const ComponentInfo& info) {
    if (StoredType* known = find_type(*info.type)) return *known;
    type_index_.reserve_one();
    StoredType& type = new_type(info);
    if (info.tracked) {
        for (StoredType*& stamps : type.stamps) stamps = &new_type(stamps_info);
    }
    type.watched = info.tracked;
    type_index_.insert(info.type->signature, info.type, &type);
    type_shortcuts_.offer(info.type->signature, &type);
    return type;
}

Archetype& Catalog::archetype(Columns columns) {
    std::ranges::sort(columns, {}, order_of);
    const std::uint64_t hash = hash_of(columns);
    const HashTable::Entry* known = archetype_index_.find(hash, [&](const HashTable::Entry& entry) {
        return static_cast<const Archetype*>(entry.value)->columns == columns;
    });
    if (known != nullptr) return *static_cast<Archetype*>(known->value);

    archetype_index_.reserve_one();
    reserve_one(archetypes_);
    Allocator allocator{memory_};
    auto* archetype = allocator.new_object<Archetype>(archetypes_.size(), memory_);
    Guard unfinished{[&] { allocator.delete_object(archetype); }};
    archetype->columns = std::move(columns);
    note_flags(*archetype);
    for (const Archetype::Column& column : archetype->columns) {
        for (const TypeInfo* need : column.type->info.needs) {
            const Archetype::Column* needed = archetype->find(find_type(*need));
            if (needed == nullptr) continue;
            archetype->needs.push_back({needed->type, column.type});
            needed->type->needed = true;
        }
    }
    unfinished.dismiss();
    archetypes_.push_back(archetype);
    archetype_index_.insert(hash, nullptr, archetype);
    return *archetype;
}

Archetype& Catalog::neighbour(Archetype& source, StoredType& type) {
    for (const Archetype::Edge& edge : source.edges) {
        if (edge.type == &type) return *edge.neighbour;
    }
    Columns columns{source.columns, memory_};
    if (source.find(&type) == nullptr) {
        add_column(columns, type, false);
    } else {
        std::erase_if(columns, [&](const Archetype::Column& column) {
            return column.type == &type || column.type == type.stamps[0] ||
                   column.type == type.stamps[1];
        });
    }
    Archetype& target = archetype(std::move(columns));
    if (type.info.size == 0 && !type.tracked()) offer_closer(target, source.fitted_closer);
    source.edges.push_back({&type, &target});
    return target;
}

Archetype& Catalog::archetype_of(std::span<const PartInfo> parts) {
    Columns columns{memory_};
    for (const PartInfo& part : parts) add_column(columns, type(*part.component), part.optional);
    return archetype(std::move(columns));
}

SpawnSite* Catalog::search_site(const SpawnLayout& layout) const noexcept {
    return static_cast<SpawnSite*>(site_index_.find_address(layout.hash, &layout));
}

SpawnSite& Catalog::site(const SpawnLayout& layout) {
    if (SpawnSite* known = find_site(layout)) return *known;
    Archetype& target = archetype_of(layout.parts);
    offer_closer(target, layout.close_gap);

    SpawnSite fresh{&layout, &target.plain, layout.hash, std::pmr::vector<std::uint32_t>{memory_}};
    fresh.columns.reserve(layout.parts.size());
    for (const PartInfo& part : layout.parts) {
        const Archetype::Column* column = target.find(find_type(*part.component->type));
        const Archetype::Column* first = target.columns.data();
        fresh.columns.push_back(
            static_cast<std::uint32_t>(std::count_if(first, column, is_stored)));
    }
    site_index_.reserve_one();
    reserve_one(sites_);
    sites_.push_back(Allocator{memory_}.new_object<SpawnSite>(std::move(fresh)));
    site_index_.insert(layout.hash, &layout, sites_.back());
    site_shortcuts_.offer(layout.hash, sites_.back());
    return *sites_.back();
}

Archetype& Catalog::revive(std::size_t number, std::span<const Archetype::Column> columns,
                           GapCloser fitted_closer) {
    if (number < archetypes_.size() && std::ranges::equal(archetypes_[number]->columns, columns))
        return *archetypes_[number];
    Archetype& revived = archetype({columns.begin(), columns.end(), memory_});
    offer_closer(revived, fitted_closer);
    return revived;
}

bool Catalog::put_first(std::span<Archetype* const> order) noexcept {
    bool changed = false;
    for (std::size_t place = 0; place != order.size(); ++place) {
        Archetype& wanted = *order[place];
        Archetype& displaced = *archetypes_[place];
        if (&wanted == &displaced) continue;
        std::swap(archetypes_[place], archetypes_[wanted.number()]);
        std::swap(wanted.id, displaced.id);
        std::swap(wanted.plain.id, displaced.plain.id);
        changed = true;
    }
    return changed;
}

void Catalog::truncate(std::size_t count) noexcept {
    Allocator allocator{memory_};
    std::erase_if(sites_, [&](SpawnSite* site) {
        if (site->pool->archetype->number() < count) return false;
        site_index_.erase(site->hash, site);
        site_shortcuts_.withdraw(site->hash, site);
        allocator.delete_object(site);
        return true;
    });
    for (Archetype* kept : std::span{archetypes_}.first(count)) {
        std::erase_if(kept->edges, [&](const Archetype::Edge& edge) {
            return edge.neighbour->number() >= count;
        });
    }
    for (; archetypes_.size() != count; archetypes_.pop_back()) {
        archetype_index_.erase(hash_of(archetypes_.back()->columns), archetypes_.back());
        allocator.delete_object(archetypes_.back());
    }
}

ObserverList::ObserverList(Catalog& owner, StoredType& observed,
                           std::pmr::memory_resource* memory) noexcept
    : Listeners(memory,
                [](Listeners& list) noexcept {
                    const auto& self =
                        static_cast<ObserverList&>(list); // Sound: it is given only this list.
                    self.catalog->watch(
                        *self.type,
                        !std::ranges::all_of(self.type->observers->lists, &Listeners::empty));
                }),
      catalog(&owner), type(&observed) {}

Listeners& Catalog::observers(const ComponentInfo& info, Moment moment) {
    StoredType& observed = type(info);
    if (observed.observers == nullptr) {
        const auto list = [&] { return ObserverList{*this, observed, memory_}; };
        observed.observers = ::new (Allocator{memory_}.allocate_object<Observers>())
            Observers{{list(), list(), list()}};
    }
    watch(observed, true);
    return observed.observers->at(moment);
}

void Catalog::watch(StoredType& type, bool observed) noexcept {
    const bool watched = observed || type.tracked();
    if (std::exchange(type.watched, watched) == watched) return;
    for (Archetype* archetype : archetypes_) note_flags(*archetype);
}

void Catalog::forget_observers() noexcept {
    // NOLINTNEXTLINE(modernize-loop-convert): a destructor may add types
    for (std::size_t i = 0; i != types_.size(); ++i) {
        if (types_[i]->observers == nullptr) continue;
        for (Listeners& list : types_[i]->observers->lists) list.clear();
    }
}

} // namespace ontic::detail
