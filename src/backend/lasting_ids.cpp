#include "id_record.hpp"
#include "unknown_data.hpp"

#include <ontic/backend/detail/lasting_ids.hpp>

#include <mutex>

namespace ontic::detail {

SharedIds::SharedIds() noexcept = default;
SharedIds::SharedIds(const SharedIds& other) noexcept = default;
SharedIds::SharedIds(SharedIds&& other) noexcept = default;
SharedIds::~SharedIds() = default;

SharedIds& SharedIds::operator=(SharedIds other) noexcept {
    record = std::move(other.record);
    unknown = std::move(other.unknown);
    return *this;
}

SharedIds LastingIds::get() const noexcept {
    const std::lock_guard held{lock};
    return ids;
}

void LastingIds::rewind(const SharedIds& earlier, const void* backend,
                        bool (*alive)(const void*, Entity)) noexcept {
    const std::lock_guard held{lock};
    ids.unknown = earlier.unknown;
    if (ids.record == earlier.record) return;
    const Counted<IdRecord> later = std::exchange(ids.record, earlier.record);
    if (!later) return;
    const auto lives = [&](Entity entity) {
        return (ids.unknown && ids.unknown->holds(entity)) || alive(backend, entity);
    };
    // Without memory, the entities that got their ids since will get fresh ones.
    static_cast<void>(catch_all([&] {
        later->for_each([&](Entity entity, SavedId id) {
            if (!lives(entity)) return;
            if (ids.record) {
                if (ids.record->pairs.from_handle(entity.bits())) return;
                if (const Entity holder = ids.record->entity_with(id); holder && lives(holder))
                    return;
            }
            if (ids.record == earlier.record)
                ids.record = IdRecord::filtered(earlier.record.get(), lives);
            ids.record->add(entity, id);
        });
    }));
}

} // namespace ontic::detail
