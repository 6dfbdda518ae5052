#include "id_record.hpp"

#include <ontic/backend/lasting_ids.hpp>

#include <mutex>

namespace ontic::detail {

std::shared_ptr<const IdRecord> LastingIds::get() const noexcept {
    const std::lock_guard held{lock};
    return record;
}

void LastingIds::rewind(const std::shared_ptr<const IdRecord>& earlier, const void* backend,
                        bool (*alive)(const void*, Entity)) noexcept {
    const std::lock_guard held{lock};
    if (record == earlier) return;
    // Sound: every record is made mutable, and none is changed while it is shared.
    const std::shared_ptr<const IdRecord> later =
        std::exchange(record, std::const_pointer_cast<IdRecord>(earlier));
    if (later == nullptr) return;
    // Without memory, the entities that got their ids since will get fresh ones.
    static_cast<void>(catch_all([&] {
        std::shared_ptr<IdRecord> both;
        later->for_each([&](Entity entity, SavedId id) {
            if (!alive(backend, entity)) return;
            if (earlier != nullptr) {
                const Entity holder = earlier->entity_with(id);
                if (earlier->id_of(entity) || (holder && alive(backend, holder))) return;
            }
            if (both == nullptr) {
                both = IdRecord::living(earlier.get(),
                                        [&](Entity other) { return alive(backend, other); });
            }
            both->add(entity, id);
        });
        if (both != nullptr) record = std::move(both);
    }));
}

} // namespace ontic::detail
