#pragma once

#include <ontic/adapters/bridge/connection.hpp>

#include <cstddef>

// Building and replacing the value in one cell of a Rust column. Rust moves a component with
// memcpy, so one that isn't trivially copyable lives in a box on the heap, which its cell owns.

namespace ontic::detail {

// The functions of every abi::BoxType. A type that Rust may not clone lacks the last.
void drop_box(void* value) noexcept;
void share_box(void* value) noexcept;
void* copy_box(const void* value) noexcept;

/// Moves one component's values into cells. That of a C++ type is a constant, so its functions are
/// called directly.
struct CellWriter {
    /// For a component that has no typed code.
    static CellWriter of(const ComponentType& type) noexcept;

    ONTIC_INLINE void build(const ForeignColumn& column, std::byte* cell, void* from) const {
        if (convert != nullptr) return convert(column, cell, from, true);
        if (column.stored.boxed) return build_box(column, cell, from);
        if (column.stored.size != 0) lifetime->move(cell, from);
    }
    ONTIC_INLINE void replace(const ForeignColumn& column, std::byte* cell, void* from) const {
        if (convert != nullptr) return convert(column, cell, from, false);
        if (!overwritable) return rebuild(column, cell, from);
        if (column.stored.size != 0) lifetime->assign(column.value(cell), from);
    }
    void build_box(const ForeignColumn& column, std::byte* cell, void* from) const;
    void rebuild(const ForeignColumn& column, std::byte* cell, void* from) const;

    const Lifetime* lifetime;
    const abi::BoxType* box = nullptr;
    bool overwritable = true;
    /// Null unless it has a Conversion. A cell that is `fresh` has no value yet.
    void (*convert)(const ForeignColumn&, std::byte* cell, const void* value, bool fresh) = nullptr;
};

template <class Engine, class C>
struct ConvertedCell {
    using Conversion = typename Engine::template Conversion<C>;

    static C read(const ForeignColumn& column, const std::byte* cell) {
        typename Conversion::Native native{};
        column.read(cell, &native);
        return Conversion::read(native);
    }
    static void write(const ForeignColumn& column, std::byte* cell, const void* value, bool fresh) {
        typename Conversion::Native native{};
        if (!fresh) column.read(cell, &native);
        Conversion::write(as<C>(value), native);
        column.write(&native, cell);
    }
};

template <class C, bool Copies>
inline constexpr abi::BoxType box_type = {abi::slice_of(component_label<C>), &drop_box, &share_box,
                                          Copies ? &copy_box : nullptr};

/// A spawn only builds, so it compiles no assignment.
template <class Engine, class C, bool Assigns = false>
inline constexpr CellWriter cell_writer = [] {
    if constexpr (Converted<Engine, C>) {
        return CellWriter{.lifetime = &lifetime_of<C>, .convert = &ConvertedCell<Engine, C>::write};
    } else {
        constexpr bool copies = Engine::template clones<C>;
        constexpr Wanted wanted = {.copy = copies, .move = true, .assign = Assigns};
        return CellWriter{&lifetime_of<C, wanted>, &box_type<C, copies>, Assigns};
    }
}();

} // namespace ontic::detail
