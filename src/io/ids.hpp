#pragma once

#include "node.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace ontic::detail::io {

/// Scope 0 is the file's, and each instance of a prefab has another.
using IdScope = std::uint32_t;

/// A string that isn't empty, or an integer, as text. So 7 and "7" are one id.
[[nodiscard]] std::optional<std::string> id_text(const Node& id);

/// Which entity has which id. An entity is its number in the file's order.
class IdTable {
public:
    /// False if the scope has that id already.
    bool add(IdScope scope, std::string id, std::size_t entity);
    /// Gives the next `count` entities their numbers as ids, if all before them have theirs.
    bool add_numbers(std::size_t first, std::size_t count) noexcept;

    /// Gives the scope of the ids inside this instance of a prefab.
    IdScope open_scope(std::size_t instance);

    /// Looks in `scope`, and then in the file's. "a/b" is the id "b" inside the instance "a".
    [[nodiscard]] std::optional<std::size_t> find(IdScope scope, std::string_view id) const;
    [[nodiscard]] std::optional<std::size_t> find(IdScope scope, const Node& id) const;

    [[nodiscard]] std::string suggest(IdScope scope, std::string_view id) const;

    /// Each id below this is that entity's number.
    [[nodiscard]] std::size_t numbered() const noexcept { return numbered_; }

private:
    struct Key {
        IdScope scope;
        std::string id;
        friend bool operator==(const Key&, const Key&) = default;
    };
    struct KeyHash {
        std::size_t operator()(const Key& key) const noexcept;
    };

    [[nodiscard]] std::optional<std::size_t> find_plain(IdScope scope, std::string_view id) const;
    [[nodiscard]] std::optional<std::size_t> find_path(IdScope scope, std::string_view id) const;

    std::size_t numbered_ = 0;
    std::unordered_map<Key, std::size_t, KeyHash> entities_;
    std::unordered_map<std::size_t, IdScope> scopes_;
};

} // namespace ontic::detail::io
