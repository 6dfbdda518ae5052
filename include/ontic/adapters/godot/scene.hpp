#pragma once

#include <ontic/adapters/godot/codec.hpp>
#include <ontic/adapters/godot/components.hpp>
#include <ontic/adapters/scene.hpp>

#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace ontic {

namespace detail::tscn {

struct State;
struct ReadComponent;
struct ReadKind;
struct SceneAccess;

/// A type of its own, so that a game's mappings for `ontic::Scene` don't apply. It also keeps
/// track of each object's children by their names, for `find_node`.
class Objects : public SceneTree {
public:
    struct Namesakes {
        std::size_t count = 0;
        std::uintptr_t addresses = 0; ///< Combined by exclusive or, so that of one is its own.
    };

    SceneObject& create();
    void destroy(SceneObject& object) noexcept;
    void set_parent(SceneObject& child, SceneObject* above, SceneObject* before);
    void set_name(SceneObject& object, std::string text);

    /// It goes by a hash, so it may count others too. A null `above` stands for the roots.
    [[nodiscard]] Namesakes children_named(const SceneObject* above,
                                           std::string_view text) const noexcept;

    /// For a node that `%Name` finds. Precondition: it has no name yet.
    void make_unique(const SceneObject& object);
    [[nodiscard]] Namesakes unique_named(std::string_view text) const noexcept;

    std::uint64_t version = 0; ///< It changes with whatever may change a node's path.
    std::size_t with_names = 0;
    std::size_t unique_without_names = 0;
    std::size_t with_odd_names = 0; ///< Which a node may not be able to have.

private:
    void enter(const SceneObject& object, const SceneObject* above, std::string_view text);
    void leave(const SceneObject& object) noexcept;

    std::unordered_map<std::uint64_t, Namesakes> namesakes_; ///< By parent and name.
    std::unordered_set<const SceneObject*> unique_;
};

} // namespace detail::tscn

namespace godot {

/// The version of the text format: 2 for Godot 3, and 3 or 4 for Godot 4.
enum class Format : std::uint8_t { v2 = 2, v3 = 3, v4 = 4 };

/// Something of a node that its entity lacks, and why.
struct Unread {
    Entity entity;
    Error error;
};

/// A .tscn file as a backend, in which each node is an entity. Whatever isn't edited is saved as it
/// was read, byte for byte. A scene that has been moved from may only be assigned to or destroyed.
class Scene {
public:
    /// An empty scene, whose entities are saved under a root that is none of them.
    explicit Scene(Format format);
    Scene() : Scene(Format::v3) {}
    Scene(Scene&& other) noexcept;
    Scene& operator=(Scene&& other) noexcept;
    ~Scene();

    /// Gives each node its `ObjectName`, its parent and Godot's own components. It reads the scenes
    /// that this one instances, from the nearest folder above that has a project.godot, or else
    /// from its own. An error has the form "file:line: cause".
    static Result<Scene> load(const std::filesystem::path& path);
    /// `project` is the folder that "res://" stands for. Without one, no file is read.
    static Result<Scene> parse(std::string_view text, std::string_view file_name = "<text>",
                               const std::filesystem::path& project = {});

    /// Makes a `K` of each node that was saved as one, with defaults for what it lacks, and of each
    /// that names no kind and has every component that a `K` requires. A name that is nearly a
    /// `K`'s is an error, unless the program reads or spawns that kind on a scene too, or it is
    /// among `other_kinds`. An error changes nothing.
    template <class... K>
    Result<void> read_kinds(std::initializer_list<std::string_view> other_kinds = {});

    /// Gives each node the `C` that its metadata has. An error changes nothing.
    template <class... C>
    Result<void> read_components();

    /// Each transform that is unknown, and each kind that a node names and that hasn't been read.
    [[nodiscard]] std::vector<Unread> unread() const;

    /// Replaces the file whole, or leaves it as it was. It fails for a component that can't be
    /// written, and names it.
    Result<void> save(const std::filesystem::path& path) const;
    [[nodiscard]] Result<std::string> text() const;

    /// How many nodes `save` would write.
    [[nodiscard]] std::size_t node_count() const;
    [[nodiscard]] Format format() const noexcept;

    /// The entity that would be saved at a path from the root, such as "Tank/Turret", "%Gun/Tip" or
    /// "."; or null.
    [[nodiscard]] Entity find_node(std::string_view path) const;

private:
    friend struct detail::tscn::SceneAccess;

    explicit Scene(std::unique_ptr<detail::tscn::State> state) noexcept;
    /// `path` is empty for a text that has no file.
    static Result<Scene> open(std::string_view text, std::string_view file_name,
                              const std::filesystem::path& project,
                              const std::filesystem::path& path);
    /// Destroys the components and resources while their destructors can still use the scene.
    void clear() noexcept;
    /// It is given components or kinds, not both.
    Result<void> read(std::initializer_list<const detail::tscn::ReadComponent*> components,
                      std::initializer_list<const detail::tscn::ReadKind*> kinds,
                      std::initializer_list<std::string_view> other_kinds);

    std::unique_ptr<detail::tscn::State> state_;
};

} // namespace godot

namespace detail::tscn {

struct SceneAccess {
    static GameObjects<Objects>& objects(const godot::Scene& scene) noexcept;
    /// Call before an entity is given a component that it lacks.
    static void adding(godot::Scene& scene, const Codec& codec);
    /// Sees to it that the node's metadata of that name goes too, read or not.
    static void erasing(godot::Scene& scene, Entity entity, const Codec& codec);
    /// Fails for a node that only overrides one of another scene, and so has its name and place.
    static Result<void> check_own(const godot::Scene& scene, Entity entity);
    /// Fails for a transform that is unknown, of which a conversion can't write a part.
    static Result<void> check_known(const godot::Scene& scene, Entity entity, const TypeInfo& type);
    /// Logs each entity that `matches` and whose transform of this type is unknown, as skipped.
    static void log_unknown(godot::Scene& scene, const TypeInfo& type,
                            bool (*matches)(godot::Scene& scene, Entity entity));
    /// Call once the entity has been given a place in the tree.
    static void moved(godot::Scene& scene, Entity entity) noexcept;
};

} // namespace detail::tscn

} // namespace ontic
