#pragma once

#include <ontic/backend/detail/segments.hpp>
#include <ontic/world/detail/walk.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace ontic::detail {

/// A query's chunks as segments. The storage must stay locked while this is used.
template <class... Terms>
class ChunkSegments {
    using View = ChunkView<std::index_sequence_for<Terms...>, Terms...>;

public:
    ChunkSegments() noexcept = default;
    ChunkSegments(Storage& storage, ChangeReader* reader)
        : matches_(storage.matches(query_layout<Terms...>)),
          horizon_(find_horizon<Terms...>(storage, reader)) {
        storage.rank_chunks();
    }

    [[nodiscard]] std::size_t size() const noexcept { return matches_.count; }
    [[nodiscard]] Segment at(std::size_t i) const noexcept {
        return {matches_.chunks[i]->rank, matches_.chunks[i]->size};
    }

    template <class Take>
    ONTIC_INLINE void visit(std::size_t i, std::size_t first, std::size_t last, Take& take) const {
        // Any other type may point into itself, which is a second way to the same bytes.
        constexpr bool plain = ((!Terms::fetched || Terms::uniform ||
                                 std::is_trivially_copyable_v<typename Terms::Component>) &&
                                ...);
        View{matches_, i}.template visit<plain>(static_cast<std::uint32_t>(first),
                                                static_cast<std::uint32_t>(last), take);
    }

    template <class Take>
    void visit_runs(std::size_t i, std::size_t first, std::size_t last, Take& take) const {
        View view{matches_, i};
        view.cut(static_cast<std::uint32_t>(last));
        for (auto row = static_cast<std::uint32_t>(first); view.take_run(row, horizon_, take);) {
        }
    }

private:
    Matches matches_;
    HorizonFor<Terms...> horizon_;
};

} // namespace ontic::detail
