#pragma once

#include "io/document/node.hpp"
#include "io/enum_names.hpp"

#include <ontic/type/type.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

// The type of a column, as the file states it. Every format but `any` has a fixed size.

namespace ontic::detail::io {

inline constexpr std::string_view any_name = "any";
inline constexpr std::string_view reference_name = "entity";
inline constexpr std::uint32_t null_reference = ~std::uint32_t{0};

/// Such as "f32".
[[nodiscard]] std::string_view number_name(Number number, std::size_t size) noexcept;

[[nodiscard]] Node number_node(NodeBuilder& nodes, Number number, std::size_t size,
                               std::uint64_t bits);

class ColumnFormat {
public:
    enum class Sort : std::uint8_t { any, number, reference, array, record };

    /// Nothing if the node is no format. The format refers to it.
    static std::optional<ColumnFormat> from(const Node& type);

    [[nodiscard]] bool is_any() const noexcept { return sort_ == Sort::any; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] Sort sort() const noexcept { return sort_; }
    /// An array's item, or a record's member, which has a key.
    [[nodiscard]] const ColumnFormat& part(std::size_t index) const noexcept {
        return parts_[sort_ == Sort::array ? 0 : index];
    }
    [[nodiscard]] const std::string_view* key() const noexcept { return key_; }
    /// No references, and no enums.
    [[nodiscard]] bool has_only_numbers() const noexcept;

    /// For a number. False unless the node plainly is one that fits; a load judges the rest.
    [[nodiscard]] bool store(const Node& node, std::byte* bytes) const noexcept;

    /// The value in `size()` bytes; nothing if it is a boolean that is neither 0 nor 1. `id_at`,
    /// unless it is null, gives the id of the entity at the place that a reference holds.
    [[nodiscard]] std::optional<Node>
    read(NodeBuilder& nodes, const std::byte* bytes,
         const std::function<Node(std::uint32_t)>* id_at = nullptr) const;

private:
    static std::optional<ColumnFormat> named(std::string_view name);
    static std::optional<ColumnFormat> listed(std::span<const Node> items);
    bool add_part(const Node& type, std::uint64_t times);

    Sort sort_ = Sort::any;
    Number number_ = Number::natural;
    std::size_t size_ = 0;
    const std::string_view* key_ = nullptr;
    std::vector<ColumnFormat> parts_;
    EnumNames names_;
    bool is_enum_ = false;
};

} // namespace ontic::detail::io
