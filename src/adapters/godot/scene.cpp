#include "outline.hpp"
#include "platform/files.hpp"
#include "state.hpp"

#include <ontic/adapters/godot.hpp>

#include <algorithm>

namespace ontic {

namespace detail::tscn {

namespace {

class FileNode final : public NodeReader {
public:
    FileNode(const State& state, Node& node) noexcept : state_(state), node_(node) {
        entity = node.entity;
    }

    [[nodiscard]] std::optional<Variant> metadata(const Codec& codec) const override {
        const std::string key = key_of(codec);
        if (node_.metadata.contains(key) || NodeClasses::is_role(*codec.type)) return std::nullopt;
        return metadata_of(*node_.section, key, state_.document.style);
    }

    [[nodiscard]] std::optional<bool> lists(const Codec& kind_tag) const override {
        if (node_.metadata.contains(key_of(kind_tag))) return false; // it has been read, or erased
        const auto kinds = kinds_of(*node_.section, state_.document.style);
        return kinds ? std::optional{std::ranges::count(*kinds, kind_tag.name) != 0} : std::nullopt;
    }

    [[nodiscard]] Error fault(const Codec& codec, std::string_view cause) const override {
        const Entry* entry = node_.section->properties.find(
            state_.document.style.format == 2 ? "__meta__" : "metadata/" + key_of(codec));
        return fault_at(state_.file, entry->line,
                        "in the node " + node_.name + ", " + key_of(codec).append(cause));
    }

    [[nodiscard]] std::string path_to(Entity target) const override {
        const Node* found = state_.node_of(target);
        return found != nullptr ? relative_path(node_.path, found->path) : "";
    }

    [[nodiscard]] Entity entity_at(std::string_view path) const override {
        const std::optional<std::string> whole = follow_path(node_.path, path);
        const auto found = whole ? state_.by_path.find(*whole) : state_.by_path.end();
        return found != state_.by_path.end() ? found->second->entity : Entity{};
    }

    /// Notes how the object's values from this one on would be written, so that they count as read.
    void note_values(SceneObject& object, std::size_t first) {
        const std::vector<ObjectAccess::Value>& values = ObjectAccess::values(object.data);
        for (std::size_t i = first; i < values.size(); ++i) {
            if (NodeClasses::is_role(*values[i].type) ||
                note_transform(object.data, *values[i].type))
                continue;
            const Codec& codec = state_.codec(*values[i].type);
            Encoder encoder{*this};
            node_.metadata.emplace(key_of(codec), codec.is_kind_tag
                                                      ? "read"
                                                      : state_.document.style.print(codec.encode(
                                                            encoder, values[i].held.get())));
        }
    }

private:
    /// A kind's default must not be written over the transform that an instance has from its scene.
    bool note_transform(const ObjectData& data, const TypeInfo& type) {
        const bool flat = same_type(type, type_info_of<godot::Transform2D>);
        if (node_.typed || node_.appearance.space != Space::none ||
            !(flat || same_type(type, type_info_of<godot::Transform3D>)))
            return false;
        node_.appearance.space = flat ? Space::flat : Space::solid;
        node_.placed = true;
        state_.classes.add_transform(data, node_.appearance.space, node_.properties);
        return true;
    }

    const State& state_;
    Node& node_;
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

void SceneAccess::learn(godot::Scene& scene, const Codec& codec) {
    HashTable& codecs = scene.state_->codecs;
    // The table only keeps the address.
    if (codecs.find_type(*codec.type) == nullptr)
        codecs.insert(codec.type->signature, codec.type, const_cast<Codec*>(&codec));
}

void SceneAccess::erasing(godot::Scene& scene, Entity entity, const Codec& codec) {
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
    SceneTree& tree = state_->objects.engine();
    while (SceneObject* root = tree.first_root()) tree.destroy(*root);
    detail::ContextAccess::clear(Adapter<Scene>::context(*this));
}

Result<Scene> Scene::load(const std::filesystem::path& path) {
    return detail::read_file(path, largest_file).and_then([&](const std::string& text) {
        return parse(text, path.string());
    });
}

Result<Scene> Scene::parse(std::string_view text, std::string_view file_name) {
    Result<Document> document = parse_document(text, file_name);
    if (!document) return document.error();
    Scene scene{std::make_unique<State>(std::move(*document), file_name)};
    SceneAccess::learn(scene, codec_of<Transform2D>);
    SceneAccess::learn(scene, codec_of<Transform3D>);
    if (Result<void> made = read_nodes(*scene.state_); !made) return made.error();
    // A transform is in the metadata of a node whose class has none.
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
                const Result<void> done = one(reader);
                reader.note_values(*object, before);
                if (!done) return done;
            }
        }
    }
    return {};
}

Result<void> Scene::save(const std::filesystem::path& path) const {
    return text().and_then(
        [&](const std::string& written) { return detail::replace_file(path, written); });
}

Result<std::string> Scene::text() const { return write_scene(*state_); }

std::size_t Scene::node_count() const { return Outline{*state_}.nodes.size(); }

Format Scene::format() const noexcept { return static_cast<Format>(state_->document.style.format); }

Entity Scene::find_node(std::string_view path) const {
    const std::optional<std::string> wanted = follow_path("", path);
    if (!wanted) return {};
    const Outline outline{*state_};
    for (const Planned& node : outline.nodes) {
        if (node.object != nullptr && (node.parent == nullptr || wanted->ends_with(node.name)) &&
            node.path() == *wanted)
            return node.object->data.entity();
    }
    return {};
}

} // namespace godot

} // namespace ontic
