#pragma once

#include "budget.hpp"
#include "gltf_parse.hpp"

#include <ontic/assets/model.hpp>
#include <ontic/core/result.hpp>

#include <tiny_gltf.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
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
    GltfReader(const ParsedGltf& parsed, Budget& memory) noexcept
        : gltf(parsed.model), budget(memory), asides_(parsed.asides) {}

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
    JsonMembers members(const JsonMembers& values);
    /// Empty, or one for each of `targets`.
    std::vector<float> morph_weights(const std::vector<double>& given, std::size_t targets);
    std::string_view view(int number);
    /// Null after a fault.
    const tinygltf::Accessor* accessor(int number);
    /// Of the object that has these `extras`.
    [[nodiscard]] const GltfAside& aside(const tinygltf::Value& extras) const noexcept;

    template <class From, class To>
    void copy_extras(const From& from, To& to) {
        to.extras = text(aside(from.extras).extras);
        to.extensions = members(aside(from.extras).extensions);
    }

    /// A `To` with the name, extras and extensions of `from`.
    template <class To, class From>
    To named(const From& from) {
        To to;
        to.name = text(from.name);
        copy_extras(from, to);
        return to;
    }

    /// Leaves `to` as it is if the file gives nothing.
    template <std::size_t N>
    void copy_numbers(const std::vector<double>& from, std::array<float, N>& to) {
        if (from.empty() || !require(from.size() == N, "a vector has the wrong length")) return;
        for (std::size_t i = 0; i < N; ++i) to[i] = static_cast<float>(from[i]);
    }

    /// The place of `given` among `choices`.
    template <class Place, class Choice>
    Place choose(Choice given, std::initializer_list<Choice> choices, std::string_view fault) {
        const auto* found = std::ranges::find(choices, given);
        return static_cast<Place>(require(found != choices.end(), fault) ? found - choices.begin()
                                                                         : 0);
    }

    /// Converts each of `from`, up to the first fault. With a `what`, messages name each by it.
    template <class From, class Convert>
    auto convert_all(std::string_view what, const std::vector<From>& from, Convert&& convert) {
        using To = std::invoke_result_t<Convert, GltfReader&, const From&>;
        std::vector<To> to;
        if (spend(from.size(), sizeof(To))) to.reserve(from.size());
        for (std::size_t i = 0; i < from.size() && status_; ++i) {
            if (!what.empty()) enter(what, i);
            to.push_back(std::invoke(convert, *this, from[i]));
        }
        return to;
    }

    /// An accessor of the glTF type `type`, as elements that are numbers or arrays of them. A VEC3
    /// may be read as four, and gets `fourth` as its last.
    template <class Element>
    std::vector<Element> read(int number, int type, [[maybe_unused]] std::uint8_t fourth = 1) {
        std::vector<Element> elements;
        if constexpr (std::is_arithmetic_v<Element>) {
            const Source source =
                open(number, type, std::is_integral_v<Element> ? sizeof(Element) : 0);
            if (!spend(source.count, source.width * sizeof(Element))) return elements;
            elements.resize(source.count * source.width);
            for_each_element(source, [&](std::size_t i, const char* bytes) {
                convert(source, bytes, &elements[i * source.width]);
            });
        } else {
            using Number = typename Element::value_type;
            const Source source =
                open(number, type, std::is_integral_v<Number> ? sizeof(Number) : 0);
            if (!spend(source.count, sizeof(Element))) return elements;
            Element blank = {};
            if (source.width < blank.size()) blank.back() = fourth;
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
        std::size_t rows = 0;        ///< Numbers in a matrix's column, or else `width`.
        std::size_t column_size = 0; ///< In bytes, with a matrix's padding.
        std::size_t size = 0;        ///< Of an element, in bytes.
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
    void open_sparse(const tinygltf::Accessor& from, Source& source);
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
            visit(sparse_index(source, i), &source.sparse_values[i * source.size]);
        }
    }

    const std::vector<GltfAside>& asides_;
    Result<void> status_;
    std::string_view what_;
    std::size_t number_ = 0;
};

} // namespace ontic::detail
