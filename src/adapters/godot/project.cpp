#include "project.hpp"

#include "paths.hpp"
#include "platform/files.hpp"

#include <algorithm>
#include <fstream>

namespace ontic::detail::tscn {

namespace fs = std::filesystem;

namespace {

bool has_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

bool is_text_file(const fs::path& path) {
    const fs::path extension = path.extension();
    return extension == ".tscn" || extension == ".escn" || extension == ".tres";
}

bool is_inside(const fs::path& path, const fs::path& folder) {
    const fs::path steps = path.lexically_relative(folder);
    return !steps.empty() && *steps.begin() != "..";
}

bool is_model(const fs::path& path) {
    const fs::path extension = path.extension();
    return extension == ".glb" || extension == ".gltf" || extension == ".dae" ||
           extension == ".fbx" || extension == ".obj";
}

/// The same for every path that links give one file.
fs::path without_links(const fs::path& path) {
    std::error_code fault;
    const fs::path resolved = fs::canonical(path, fault);
    return fault ? path : resolved;
}

bool may_hold_paths(std::string_view type) noexcept {
    return type.starts_with("Animation") || type.ends_with("Material") ||
           type == "SceneReplicationConfig" || type == "ViewportTexture" ||
           type == "Resource"; // a script's
}

Error unreadable(std::string_view name, std::string_view cause) {
    return Error::join(ErrorCode::io, {name, cause});
}

/// From the file's heading; empty if it has none.
std::string uid_of(const fs::path& path) {
    char line[512] = {};
    std::ifstream{path, std::ios::binary}.getline(line, sizeof line);
    const Result<Document> heading = parse_document(line, "", path.extension() == ".tres");
    return heading ? heading->sections.front().attributes.text("uid").value_or("") : "";
}

} // namespace

fs::path project_folder_of(const fs::path& file) {
    fs::path own = full_path(file).lexically_normal().parent_path();
    for (fs::path folder = own;; folder = folder.parent_path()) {
        if (has_file(folder / "project.godot")) return folder;
        if (!folder.has_relative_path()) return own;
    }
}

void Project::link(SceneFile& scene, const Path& root, const Path& scene_path) {
    if (!root.empty()) root_ = (full_path(root) / "").lexically_normal();
    const Path own = scene_path.empty() ? root_ : full_path(scene_path).lexically_normal();
    by_path_.emplace(without_links(own), unreadable(scene.file, " is an instance of itself"));
    folder_ = own.parent_path();
    link_instances(scene, folder_, 0);
    link_resources(scene, folder_, 0);
}

/// A relative path would name another file from another folder of the project.
std::string Project::respell(const std::string& name, const Path& destination) const {
    if (root_.empty() || destination.empty() || contains(name, "://")) return name;
    const Path folder = full_path(destination).lexically_normal().parent_path();
    const Result<Path> path = path_of(name, folder_);
    if (!path || folder == folder_ || !is_inside(folder, root_)) return name;
    const std::u8string rooted = path->lexically_relative(root_).generic_u8string();
    return std::string{"res://"}.append(rooted.begin(), rooted.end());
}

void Project::link_instances(SceneFile& scene, const Path& folder, std::size_t depth) {
    // Many instances share a few scenes.
    struct Opened {
        Result<const SceneFile*> base;
        bool is_bare_model;
    };
    std::map<std::string, Opened> opened;
    for (Node& node : scene.nodes) {
        if (node.typed || node.inherited) continue;
        const Entries& heading = node.section->attributes;
        const Section* resource = scene.resource(heading.value("instance"));
        const std::string name = (resource != nullptr ? resource->attributes.text("path")
                                                      : heading.text("instance_placeholder"))
                                     .value_or("a scene without a path");
        auto known = opened.find(name);
        if (known == opened.end()) {
            const std::string uid =
                resource != nullptr ? resource->attributes.text("uid").value_or("") : "";
            const Opened one{open(name, uid, folder, depth), is_bare_model(name, folder)};
            known = opened.emplace(name, one).first;
        }
        const Result<const SceneFile*>& base = known->second.base;
        if (!base) {
            node.unread = base.error().message();
        } else if ((*base)->nodes.empty()) {
            node.unread = name + " is no scene";
        } else {
            node.base = *base;
        }
        node.hides_metadata = node.base == nullptr && !known->second.is_bare_model;
    }
}

/// Godot 3 gives an imported model's nodes metadata only through an import script.
bool Project::is_bare_model(const std::string& name, const Path& folder) const {
    const Result<Path> path = path_of(name, folder);
    if (root_.empty() || !path || !is_model(*path)) return false;
    const Path settings = Path{* path} += ".import";
    if (!has_file(settings)) return true;
    const Result<std::string> text = read_file(settings, largest_file);
    return text && contains(*text, "nodes/custom_script=\"\"");
}

void Project::link_resources(SceneFile& file, const Path& folder, std::size_t depth) {
    for (const Section& section : file.document.sections) {
        if (section.tag != "ext_resource") continue;
        const std::string name = section.attributes.text("path").value_or("");
        if (!name.ends_with(".tres") ||
            !may_hold_paths(section.attributes.text("type").value_or("")))
            continue;
        if (const auto found =
                open(name, section.attributes.text("uid").value_or(""), folder, depth))
            file.linked.emplace(&section, *found);
    }
}

/// As in Godot, a uid counts for more than a path, which is stale once the file has been moved.
Result<const SceneFile*> Project::open(const std::string& name, const std::string& uid,
                                       const Path& folder, std::size_t depth) {
    if (root_.empty()) return unreadable(name, " wasn't read, since parse was given no project");
    if (depth == deepest_scene) return unreadable(name, " lies more than 64 scenes deep");
    const bool is_uid = name.starts_with("uid://");
    const Result<Path> path = path_of(name, folder);
    const bool stale =
        !uid.empty() && path && is_text_file(*path) && (!has_file(*path) || uid_of(*path) != uid);
    if (const Path* moved = is_uid || stale ? find_uid(is_uid ? name : uid) : nullptr)
        return read(name, *moved, depth);
    if (!path) return path.error();
    return read(name, *path, depth);
}

Result<fs::path> Project::path_of(const std::string& name, const Path& folder) const {
    const bool rooted = name.starts_with("res://");
    if (Variant::string(name).sort == Variant::Sort::string && (rooted || !contains(name, "://"))) {
        std::u8string text(name.begin() + (rooted ? 6 : 0), name.end());
        std::ranges::replace(text, u8'\\', u8'/');
        if (rooted) text.erase(0, text.find_first_not_of(u8'/'));
        Path path = ((rooted ? root_ : folder) / text).lexically_normal();
        if (is_inside(path, root_)) return path;
    }
    return unreadable(name, " is not in the project");
}

Result<const SceneFile*> Project::read(const std::string& name, const Path& path,
                                       std::size_t depth) {
    // The error stands while the file's own instances are read.
    const auto [known, is_new] =
        by_path_.emplace(without_links(path), unreadable(name, " is an instance of itself"));
    if (!is_new) return known->second;
    const bool is_resource = path.extension() == ".tres";
    const auto parse = [&](const std::string& text) {
        return parse_document(text, name, is_resource);
    };
    if (!is_text_file(path)) return known->second = unreadable(name, " is no text scene");
    if (!has_file(path))
        return known->second = unreadable(name, " is not found in " + path_text(root_));
    Result<Document> document = read_file(path, largest_file).and_then(parse);
    if (!document) return known->second = document.error();
    SceneFile& file = *files_.emplace_back(std::make_unique<SceneFile>(std::move(*document), name));
    link_resources(file, path.parent_path(), depth + 1);
    if (!is_resource) {
        if (const Result<void> listed = file.list_nodes(); !listed)
            return known->second = listed.error();
        link_instances(file, path.parent_path(), depth + 1);
        list_outward_nodes(file);
    }
    return known->second = &file;
}

const fs::path* Project::find_uid(const std::string& uid) {
    if (!by_uid_) {
        by_uid_.emplace();
        std::error_code fault;
        fs::recursive_directory_iterator next;
        if (has_file(root_ / "project.godot"))
            next = {root_, fs::directory_options::skip_permission_denied, fault};
        for (; !fault && next != fs::recursive_directory_iterator{}; next.increment(fault)) {
            const Path& path = next->path();
            std::error_code ignored;
            if (!next->is_directory(ignored)) {
                if (is_text_file(path) && has_file(path)) by_uid_->emplace(uid_of(path), path);
            } else if (path_text(path.filename()).starts_with('.') ||
                       has_file(path / ".gdignore") || has_file(path / "project.godot")) {
                next.disable_recursion_pending(); // Godot doesn't look there
            }
        }
    }
    const auto found = by_uid_->find(uid);
    return found != by_uid_->end() ? &found->second : nullptr;
}

} // namespace ontic::detail::tscn
