// For libFuzzer: any text is refused with a line, or else is saved unchanged and survives edits.

#include <ontic/adapters/godot.hpp>
#include <ontic/ontic.hpp>

#include <map>
#include <variant>
#include <vector>

namespace godot_fuzz {

struct Stats {
    int life = 0;
    std::vector<float> marks;
    std::map<std::string, std::variant<bool, double>> notes;
};
struct Hero {
    Stats stats;
    ontic::Entity target;
    std::optional<std::string> motto;
};

void edit(ontic::godot::Scene& scene, std::size_t seed) {
    namespace godot = ontic::godot;
    std::vector<ontic::Entity> all;
    ontic::each(scene, [&](ontic::Entity entity) { all.push_back(entity); });
    for (const ontic::Entity entity : all) {
        seed = seed * 31 + 7;
        const ontic::Entity other = all[seed / 64 % all.size()];
        switch (seed / 4 % 12) {
        case 0:
            ontic::set_parent(scene, entity, other, seed % 3);
            break;
        case 1:
            ontic::set_parent(scene, entity, ontic::Entity{});
            break;
        case 2:
            ontic::set(scene, entity, ontic::ObjectName{"a\"]\n/"});
            break;
        case 3:
            ontic::remove_from(scene, entity);
            break;
        case 4:
            ontic::set(scene, entity, godot::Transform2D{{1, 2}});
            break;
        case 5:
            ontic::set(scene, entity, godot::Transform3D{{1, 2, 3}});
            break;
        case 6:
            ontic::set(scene, entity, godot::Sprite{"res://a.png"});
            break;
        case 7:
            ontic::set(scene, entity, godot::Collider{});
            break;
        case 8:
            ontic::erase<godot::Body>(scene, entity);
            break;
        case 9:
            ontic::set(scene, entity, Stats{3, {1}, {}});
            break;
        case 10:
            ontic::spawn_into(scene, Hero{{}, other, "x"});
            break;
        default:
            break;
        }
    }
}

} // namespace godot_fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using ontic::godot::Scene;
    const std::string_view text{reinterpret_cast<const char*>(data), size};
    ontic::Result<Scene> scene = Scene::parse(text, "file");
    if (!scene) {
        ONTIC_CHECK(scene.error().message().starts_with("file:"), "an error has no place");
        return 0;
    }
    ONTIC_CHECK(scene->text().value() == text, "an unedited scene was changed");
    scene->read_kinds<godot_fuzz::Hero>();
    ONTIC_CHECK(scene->text().value() == text, "reading kinds changed the scene");

    godot_fuzz::edit(*scene, size);
    const ontic::Result<std::string> edited = scene->text();
    if (!edited) return 0;
    const ontic::Result<Scene> again = Scene::parse(*edited);
    ONTIC_CHECK(again, again.error().message().c_str());
    ONTIC_CHECK(again->node_count() == scene->node_count(), "a node was lost");
    return 0;
}
