#include "entity_ids.hpp"

#include "core/pages.hpp"
#include "loader.hpp"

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

/// Consecutive handles at consecutive places.
struct Stretch {
    std::uint64_t handle;
    std::uint32_t place;
    std::uint32_t count;
};

} // namespace

EntityIds::EntityIds(const Census& census, const Reading& reading, void* backend)
    : size_(census.size) {
    if (reading.make_context == nullptr) return;
    LastingIds& lasting = ContextAccess::ids(*reading.make_context(backend));
    const std::lock_guard held{lasting.lock};
    Counted<IdRecord>& record = lasting.ids.record;

    std::vector<Stretch> fresh;
    std::uint32_t place = 0;
    const auto look_up = [&](std::uint64_t handle, std::size_t count) {
        for (const std::uint64_t end = handle + count; handle != end;) {
            const auto run = record ? record->pairs.from_handle(handle) : std::nullopt;
            const auto left = static_cast<std::uint32_t>(end - handle);
            const std::uint32_t taken = run ? std::min(run->count, left) : record ? 1 : left;
            if (run) {
                put(place, run->number, taken);
            } else if (Stretch* last = fresh.empty() ? nullptr : &fresh.back();
                       last != nullptr && last->handle + last->count == handle &&
                       last->place + last->count == place) {
                last->count += taken;
            } else {
                fresh.push_back({handle, place, taken});
            }
            handle += taken;
            place += taken;
        }
    };
    for (const Batch& batch : census.batches) {
        batch.for_each_run([&](std::span<const Entity> run, bool /*is_block*/) {
            for_each_stretch(run, look_up);
        });
    }

    const auto alive = [&](Entity entity) { return reading.alive(backend, entity); };
    if (!fresh.empty()) make_writable(record, 0, alive);
    for (const Stretch& stretch : fresh) {
        if (lasting.next + stretch.count <= SavedId::limit) {
            record->pairs.add(stretch.handle, lasting.next, stretch.count);
            lasting.next += stretch.count;
            put(stretch.place, lasting.next - stretch.count, stretch.count);
            continue;
        }
        // A file has used the numbers up. Those beyond are names, which it may have used too.
        for (std::uint32_t i = 0; i != stretch.count; ++i) {
            std::string id = std::to_string(lasting.next++);
            while (record->entity_with(SavedId::of(id))) id = std::to_string(lasting.next++);
            put(stretch.place + i,
                record->add(Entity::from_bits(stretch.handle + i), SavedId::of(id)), 1);
        }
    }
    if (!fresh.empty()) record->surveyed = std::max(record->surveyed, size_);
    next = lasting.next;
    // Only for its names, and it doesn't change while it is shared.
    if (!numbered()) record_ = record;
}

void EntityIds::put(std::size_t place, std::uint64_t number, std::size_t count) {
    if (numbered()) {
        if (number == place) return;
        numbers_.reserve(size_);
        expect_writes(numbers_.data(), size_ * sizeof number);
        for (std::size_t i = 0; i != size_; ++i) numbers_.push_back(i);
    }
    for (std::size_t i = 0; i != count; ++i) numbers_[place + i] = number + i;
}

Node EntityIds::node(std::size_t place) const noexcept {
    const SavedId id = (*this)[place];
    return id.name.empty() ? Node::of(id.number) : Node::view_of(id.name);
}

void record_ids(const Loader& loader) {
    const Target& target = loader.target;
    if (target.reading().make_context == nullptr) return;
    LastingIds& lasting = ContextAccess::ids(*target.reading().make_context(target.backend));
    const std::lock_guard held{lasting.lock};
    Counted<IdRecord>& record = lasting.ids.record;
    const std::span<const Entity> handles = loader.handles;
    const IdTable& ids = loader.outline.ids;
    const auto alive = [&](Entity entity) { return target.alive(entity); };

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
    const auto give = [&](Entity entity, SavedId id) {
        if (!entity || record->pairs.from_handle(entity.bits())) return;
        if (const Entity holder = record->entity_with(id); !holder || !alive(holder))
            record->add(entity, id);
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
