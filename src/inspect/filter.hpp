#pragma once

#include "term.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ontic::detail::inspection {

/// A search: terms, joined by `not`, `and` and `or`, which bind in that order, and by brackets.
/// Terms that stand side by side are joined by `and`.
class SearchFilter {
public:
    static Result<SearchFilter> parse(const View& view, std::string_view text);

    /// Sets `in_part` if a value was too deep to be searched whole.
    [[nodiscard]] bool matches(const View& view, Entity entity, const SchemaIndex::Kind* kind,
                               bool& in_part) const;

    /// The one entity that may match, if it requires a handle.
    [[nodiscard]] std::optional<Entity> only() const noexcept;

    /// How it was understood, for when nothing matches: `has shield and health < 20`.
    [[nodiscard]] std::string reading() const;

private:
    class Parser;
    enum class Join : std::uint8_t { all, any, none };

    Join join_ = Join::all;
    std::optional<SearchTerm> term_; ///< If it has one, it has no parts.
    std::vector<SearchFilter> parts_;
};

} // namespace ontic::detail::inspection
