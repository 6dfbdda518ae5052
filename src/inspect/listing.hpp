#pragma once

#include "entity_list.hpp"
#include "filter.hpp"
#include "io/json/json_writer.hpp"

#include <list>
#include <string>
#include <vector>

namespace ontic::detail::inspection {

/// Pages of entities. A page costs only its rows, since it is cut from a entity list or from a
/// search's matches. While either is under way, the reply says "busy".
class Listing {
public:
    explicit Listing(const Attachment& game) noexcept : entity_list(game), game_(game) {}

    /// Besides the page, it gives the rows of those entities of "held" that are alive.
    Result<void> write(const Request& request, double deadline, JsonWriter& json);

    /// Goes on with the entity list or the search that a page has lately been told is under way.
    void carry_on(double deadline);

    /// Call after an edit, so that the next page shows it.
    void invalidate(bool entities_changed) noexcept;

    EntityListKeeper entity_list;

private:
    /// The entity list's lists from `first` up to `last`.
    struct Kinds {
        std::size_t first;
        std::size_t last;
        friend bool operator==(Kinds, Kinds) = default;
    };

    struct Matches {
        std::vector<Entity> entities;
        bool in_part = false; ///< Some value was too deep to be searched whole.
    };

    struct Search {
        std::string text;
        Kinds kinds;
        SearchFilter filter;
        Pace pace = {};
        std::shared_ptr<const EntityList> source = {}; ///< Null between passes.
        std::size_t kind = 0;
        std::size_t row = 0;
        Matches found = {};
        std::optional<Matches> finished = {}; ///< The last whole pass's.
    };

    [[nodiscard]] Result<Kinds> kinds_in(const Request& request) const;
    Result<Search*> search_for(std::string_view text, Kinds kinds);
    bool search_slice(Search& search) const;
    [[nodiscard]] Matches look_up(const Search& search, Entity entity) const;
    void advance(Search& search, double deadline) const;
    void write_row(Entity entity, const SchemaIndex::Kind* columns, JsonWriter& json) const;

    const Attachment& game_;
    std::list<Search> searches_; ///< The latest first. Each open page may have its own.
    double wanted_until_ = 0;
};

} // namespace ontic::detail::inspection
