#include "listing.hpp"

#include <ontic/schedule/game_loop.hpp>

#include <algorithm>
#include <ranges>

namespace ontic::detail::inspection {

namespace {

constexpr std::size_t most_searches = 4;
constexpr std::size_t most_rows = 200;
constexpr double seconds_of_interest = 1;
constexpr Spelling in_a_cell = {.most = 60, .compact = true};

std::string cell_of(const View& view, Entity entity, std::size_t component) {
    std::string text;
    view.look(entity, component, [&](const void* value) {
        text = spelt(view, *view.type_of(component), value, in_a_cell);
    });
    return text;
}

std::string summary_of(const View& view, Entity entity) {
    std::string text;
    for (const Piece& piece : view.pieces_of(entity)) {
        if (!piece.present || text.size() > 3 * in_a_cell.most) continue;
        const std::string value = cell_of(view, entity, piece.component);
        const bool bare = value.empty() || value == "{}";
        text += io::joined({text.empty() ? "" : ", ", piece.name, bare ? "" : " ",
                            bare ? "" : std::string_view{value}});
    }
    return text;
}

} // namespace

Result<Listing::Kinds> Listing::kinds_in(const Request& request) const {
    const auto& kinds = game_.view.schema.kinds;
    if (request.find("kind") == nullptr) return Kinds{0, kinds.size() + 1};
    if (request.text("kind").empty()) return Kinds{kinds.size(), kinds.size() + 1};
    return game_.kind(request.text("kind")).transform([&](const SchemaIndex::Kind* kind) {
        const auto index = static_cast<std::size_t>(kind - kinds.data());
        return Kinds{index, index + 1};
    });
}

Result<Listing::Search*> Listing::search_for(std::string_view text, Kinds kinds) {
    const auto known = std::ranges::find_if(searches_, [&](const Search& search) {
        return search.text == text && search.kinds == kinds;
    });
    if (known != searches_.end()) {
        searches_.splice(searches_.begin(), searches_, known);
        return &searches_.front();
    }
    Result<SearchFilter> filter = SearchFilter::parse(game_.view, text);
    if (!filter) return filter.error();
    if (searches_.size() == most_searches) searches_.pop_back();
    searches_.push_front({std::string{text}, kinds, *std::move(filter)});
    return &searches_.front();
}

/// Gives whether the pass is finished.
bool Listing::search_slice(Search& search) const {
    const auto& kinds = game_.view.schema.kinds;
    for (std::size_t left = slice; search.kind != search.kinds.last;
         ++search.kind, search.row = 0) {
        const std::vector<Entity>& list = search.source->by_kind[search.kind];
        const SchemaIndex::Kind* kind = search.kind != kinds.size() ? &kinds[search.kind] : nullptr;
        while (search.row != list.size()) {
            if (left-- == 0) return false;
            const Entity entity = list[search.row++];
            if (game_.target.alive(entity) &&
                search.filter.matches(game_.view, entity, kind, search.found.in_part))
                search.found.entities.push_back(entity);
        }
    }
    return true;
}

Listing::Matches Listing::look_up(const Search& search, Entity entity) const {
    if (!entity || !game_.target.alive(entity)) return {};
    const auto& kinds = game_.view.schema.kinds;
    const SchemaIndex::Kind* kind = game_.view.source.kind_of(entity);
    const auto list =
        kind != nullptr ? static_cast<std::size_t>(kind - kinds.data()) : kinds.size();
    Matches matches;
    if (list >= search.kinds.first && list < search.kinds.last &&
        search.filter.matches(game_.view, entity, kind, matches.in_part))
        matches.entities.push_back(entity);
    return matches;
}

void Listing::advance(Search& search, double deadline) const {
    if (const std::optional<Entity> only = search.filter.only()) {
        search.finished = look_up(search, *only);
        return;
    }
    if (!search.source) {
        // With nothing to show yet, an old entity list is better than waiting for the new one.
        if (!entity_list.latest() || (entity_list.busy() && search.finished) || !search.pace.due())
            return;
        search.source = entity_list.latest();
        search.kind = search.kinds.first;
        search.row = 0;
        search.found = {};
    }
    if (!search.pace.work(deadline, [&] { return search_slice(search); })) return;
    if (entity_list.busy() || search.source != entity_list.latest()) search.pace.hurry();
    search.finished = std::exchange(search.found, {});
    search.source = nullptr;
}

void Listing::carry_on(double deadline) {
    const double now = steady_seconds();
    if (now >= wanted_until_ || now >= deadline) return;
    if (!searches_.empty() && searches_.front().source) return advance(searches_.front(), deadline);
    if (entity_list.busy()) entity_list.advance(deadline);
}

void Listing::invalidate(bool entities_changed) noexcept {
    if (entities_changed) entity_list.invalidate();
    for (Search& search : searches_) {
        search.source = nullptr;
        search.pace.hurry();
    }
}

void Listing::write_row(Entity entity, const SchemaIndex::Kind* columns, JsonWriter& json) const {
    const View& view = game_.view;
    const auto row = json.object();
    json.member("entity", handle_text(entity));
    json.member("kind", kind_name(view.source.kind_of(entity)));
    const auto cells = json.key("cells").list();
    if (columns == nullptr) return json.value(summary_of(view, entity));
    for (const std::size_t component : columns->components)
        json.value(cell_of(view, entity, component));
}

Result<void> Listing::write(const Request& request, double deadline, JsonWriter& json) {
    const Result<Kinds> kinds = kinds_in(request);
    if (!kinds) return kinds.error();
    const std::string_view text = request.text("search");
    const Result<Search*> found = text.empty() ? nullptr : search_for(text, *kinds);
    if (!found) return found.error();
    Search* const search = *found;
    if (search == nullptr || !search->source) entity_list.advance(deadline);
    if (search != nullptr) advance(*search, deadline);

    std::vector<std::span<const Entity>> lists;
    bool in_part = false;
    if (search != nullptr) {
        const Matches& matches = search->finished ? *search->finished : search->found;
        lists.emplace_back(matches.entities);
        in_part = matches.in_part;
    } else if (entity_list.latest()) {
        for (std::size_t i = kinds->first; i != kinds->last; ++i)
            lists.emplace_back(entity_list.latest()->by_kind[i]);
    }
    const bool busy = entity_list.busy() || (search != nullptr && search->source);
    if (busy) wanted_until_ = steady_seconds() + seconds_of_interest;
    json.member("busy", busy);
    json.member("partial", search != nullptr ? !search->finished : !entity_list.latest());
    std::size_t total = 0;
    for (const std::span<const Entity> list : lists) total += list.size();
    json.member("total", total);
    json.member("reading", search != nullptr ? search->filter.reading() : "");
    json.member("inPart", in_part);
    if (const auto counts = json.key("counts").list(); entity_list.latest()) {
        for (const std::vector<Entity>& list : entity_list.latest()->by_kind)
            json.value(list.size());
    }

    const SchemaIndex::Kind* columns = game_.view.schema.find_kind(request.text("kind"));
    if (columns != nullptr && columns->components.empty()) columns = nullptr;
    if (const auto names = json.key("columns").list(); columns != nullptr) {
        for (const SchemaIndex::Field& field : columns->fields) json.value(field.part.naming.name);
    }
    if (const auto held = json.key("held").list(); request.find("held") != nullptr) {
        for (const io::Node& handle :
             io::items_of(request.find("held")) | std::views::take(most_rows)) {
            const Result<Entity> entity = game_.entity(handle.text());
            if (entity) write_row(*entity, columns, json);
        }
    }
    const auto rows = json.key("rows").list();
    std::size_t skip = request.number("offset", 0);
    std::size_t room = std::min(request.number("count", 50), most_rows);
    for (std::span<const Entity> list : lists) {
        const std::size_t skipped = std::min(skip, list.size());
        list = list.subspan(skipped, std::min(room, list.size() - skipped));
        skip -= skipped;
        room -= list.size();
        for (const Entity entity : list) {
            if (game_.target.alive(entity)) write_row(entity, columns, json);
        }
    }
    return {};
}

} // namespace ontic::detail::inspection
