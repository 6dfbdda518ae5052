#include "relink.hpp"

#include <algorithm>

namespace ontic::detail::tscn {

namespace {

constexpr std::size_t deepest_resource = 128;
constexpr std::size_t most_inner_nodes = 1'000'000;

bool may_lead_to_paths(const Entry& entry) noexcept {
    return contains(entry.text, "NodePath") || contains(entry.text, "Resource") ||
           entry.key == "filters";
}

/// Godot takes a string for a property that is a NodePath, though its editor never writes one.
bool is_path_as_string(const Entry& entry, const Lineage& node) {
    constexpr std::pair<std::string_view, std::string_view> known[] = {
        {"RemoteTransform", "remote_path"},
        {"Animation", "root_node"},
        {"AnimationTree", "anim_player"},
        {"Multiplayer", "root_path"},
        {"Multiplayer", "spawn_path"},
        {"Joint", "node_a"},
        {"Joint", "node_b"},
        {"MeshInstance", "skeleton"},
        {"Polygon2D", "skeleton"},
        {"Enabler", "enable_node_path"}};
    return entry.text.starts_with('"') && std::ranges::any_of(known, [&](const auto& one) {
               return entry.key == one.second && contains(node.class_name(), one.first);
           });
}

/// Godot 4 makes nodes of a property's paths only if the heading that sets it lists it.
void list_as_node_path(const Section& from, const std::string& key, const Style& style,
                       Section& to) {
    const auto lists = [&](const Variant& keys) {
        return std::ranges::count(keys.items, key, &Variant::text) != 0;
    };
    Variant keys =
        to.attributes.value("node_paths").value_or(Variant::call("PackedStringArray", {}));
    if (!lists(from.attributes.value("node_paths").value_or(Variant{})) || lists(keys)) return;
    keys.source = {};
    keys.items.push_back(Variant::string(key));
    style.set_attribute(to, "node_paths", keys);
}

/// The string of a NodePath, or null.
const Variant* path_string(const Variant& value) noexcept {
    return value.is_call("NodePath") && value.items.size() == 1 &&
                   value.items[0].sort == Variant::Sort::string
               ? value.items.data()
               : nullptr;
}

std::string path_in(const std::optional<Variant>& value, std::string_view usual) {
    if (!value) return std::string{usual};
    const Variant* text = path_string(*value);
    return text != nullptr ? text->text : value->sort == Variant::Sort::string ? value->text : "";
}

/// Replaces parts of a value's text, from left to right.
class Splice {
public:
    explicit Splice(std::string_view text) noexcept : rest_(text) {}

    void replace(std::string_view part, std::string_view text) {
        const auto kept = static_cast<std::size_t>(part.data() - rest_.data());
        done_.append(rest_.substr(0, kept)).append(text);
        rest_.remove_prefix(kept + part.size());
    }
    [[nodiscard]] std::string text() const { return std::string{done_}.append(rest_); }

private:
    std::string done_;
    std::string_view rest_;
};

/// The strings, paths and references in a value, in the order of its text.
void list_leaves(const Variant& value, std::vector<const Variant*>& leaves) {
    if (value.sort == Variant::Sort::string || path_string(value) != nullptr ||
        value.is_call("SubResource") || value.is_call("ExtResource"))
        return leaves.push_back(&value);
    for (const Variant& item : value.items) list_leaves(item, leaves);
}

template <class F>
void for_each_leaf(const Variant& value, const F& visit) {
    std::vector<const Variant*> leaves;
    list_leaves(value, leaves);
    for (const Variant* leaf : leaves) visit(*leaf);
}

bool is_at_or_under(std::string_view path, std::string_view above) noexcept {
    return path.starts_with(above) && (path.size() == above.size() || path[above.size()] == '/');
}

} // namespace

Relinker::Relinker(const State& state, const NodePlan& node_plan, NewResources& resources)
    : state_(state), style_(state.document.style), node_plan_(node_plan), resources_(resources) {
    changed_ = std::ranges::any_of(node_plan.order, [](const Planned* node) {
        const Node* source = node->source;
        if (source == nullptr) return false;
        return node->name != source->name || node->via != source->via ||
               (node->parent != nullptr
                    ? source->parent == nullptr || source->parent != node->parent->source
                    : source->parent != nullptr);
    });
}

/// Where a whole path of the file now leads, or nothing if its node is gone.
std::optional<std::string> Relinker::moved(std::string_view path) const {
    const Node* listed = state_.locate(path).node;
    // A node whose overrides have been dropped is still there.
    while (listed->inherited && node_plan_.find(listed) == nullptr) listed = listed->parent;
    const Planned* node = node_plan_.find(listed);
    if (node == nullptr) return std::nullopt;
    return join_path(node->path(), path_below(listed->path, path));
}

std::string Relinker::follow(const Planned& node, std::string_view path) const {
    return changed_ ? follow(Origin{node.source->path, node.path()}, path) : std::string{path};
}

std::string Relinker::follow(const Start& start, std::string_view path) const {
    const std::optional<Route> route = start ? trace(state_, start->before, path) : std::nullopt;
    const std::optional<std::string> target = route ? moved(route->target) : std::nullopt;
    if (!start || !route || !target) return std::string{path};
    const bool holds =
        route->plain
            ? follow_path(start->now, path.substr(0, path.size() - route->property.size())) ==
                  target
            : !route->absolute && start->now == start->before &&
                  std::ranges::all_of(route->stops,
                                      [&](const std::string& stop) { return moved(stop) == stop; });
    if (holds) return std::string{path};
    std::string text = spell(*start, *route, *target);
    if (!route->beyond.empty()) text = join_path(text == "." ? "" : text, route->beyond);
    return text.append(route->property);
}

/// Whether the path is known to have led to no node.
bool Relinker::dangles(const Start& start, std::string_view path) const {
    const std::optional<Route> route = start ? trace(state_, start->before, path) : std::nullopt;
    return route && state_.lineage(route->target).fault == undeclared;
}

/// A path through a unique name stays one for as long as its target lies under that node.
std::string Relinker::spell(const Origin& start, const Route& route,
                            std::string_view target) const {
    if (route.absolute) return join_path("/root/" + node_plan_.order.front()->name, target);
    if (!route.unique) return relative_path(start.now, target);
    const std::optional<std::string> unique = moved(route.unique->path);
    const std::optional<std::string> owner =
        route.unique->in_base ? moved(route.unique->owner) : "";
    if (!unique || !owner || unique->empty() || !is_at_or_under(target, *unique))
        return relative_path(start.now, target);

    const std::string name = unique->substr(unique->rfind('/') + 1);
    const std::optional<UniqueNode> rival = find_unique(state_, start.before, name);
    const bool visible = route.starts_unique && owner->empty() == route.unique->owner.empty() &&
                         (!rival || rival->owner == route.unique->owner);
    const std::string lead = visible ? "." : relative_path(start.now, *owner);
    return join_path(join_path(lead == "." ? "" : lead, "%" + name), path_below(*unique, target));
}

/// The node that a path leads to, as the start of others.
Relinker::Start Relinker::advance(const Start& start, std::string_view path) const {
    const std::optional<Route> route = start ? trace(state_, start->before, path) : std::nullopt;
    if (!start || !route || !route->beyond.empty()) return std::nullopt;
    std::optional<std::string> now = moved(route->target);
    if (!now) now = follow_path(start->now, path); // whatever has taken its place
    return now ? Start{{route->target, *now}} : std::nullopt;
}

/// Where the tracks of a player's or a tree's animations start.
Relinker::Start Relinker::animated_by(const Start& node, const Lineage& lineage) const {
    const std::string player =
        path_in(lineage.value("anim_player"), "") + path_in(lineage.value("master_player"), "");
    if (const Start found = advance(node, player))
        return advance(found, path_in(state_.lineage(found->before).value("root_node"), ".."));
    const bool old_tree = lineage.class_name() == "AnimationTreePlayer";
    return advance(node, path_in(lineage.value(old_tree ? "base_path" : "root_node"), ".."));
}

/// A file leaves out a path that has its default, which is the node's parent.
void Relinker::pin_defaults(const Lineage& lineage, const Start& node, Section& section) const {
    const std::string type = lineage.class_name();
    std::string_view key;
    if (type == "AnimationPlayer" ||
        (type == "AnimationTree" && style_.format != 2 && lineage.find("anim_player") == nullptr))
        key = "root_node";
    if (type == "AnimationTreePlayer") key = "base_path";
    if (type == "MultiplayerSynchronizer") key = "root_path";
    if (type.starts_with("VisibleOnScreenEnabler")) key = "enable_node_path";
    if (type.starts_with("MeshInstance") && lineage.find("skin") != nullptr) key = "skeleton";
    if (key.empty() || lineage.find(key) != nullptr) return;
    if (const std::string path = follow(node, ".."); path != "..")
        style_.set_property(section, key, Variant::call("NodePath", {Variant::string(path)}));
}

Relinker::User Relinker::user_at(Origin place, const Lineage& lineage) const {
    User user{std::move(place), {}, {}};
    if (std::ranges::any_of(lineage.layers, [](const Lineage::Layer& layer) {
            return layer.node != nullptr &&
                   std::ranges::any_of(layer.node->section->properties, may_lead_to_paths);
        })) {
        user.animated = animated_by(user.node, lineage);
        user.replicated = advance(user.node, path_in(lineage.value("root_path"), ".."));
    }
    return user;
}

std::string Relinker::follow_property(const SceneFile& file, const Entry& entry,
                                      const Lineage& lineage, User& user) {
    const bool as_string = is_path_as_string(entry, lineage);
    if (entry.key == "_import_path" || !(as_string || may_lead_to_paths(entry)))
        return entry.text; // the first is of the imported file
    const bool is_track = entry.key == "root_motion_track" ||
                          (entry.key == "data" && lineage.class_name() == "AnimationTreePlayer");
    return follow_entry(file, entry, is_track ? user.animated : user.node, user, as_string);
}

/// A path that another scene gives a node may lead out into this one. It is overridden if the node
/// has a `section` here and the property names no resource, and else it must not change.
void Relinker::follow_inherited(const Lineage& lineage, User& user, Section* section) {
    user.inherits = true;
    for (const Lineage::Layer& layer : lineage.layers) {
        if (layer.node == nullptr || layer.file == &state_) continue;
        for (const Entry& entry : layer.node->section->properties) {
            if (!(may_lead_to_paths(entry) || entry.text.starts_with('"')) ||
                lineage.find(entry.key, section != nullptr ? 0 : 1) != &entry)
                continue;
            const bool overrides = section != nullptr && !contains(entry.text, "Resource(");
            const std::string text =
                follow_property(overrides ? state_ : *layer.file, entry, lineage, user);
            if (!overrides || text == entry.text) continue;
            style_.set_property(*section, entry.key, {.source = text});
            list_as_node_path(*layer.node->section, entry.key, style_, *section);
        }
    }
}

/// Looks at the nodes of an instance that this file doesn't list. `scene` is at `place`, which lies
/// `depth` steps inside that instance.
void Relinker::follow_inner(const SceneFile& scene, const Origin& place, std::size_t depth,
                            std::string& fault) {
    for (const auto& [node, reach] : scene.outward) {
        if (!fault.empty()) return;
        if (++inner_nodes_ > most_inner_nodes)
            fault = "the instances have more than 1,000,000 nodes whose paths may lead out";
        if (reach <= depth) continue;
        const Origin inner{join_path(place.before, node->path), join_path(place.now, node->path)};
        const auto listed = state_.by_path.find(inner.before);
        if (!node->path.empty() &&
            (listed == state_.by_path.end() || node_plan_.find(listed->second) == nullptr)) {
            const Lineage lineage = state_.lineage(inner.before);
            User user = user_at(inner, lineage);
            follow_inherited(lineage, user, nullptr);
            if (fault.empty()) fault = user.fault;
        }
        if (node->base != nullptr)
            follow_inner(*node->base, inner, depth + depth_of(node->path), fault);
    }
}

Result<void> Relinker::follow_node(const Planned& node, Section& section) {
    if (!changed_) return {};
    const Node& source = *node.source;
    const Lineage lineage = state_.lineage(source.path);
    const Origin place{source.path, node.path()};
    User user = user_at(place, lineage);
    user.is_instance = !source.typed && !source.inherited;
    for (Entry& entry : section.properties)
        entry.text = follow_property(state_, entry, lineage, user);
    follow_inherited(lineage, user, &section);
    if (source.base != nullptr) follow_inner(*source.base, place, 0, user.fault);
    pin_defaults(lineage, user.node, section);
    if (const auto owner = follow_path("", section.attributes.text("owner").value_or(""));
        owner && !owner->empty()) {
        if (const auto now = moved(*owner); now && now != owner)
            style_.set_attribute(section, "owner", Variant::string(now->empty() ? "." : *now));
    }
    if (!user.fault.empty()) return Error{ErrorCode::unsupported, user.fault};
    return {};
}

std::string Relinker::follow_entry(const SceneFile& file, const Entry& entry, const Start& start,
                                   User& user, bool in_strings) {
    Splice splice{entry.text};
    for_each_leaf(entry.value(), [&](const Variant& value) {
        const Variant* path =
            in_strings && value.sort == Variant::Sort::string ? &value : path_string(value);
        if (path != nullptr) {
            std::string now = follow(start, path->text);
            if (now == path->text) return;
            splice.replace(path->source, style_.print({Variant::Sort::string, std::move(now)}));
            if (&file != &state_ && user.fault.empty() && !dangles(start, path->text))
                user.fault = file.file + ":" + std::to_string(entry.line) + " has the path " +
                             path->text + ", which would be stale; change it there first, or " +
                             (user.inherits ? "override it here" : "make that resource built-in");
            return;
        }
        const Section* resource = file.resource(value);
        if (resource == nullptr) return;
        if (resource->tag == "sub_resource") {
            const Variant id = follow_resource(file, *resource, user);
            if (id.text != value.items[0].text)
                splice.replace(value.items[0].source, style_.print(id));
        } else if (const auto other = file.linked.find(resource); other != file.linked.end()) {
            follow_resource(*other->second, other->second->document.sections.back(), user);
        }
    });
    return splice.text();
}

Relinker::Start Relinker::start_in(const Section& resource, std::string_view type,
                                   const Entry& entry, const User& user) const {
    if (type == "SceneReplicationConfig") return user.replicated;
    if (type == "ViewportTexture") {
        if (user.inherits) return std::nullopt; // it stays inside the other scene
        // Godot 4 counts a resource on an instance as local to that instance.
        const auto from_root = follow_path("", path_in(entry.value(), ""));
        const bool inner = user.is_instance && style_.format != 2 && from_root &&
                           !state_.by_path.contains(*from_root);
        return inner ? user.node : Origin{};
    }
    if (type == "Animation" && entry.key.ends_with("/keys")) { // values for the track's node
        const std::string track = entry.key.substr(0, entry.key.size() - 4) + "path";
        return contains(entry.text, "NodePath")
                   ? advance(user.animated, path_in(resource.properties.value(track), ""))
                   : std::nullopt;
    }
    return type.starts_with("Animation") ? user.animated : user.node;
}

/// Gives the id of the version that this user needs.
Variant Relinker::follow_resource(const SceneFile& file, const Section& resource, User& user) {
    const auto [visit, is_new] =
        user.visited.try_emplace(&resource, resource.attributes.value("id").value_or(Variant{}));
    Variant& id = visit->second;
    if (!is_new || std::ranges::none_of(resource.properties, may_lead_to_paths)) return id;
    if (user.depth == deepest_resource) {
        user.fault = "its resources nest more than 128 deep";
        return id;
    }
    const Section& heading =
        resource.tag == "sub_resource" ? resource : file.document.sections.front();
    const std::string type = heading.attributes.text("type").value_or("");
    Section version = resource;
    std::string text;
    ++user.depth;
    for (Entry& entry : version.properties) {
        if (!may_lead_to_paths(entry)) continue;
        entry.text = follow_entry(file, entry, start_in(resource, type, entry, user), user,
                                  type.starts_with("AnimationNode") && entry.key == "filters");
        text.append(entry.text) += '\n';
    }
    --user.depth;
    if (&file != &state_) return id;

    Versions& versions = versions_[&resource];
    const auto [known, differs] = versions.ids.try_emplace(std::move(text), id);
    if (differs && !versions.sections.empty()) {
        known->second = resources_.new_id(type + "_", "");
        version.opening = style_.section(version.tag).opening;
        style_.set_attribute(version, "id", known->second);
        ++copies;
    }
    if (differs) versions.sections.push_back(std::move(version));
    return id = known->second;
}

const std::vector<Section>* Relinker::versions_of(const Section& resource) const {
    const auto found = versions_.find(&resource);
    return found != versions_.end() ? &found->second.sections : nullptr;
}

bool Relinker::follow_section(Section& section) const {
    if (section.tag != "connection" && section.tag != "editable") return true;
    Start receiver;
    for (const std::string_view key : {"from", "to", "path"}) {
        const std::optional<std::string> before =
            state_.whole_path(section.attributes.text(key).value_or(""));
        if (!before) continue;
        const std::optional<std::string> now = moved(*before);
        if (!now || node_plan_.find(state_.locate(*before).node) == nullptr) return false;
        if (key == "to") receiver = Origin{*before, *now};
        if (now != before)
            style_.set_attribute(section, key, {Variant::Sort::string, now->empty() ? "." : *now});
    }
    for (Entry& entry : section.attributes) {
        if (!changed_ || entry.key != "binds") continue;
        Splice splice{entry.text};
        for_each_leaf(entry.value(), [&](const Variant& value) {
            const Variant* path = path_string(value);
            if (path == nullptr) return;
            if (const std::string now = follow(receiver, path->text); now != path->text)
                splice.replace(path->source, style_.print({Variant::Sort::string, now}));
        });
        entry.text = splice.text();
    }
    return true;
}

} // namespace ontic::detail::tscn
