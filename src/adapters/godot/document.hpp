#pragma once

#include "variant.hpp"
#include <ontic/core/result.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A .tscn file as text. Every byte belongs to exactly one string here, so what isn't changed is
// written as it was read. Values are checked when the file is, and built only when asked for.

namespace ontic::detail::tscn {

inline constexpr std::size_t largest_file = std::size_t{256} << 20U;

/// `key = value`, in a section's heading or under it.
struct Entry {
    /// It refers to this entry's text.
    [[nodiscard]] Variant value() const;

    std::string key;
    std::string before; ///< From the end of the previous line's text up to the value.
    std::string text;
    std::string after = {}; ///< The rest of the line.
    std::size_t line = 0;
};

struct Entries : std::vector<Entry> {
    [[nodiscard]] const Entry* find(std::string_view key) const noexcept;
    [[nodiscard]] std::optional<Variant> value(std::string_view key) const;
    /// The text of a string or a word.
    [[nodiscard]] std::optional<std::string> text(std::string_view key) const;
    void remove(std::string_view key);
};

struct Section {
    std::string tag;
    std::string opening; ///< Up to the end of the tag.
    Entries attributes = {};
    std::string closing = "]"; ///< To the end of the line.
    Entries properties = {};
    std::size_t line = 0;
};

/// How a file writes what is new in it.
struct Style {
    [[nodiscard]] std::string print(const Variant& value) const;
    [[nodiscard]] Section section(std::string_view tag) const;
    void set_attribute(Section& section, std::string_view key, const Variant& value) const;
    void set_property(Section& section, std::string_view key, const Variant& value) const;

    int format = 3;
    std::string_view newline = "\n";
};

struct Document {
    [[nodiscard]] std::string text() const;

    std::vector<Section> sections; ///< The first is gd_scene or gd_resource.
    std::string ending;
    Style style;
};

/// "file:line: cause".
Error fault_at(std::string_view file, std::size_t line, std::string_view cause) noexcept;

/// A scene, or else a resource file.
Result<Document> parse_document(std::string_view text, std::string_view file,
                                bool is_resource = false);

} // namespace ontic::detail::tscn
