#pragma once

#include <ontic/core/check.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/kind/component_type.hpp>

#include <cstddef>
#include <span>
#include <type_traits>

namespace ontic {

/// Entities whose components lie side by side; see `AnyBackend::each_block`. It is never empty, and
/// is good only during its visit.
class AnyBlock {
public:
    AnyBlock(std::span<const Entity> entities, std::span<const ComponentType* const> types,
             void* const* columns) noexcept
        : entities_(entities), types_(types), columns_(columns) {}

    [[nodiscard]] std::size_t size() const noexcept { return entities_.size(); }
    [[nodiscard]] std::span<const Entity> entities() const noexcept { return entities_; }

    /// The Type of that term's values.
    [[nodiscard]] const Type& type(std::size_t term) const {
        ONTIC_CHECK(term < types_.size(), "ontic: the query has no term with this number");
        return types_[term]->type();
    }

    /// An array of `size()` values, which a "const" term must not write. It is null for "with" and
    /// "without", and for an optional term that these entities lack. A tag has only an address.
    [[nodiscard]] void* column(std::size_t term) const {
        ONTIC_CHECK(term < types_.size(), "ontic: the query has no term with this number");
        return columns_[term];
    }

    /// The same as values of `T`, which is the term's type or has its layout; empty where that is
    /// null.
    template <class T>
    [[nodiscard]] std::span<T> column(std::size_t term) const {
        ONTIC_CHECK(type(term).size() == sizeof(T) && type(term).alignment() >= alignof(T),
                    "ontic: this column's values have another size or alignment");
        return {static_cast<T*>(columns_[term]), columns_[term] != nullptr ? size() : 0};
    }

private:
    std::span<const Entity> entities_;
    std::span<const ComponentType* const> types_;
    void* const* columns_;
};

} // namespace ontic
