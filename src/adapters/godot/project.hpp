#pragma once

#include "scene_file.hpp"

#include <filesystem>
#include <map>
#include <memory>

namespace ontic::detail::tscn {

/// How deep scenes may instance or inherit one another.
inline constexpr std::size_t deepest_scene = 64;

/// The nearest folder above a file that has a project.godot, or else the file's own.
std::filesystem::path project_folder_of(const std::filesystem::path& file);

/// The other files that a scene depends on. Each is read once, and never written.
class Project {
public:
    /// Reads the scenes that `scene` instances, and its resource files that may hold node paths.
    /// `root` is what "res://" stands for; if it is empty nothing is read. What can't be read is
    /// noted in the node.
    void link(SceneFile& scene, const std::filesystem::path& root,
              const std::filesystem::path& scene_path);

    /// A resource's path as a copy of the scene in `destination` must spell it.
    [[nodiscard]] std::string respell(const std::string& name,
                                      const std::filesystem::path& destination) const;

private:
    using Path = std::filesystem::path;

    void link_instances(SceneFile& scene, const Path& folder, std::size_t depth);
    [[nodiscard]] bool is_bare_model(const std::string& name, const Path& folder) const;
    void link_resources(SceneFile& file, const Path& folder, std::size_t depth);
    Result<const SceneFile*> read(const std::string& name, const Path& path, std::size_t depth);
    [[nodiscard]] Result<Path> path_of(const std::string& name, const Path& folder) const;
    Result<const SceneFile*> open(const std::string& name, const std::string& uid,
                                  const Path& folder, std::size_t depth);
    const Path* find_uid(const std::string& uid);

    Path root_;
    Path folder_; ///< The scene's.
    std::vector<std::unique_ptr<SceneFile>> files_;
    std::map<Path, Result<const SceneFile*>> by_path_;
    std::optional<std::map<std::string, Path>> by_uid_; ///< It is made when a path proves stale.
};

} // namespace ontic::detail::tscn
