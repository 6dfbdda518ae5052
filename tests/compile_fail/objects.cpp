#include <ontic/adapters/scene.hpp>
#include <ontic/ontic.hpp>

namespace objects {

struct Echo {
    int delay = 0;
};
struct Hall {
    Echo echo;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"echo">(ontic::category<"audio">));
};
struct Strict : ontic::SceneTree {
    static constexpr bool keeps_plain_data = false;
};
struct Titled {
    ontic::ObjectName name;
};

} // namespace objects

template <>
struct ontic::CategoryMapping<ontic::SceneTree, "audio"> {
    template <class C>
    static void write(SceneTree& /*tree*/, SceneObject& /*object*/, C /*value*/) {}
#ifdef FAULT_mapping_find // this find has a signature
    template <class C>
    static C* find(SceneObject& object);
#endif
    template <class C>
    static std::optional<C> read(SceneTree& /*tree*/, SceneObject& /*object*/) {
        return std::nullopt;
    }
    template <class C>
    static void erase(SceneTree& /*tree*/, SceneObject& /*object*/) {}
};

namespace objects {

void spawn() {
#ifdef FAULT_kind_with_category_not_listed // list this kind in
    ontic::Scene scene;
#else
    ontic::BasicScene<Hall> scene;
#endif
    ontic::spawn_into(scene, Hall{});

    ontic::GameObjects<Strict> strict;
#ifdef FAULT_unmapped_component // can't hold this component
    ontic::spawn_into(strict, Hall{});
#else
    ontic::spawn_into(strict, Titled{});
#endif
}

} // namespace objects
