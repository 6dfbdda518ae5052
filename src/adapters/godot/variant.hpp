#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// A value in Godot's text form.

namespace ontic::detail::tscn {

/// How deep values may nest, and nodes.
inline constexpr std::size_t deepest_value = 128;
inline constexpr std::size_t deepest_node = 1024;

struct Variant {
    enum class Sort : std::uint8_t { word, string, array, dictionary, call };

    static Variant word(std::string_view spelling) { return {Sort::word, std::string{spelling}}; }
    static Variant boolean(bool value) { return word(value ? "true" : "false"); }
    static Variant real(float value);
    static Variant real(double value);
    static Variant integer(std::int64_t value) { return word(std::to_string(value)); }
    /// One beyond Godot's range is a string.
    static Variant integer(std::uint64_t value);
    /// What isn't text to Godot, for a NUL or bad UTF-8 in it, is an array of bytes.
    static Variant string(std::string_view value);
    static Variant call(std::string_view name, std::vector<Variant> arguments);

    [[nodiscard]] bool is_null() const noexcept {
        return sort == Sort::word && (text == "null" || text == "nil");
    }
    [[nodiscard]] bool is_call(std::string_view name) const noexcept {
        return sort == Sort::call && text == name;
    }

    /// Such as a PackedInt32Array, or Godot 3's PoolIntArray.
    [[nodiscard]] bool is_packed() const noexcept;

    // Each is false, and leaves `value` alone, unless this is such a value and within its range.
    bool to(bool& value) const noexcept;
    bool to(float& value) const noexcept;
    bool to(double& value) const noexcept;
    bool to(std::int64_t& value) const noexcept;
    bool to(std::uint64_t& value) const noexcept;
    bool to(std::string& value) const;

    // For a dictionary.
    [[nodiscard]] const Variant* find(std::string_view key) const noexcept;
    void set(std::string_view key, Variant value);
    void erase(std::string_view key);

    Sort sort = Sort::word;
    std::string text = "null";       ///< A word, a string's characters, or the name that is called.
    std::vector<Variant> items = {}; ///< A dictionary's are each key and then its value.
    std::string_view source = {};    ///< Where it is unchanged from a file, which must outlive it.
    bool unordered = false;          ///< It was made of a set or a map.
    std::string type = {};           ///< Such as "Array[int]", or the "&" before a StringName.
};

} // namespace ontic::detail::tscn
