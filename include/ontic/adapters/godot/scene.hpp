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

namespace ontic {

namespace detail::tscn {

struct State;
class NodeReader;
struct SceneAccess;

/// A type of its own, so that a game's mappings for `ontic::Scene` don't apply.
struct Objects : SceneTree {};

/// Reads some components of one node.
using Read = Result<void> (*)(NodeReader& node);

} // namespace detail::tscn

namespace godot {

/// The version of the text format: 2 for Godot 3, and 3 or 4 for Godot 4.
enum class Format : std::uint8_t { v2 = 2, v3 = 3, v4 = 4 };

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

    /// Gives each node its `ObjectName`, its parent and Godot's own components. An error has the
    /// form "file:line: cause".
    static Result<Scene> load(const std::filesystem::path& path);
    static Result<Scene> parse(std::string_view text, std::string_view file_name = "<text>");

    /// Makes a `K` of each node that was saved as one, with defaults for what it lacks, and of each
    /// that names no kind and has every component that a `K` requires. An error changes nothing.
    template <class... K>
    Result<void> read_kinds();

    /// Gives each node the `C` that its metadata has. An error changes nothing.
    template <class... C>
    Result<void> read_components();

    /// Replaces the file whole, or leaves it as it was. It fails for a component that can't be
    /// written, and names it.
    Result<void> save(const std::filesystem::path& path) const;
    [[nodiscard]] Result<std::string> text() const;

    /// How many nodes `save` would write.
    [[nodiscard]] std::size_t node_count() const;
    [[nodiscard]] Format format() const noexcept;

    /// The entity of the node at a path from the root, such as "Tank/Turret" or "."; or null. It
    /// takes time in the size of the scene.
    [[nodiscard]] Entity find_node(std::string_view path) const;

private:
    friend struct detail::tscn::SceneAccess;

    explicit Scene(std::unique_ptr<detail::tscn::State> state) noexcept;
    /// Destroys the components and resources while their destructors can still use the scene.
    void clear() noexcept;
    Result<void> read(std::initializer_list<detail::tscn::Read> readers);

    std::unique_ptr<detail::tscn::State> state_;
};

} // namespace godot

namespace detail::tscn {

struct SceneAccess {
    static GameObjects<Objects>& objects(const godot::Scene& scene) noexcept;
    /// Call before a component is stored.
    static void learn(godot::Scene& scene, const Codec& codec);
    /// Sees to it that the node's metadata of that name goes too, read or not.
    static void erasing(godot::Scene& scene, Entity entity, const Codec& codec);
    /// Fails for a node that only overrides one of another scene, and so has its name and place.
    static Result<void> check_own(const godot::Scene& scene, Entity entity);
};

} // namespace detail::tscn

} // namespace ontic
