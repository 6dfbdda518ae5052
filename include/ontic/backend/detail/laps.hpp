#pragma once

#include <ontic/core/detail/config.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

// Keeps an Entity dead on an engine whose ids come round again.
//
// Such an id is a slot and a short version. The Entity adds, in the bits above, how many times the
// version has wrapped: its lap. Lap and version together are a serial number, and for each slot we
// keep that of the last entity that Ontic destroyed there. A living entity is given the first lap
// that puts its serial number above that one. So it equals no Entity that Ontic has destroyed,
// however often the engine's own code has used the slot in between.
//
// An adapter takes part with `static constexpr IdLayout id_layout` and `const Laps* laps(B&)`, and
// by burying what it destroys.

namespace ontic::detail {

struct IdLayout {
    unsigned slot_bits;    ///< The lowest.
    unsigned version_bits; ///< The next.
    unsigned width;        ///< Where the lap begins.

    /// In place of a lap: whichever the id has at present.
    [[nodiscard]] constexpr std::uint64_t any_lap() const noexcept {
        return width < 64 ? ~std::uint64_t{0} << width : 0;
    }
};

class Laps {
public:
    Laps() noexcept;
    // EnTT would take the vector's claim to be copyable at its word.
    Laps(const Laps&) = delete;
    Laps& operator=(const Laps&) = delete;
    ~Laps();

    /// What `bury` is to note once an entity has gone.
    struct Grave {
        std::uint32_t slot;
        std::uint64_t serial;
    };

    /// The bits to add to an id. `alive()` is asked only where the version alone can't tell.
    template <IdLayout Layout, class Alive>
    [[nodiscard]] ONTIC_INLINE std::uint64_t lap_bits(std::uint64_t id, Alive&& alive) const {
        const std::uint64_t lap = serial<Layout>(id, alive) >> Layout.version_bits;
        constexpr std::uint64_t reserved = Layout.any_lap() >> Layout.width;
        if (lap >= reserved) [[unlikely]] {
            return lap % reserved << Layout.width;
        }
        return lap << Layout.width;
    }

    /// For a living entity.
    template <IdLayout Layout>
    [[nodiscard]] ONTIC_INLINE Grave grave_of(std::uint64_t id) const noexcept {
        return {slot_of<Layout>(id), serial<Layout>(id, [] { return true; })};
    }

    /// Call before `bury`. Throws if memory runs out.
    ONTIC_INLINE void make_room(Grave grave) {
        if (place_of(grave.slot) == nullptr) [[unlikely]] {
            add_page(grave.slot);
        }
    }

    /// A listener may have used the slot again meanwhile, so the later of the two stays.
    ONTIC_INLINE void bury(Grave grave) noexcept {
        std::uint64_t& next = (*pages_[grave.slot / page_size])[grave.slot % page_size];
        if (grave.serial >= next) next = grave.serial + 1;
    }

private:
    static constexpr std::size_t page_size = 1024;
    /// For each slot, one more than the last serial number, or 0.
    using Page = std::array<std::uint64_t, page_size>;

    template <IdLayout Layout>
    static constexpr std::uint32_t slot_of(std::uint64_t id) noexcept {
        return static_cast<std::uint32_t>(id & ((std::uint64_t{1} << Layout.slot_bits) - 1));
    }

    [[nodiscard]] ONTIC_INLINE const std::uint64_t* place_of(std::uint32_t slot) const noexcept {
        const Page* page = slot / page_size < pages_.size() ? pages_[slot / page_size] : nullptr;
        return page != nullptr ? &(*page)[slot % page_size] : nullptr;
    }

    template <IdLayout Layout, class Alive>
    [[nodiscard]] ONTIC_INLINE std::uint64_t serial(std::uint64_t id, Alive&& alive) const {
        constexpr std::uint64_t one_lap = std::uint64_t{1} << Layout.version_bits;
        const std::uint64_t version = id >> Layout.slot_bits & (one_lap - 1);
        const std::uint64_t* next = place_of(slot_of<Layout>(id));
        if (next == nullptr || *next == 0) return version;
        const std::uint64_t same_lap = ((*next - 1) & ~(one_lap - 1)) | version;
        return same_lap >= *next || !alive() ? same_lap : same_lap + one_lap;
    }

    ONTIC_COLD void add_page(std::uint32_t slot);

    std::vector<Page*> pages_; ///< Each is owned, or null.
};

} // namespace ontic::detail
