#include "node_plan.hpp"
#include "platform/files.hpp"
#include "state.hpp"

#include <ontic/adapters/godot.hpp>

#include <algorithm>

namespace ontic {

namespace detail::tscn {

namespace {

/// A node without a name takes its kind's, and a part its class's.
bool may_name_nodes(const Codec& codec) noexcept {
    return codec.is_kind_tag || NodeClasses::is_role(*codec.type) ||
           space_of(*codec.type) != Space::none;
}

Document empty_document(godot::Format format) {
    Document document{{{"gd_scene", "[gd_scene"}}, "\n", {static_cast<int>(format)}};
    document.style.set_attribute(document.sections.front(), "format",
                                 Variant::integer(std::int64_t{document.style.format}));
    return document;
}

} // namespace

bool is_unknown_transform(const State& state, const Node& node, const TypeInfo& type) {
    const Space space = space_of(type);
    const SceneObject* object = state.objects.object(node.entity);
    return !node.transform_fault.empty() && space != Space::none && object != nullptr &&
           (node.appearance.space == Space::none || node.appearance.space == space) &&
           !NodeClasses::has_transform(object->data, space);
}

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
