#pragma once

#include <ontic/core/result.hpp>
#include <ontic/world/detail/entity_index.hpp>
#include <ontic/world/detail/layout.hpp>

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <vector>

namespace ontic::detail {

/// Allocates, resizes and frees a World's chunks, and numbers them.
///
/// A pool's last chunk is copied to a larger one only while it is small. After that the pool grows
/// by new chunks, each twice as large as the last, up to a huge page. A resized chunk keeps
/// its id and its rows, so no Location changes.
class ChunkStore {
public:
    explicit ChunkStore(std::pmr::memory_resource* memory) noexcept;
    ChunkStore(ChunkStore&& other) noexcept;
    ChunkStore& operator=(ChunkStore&&) = delete;
    /// Frees the memory. Cells that need destroying must be gone by then.
    ~ChunkStore();

    /// Precondition: `location` is somewhere.
    [[nodiscard]] ONTIC_INLINE Chunk& at(Location location) const noexcept {
        return *chunks_[static_cast<std::size_t>(location.chunk())];
    }

    /// Makes room in `pool` for `count` more rows, and moves its tail to where the next goes.
    Result<void> reserve(Pool& pool, std::size_t count);

    /// Frees the pool's empty chunks and cuts the last to its size.
    Result<void> shrink_to_fit(Pool& pool);

    /// Gives the chunks the lowest ids, so that the lists by id can be cut short. Throws what the
    /// allocator throws, and is then sound.
    void close_up_ids(EntityIndex& index);

    /// Of all chunks together.
    [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }

    /// Changes whenever a chunk is made, moved or freed.
    [[nodiscard]] std::uint64_t version() const noexcept { return version_; }
    /// For whoever changes the order of chunks.
    void note_change() noexcept { ++version_; }

private:
    Chunk& allocate(Pool& pool, std::uint32_t capacity, std::uint32_t id, bool shrinks);
    void publish(Chunk& chunk) noexcept;
    Chunk& append(Pool& pool, Chunk* last, std::uint32_t capacity);
    Chunk& resize(Chunk& chunk, std::uint32_t capacity);
    void free_last(Chunk& chunk) noexcept;
    void deallocate(Chunk& chunk) noexcept;

    std::pmr::vector<Chunk*> chunks_;          ///< By id; null for 0 and for free ids.
    std::pmr::vector<std::uint32_t> free_ids_; ///< With room for every id.
    std::uint64_t version_ = 0;
    std::size_t bytes_ = 0;
    std::pmr::memory_resource* memory_;
};

} // namespace ontic::detail
