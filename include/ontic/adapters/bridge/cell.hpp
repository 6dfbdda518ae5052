#pragma once

#include <ontic/adapters/bridge/box.hpp>
#include <ontic/adapters/bridge/connection.hpp>

#include <cstddef>
#include <new>
#include <utility>

// Building, reading and replacing the value in one cell of a Rust column.

namespace ontic::detail {

template <class Engine, class C>
struct ForeignCell {
    static constexpr bool clones = Engine::template clones<C>;

    /// The engine has no room for every plain type, so that can be known only at run time.
    ONTIC_INLINE static bool boxed(const ForeignColumn& column) noexcept {
        return !std::is_trivially_copyable_v<C> || column.stored.boxed;
    }

    ONTIC_INLINE static C* address(const ForeignColumn& column, std::byte* cell) noexcept {
        if constexpr (is_tag<C>) {
            return shared_instance<C>();
        } else {
            // Sound: the column is C's, and Rust has its cells aligned.
            return static_cast<C*>(boxed(column) ? box_at(cell).value : cell);
        }
    }

    ONTIC_INLINE static void build(const ForeignColumn& column, std::byte* cell, C& value) {
        if (boxed(column)) {
            ::new (static_cast<void*>(cell))
                abi::BoxCell(box_of<C, clones>(value, *column.backend));
        } else if constexpr (!is_tag<C>) {
            ::new (static_cast<void*>(cell)) C(std::move(value));
        }
    }

    static void replace(const ForeignColumn& column, std::byte* cell, C& value) {
        if constexpr (is_tag<C>) {
            return;
        } else if constexpr (std::is_move_assignable_v<C>) {
            *address(column, cell) = std::move(value);
        } else if (boxed(column)) {
            const abi::BoxCell old =
                std::exchange(box_at(cell), box_of<C, clones>(value, *column.backend));
            old.type->destroy(old.value);
        } else {
            build(column, cell, value);
        }
    }
};

template <class Engine, class C>
    requires Converted<Engine, C>
struct ForeignCell<Engine, C> {
    using Conversion = typename Engine::template Conversion<C>;
    using Native = typename Conversion::Native;

    static C read(const ForeignColumn& column, const std::byte* cell) {
        return Conversion::read(native(column, cell));
    }
    static void build(const ForeignColumn& column, std::byte* cell, const C& value) {
        write(column, cell, value, Native{});
    }
    static void replace(const ForeignColumn& column, std::byte* cell, const C& value) {
        write(column, cell, value, native(column, cell));
    }

private:
    static Native native(const ForeignColumn& column, const std::byte* cell) {
        Native value{};
        column.read(cell, &value);
        return value;
    }
    static void write(const ForeignColumn& column, std::byte* cell, const C& value, Native onto) {
        Conversion::write(value, onto);
        column.write(&onto, cell);
    }
};

} // namespace ontic::detail
