#include "kinds.hpp"
#include "node_plan.hpp"
#include "paths.hpp"
#include "platform/files.hpp"
#include "state.hpp"
#include "transforms.hpp"

#include <ontic/adapters/godot.hpp>

#include <algorithm>

namespace ontic {

namespace detail::tscn {

namespace {

/// Whether the node may have a transform of this type, which couldn't be read.
bool is_unknown_transform(const State& state, const Node& node, const TypeInfo& type) {
    const Space space = space_of(type);
    const SceneObject* object = state.objects.object(node.entity);
    return !node.transform_fault.empty() && space != Space::none && object != nullptr &&
           (node.appearance.space == Space::none || node.appearance.space == space) &&
           !NodeClasses::has_transform(object->data, space);
}

/// A node without a name takes its kind's, and a part its class's.
bool may_name_nodes(const Codec& codec) noexcept {
    return codec.is_kind_tag || NodeClasses::is_role(*codec.type) ||
           space_of(*codec.type) != Space::none;
}

class FileNode final : public NodeReader {
public:
    FileNode(const State& state, Node& node)
        : state_(state), node_(node), lineage_(state.lineage(node.path)) {
        entity = node.entity;
        is_spatial = node.appearance.space != Space::none;
    }

    [[nodiscard]] std::optional<Variant> metadata(const Codec& codec) const override {
        const std::string key = key_of(codec);
        if (node_.metadata.contains(key) || NodeClasses::is_role(*codec.type)) return std::nullopt;
        const Space space = space_of(*codec.type);
        if (space != Space::none && space == node_.appearance.space &&
            (!node_.transform_in_metadata || node_.transform))
            return std::nullopt;
        return lineage_.metadata(key);
    }

    [[nodiscard]] std::optional<bool> lists(const Codec& kind_tag) const override {
        if (node_.metadata.contains(key_of(kind_tag))) return false; // it has been read, or erased
        const auto kinds = kinds_of(lineage_);
        return kinds ? std::optional{std::ranges::count(*kinds, kind_tag.name) != 0} : std::nullopt;
    }

    [[nodiscard]] Error fault(const Codec& codec, std::string_view cause) const override {
        const std::string property = lineage_.metadata_property(key_of(codec));
        const Lineage::Layer& layer = *lineage_.layer_of(property);
        return fault_at(layer.file->file, lineage_.find(property)->line,
                        "in the node " + layer.node->name + ", " + key_of(codec).append(cause));
    }

    [[nodiscard]] bool is_unknown(const TypeInfo& type) const override {
        return is_unknown_transform(state_, node_, type);
    }

    [[nodiscard]] std::string path_to(Entity target) const override {
        const Node* found = state_.node_of(target);
        return found != nullptr ? relative_path(node_.path, found->path) : "";
    }

    [[nodiscard]] Entity entity_at(std::string_view path) const override {
        const std::optional<Route> route = trace(state_, node_.path, path);
        if (!route || !route->beyond.empty()) return {};
        const auto found = state_.by_path.find(route->target);
        return found != state_.by_path.end() ? found->second->entity : Entity{};
    }

    /// Notes how the object's values from this one on would be written, so that they count as read.
    void note_values(SceneObject& object, std::size_t first, bool was_named) {
        const std::vector<ObjectAccess::Value>& values = ObjectAccess::values(object.data);
        node_.named = node_.named || (!was_named && ObjectAccess::named(object.data));
        for (std::size_t i = first; i < values.size(); ++i) {
            if (NodeClasses::is_role(*values[i].type) ||
                note_transform(object.data, *values[i].type))
                continue;
            const Codec& codec = state_.codec(*values[i].type);
            std::string_view unwritten;
            node_.metadata.emplace(
                key_of(codec), codec.is_kind_tag ? "read"
                                                 : state_.document.style.print(codec.encode(
                                                       values[i].held.get(), *this, unwritten)));
        }
    }

private:
    bool note_transform(const ObjectData& data, const TypeInfo& type) {
        if (!node_.transform_in_metadata || node_.transform ||
            space_of(type) != node_.appearance.space)
            return false;
        node_.transform = transform_of(data, node_.appearance.space);
        return true;
    }

    const State& state_;
    Node& node_;
    Lineage lineage_;
};

Document empty_document(godot::Format format) {
    Document document{{{"gd_scene", "[gd_scene"}}, "\n", {static_cast<int>(format)}};
    document.style.set_attribute(document.sections.front(), "format",
                                 Variant::integer(std::int64_t{document.style.format}));
    return document;
}

} // namespace

GameObjects<Objects>& SceneAccess::objects(const godot::Scene& scene) noexcept {
    ONTIC_CHECK(scene.state_ != nullptr,
                "ontic: this Godot scene has been moved from, or is being destroyed");
    return scene.state_->objects;
}

void SceneAccess::adding(godot::Scene& scene, const Codec& codec) {
    if (may_name_nodes(codec)) ++scene.state_->objects.engine().version;
    HashTable& codecs = scene.state_->codecs;
    if (codecs.find_type(*codec.type) != nullptr) return;
    if (codec.is_kind_tag) scene.state_->kind_names.insert(codec.name);
    // The table only keeps the address.
    codecs.insert(codec.type->signature, codec.type, const_cast<Codec*>(&codec));
}

void SceneAccess::erasing(godot::Scene& scene, Entity entity, const Codec& codec) {
    if (may_name_nodes(codec)) ++scene.state_->objects.engine().version;
    Node* node = scene.state_->node_of(entity);
    if (node != nullptr && !NodeClasses::is_role(*codec.type))
        node->metadata.try_emplace(key_of(codec));
}

Result<void> SceneAccess::check_own(const godot::Scene& scene, Entity entity) {
    const Node* node = scene.state_->node_of(entity);
    if (node == nullptr || !node->inherited) return {};
    return Error::join(
        ErrorCode::unsupported,
        {"the node ", node->path, " is another scene's, and has its name and place from there"});
}

Result<void> SceneAccess::check_known(const godot::Scene& scene, Entity entity,
                                      const TypeInfo& type) {
    const Node* node = scene.state_->node_of(entity);
    if (node == nullptr || !is_unknown_transform(*scene.state_, *node, type)) return {};
    return unknown_transform(*scene.state_, *node);
}

void SceneAccess::log_unknown(godot::Scene& scene, const TypeInfo& type,
                              bool (*matches)(godot::Scene&, Entity)) {
    State& state = *scene.state_;
    for (const Node* node : state.with_unknown_transforms) {
        if (!is_unknown_transform(state, *node, type) || !matches(scene, node->entity)) continue;
        const std::scoped_lock lock{state.log_mutex};
        report_skipped<godot::Scene>(&scene, node->entity, unknown_transform(state, *node));
    }
}

void SceneAccess::moved(godot::Scene& scene, Entity entity) noexcept {
    Node* node = scene.state_->node_of(entity);
    if (node == nullptr) return;
    node->moved = true;
    if (node->via.empty()) return;
    // Any place takes it from a parent that has vanished, but only another parent from one that
    // isn't listed.
    const SceneObject* parent = scene.state_->objects.object(entity)->parent();
    node->unmoored = node->unmoored || node->orphan || parent == nullptr ||
                     parent->data.entity() != node->parent->entity;
}

} // namespace detail::tscn

namespace godot {

using namespace detail::tscn;

Scene::Scene(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}

Scene::Scene(Format format) : Scene(std::make_unique<State>(empty_document(format), "")) {
    ONTIC_CHECK(format >= Format::v2 && format <= Format::v4,
                "ontic: a Godot scene's format is 2, 3 or 4");
}

Scene::Scene(Scene&& other) noexcept : state_(std::move(other.state_)) {}

Scene& Scene::operator=(Scene&& other) noexcept {
    if (this == &other) return *this;
    clear();
    state_ = std::move(other.state_);
    return *this;
}

Scene::~Scene() { clear(); }

void Scene::clear() noexcept {
    if (!state_) return;
    Objects& tree = state_->objects.engine();
    while (SceneObject* root = tree.first_root()) tree.destroy(*root);
    detail::ContextAccess::clear(Adapter<Scene>::context(*this));
}

Result<Scene> Scene::load(const std::filesystem::path& path) {
    return detail::read_file(path, largest_file).and_then([&](const std::string& text) {
        return open(text, detail::path_text(path), project_folder_of(path), path);
    });
}

Result<Scene> Scene::parse(std::string_view text, std::string_view file_name,
                           const std::filesystem::path& project) {
    return open(text, file_name, project, {});
}

Result<Scene> Scene::open(std::string_view text, std::string_view file_name,
                          const std::filesystem::path& project, const std::filesystem::path& path) {
    Result<Document> document = parse_document(text, file_name);
    if (!document) return document.error();
    Scene scene{std::make_unique<State>(std::move(*document), file_name)};
    if (Result<void> listed = scene.state_->list_nodes(); !listed) return listed.error();
    scene.state_->project.link(*scene.state_, project, path);
    SceneAccess::adding(scene, codec_of<Transform2D>);
    SceneAccess::adding(scene, codec_of<Transform3D>);
    if (Result<void> made = read_nodes(*scene.state_); !made) return made.error();
    // A transform is in the metadata of a node whose class has none.
    if (!scene.state_->has_noted_transforms) return scene;
    if (Result<void> done = scene.read_components<Transform2D, Transform3D>(); !done)
        return done.error();
    return scene;
}

Result<void> Scene::read(std::initializer_list<Read> readers) {
    if (detail::Deferral<Scene>::active(*this))
        return Error{ErrorCode::busy, "a scene can't be read while a query runs on it"};
    for (const bool trial : {true, false}) {
        for (Node& node : state_->nodes) {
            SceneObject* object = state_->objects.object(node.entity);
            if (object == nullptr) continue;
            FileNode reader{*state_, node};
            reader.scene = this;
            reader.trial = trial;
            for (const Read one : readers) {
                const std::size_t before = detail::ObjectAccess::values(object->data).size();
                const bool was_named = detail::ObjectAccess::named(object->data);
                const Result<void> done = one(reader);
                reader.note_values(*object, before, was_named);
                if (!done) return done;
            }
        }
    }
    return {};
}

Result<void> Scene::check_kinds(const std::vector<KnownKind>& known) const {
    for (const Node& node : state_->nodes) {
        if (state_->objects.object(node.entity) == nullptr) continue;
        Result<void> spelt = detail::tscn::check_kinds(state_->lineage(node.path), known);
        if (!spelt) return spelt;
    }
    return {};
}

std::vector<Unread> Scene::unread() const {
    std::vector<Unread> all;
    for (const Node& node : state_->nodes) {
        const SceneObject* object = state_->objects.object(node.entity);
        if (object == nullptr) continue;
        if (!node.transform_fault.empty() && object->data.find<Transform2D>() == nullptr &&
            object->data.find<Transform3D>() == nullptr)
            all.push_back({node.entity, unknown_transform(*state_, node)});
        const auto kinds = kinds_of(state_->lineage(node.path));
        for (const std::string& kind : kinds.value_or(std::vector<std::string>{})) {
            if (!node.metadata.contains("<" + kind))
                all.push_back({node.entity, fault_at(state_->file, node.section->line,
                                                     "the node " + node.name + " is a \"" + kind +
                                                         "\", which hasn't been read")});
        }
    }
    return all;
}

Result<void> Scene::save(const std::filesystem::path& path) const {
    return write_scene(*state_, path).and_then([&](const std::string& written) {
        return detail::replace_file(path, written);
    });
}

Result<std::string> Scene::text() const { return write_scene(*state_, {}); }

std::size_t Scene::node_count() const { return NodePlan{*state_}.nodes.size(); }

Format Scene::format() const noexcept { return static_cast<Format>(state_->document.style.format); }

Entity Scene::find_node(std::string_view path) const { return find_entity(*state_, path); }

} // namespace godot

} // namespace ontic
