#pragma once

#include "timeline.hpp"

#include <ontic/backend/detail/rewinding.hpp>
#include <ontic/backend/detail/value_set.hpp>
#include <ontic/core/detail/counted.hpp>
#include <ontic/world/detail/entity_index.hpp>

namespace ontic::detail {

/// The living snapshots of one World, and its restores. Each holds this too, so no other World's
/// can have its address.
class Lineage {
public:
    /// A snapshot's place in the list. It may be destroyed on any thread.
    class Member {
    public:
        Member(const EntityIndex& index, const Tick& taken) noexcept
            : index_(&index), taken_(&taken) {}
        Member(const Member&) = delete;
        Member& operator=(const Member&) = delete;
        ~Member() { leave(); }

        [[nodiscard]] bool is_of(const Counted<Lineage>& lineage) const noexcept {
            return lineage_ == lineage;
        }
        void join(const Counted<Lineage>& lineage) noexcept;

    private:
        friend class Lineage;

        void leave() noexcept;

        Counted<Lineage> lineage_;
        const EntityIndex* index_;
        const Tick* taken_;
        Member* older_ = nullptr;
        Member* newer_ = nullptr;
    };

    /// See `NoRewinding`.
    [[nodiscard]] bool keeps(Entity entity, Period taken) noexcept;
    [[nodiscard]] Tick given_out(Entity entity) noexcept;

    Timeline timeline;

private:
    WriterLock lock_;
    Member* newest_ = nullptr;
};

} // namespace ontic::detail
