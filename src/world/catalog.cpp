#include "cells.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/world/detail/catalog.hpp>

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
    Allocator{memory}.delete_object(type);
}

void note_flags(Archetype& archetype) noexcept {
    // Without columns, there is no type to bring a remover.
    archetype.cells = archetype.columns.empty() ? Cells::inert : Cells::plain;
    archetype.watched = archetype.involved = false;
    for (const Archetype::Column& column : archetype.columns) {
        const StoredType& type = *column.type;
        archetype.watched |= type.watched;
        archetype.parental |= type.info.parental;
        archetype.filial |= type.info.filial;
        archetype.disabled |= type.info.disables;
        archetype.involved |= type.watched || type.info.parental || type.info.share;
        if (column.optional) archetype.cells = std::max(archetype.cells, Cells::inert);
        if (archetype.involved || !type.info.inert) archetype.cells = Cells::any;
    }
    archetype.linked = archetype.involved || archetype.filial;
    archetype.destroy_as = archetype.filial ? Cells::any : archetype.cells;
    archetype.swap_remove = archetype.plain_destroy = nullptr;
    if (archetype.cells != Cells::plain) return;
    archetype.swap_remove = archetype.fitted_remover != nullptr
                                ? archetype.fitted_remover
                                : archetype.columns.front().type->swap_remove;
    if (!archetype.filial) archetype.plain_destroy = archetype.swap_remove;
}

/// `remover` is null, or known to fit the archetype's cells.
void offer_remover(Archetype& archetype, SwapRemover remover) noexcept {
    if (archetype.fitted_remover != nullptr) return;
    archetype.fitted_remover = remover;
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

StoredType::StoredType(const ComponentInfo& description, std::uint32_t number, std::uint32_t met,
                       std::pmr::memory_resource* memory) noexcept
    : columns(memory), position(number), order(std::uint64_t{description.size} << 32U | met),
      info(description), owner(info.owner != nullptr ? info.owner->lock() : nullptr),
      swap_remove(&swap_remove_any<Cells::plain>), restored(memory) {
    relocate = info.boxed ? &copy_bytes<sizeof(void*), void> : info.lifetime->relocate;
    if (!info.boxed) destroy = info.lifetime->destroy;
}

Pool::Pool(Archetype& owner, PoolId identity, std::pmr::memory_resource* memory) noexcept
    : archetype(&owner), key(memory), id(identity) {}

Archetype::Archetype(std::uint64_t number, std::pmr::memory_resource* memory) noexcept
    : columns(memory), plain(*this, PoolId{make_owner(OwnerSort::plain_pool, number)}, memory),
      edges(memory), needs(memory), id(make_owner(OwnerSort::archetype, number)) {}

void Archetype::renumber(std::uint64_t number) noexcept {
    id = ArchetypeId{make_owner(OwnerSort::archetype, number)};
    plain.id = PoolId{make_owner(OwnerSort::plain_pool, number)};
}

const Archetype::Column* Archetype::find(const StoredType* type) const noexcept {
    if (type == nullptr) return nullptr;
    const auto found = std::ranges::lower_bound(columns, type->order, {}, order_of);
    return found != columns.end() && found->type == type ? &*found : nullptr;
}

Catalog::Catalog(std::pmr::memory_resource* memory) noexcept
    : type_index_(memory), site_index_(memory), archetype_index_(memory), types_(memory),
      archetypes_(memory), by_number_(memory), sites_(memory), observers_(memory), memory_(memory) {
}

Catalog::Catalog(Catalog&& other) noexcept
    : archetypes_made(other.archetypes_made), type_index_(std::move(other.type_index_)),
      site_index_(std::move(other.site_index_)),
      archetype_index_(std::move(other.archetype_index_)), types_(std::move(other.types_)),
      archetypes_(std::move(other.archetypes_)), by_number_(std::move(other.by_number_)),
      sites_(std::move(other.sites_)), observers_(std::move(other.observers_)),
      types_met_(other.types_met_), memory_(other.memory_),
      type_shortcuts_(std::exchange(other.type_shortcuts_, {})),
      site_shortcuts_(std::exchange(other.site_shortcuts_, {})) {
    for (Observers* observers : observers_) observers->catalog = this;
}

Catalog::~Catalog() {
    Allocator allocator{memory_};
    forget_observers();
    for (Observers* observers : observers_) allocator.delete_object(observers);
    for (SpawnSite* site : sites_) allocator.delete_object(site);
    for (Archetype* archetype : archetypes_) allocator.delete_object(archetype);
    for (StoredType* type : types_) free_type(type, memory_);
}

StoredType& Catalog::new_type(const ComponentInfo& info, std::uint32_t met) {
    reserve_one(types_);
    auto* type = Allocator{memory_}.new_object<StoredType>(
        info, static_cast<std::uint32_t>(types_.size()), met, memory_);
    Guard unfinished{[&] { free_type(type, memory_); }};
    if (!info.inert) type->spare = memory_->allocate(info.size, info.alignment);
    unfinished.dismiss();
    types_.push_back(type);
    return *type;
}

StoredType& Catalog::type(const ComponentInfo& info) {
    if (StoredType* known = find_type(*info.type)) return *known;
    type_index_.reserve_one();
    Observers* const waiting = waiting_observers(*info.type);
    StoredType& type = new_type(info, waiting != nullptr ? waiting->met : types_met_++);
    if (info.tracked) {
        for (StoredType*& stamps : type.stamps) stamps = &new_type(stamps_info, types_met_++);
    }
    type.watched = info.tracked;
    if (waiting != nullptr) {
        type.observers = waiting;
        waiting->type = &type;
        watch(*waiting);
    }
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
    reserve_one(by_number_);
    Allocator allocator{memory_};
    auto* archetype = allocator.new_object<Archetype>(archetypes_made, memory_);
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
    ++archetypes_made;
    archetypes_.push_back(archetype);
    by_number_.push_back(archetype);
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
    if (type.info.size == 0 && !type.tracked()) offer_remover(target, source.fitted_remover);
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

bool Catalog::stays_loaded(const void* library) const noexcept {
    return std::ranges::any_of(
        types_, [&](const StoredType* type) { return type->info.type->library == library; });
}

SpawnSite& Catalog::site(const SpawnLayout& layout) {
    if (SpawnSite* known = find_site(layout)) return *known;
    Archetype& target = archetype_of(layout.parts);
    if (layout.swap_remove != nullptr && stays_loaded(layout.library))
        offer_remover(target, layout.swap_remove);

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

Archetype& Catalog::revive(std::size_t place, std::span<const Archetype::Column> columns,
                           SwapRemover fitted_remover) {
    if (place < archetypes_.size() && std::ranges::equal(archetypes_[place]->columns, columns))
        return *archetypes_[place];
    Archetype& revived = archetype({columns.begin(), columns.end(), memory_});
    offer_remover(revived, fitted_remover);
    return revived;
}

Archetype* Catalog::find_archetype(OwnerId owner) const noexcept {
    const auto found =
        std::ranges::lower_bound(by_number_, number_of(owner), {}, &Archetype::number);
    return found != by_number_.end() && (*found)->number() == number_of(owner) ? *found : nullptr;
}

bool Catalog::put_first(std::span<Archetype* const> order) noexcept {
    if (std::ranges::equal(order, archetypes().first(order.size()))) return false;
    for (Archetype* archetype : archetypes_) archetype->marked = false;
    for (Archetype* archetype : order) archetype->marked = true;
    std::size_t back = archetypes_.size();
    for (std::size_t place = back; place-- != 0;) {
        if (!archetypes_[place]->marked) archetypes_[--back] = archetypes_[place];
    }
    std::ranges::copy(order, archetypes_.begin());
    return true;
}

bool Catalog::renumber(std::span<const std::uint64_t> numbers) noexcept {
    if (std::ranges::equal(numbers, archetypes().first(numbers.size()), {}, {}, &Archetype::number))
        return false;
    std::uint64_t unused = std::ranges::max(numbers) + 1;
    for (std::size_t place = 0; place != archetypes_.size(); ++place)
        archetypes_[place]->renumber(place < numbers.size() ? numbers[place] : unused++);
    std::ranges::sort(by_number_, {}, &Archetype::number);
    return true;
}

void Catalog::free_marked() noexcept {
    Allocator allocator{memory_};
    std::erase_if(sites_, [&](SpawnSite* site) {
        if (!site->pool->archetype->marked) return false;
        site_index_.erase(site->hash, site);
        site_shortcuts_.withdraw(site->hash, site);
        allocator.delete_object(site);
        return true;
    });
    std::erase_if(by_number_, [](const Archetype* archetype) { return archetype->marked; });
    for (Archetype* kept : by_number_) {
        std::erase_if(kept->edges,
                      [](const Archetype::Edge& edge) { return edge.neighbour->marked; });
    }
    std::erase_if(archetypes_, [&](Archetype* archetype) {
        if (!archetype->marked) return false;
        archetype_index_.erase(hash_of(archetype->columns), archetype);
        allocator.delete_object(archetype);
        return true;
    });
}

void Catalog::shrink_to_fit() {
    archetype_index_.shrink_to_fit();
    fit(archetypes_);
    fit(by_number_);
    for (Archetype* archetype : archetypes_) fit(archetype->edges);
    for (StoredType* type : types_) {
        auto& columns = type->columns;
        while (!columns.empty() && !columns.back()) columns.pop_back();
        const Guard publish{[&] { type->listed = {columns.data(), columns.size()}; }};
        fit(columns);
    }
}

Observers* Catalog::waiting_observers(const TypeInfo& type) const noexcept {
    const auto found = std::ranges::find_if(observers_, [&](const Observers* waiting) {
        return waiting->type == nullptr && waiting->identity.signature == type.signature &&
               (waiting->address == &type || same_type(waiting->identity, type));
    });
    return found != observers_.end() ? *found : nullptr;
}

Observers& Catalog::observers(const ComponentInfo& info) {
    StoredType* const stored = find_type(*info.type);
    if (Observers* known = stored != nullptr ? stored->observers : waiting_observers(*info.type))
        return *known;
    reserve_one(observers_);
    auto* made = ::new (Allocator{memory_}.allocate_object<Observers>())
        Observers{{Listeners{memory_}, Listeners{memory_}, Listeners{memory_}},
                  this,
                  stored,
                  info.type,
                  *info.type,
                  types_met_++};
    observers_.push_back(made);
    if (stored != nullptr) stored->observers = made;
    return *made;
}

void Catalog::watch(Observers& observers) noexcept {
    StoredType* const type = observers.type;
    if (type == nullptr) return;
    const bool watched =
        type->tracked() || !std::ranges::all_of(observers.lists, &Listeners::empty);
    if (std::exchange(type->watched, watched) == watched) return;
    for (Archetype* archetype : archetypes_) note_flags(*archetype);
}

void ObserverLeft::operator()(Observers* observers) const noexcept {
    observers->catalog->watch(*observers);
}

void Catalog::forget_observers() noexcept {
    // NOLINTNEXTLINE(modernize-loop-convert): a destructor may add some
    for (std::size_t i = 0; i != observers_.size(); ++i) {
        for (Listeners& list : observers_[i]->lists) list.clear();
    }
}

} // namespace ontic::detail
