#pragma once

#include "budget.hpp"

#include <ontic/assets/model.hpp>
#include <ontic/core/result.hpp>

#include <tiny_gltf.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace ontic::detail {

/// Checked access to a parsed glTF. It keeps the first fault and then gives only what is empty, so
/// its caller need not test each step.
class GltfReader {
public:
    GltfReader(const tinygltf::Model& parsed, Budget& memory) noexcept
        : gltf(parsed), budget(memory) {}

    const tinygltf::Model& gltf;
    Budget& budget;

    [[nodiscard]] const Result<void>& status() const noexcept { return status_; }
    /// Names what is being read, for messages: "mesh", 2.
    void enter(std::string_view what, std::size_t number) noexcept;
    void fail(const Error& cause);
    /// Gives `condition`, and false after any fault.
    bool require(bool condition, std::string_view fault);
    bool spend(std::uint64_t count, std::uint64_t size);

    /// An index into `size` things, where -1 is none.
    Model::Index index(int value, std::size_t size, std::string_view what);
    Model::Index required_index(int value, std::size_t size, std::string_view what);
    std::string text(const std::string& value);
    std::string_view view(int number);

    /// An accessor of the glTF type `type`, as elements that are numbers or arrays of them. A VEC3
    /// may be read as four, and gets 1 as its last.
    template <class Element>
    std::vector<Element> read(int accessor, int type) {
        std::vector<Element> elements;
        if constexpr (std::is_arithmetic_v<Element>) {
            const Source source =
                open(accessor, type, std::is_integral_v<Element> ? sizeof(Element) : 0);
            if (!spend(source.count, source.width * sizeof(Element))) return elements;
            elements.resize(source.count * source.width);
            for_each_element(source, [&](std::size_t i, const char* bytes) {
                convert(source, bytes, &elements[i * source.width]);
            });
        } else {
            using Number = typename Element::value_type;
            const Source source =
                open(accessor, type, std::is_integral_v<Number> ? sizeof(Number) : 0);
            if (!spend(source.count, sizeof(Element))) return elements;
            Element blank = {};
            if (source.width < blank.size()) blank.back() = 1;
            elements.assign(source.count, blank);
            for_each_element(source, [&](std::size_t i, const char* bytes) {
                convert(source, bytes, elements[i].data());
            });
        }
        return elements;
    }

private:
    /// An accessor whose every byte is known to exist.
    struct Source {
        std::size_t count = 0;
        std::size_t width = 0; ///< Numbers in an element.
        int component = 0;
        std::size_t component_size = 0;
        bool normalized = false;
        std::string_view dense; ///< Empty where all is zero.
        std::size_t stride = 0;
        std::size_t sparse_count = 0;
        std::string_view sparse_indices;
        std::size_t sparse_index_size = 0;
        std::string_view sparse_values;
    };

    /// With an `integer_size`, its components must be unsigned and no larger.
    Source open(int number, int type, std::size_t integer_size);
    void open_sparse(const tinygltf::Accessor& accessor, Source& source);
    std::string_view elements_in(int number, std::size_t offset, std::size_t count,
                                 std::size_t stride, std::size_t size);

    static std::size_t sparse_index(const Source& source, std::size_t i) noexcept;
    static void convert(const Source& source, const char* bytes, float* out) noexcept;
    static void convert(const Source& source, const char* bytes, std::uint32_t* out) noexcept;
    static void convert(const Source& source, const char* bytes, std::uint16_t* out) noexcept;

    template <class Visit>
    static void for_each_element(const Source& source, Visit&& visit) {
        if (!source.dense.empty()) {
            for (std::size_t i = 0; i < source.count; ++i)
                visit(i, &source.dense[i * source.stride]);
        }
        for (std::size_t i = 0; i < source.sparse_count; ++i) {
            visit(sparse_index(source, i),
                  &source.sparse_values[i * source.width * source.component_size]);
        }
    }

    Result<void> status_;
    std::string_view what_;
    std::size_t number_ = 0;
};

} // namespace ontic::detail
