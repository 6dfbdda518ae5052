#include "ids.hpp"

#include "json.hpp"
#include "wording.hpp"

#include <ontic/core/mix.hpp>

#include <charconv>

namespace ontic::detail::io {

namespace {

/// The number that `id` is the plain spelling of.
std::optional<std::size_t> number_in(std::string_view id) noexcept {
    std::size_t number = 0;
    const auto [end, fault] = std::from_chars(id.data(), id.data() + id.size(), number);
    if (fault != std::errc{} || end != id.data() + id.size() || (id[0] == '0' && id.size() != 1))
        return std::nullopt;
    return number;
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
    if (find_plain(scope, id)) return false;
    if (scope == 0 && entity == numbered_ && number_in(id) == entity) return ++numbered_, true;
    entities_.emplace(Key{scope, std::move(id)}, entity);
    return true;
}

bool IdTable::add_numbers(std::size_t first, std::size_t count) noexcept {
    if (first != numbered_ || !entities_.empty()) return false;
    numbered_ += count;
    return true;
}

IdScope IdTable::open_scope(std::size_t instance) {
    const auto scope = static_cast<IdScope>(scopes_.size() + 1);
    scopes_.emplace(instance, scope);
    return scope;
}

std::optional<std::size_t> IdTable::find_plain(IdScope scope, std::string_view id) const {
    if (const auto number = number_in(id); scope == 0 && number && *number < numbered_)
        return number;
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
    if (scope == 0 && id.is(Node::Sort::natural) && id.bits < numbered_)
        return static_cast<std::size_t>(id.bits);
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
