#include "ids.hpp"

#include "backend/id_record.hpp"
#include "core/pages.hpp"
#include "io/json/json.hpp"
#include "place_ids.hpp"
#include "wording.hpp"

#include <ontic/core/detail/mix.hpp>

#include <algorithm>

namespace ontic::detail::io {

namespace {

/// The number that `id` is the plain spelling of.
std::optional<std::uint64_t> number_in(std::string_view id) noexcept {
    if (id.empty()) return std::nullopt;
    const SavedId read = SavedId::of(id);
    return read.name.empty() ? std::optional{read.number} : std::nullopt;
}

} // namespace

std::optional<std::string> id_text(const Node& id) {
    if (!id.text().empty()) return std::string{id.text()};
    const std::optional<Node> number = id.whole();
    return number ? std::optional{json_line(*number)} : std::nullopt;
}

std::size_t IdTable::KeyHash::operator()(const Key& key) const noexcept {
    return static_cast<std::size_t>(combine(std::hash<std::string>{}(key.id), key.scope));
}

bool IdTable::add(IdScope scope, std::string id, std::size_t entity) {
    if (const auto number = number_in(id); number && scope == 0) return add(*number, entity);
    return entities_.emplace(Key{scope, std::move(id)}, entity).second;
}

bool IdTable::add(std::uint64_t id, std::size_t entity) {
    if (id >= SavedId::limit) return add(0, std::to_string(id), entity);
    if (find_number(id)) return false;
    if (id == numbered_ && entity == numbered_) {
        ++numbered_;
    } else if (id < dense_end()) {
        if (id >= dense_.size())
            dense_.resize(std::max(static_cast<std::size_t>(id) + 1, expected_));
        dense_[static_cast<std::size_t>(id)] = static_cast<std::uint32_t>(entity + 1);
    } else {
        if (sparse_.size() == 1024) sparse_.reserve(expected_ - std::min(entity, expected_));
        sparse_.set(id, static_cast<std::uint32_t>(entity));
    }
    add_run(id, entity, 1);
    return true;
}

std::optional<std::size_t> IdTable::add(const Column& ids, std::size_t first, std::size_t rows) {
    std::uint64_t top = 0;
    std::size_t breaks = 0;
    for (std::size_t row = 1; row < rows; ++row) {
        top = std::max(top, number_at(ids, row));
        breaks += number_at(ids, row) != number_at(ids, row - 1) + 1 ? 1U : 0U;
    }
    if (runs_.empty()) reserve_pages(runs_, breaks + 1);
    if (dense_.empty() && top < dense_end()) {
        reserve_pages(dense_, static_cast<std::size_t>(top) + 1);
        dense_.resize(static_cast<std::size_t>(top) + 1);
    }
    for (std::size_t row = 0; row != rows; ++row) {
        const std::uint64_t id = number_at(ids, row);
        if (id <= numbered_ || id >= std::min<std::uint64_t>(dense_.size(), dense_end())) {
            if (!add(id, first + row)) return row;
            continue;
        }
        std::uint32_t& held = dense_[static_cast<std::size_t>(id)];
        if (std::exchange(held, static_cast<std::uint32_t>(first + row + 1)) != 0) return row;
        add_run(id, first + row, 1);
    }
    return std::nullopt;
}

bool IdTable::add_numbers(std::size_t first, std::size_t count) {
    if (first != numbered_ || next_number_ != numbered_ || !entities_.empty()) return false;
    numbered_ += count;
    add_run(first, first, count);
    return true;
}

void IdTable::add_run(std::uint64_t id, std::size_t entity, std::size_t count) {
    if (runs_.empty() || runs_.back().number + runs_.back().count != id ||
        runs_.back().entity + runs_.back().count != entity)
        runs_.push_back({id, static_cast<std::uint32_t>(entity), 0});
    runs_.back().count += static_cast<std::uint32_t>(count);
    next_number_ = std::max(next_number_, id + count);
}

std::optional<std::size_t> IdTable::find_number(std::uint64_t id) const noexcept {
    if (id < numbered_) return static_cast<std::size_t>(id);
    if (id >= dense_end()) return sparse_.find(id);
    const std::uint32_t held = id < dense_.size() ? dense_[static_cast<std::size_t>(id)] : 0;
    return held != 0 ? std::optional<std::size_t>{held - 1} : std::nullopt;
}

std::map<std::size_t, std::string> IdTable::names() const {
    std::vector<std::size_t> instances(scopes_.size() + 1);
    for (const auto& [instance, scope] : scopes_) instances[scope] = instance;
    std::map<std::size_t, const Key*> keys;
    for (const auto& [key, entity] : entities_) {
        // What a prefab calls its own root is no way to it from outside.
        if (key.scope == 0 || instances[key.scope] != entity) keys.emplace(entity, &key);
    }
    std::map<std::size_t, std::string> names;
    const auto path_to = [&](std::size_t entity) -> std::string {
        if (const auto named = names.find(entity); named != names.end()) return named->second;
        const auto after = std::ranges::upper_bound(runs_, entity, {}, &Run::entity);
        if (after == runs_.begin() || entity - after[-1].entity >= after[-1].count) return {};
        return std::to_string(after[-1].number + (entity - after[-1].entity));
    };
    // An instance comes ahead of what is in it.
    for (const auto& [entity, key] : keys) {
        std::string path = key->id;
        if (key->scope != 0) {
            const std::string outer = path_to(instances[key->scope]);
            path = joined({outer, "/", path});
            if (outer.empty() || find_plain(0, path)) continue;
        }
        names.emplace_hint(names.end(), entity, std::move(path));
    }
    return names;
}

IdScope IdTable::open_scope(std::size_t instance) {
    const auto scope = static_cast<IdScope>(scopes_.size() + 1);
    scopes_.emplace(instance, scope);
    return scope;
}

std::optional<std::size_t> IdTable::find_plain(IdScope scope, std::string_view id) const {
    if (const auto number = number_in(id); number && scope == 0) return find_number(*number);
    const auto found = entities_.find({scope, std::string{id}});
    return found != entities_.end() ? std::optional{found->second} : std::nullopt;
}

std::optional<std::size_t> IdTable::find_path(IdScope scope, std::string_view id) const {
    for (std::size_t steps = 0; steps <= deepest; ++steps) {
        if (const auto whole = find_plain(scope, id)) return whole;
        const std::size_t slash = id.find('/');
        const auto instance =
            slash != std::string_view::npos ? find_plain(scope, id.substr(0, slash)) : std::nullopt;
        const auto inner = instance ? scopes_.find(*instance) : scopes_.end();
        if (inner == scopes_.end()) break;
        scope = inner->second;
        id.remove_prefix(slash + 1);
    }
    return std::nullopt;
}

std::optional<std::size_t> IdTable::find(IdScope scope, std::string_view id) const {
    const std::optional<std::size_t> near = find_path(scope, id);
    return near || scope == 0 ? near : find_path(0, id);
}

std::optional<std::size_t> IdTable::find(IdScope scope, const Node& id) const {
    if (scope == 0 && id.is(Node::Sort::natural) && id.bits < SavedId::limit)
        return find_number(id.bits);
    const std::optional<std::string> text = id_text(id);
    return text ? find(scope, *text) : std::nullopt;
}

std::string IdTable::suggest(IdScope scope, std::string_view id) const {
    Suggestion suggestion{id};
    std::size_t left = 100'000; // an error is to be quick too
    for (auto at = entities_.begin(); at != entities_.end() && left-- != 0; ++at) {
        if ((at->first.scope == 0 || at->first.scope == scope) && !number_in(at->first.id))
            suggestion.consider(at->first.id);
    }
    return suggestion.text();
}

} // namespace ontic::detail::io
