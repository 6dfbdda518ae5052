#pragma once

#include "backend/number_map.hpp"
#include "node.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace ontic::detail::io {

struct Column;

/// Scope 0 is the file's, and each instance of a prefab has another.
using IdScope = std::uint32_t;

/// A string that isn't empty, or an integer, as text. So 7 and "7" are one id.
[[nodiscard]] std::optional<std::string> id_text(const Node& id);

/// Which entity has which id. An entity is its number in the file's order.
class IdTable {
public:
    /// Consecutive entities whose ids in the file's scope are consecutive numbers.
    struct Run {
        std::uint64_t number;
        std::uint32_t entity;
        std::uint32_t count;
    };

    /// Says about how many entities there will be.
    void expect(std::size_t entities) noexcept { expected_ = entities; }

    /// False if the scope has that id already.
    bool add(IdScope scope, std::string id, std::size_t entity);
    /// The same for a number in the file's scope.
    bool add(std::uint64_t id, std::size_t entity);
    /// The same for a column of plain numbers. Gives the first row whose id it has already, if any.
    std::optional<std::size_t> add(const Column& ids, std::size_t first, std::size_t rows);
    /// Gives the next `count` entities their numbers as ids, if all before them have theirs.
    bool add_numbers(std::size_t first, std::size_t count);

    /// Gives the scope of the ids inside this instance of a prefab.
    IdScope open_scope(std::size_t instance);

    /// Looks in `scope`, and then in the file's. "a/b" is the id "b" inside the instance "a".
    [[nodiscard]] std::optional<std::size_t> find(IdScope scope, std::string_view id) const;
    [[nodiscard]] std::optional<std::size_t> find(IdScope scope, const Node& id) const;

    [[nodiscard]] std::string suggest(IdScope scope, std::string_view id) const;

    /// Each id below this is that entity's number.
    [[nodiscard]] std::size_t numbered() const noexcept { return numbered_; }

    [[nodiscard]] std::span<const Run> runs() const noexcept { return runs_; }
    /// Above all that are in the runs.
    [[nodiscard]] std::uint64_t next_number() const noexcept { return next_number_; }
    /// For each other entity that the file's scope can refer to, the id or path that does so.
    [[nodiscard]] std::map<std::size_t, std::string> names() const;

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

    [[nodiscard]] std::optional<std::size_t> find_number(std::uint64_t id) const noexcept;
    void add_run(std::uint64_t id, std::size_t entity, std::size_t count);

    /// The numbers below this are few enough to be indices.
    [[nodiscard]] std::uint64_t dense_end() const noexcept { return 8 * std::uint64_t{expected_}; }

    std::size_t expected_ = 0;
    std::vector<Run> runs_;
    std::uint64_t next_number_ = 0;
    // A number is in the first of these three that can have it, and any other id in the fourth.
    std::size_t numbered_ = 0;
    std::vector<std::uint32_t> dense_; ///< The entity plus 1.
    NumberMap sparse_;
    std::unordered_map<Key, std::size_t, KeyHash> entities_;
    std::unordered_map<std::size_t, IdScope> scopes_;
};

} // namespace ontic::detail::io
