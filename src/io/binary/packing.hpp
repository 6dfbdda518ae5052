#pragma once

#include "io/document/node.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

// Nodes as bytes, for the binary format's table of contents and its values of no fixed size.

namespace ontic::detail::io {

static_assert(std::endian::native == std::endian::little,
              "ontic: saves copy numbers as they are, and so need a little-endian processor");

/// The low `size` bytes of a number.
inline std::uint64_t load_bits(const void* from, std::size_t size) noexcept {
    std::uint64_t bits = 0;
    std::memcpy(&bits, from, size);
    return bits;
}
inline void store_bits(void* to, std::uint64_t bits, std::size_t size) noexcept {
    std::memcpy(to, &bits, size);
}

class Packer {
public:
    explicit Packer(std::vector<std::byte>& bytes) noexcept : out(bytes) {}

    void pack(const Node& node);
    void append(const void* bytes, std::size_t size);

    /// Lists the keys that have been packed as numbers.
    void pack_keys();
    [[nodiscard]] const std::deque<std::string>& keys() const noexcept { return keys_; }

    std::vector<std::byte>& out;

private:
    void count(std::uint64_t value);
    void text(std::string_view characters);
    void key(std::string_view name);

    std::deque<std::string> keys_;
    std::unordered_map<std::string_view, std::size_t> numbers_;
};

/// Gives nothing for bytes that no Packer wrote. Its nodes refer to the bytes and the keys.
class Unpacker {
public:
    Unpacker(std::span<const std::byte> bytes, std::span<const std::string_view> keys) noexcept
        : rest_(bytes), keys_(keys) {}

    /// `depth` is the number of lists and objects that the value is in.
    std::optional<Node> unpack(NodeBuilder& nodes, std::size_t depth);
    std::optional<std::vector<std::string_view>> unpack_keys();

    /// The next `size` bytes, or null.
    const std::byte* take(std::size_t size) noexcept;
    [[nodiscard]] std::span<const std::byte> rest() const noexcept { return rest_; }

private:
    std::optional<std::uint64_t> count() noexcept;
    std::optional<std::string_view> text() noexcept;
    std::optional<Node> items(NodeBuilder& nodes, Node::Sort sort, std::size_t depth);

    std::span<const std::byte> rest_;
    std::span<const std::string_view> keys_;
};

} // namespace ontic::detail::io
