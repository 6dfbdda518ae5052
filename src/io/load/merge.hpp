#pragma once

#include "io/document/outline.hpp"

#include <algorithm>
#include <cstddef>
#include <memory_resource>
#include <vector>

namespace ontic::detail::io {

/// Sorts what several layers say by the part that it is about.
class Merge {
public:
    Merge(std::size_t parts, std::size_t layers)
        : layers_(layers), cells_(parts * layers, Layer{nullptr, 0}, &memory_) {}

    /// False if that layer has given the part already.
    bool put(std::size_t part, std::size_t layer, Layer value) noexcept {
        return std::exchange(row(part)[layer], value).node == nullptr;
    }
    /// What that layer has given the part, or null.
    [[nodiscard]] const Node* given(std::size_t part, std::size_t layer) noexcept {
        return row(part)[layer].node;
    }
    void forget(std::size_t part) noexcept { std::ranges::fill(row(part), Layer{nullptr, 0}); }

    /// Call once for each part, after the last `put`.
    Layers take(std::size_t part) noexcept {
        const std::span<Layer> cells = row(part);
        return {cells.begin(), std::ranges::remove(cells, nullptr, &Layer::node).begin()};
    }

private:
    std::span<Layer> row(std::size_t part) noexcept {
        return std::span{cells_}.subspan(part * layers_, layers_);
    }

    std::size_t layers_;
    alignas(Layer) std::byte first_[256];
    std::pmr::monotonic_buffer_resource memory_{first_, sizeof first_};
    std::pmr::vector<Layer> cells_;
};

} // namespace ontic::detail::io
