#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string_view>

namespace ontic {

/// A handle that stands for an id in any backend. Components refer to other entities with it, and
/// every operation accepts it. It has a meaning only in the backend that it came from.
class Entity {
public:
    /// The null handle: all bits set, because 0 is a live id in many engines.
    constexpr Entity() noexcept = default;

    [[nodiscard]] static constexpr Entity from_bits(std::uint64_t bits) noexcept {
        Entity entity;
        entity.bits_ = bits;
        return entity;
    }
    [[nodiscard]] constexpr std::uint64_t bits() const noexcept { return bits_; }

    /// True unless null. Only `alive` knows whether the entity still exists.
    constexpr explicit operator bool() const noexcept { return bits_ != null_bits; }

    friend constexpr auto operator<=>(Entity, Entity) noexcept = default;

private:
    static constexpr std::uint64_t null_bits = ~std::uint64_t{0};
    std::uint64_t bits_ = null_bits;
};

namespace detail {

/// How Ontic's own storages divide a handle, from the highest bit down:
///
///     generation (24) | table (8) | index (32)
///
/// `World` is table 0. It bounds-checks table and index as one number, which turns away null and
/// other tables' handles at no extra cost. Adapters use the 64 bits as they like.
struct EntityLayout {
    static constexpr unsigned table_shift = 32;
    static constexpr unsigned generation_shift = 40;
    static constexpr std::uint32_t max_generation = (1U << 24U) - 1;
    static constexpr std::uint32_t max_slots = ~std::uint32_t{0}; // the last index is null's

    static constexpr Entity make(std::uint32_t index, std::uint32_t generation,
                                 std::uint8_t table = 0) noexcept {
        return Entity::from_bits(std::uint64_t{generation} << generation_shift |
                                 std::uint64_t{table} << table_shift | index);
    }
    static constexpr std::uint32_t index(Entity entity) noexcept {
        return static_cast<std::uint32_t>(entity.bits());
    }
    static constexpr std::uint8_t table(Entity entity) noexcept {
        return static_cast<std::uint8_t>(entity.bits() >> table_shift);
    }
    static constexpr std::uint64_t table_and_index(Entity entity) noexcept {
        return entity.bits() & ((std::uint64_t{1} << generation_shift) - 1);
    }
    static constexpr std::uint32_t generation(Entity entity) noexcept {
        return static_cast<std::uint32_t>(entity.bits() >> generation_shift);
    }
};

/// "entity 0x2a" or "the null entity", without allocating.
class EntityText {
public:
    explicit EntityText(Entity entity) noexcept;
    [[nodiscard]] std::string_view view() const noexcept { return {text_, size_}; }

private:
    char text_[32] = {};
    std::size_t size_ = 0;
};

} // namespace detail

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, Entity entity) {
    return out << detail::EntityText{entity}.view();
}

} // namespace ontic

template <>
struct std::hash<ontic::Entity> {
    std::size_t operator()(ontic::Entity entity) const noexcept {
        return static_cast<std::size_t>(entity.bits() ^ (entity.bits() >> 32U));
    }
};
