#pragma once

#include "io/document/document.hpp"
#include "io/document/wording.hpp"

#include <span>
#include <string>
#include <string_view>
#include <vector>

// The grammar of a types file: the keys that it may have, and their plain values.

namespace ontic::detail::io {

constexpr std::size_t most_definitions = 4096; // in one section
constexpr std::size_t most_members = 1024;
constexpr std::size_t most_names = 32;

/// The keys that an object may have, with a space after each. The second are those of an export.
struct AllowedKeys {
    std::string_view typed;
    std::string_view exported = {};
};

inline constexpr AllowedKeys member_keys = {"type default was transient version ", "upgrades "};
inline constexpr AllowedKeys field_keys = {"type default was transient version by_name ",
                                           "upgrades lazy share "};
inline constexpr AllowedKeys enumerator_keys = {"value was "};

struct FileSection {
    std::string_view name;
    AllowedKeys attributes;
};
inline constexpr FileSection file_sections[] = {
    {"enums", {"$type $was $retired $version $plain_number ", "$name $upgrades "}},
    {"structs", {"$was $retired $version $transient ", "$name $upgrades $saved_as $variant "}},
    {"components",
     {"$was $retired $version $transient $tracked $needs ",
      "$name $upgrades $saved_as $share $type "}},
    {"kinds",
     {"$was $retired $version $transient ", "$name $upgrades $component $tracked $needs $share "}},
    {"resources",
     {"$was $retired $version $transient $rewound ", "$name $upgrades $saved_as $type "}},
    {"shares", {"$was $retired $version ", "$name $upgrades $saved_as $type "}}};

// For words that each have a space after them.
[[nodiscard]] bool lists_word(std::string_view words, std::string_view word);
void consider_words(Suggestion& suggestion, std::string_view words);

/// A name that starts with `$` has another ahead of it.
[[nodiscard]] bool is_attribute(const Node& item) noexcept;
[[nodiscard]] std::string name_in(const Node& item);

[[nodiscard]] std::string_view without_spaces(std::string_view text) noexcept;

/// A types file that is being read. The first fault is kept, and whatever follows it gives null or
/// nothing.
class TypesDocument {
public:
    TypesDocument(const Document& source, bool is_export) noexcept
        : document(source), exported(is_export) {}

    std::nullptr_t fail(const Node& at, std::string_view cause,
                        ErrorCode code = ErrorCode::bad_format);
    std::nullptr_t expected(std::string_view what, const Node& found);
    std::nullptr_t beyond(const Node& at, std::uint64_t limit, std::string_view what);
    /// A builder's refusal. It names a member as "Type.member", which has a line of its own.
    std::nullptr_t refused(const Node& at, const Error& error);
    std::nullptr_t only_exported(const Node& at, std::string_view what);

    bool check_root();
    void check_key(const Node& item, const AllowedKeys& keys);
    void check_keys(const Node& object, const AllowedKeys& keys);

    bool flag(const Node& object, std::string_view key, bool otherwise = false);
    /// One name, or a list of them.
    std::span<const Node> names(const Node& object, std::string_view key,
                                std::size_t most = most_names);
    std::vector<std::string> former_names(const Node& object, std::string_view key,
                                          std::size_t most = most_names);
    std::uint32_t version_in(const Node& node);

    const Document& document;
    const bool exported; ///< It may have what only `export_types` writes.
    Result<void> outcome;
};

} // namespace ontic::detail::io
