#include "entity_ids.hpp"

#include "backend/unknown_data.hpp"
#include "core/pages.hpp"
#include "io/load/loader.hpp"

#include <algorithm>
#include <mutex>

namespace ontic::detail::io {

namespace {

/// Makes the record one that can be added to, and drops the dead whenever that costs no more than
/// the work that has been done since, or that `entities` are about to cause.
void make_writable(Counted<IdRecord>& record, std::size_t entities,
                   const std::function<bool(Entity)>& alive) {
    if (record.use_count() != 1 || record->pairs.size() > 2 * record->surveyed + 64 ||
        record->pairs.size() <= 4 * entities)
        record = IdRecord::filtered(record.get(), alive);
}

/// An entity of an unknown kind keeps its id too.
bool claims_id(const BoundBackend& backend, const LastingIds& lasting, Entity entity) {
    return (lasting.ids.unknown && lasting.ids.unknown->holds(entity)) || backend.alive(entity);
}

/// Each entity's is another, since the record has an id once.
std::string wish_for(std::string_view name, Entity entity) {
    return joined({"\xff", std::to_string(entity.bits()), " ", name});
}

void grant_wishes(Counted<IdRecord>& record, const std::function<bool(Entity)>& alive) {
    if (!record) return;
    std::vector<std::pair<Entity, std::string>> wishes;
    NumberMap wishers;
    for (const RunMap::Run& run : record->pairs.runs()) {
        for (std::uint32_t i = 0; run.number >= SavedId::limit && i != run.count; ++i) {
            const SavedId id = record->id_for(run.number + i);
            if (!is_wish(id)) continue;
            wishes.emplace_back(Entity::from_bits(run.handle + i),
                                id.name.substr(id.name.find(' ') + 1));
            wishers.set(run.handle + i, 0);
        }
    }
    if (wishes.empty()) return;
    Counted<IdRecord> granted = IdRecord::filtered(
        record.get(), [&](Entity entity) { return !wishers.find(entity.bits()) && alive(entity); });
    for (const auto& [entity, name] : wishes) {
        const SavedId id = name.empty() ? SavedId{} : SavedId::of(name);
        if (!id.name.empty() && alive(entity) && !granted->entity_with(id))
            granted->add(entity, id);
    }
    record = std::move(granted);
}

template <class Stretch>
void extend(std::vector<Stretch>& stretches, const Stretch& next) {
    Stretch* last = stretches.empty() ? nullptr : &stretches.back();
    if (last != nullptr && last->handle + last->count == next.handle &&
        last->place + last->count == next.place) {
        last->count += next.count;
    } else {
        stretches.push_back(next);
    }
}

} // namespace

EntityIds::EntityIds(SavedEntities& saved_entities, const BoundBackend& source)
    : size_(saved_entities.size) {
    if (source.functions->make_context == nullptr) return;
    LastingIds& lasting = ContextAccess::ids(*source.functions->make_context(source.backend));
    const std::lock_guard held{lasting.lock};
    Counted<IdRecord>& record = lasting.ids.record;
    const Alive alive = [&](Entity entity) { return claims_id(source, lasting, entity); };

    grant_wishes(record, alive);
    const bool scattered = record && 256 * record->pairs.runs().size() > size_;
    const std::vector<Stretch> fresh =
        scattered ? sift(saved_entities, record, alive) : look_up(saved_entities, record.get());
    if (!fresh.empty()) {
        const IdRecord* const consulted = record.get();
        make_writable(record, 0, alive);
        // A new record has other numbers for its names.
        if (record.get() != consulted && !numbered()) {
            numbers_.clear();
            look_up(saved_entities, record.get());
        }
        give_fresh(fresh, *record, lasting.next);
        record->surveyed = std::max(record->surveyed, size_);
    }
    next = lasting.next;

    std::size_t in_place = 0;
    while (in_place != numbers_.size() && numbers_[in_place] == in_place) ++in_place;
    if (in_place == numbers_.size()) numbers_.clear();
    // Only for its names, and it doesn't change while it is shared.
    if (!numbered()) record_ = record;
}

std::vector<EntityIds::Stretch> EntityIds::look_up(const SavedEntities& saved_entities,
                                                   const IdRecord* record) {
    std::vector<Stretch> fresh;
    std::uint32_t place = 0;
    const auto find = [&](std::uint64_t handle, std::size_t count) {
        for (const std::uint64_t end = handle + count; handle != end;) {
            const auto run = record != nullptr ? record->pairs.from_handle(handle) : std::nullopt;
            auto taken = static_cast<std::uint32_t>(end - handle);
            if (record != nullptr) taken = run ? std::min(run->count, taken) : 1;
            run ? put(place, run->number, taken) : extend(fresh, {handle, place, taken});
            handle += taken;
            place += taken;
        }
    };
    saved_entities.for_each_run(
        [&](std::span<const Entity> run, bool /*is_block*/) { for_each_stretch(run, find); });
    return fresh;
}

std::vector<EntityIds::Stretch> EntityIds::sift(SavedEntities& saved_entities,
                                                Counted<IdRecord>& record, const Alive& alive) {
    constexpr std::uint64_t unnumbered = ~std::uint64_t{0};
    reserve_pages(numbers_, size_);
    numbers_.assign(size_, unnumbered);
    Counted<IdRecord> living = Counted<IdRecord>::make();
    living->pairs.reserve(std::min(size_, 2 * record->pairs.runs().size()));
    for (const RunMap::Run& run : record->pairs.runs()) {
        for (std::uint32_t i = 0; i != run.count; ++i) {
            const Entity entity = Entity::from_bits(run.handle + i);
            const std::optional<std::uint64_t> place = saved_entities.place_of(entity);
            if (!place && !alive(entity)) continue;
            std::uint64_t number = run.number + i;
            if (number >= SavedId::limit) number = living->number_for(record->id_for(number));
            living->pairs.add(entity.bits(), number);
            if (place) numbers_[static_cast<std::size_t>(*place)] = number;
        }
    }
    living->surveyed = living->pairs.size();
    record = std::move(living);

    std::vector<Stretch> fresh;
    std::uint32_t place = 0;
    saved_entities.for_each_run([&](std::span<const Entity> run, bool /*is_block*/) {
        for (const Entity entity : run) {
            if (numbers_[place] == unnumbered) extend(fresh, {entity.bits(), place, 1});
            ++place;
        }
    });
    return fresh;
}

void EntityIds::give_fresh(std::span<const Stretch> stretches, IdRecord& record,
                           std::uint64_t& number) {
    for (const Stretch& stretch : stretches) {
        if (number + stretch.count <= SavedId::limit) {
            record.pairs.add(stretch.handle, number, stretch.count);
            put(stretch.place, std::exchange(number, number + stretch.count), stretch.count);
            continue;
        }
        // A file has used the numbers up. Those beyond are names, which it may have used too.
        for (std::uint32_t i = 0; i != stretch.count; ++i) {
            std::string id = std::to_string(number++);
            while (record.entity_with(SavedId::of(id))) id = std::to_string(number++);
            put(stretch.place + i,
                record.add(Entity::from_bits(stretch.handle + i), SavedId::of(id)), 1);
        }
    }
}

void EntityIds::put(std::size_t place, std::uint64_t number, std::size_t count) {
    if (numbered()) {
        if (number == place) return;
        reserve_pages(numbers_, size_);
        for (std::size_t i = 0; i != size_; ++i) numbers_.push_back(i);
    }
    for (std::size_t i = 0; i != count; ++i) numbers_[place + i] = number + i;
}

Node EntityIds::node(std::size_t place) const noexcept {
    const SavedId id = (*this)[place];
    return id.name.empty() ? Node::of(id.number) : Node::view_of(id.name);
}

void record_ids(const Loader& loader, std::span<const Entity> handles) {
    const BoundBackend& target = loader.target;
    if (target.functions->make_context == nullptr) return;
    LastingIds& lasting = ContextAccess::ids(*target.functions->make_context(target.backend));
    const std::lock_guard held{lasting.lock};
    Counted<IdRecord>& record = lasting.ids.record;
    const IdTable& ids = loader.outline.ids;
    const auto alive = [&](Entity entity) { return claims_id(target, lasting, entity); };

    make_writable(record, handles.size(), alive);
    // An engine whose ids come round again may have given a dead entity's to a new one.
    NumberMap reused;
    for (std::size_t i = 0; record->pairs.size() != 0 && i != loader.spawned.size(); ++i) {
        for (const Entity handle : loader.spawned[i]) {
            if (handle && record->pairs.from_handle(handle.bits())) reused.set(handle.bits(), 0);
        }
    }
    if (reused.size() != 0) {
        record = IdRecord::filtered(record.get(), [&](Entity entity) {
            return alive(entity) && !reused.find(entity.bits());
        });
    }

    const Node* stated = loader.document.root.find("next_id");
    lasting.next = std::max(
        {lasting.next, ids.next_number(),
         stated != nullptr ? std::min(stated->whole()->bits, SavedId::limit) : std::uint64_t{0}});
    const bool alone = record->pairs.size() == 0;
    if (alone) record->pairs.reserve(ids.runs().size());
    const auto give = [&](Entity entity, SavedId id) {
        if (!entity || record->pairs.from_handle(entity.bits())) return;
        if (const Entity holder = record->entity_with(id); !holder || !alive(holder)) {
            record->add(entity, id);
        } else if (!id.name.empty()) {
            record->add(entity, {0, wish_for(id.name, entity)});
        }
    };
    for (const IdTable::Run& run : ids.runs()) {
        std::uint64_t number = run.number;
        for_each_stretch(
            handles.subspan(run.entity, run.count), [&](std::uint64_t first, std::size_t count) {
                if (alone && Entity::from_bits(first))
                    return record->pairs.add(first, std::exchange(number, number + count), count);
                for (std::size_t i = 0; i != count; ++i)
                    give(Entity::from_bits(first + i), {number++});
            });
    }
    for (const auto& [entity, name] : ids.names()) give(handles[entity], {0, name});
    if (alone) record->surveyed = record->pairs.size();
}

} // namespace ontic::detail::io
