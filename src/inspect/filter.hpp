#pragma once

#include "values.hpp"

#include <compare>
#include <string>
#include <string_view>
#include <vector>

namespace ontic::detail::inspection {

/// A search, resolved against a schema. An entity has to match all of its terms:
///
///     position.x >= 3     a number; = and != also take text, enums, bools and entities
///     goblin, "old man"   part of a string, an enum's value or the kind's name; or a component
///     0x2a                that entity
///     (parent) = 0x2a     its children; with null, the roots
class Filter {
public:
    static Result<Filter> parse(const View& view, std::string_view text);

    [[nodiscard]] bool matches(const View& view, Entity entity, const Catalog::Kind* kind) const;

    /// The one entity that may match, if a term is a handle.
    [[nodiscard]] std::optional<Entity> only() const noexcept;

    /// The orderings that a comparison accepts.
    struct Operator {
        std::string_view sign;
        bool less, equal, greater, unordered;
    };

    /// A place in one component that a comparison is about, and what it is compared with there.
    struct Probe {
        std::size_t component;
        Path path;
        long double number;
    };

    struct Term {
        std::string word; ///< The word, or what a text is compared with.
        const Operator* comparison = nullptr;
        std::vector<Probe> probes = {};
        std::optional<Entity> handle = {};
        std::optional<Entity> parent = {};
        std::vector<std::size_t> named = {};   ///< The components that the word names.
        std::vector<std::size_t> textual = {}; ///< Those that may have it as text.
    };

private:
    std::vector<Term> terms_;
};

} // namespace ontic::detail::inspection
