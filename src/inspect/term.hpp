#pragma once

#include "values.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ontic::detail::inspection {

/// A comparison's sign, and the orderings that it accepts.
struct Comparison {
    std::string_view sign;
    bool less, equal, greater, unordered;
};

/// One test of an entity, resolved against a schema:
///
///     position.x >= 3     a number; = and != also take text, enums, bools and entities
///     goblin, "old man"   part of a string, an enum's value or the kind's name; or a component
///     0x2a                that entity
///     (parent) = 0x2a     its children; with null, the roots
class SearchTerm {
public:
    /// A word in quotes is never a handle.
    static SearchTerm word(const View& view, std::string_view text, bool quoted);
    static Result<SearchTerm> comparison(const View& view, std::string_view name,
                                         const Comparison& comparison, std::string_view value);

    /// Sets `in_part` if a value was too deep to be searched whole.
    [[nodiscard]] bool matches(const View& view, Entity entity, const SchemaIndex::Kind* kind,
                               bool& in_part) const;

    /// The entity, if it is a handle.
    [[nodiscard]] std::optional<Entity> handle() const noexcept;
    /// Whether it is a word that names a field, a component or a share.
    [[nodiscard]] bool is_name() const noexcept;
    /// What it tests, in words.
    [[nodiscard]] const std::string& reading() const noexcept { return reading_; }

private:
    /// A component or a share that a name stands for, and the members that the name goes on to.
    struct Place {
        std::size_t component = no_index;
        std::size_t tag = no_index; ///< That of the kind which the name starts with.
        const SingleType* share = nullptr;
        std::string_view members = {};       ///< Valid only while the term is being made.
        std::optional<MemberPath> path = {}; ///< Without one, the place only has to be there.
        long double number = 0;              ///< What the value there is compared with.
    };

    static std::vector<Place> places_named(const View& view, std::string_view name,
                                           io::Suggestion& near);
    static Result<void> enter_members(const View& view, Place& place);
    Result<void> read_operand(const View& view, Place& place) const;
    [[nodiscard]] bool holds_at(const View& view, Entity entity, const Place& place) const;
    [[nodiscard]] bool holds_in(const View& view, const Place& place, const void* whole) const;

    std::string text_; ///< The word, or what a text is compared with.
    std::string reading_;
    const Comparison* comparison_ = nullptr;
    std::optional<Entity> entity_; ///< The handle, or with a comparison the parent.
    std::vector<Place> places_;
    std::vector<std::size_t> textual_; ///< The components that may have the word as text.
};

} // namespace ontic::detail::inspection
