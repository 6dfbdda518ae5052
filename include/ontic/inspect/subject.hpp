#pragma once

#include <ontic/backend/footprint.hpp>
#include <ontic/inspect/kind_shape.hpp>
#include <ontic/io/writing.hpp>

#include <array>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace ontic::detail::inspection {

/// A backend and its schema, with their types erased.
struct Subject {
    std::string_view name;
    void* backend;
    const io::Writing* writing;
    std::span<const KindShape> shapes;                           ///< One for each entry.
    std::vector<ArchetypeFootprint> (*measure)(void*) = nullptr; ///< If the backend can.
};

template <class Listed>
constexpr KindShape entry_shape() noexcept {
    if constexpr (Listed::is_kind) {
        return kind_shape<typename Listed::Type>;
    } else {
        return {};
    }
}

template <class... Entry, class B>
Subject subject_of(B& backend) noexcept {
    static constexpr std::array<KindShape, sizeof...(Entry)> shapes = {
        entry_shape<SchemaEntry<Entry>>()...};
    Subject subject = {type_name<B>.substr(0, type_name<B>.find('<')), std::addressof(backend),
                       &io::writing_of<B, Entry...>(), shapes};
    if constexpr (Footprint<B>::present)
        subject.measure = [](void* held) { return Footprint<B>::measure(io::as<B>(held)); };
    return subject;
}

} // namespace ontic::detail::inspection
