#pragma once

#include "io/document/wording.hpp"
#include "io/json/json.hpp"

#include <map>
#include <set>
#include <string>
#include <string_view>

// What describes a schema is put together from pieces of JSON text, and laid out at the end.

namespace ontic::detail::io {

inline std::string json_string(std::string_view text) { return json_line(Node::view_of(text)); }

/// Adds an item to the inside of a list.
inline void append_item(std::string& items, std::string_view item) {
    items.append(items.empty() ? "" : ",").append(item);
}

/// Of two members with one key, the first stays.
class ObjectText {
public:
    void add(std::string_view key, std::string_view value) {
        if (keys_.emplace(key).second)
            append_item(members_, joined({json_string(key), ":", value}));
    }
    [[nodiscard]] bool has(std::string_view key) const { return keys_.contains(key); }
    [[nodiscard]] std::size_t size() const noexcept { return keys_.size(); }
    [[nodiscard]] std::string text() const { return joined({"{", members_, "}"}); }

private:
    std::set<std::string, std::less<>> keys_;
    std::string members_;
};

/// Gives out names of letters, digits and underscores, each only once.
class UniqueKeys {
public:
    std::string take(std::string_view name) {
        std::string stem{name};
        for (char& c : stem) {
            if ((lower(c) < 'a' || lower(c) > 'z') && (c < '0' || c > '9')) c = '_';
        }
        std::string key = stem;
        for (std::size_t& repeats = repeats_[stem]; !taken_.insert(key).second; ++repeats)
            key = joined({stem, "_", std::to_string(repeats + 2)});
        return key;
    }

private:
    std::set<std::string> taken_;
    std::map<std::string, std::size_t> repeats_; ///< By stem, the numbers that have been tried.
};

inline Result<std::string> laid_out(std::string json) {
    Document document;
    document.name = "the schema's description";
    if (const Result<void> read = read_json(std::move(json), document); !read) return read.error();
    return json_lines(document.root) + '\n';
}

} // namespace ontic::detail::io
