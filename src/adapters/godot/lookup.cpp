#include "node_plan.hpp"
#include "paths.hpp"

#include <algorithm>

// Finding a node by the path that a save would give it. Most nodes keep the name that they were
// read with, or have their entity's own, and those are found without an plan. Any other name
// depends on the siblings' names, so it is looked up in a table that lasts until the tree changes.

namespace ontic::detail::tscn {

namespace {

std::string child_key(std::size_t parent, std::string_view name) {
    return std::to_string(parent).append("/").append(name);
}

/// Whether the node is under the same parent as in the file, by the same name.
bool has_stayed(const State& state, const Node& node, const SceneObject* top) {
    const SceneObject* object = state.objects.object(node.entity);
    if (object == nullptr || object->name != node.title || node.parent == nullptr ||
        object == top || node.unmoored)
        return false;
    const SceneObject* parent = object->parent() != nullptr ? object->parent() : top;
    return parent != nullptr ? parent->data.entity() == node.parent->entity : !node.parent->entity;
}

/// Null unless there is exactly one.
SceneObject* only_one(const Objects::Namesakes& found) noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): there is one, so this is its address
    return found.count == 1 ? reinterpret_cast<SceneObject*>(found.addresses) : nullptr;
}

/// Where the number at the end of a name starts.
std::size_t letters_in(std::string_view name) noexcept {
    return name.find_last_not_of("0123456789") + 1;
}

/// Whether it may stand for a name that a node can't have, or has too many digits to try.
bool is_doubtful(const Objects& tree, std::string_view name) noexcept {
    return (tree.with_odd_names != 0 && contains(name, "_")) || name.size() - letters_in(name) > 32;
}

/// An object, or null if there is none; nothing if it takes an plan to tell.
using Answer = std::optional<SceneObject*>;

Answer find_unique_object(State& state, std::string_view name, SceneObject* top);

/// Answers for the children of one object. A null `parent` is a root that is no entity.
class Children {
public:
    Children(State& state, const SceneObject* parent, SceneObject* top)
        : state_(state), parent_(parent), top_(top),
          above_(parent != nullptr ? state.node_of(parent->data.entity()) : nullptr) {
        if (parent == nullptr && !state.nodes.empty() && !state.nodes.front().entity)
            above_ = &state.nodes.front();
    }

    /// The child that would be saved under this name.
    [[nodiscard]] Answer find(std::string_view name) const {
        const Answer child = by_own_name({}, name);
        return child && *child == nullptr && may_be_made_up(name) ? std::nullopt : child;
    }

    /// Whether the path of some child has led through a node of this name that isn't listed.
    [[nodiscard]] bool is_passed(std::string_view name) const {
        return above_ != nullptr && state_.passed.contains(join_path(above_->path, name));
    }

    /// The child that surely has the start of such a path, which is then taken off; or null.
    SceneObject* take_passing(std::string_view& path) const {
        for (std::size_t slash = path.find('/'); slash < state_.longest_via;
             slash = path.find('/', slash + 1)) {
            const std::string_view steps = path.substr(0, path.find('/', slash + 1));
            if (SceneObject* child =
                    by_own_name(steps.substr(0, slash + 1), steps.substr(slash + 1))
                        .value_or(nullptr)) {
                path = path_below(steps, path);
                return child;
            }
        }
        return nullptr;
    }

    /// Whether no sibling can keep the child from having its entity's name.
    [[nodiscard]] bool leaves_name_to(const SceneObject& child) const {
        return among_siblings(via_of(state_.node_of(child.data.entity())), child.name) == &child;
    }

private:
    [[nodiscard]] Objects::Namesakes namesakes(std::string_view name) const {
        const Objects& tree = state_.objects.engine();
        const Objects::Namesakes own = tree.children_named(parent_, name);
        if (parent_ == nullptr || parent_ != top_) return own;
        const Objects::Namesakes roots = tree.children_named(nullptr, name); // saved under it
        return {own.count + roots.count, own.addresses ^ roots.addresses};
    }

    [[nodiscard]] std::string_view via_of(const Node* child) const noexcept {
        return child != nullptr ? child->via_under(above_) : std::string_view{};
    }

    [[nodiscard]] Answer among_siblings(std::string_view via, std::string_view name) const {
        if (above_ != nullptr) {
            const std::string path = join_path(above_->path, std::string{via}.append(name));
            if (const auto listed = state_.by_path.find(path); listed != state_.by_path.end()) {
                const Node& node = *listed->second;
                if (!node.entity || node.parent != above_ || node.via != via) return std::nullopt;
                if (has_stayed(state_, node, top_)) return state_.objects.object(node.entity);
            }
            if (state_.passed.contains(path)) return std::nullopt;
            for (const Lineage::Layer& layer : state_.lineage(path).layers) {
                if (layer.file != &state_ && layer.node != nullptr && !layer.path.empty())
                    return std::nullopt; // another scene has taken the name
            }
        }
        const Objects::Namesakes found = namesakes(name);
        if (found.count == 0) return nullptr;
        SceneObject* child = only_one(found);
        if (child == nullptr || child == top_ || child->name != name ||
            as_node_name(child->name) != name)
            return std::nullopt;
        const Node* source = state_.node_of(child->data.entity());
        if (via_of(source) != via || (source != nullptr && has_stayed(state_, *source, top_)))
            return std::nullopt;
        return child;
    }

    /// A unique node must also find its name free among the others that are unique.
    [[nodiscard]] Answer by_own_name(std::string_view via, std::string_view name) const {
        const Answer child = among_siblings(via, name);
        const Node* source =
            child && *child != nullptr ? state_.node_of((*child)->data.entity()) : nullptr;
        const bool sure = source == nullptr || !source->unique ||
                          has_stayed(state_, *source, top_) ||
                          find_unique_object(state_, name, top_) == child;
        return sure ? child : std::nullopt;
    }

    /// Whether a save might name a part so, or an entity that has no name.
    [[nodiscard]] bool is_default_name(std::string_view name) const {
        const Objects& tree = state_.objects.engine();
        const auto is_kinds = [&](std::string_view kind) {
            return as_node_name(std::string{kind}) == name;
        };
        const auto is_parents = [&](Role role) {
            return NodeClasses::has_role(parent_->data, role);
        };
        return (parent_ != nullptr && state_.classes.is_class_name(name) &&
                std::ranges::any_of(roles, is_parents)) ||
               (tree.with_names != tree.size() &&
                (name == "Node" || std::ranges::any_of(state_.kind_names, is_kinds)));
    }

    /// Whether a save might make this name of another, or of a class's or a kind's, and a number.
    [[nodiscard]] bool may_be_made_up(std::string_view name) const {
        if (is_doubtful(state_.objects.engine(), name)) return true;
        for (std::size_t size = letters_in(name); size <= name.size(); ++size) {
            const std::string_view base = name.substr(0, size);
            if (is_default_name(base)) return true;
            const std::size_t count = namesakes(base).count;
            const SceneObject* holder =
                count == 1 ? by_own_name({}, base).value_or(nullptr) : nullptr;
            if (count != 0 && (holder == nullptr || holder->name != base)) return true;
        }
        return false;
    }

    State& state_;
    const SceneObject* parent_;
    SceneObject* top_;
    const Node* above_;
};

/// The unique object that has this name from the file or from its entity, if no other wants it.
Answer sole_unique_object(State& state, std::string_view name, SceneObject* top) {
    const Objects::Namesakes found = state.objects.engine().unique_named(name);
    SceneObject* const object = only_one(found);
    if (const auto listed = state.by_unique_name.find(name); listed != state.by_unique_name.end()) {
        const Node& node = *listed->second;
        SceneObject* const holder = state.objects.object(node.entity);
        if (has_stayed(state, node, top))
            return found.count == 0 || object == holder ? Answer{holder} : std::nullopt;
        if (!node.entity || (holder != nullptr && holder != object && holder->name == node.title))
            return std::nullopt;
    }
    if (found.count == 0) return nullptr;
    if (object == nullptr || object == top || object->name != name) return std::nullopt;
    for (const Lineage::Layer& layer : state.lineage("").layers) {
        if (layer.file != &state && layer.file->by_unique_name.contains(name)) return std::nullopt;
    }
    const Children siblings{state, object->parent() != nullptr ? object->parent() : top, top};
    return siblings.leaves_name_to(*object) ? Answer{object} : std::nullopt;
}

/// The object that would be saved as this file's `%name`.
Answer find_unique_object(State& state, std::string_view name, SceneObject* top) {
    if (const auto listed = state.by_unique_name.find(name);
        listed != state.by_unique_name.end() && has_stayed(state, *listed->second, top))
        return state.objects.object(listed->second->entity);
    const Objects& tree = state.objects.engine();
    if (tree.unique_without_names != 0 || is_doubtful(tree, name)) return std::nullopt;
    // One that can't have a shorter name might make up this one.
    for (std::size_t size = letters_in(name); size != name.size(); ++size) {
        if (!sole_unique_object(state, name.substr(0, size), top)) return std::nullopt;
    }
    return sole_unique_object(state, name, top);
}

/// The object at a whole path below another.
Answer find_below(State& state, SceneObject* object, std::string_view path, SceneObject* top) {
    bool passed = false;
    while (!path.empty()) {
        const std::string_view step = path.substr(0, path.find('/'));
        const Children children{state, object, top};
        if (children.is_passed(step)) {
            passed = true;
            if (SceneObject* child = children.take_passing(path)) {
                object = child;
                continue;
            }
        }
        const Answer child = children.find(step);
        if (!child || *child == nullptr) return passed ? std::nullopt : child;
        object = *child;
        path = path_below(step, path);
    }
    return object;
}

void list_names(State& state) {
    auto& children = state.names.children;
    children.clear();
    const NodePlan node_plan{state};
    state.names.unique.clear();
    std::unordered_map<const Planned*, std::size_t> numbers{{node_plan.order.front(), 0}};
    for (const Planned* node : node_plan.order) {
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
std::optional<std::string> unique_path(State& state, std::string_view name, bool may_be_own) {
    if (may_be_own) {
        const std::unique_lock lock = lock_names(state);
        const auto own = state.names.unique.find(std::string{name});
        if (own != state.names.unique.end()) return own->second;
    }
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
    SceneObject* const top = state.top();
    const auto entity_of = [](const SceneObject* object) {
        return object != nullptr ? object->data.entity() : Entity{};
    };
    std::optional<std::string> whole = follow_path("", written);
    if (written.starts_with('%')) {
        const std::string_view first = written.substr(0, written.find('/'));
        const std::string rest = std::string{"./"}.append(path_below(first, written));
        const Answer unique = find_unique_object(state, first.substr(1), top);
        // An orphan may have a path below that node, and be no descendant of it.
        if (const auto below = follow_path("", rest); below && unique && *unique != nullptr) {
            if (const Answer found = find_below(state, *unique, *below, top);
                found && (*found != nullptr || !state.has_orphans))
                return entity_of(*found);
        }
        whole = unique_path(state, first.substr(1), !unique || *unique != nullptr);
        if (whole) whole = follow_path(*whole, rest);
    }
    if (!whole) return {};
    const Answer found = find_below(state, top, *whole, top);
    return found ? entity_of(*found) : find_in_names(state, *whole);
}

} // namespace ontic::detail::tscn
