#include "outline.hpp"
#include "paths.hpp"

#include <algorithm>

// Finding a node by the path that a save would give it. Most nodes keep the name that they were
// read with, or have their entity's own, and those are found without an outline. Any other name
// depends on the siblings' names, so it is looked up in a table that lasts until the tree changes.

namespace ontic::detail::tscn {

namespace {

std::string child_key(std::size_t parent, std::string_view name) {
    return std::to_string(parent).append("/").append(name);
}

std::uint64_t namesake_key(const SceneObject* parent, std::string_view name) noexcept {
    return std::uint64_t{reinterpret_cast<std::uintptr_t>(parent)} * 0x9e3779b97f4a7c15U ^
           std::hash<std::string_view>{}(name);
}

/// Whether the node is under the same parent as in the file, by the same name.
bool has_stayed(const State& state, const Node& node, const SceneObject* top) {
    const SceneObject* object = state.objects.object(node.entity);
    if (object == nullptr || object->name != node.title || node.parent == nullptr ||
        object == top || (node.orphan && node.moved))
        return false;
    const SceneObject* parent = object->parent() != nullptr ? object->parent() : top;
    return parent != nullptr ? parent->data.entity() == node.parent->entity : !node.parent->entity;
}

/// Answers for the children of one object. A null `parent` is a root that is no entity.
class Children {
public:
    Children(State& state, const SceneObject* parent, const SceneObject* top)
        : state_(state), parent_(parent), top_(top),
          above_(parent != nullptr ? state.node_of(parent->data.entity()) : nullptr) {
        if (parent == nullptr && !state.nodes.empty() && !state.nodes.front().entity)
            above_ = &state.nodes.front();
    }

    /// The child that would be saved under this name, or null; nothing if it takes an outline.
    [[nodiscard]] std::optional<SceneObject*> find(std::string_view name) const {
        const std::optional<SceneObject*> child = by_own_name(name);
        return child && *child == nullptr && may_be_made_up(name) ? std::nullopt : child;
    }

private:
    [[nodiscard]] Objects::Namesakes namesakes(std::string_view name) const {
        const Objects& tree = state_.objects.engine();
        const Objects::Namesakes own = tree.children_named(parent_, name);
        if (parent_ == nullptr || parent_ != top_) return own;
        const Objects::Namesakes roots = tree.children_named(nullptr, name); // saved under it
        return {own.count + roots.count, own.addresses ^ roots.addresses};
    }

    [[nodiscard]] std::optional<SceneObject*> by_own_name(std::string_view name) const {
        if (above_ != nullptr) {
            const std::string path = join_path(above_->path, name);
            if (state_.passed.contains(path)) return std::nullopt;
            if (const auto listed = state_.by_path.find(path); listed != state_.by_path.end()) {
                const Node& node = *listed->second;
                if (!node.entity || !node.via.empty()) return std::nullopt;
                if (has_stayed(state_, node, top_)) return state_.objects.object(node.entity);
            }
            for (const Lineage::Layer& layer : state_.lineage(path).layers) {
                if (layer.file != &state_ && layer.node != nullptr && !layer.path.empty())
                    return std::nullopt; // another scene has taken the name
            }
        }
        const Objects::Namesakes found = namesakes(name);
        if (found.count == 0) return nullptr;
        if (found.count != 1 || as_node_name(std::string{name}) != name) return std::nullopt;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): there is one, so this is its address
        auto* child = reinterpret_cast<SceneObject*>(found.addresses);
        const Node* source = state_.node_of(child->data.entity());
        const bool doubtful = source != nullptr && (source->unique || !source->via.empty() ||
                                                    has_stayed(state_, *source, top_));
        if (doubtful || child == top_ || child->name != name) return std::nullopt;
        return child;
    }

    /// Whether a save might make this name of another, or of a class's or a kind's, and a number.
    [[nodiscard]] bool may_be_made_up(std::string_view name) const {
        const Objects& tree = state_.objects.engine();
        if (tree.with_odd_names != 0 && contains(name, "_")) return true;
        const std::size_t letters = name.find_last_not_of("0123456789") + 1;
        if (name.size() - letters > 32) return true;
        for (std::size_t size = letters; size <= name.size(); ++size) {
            const std::string_view base = name.substr(0, size);
            const auto is_base = [&](std::string_view kind) {
                return as_node_name(std::string{kind}) == base;
            };
            if (state_.classes.is_class_name(base) ||
                (tree.with_names != tree.size() && std::ranges::any_of(state_.kind_names, is_base)))
                return true;
            const std::size_t count = namesakes(base).count;
            const SceneObject* holder = count == 1 ? by_own_name(base).value_or(nullptr) : nullptr;
            if (count != 0 && (holder == nullptr || holder->name != base)) return true;
        }
        return false;
    }

    State& state_;
    const SceneObject* parent_;
    const SceneObject* top_;
    const Node* above_;
};

/// Whether a save might have to change its characters.
bool is_odd(std::string_view name) noexcept {
    return std::ranges::any_of(name, [](char c) {
        return c == '\0' || static_cast<unsigned char>(c) >= 0x80 ||
               contains(not_in_names, {&c, 1});
    });
}

void list_names(State& state) {
    auto& children = state.names.children;
    children.clear();
    const Outline outline{state};
    state.names.unique.clear();
    std::unordered_map<const Planned*, std::size_t> numbers{{outline.order.front(), 0}};
    for (const Planned* node : outline.order) {
        if (node->parent == nullptr) continue;
        if (const Node* source = node->source;
            source != nullptr && source->unique &&
            (!source->inherited || source->host->parent == nullptr))
            state.names.unique.emplace(node->name, node->path());
        std::size_t number = numbers.at(node->parent);
        const std::string steps = std::string{node->via} + node->name;
        for (std::string_view rest = steps; !rest.empty();) {
            const std::string_view step = rest.substr(0, rest.find('/'));
            rest = path_below(step, rest);
            auto& [own, entity] =
                children.try_emplace(child_key(number, step), children.size() + 1, Entity{})
                    .first->second;
            if (rest.empty()) entity = node->object->data.entity();
            number = own;
        }
        numbers.emplace(node, number);
    }
}

std::unique_lock<std::mutex> lock_names(State& state) {
    std::unique_lock lock{state.names.mutex};
    if (const std::uint64_t version = state.objects.engine().version;
        version != state.names.version) {
        list_names(state);
        state.names.version = version;
    }
    return lock;
}

/// The whole path of the node that `%name` would find from the root.
std::optional<std::string> unique_path(State& state, std::string_view name) {
    const std::unique_lock lock = lock_names(state);
    const auto own = state.names.unique.find(std::string{name});
    if (own != state.names.unique.end()) return own->second;
    const auto other = state.nodes.empty() ? std::nullopt : find_unique(state, "", name);
    return other && other->in_base ? std::optional{other->path} : std::nullopt;
}

Entity find_in_names(State& state, std::string_view path) {
    const std::unique_lock lock = lock_names(state);
    std::pair<std::size_t, Entity> at{0, {}};
    while (!path.empty()) {
        const std::string_view step = path.substr(0, path.find('/'));
        const auto found = state.names.children.find(child_key(at.first, step));
        if (found == state.names.children.end()) return {};
        at = found->second;
        path = path_below(step, path);
    }
    return at.second;
}

} // namespace

Entity find_entity(State& state, std::string_view written) {
    std::optional<std::string> whole = follow_path("", written);
    if (written.starts_with('%')) {
        const std::string_view first = written.substr(0, written.find('/'));
        whole = unique_path(state, first.substr(1));
        if (whole)
            whole = follow_path(*whole, std::string{"./"}.append(path_below(first, written)));
    }
    if (!whole) return {};
    const std::string_view path = *whole;
    SceneObject* const top = state.top();
    SceneObject* object = top;
    for (std::string_view rest = path; !rest.empty();) {
        const std::string_view step = rest.substr(0, rest.find('/'));
        const std::optional<SceneObject*> child = Children{state, object, top}.find(step);
        if (!child) return find_in_names(state, path);
        if (*child == nullptr) return {};
        object = *child;
        rest = path_below(step, rest);
    }
    return object != nullptr ? object->data.entity() : Entity{};
}

SceneObject& Objects::create() {
    ++version;
    return SceneTree::create();
}

void Objects::destroy(SceneObject& object) noexcept {
    ++version;
    for (const SceneObject* gone = &object; gone != nullptr;) {
        leave(*gone);
        const SceneObject* after = gone->first_child();
        for (; after == nullptr && gone != &object; gone = gone->parent())
            after = gone->next_sibling();
        gone = after;
    }
    SceneTree::destroy(object);
}

void Objects::set_parent(SceneObject& child, SceneObject* above, SceneObject* before) {
    ++version;
    enter(child, above, child.name);
    leave(child);
    SceneTree::set_parent(child, above, before);
}

void Objects::set_name(SceneObject& object, std::string text) {
    ++version;
    enter(object, object.parent(), text);
    leave(object);
    object.name = std::move(text);
}

Objects::Namesakes Objects::children_named(const SceneObject* above,
                                           std::string_view text) const noexcept {
    const auto found = namesakes_.find(namesake_key(above, text));
    return found != namesakes_.end() ? found->second : Namesakes{};
}

void Objects::enter(const SceneObject& object, const SceneObject* above, std::string_view text) {
    if (text.empty()) return;
    Namesakes& namesakes = namesakes_[namesake_key(above, text)];
    ++namesakes.count;
    ++with_names;
    if (is_odd(text)) ++with_odd_names;
    namesakes.addresses ^= reinterpret_cast<std::uintptr_t>(&object);
}

void Objects::leave(const SceneObject& object) noexcept {
    if (object.name.empty()) return;
    const auto found = namesakes_.find(namesake_key(object.parent(), object.name));
    found->second.addresses ^= reinterpret_cast<std::uintptr_t>(&object);
    --with_names;
    if (is_odd(object.name)) --with_odd_names;
    if (--found->second.count == 0) namesakes_.erase(found);
}

} // namespace ontic::detail::tscn
