#include "support/results.hpp"

#include <ontic/adapters/scene.hpp>
#include <ontic/testing.hpp>

#include <vector>

namespace scene_test {

using ontic::SceneObject;
using ontic::SceneTree;

struct Spin {
    float angle = 0;
};
struct Volume {
    int level = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::category<"audio">);
};
struct Echo {
    int delay = 0;
};
struct Top {
    ontic::ObjectName name;
    Spin spin;
    Volume volume;
    Echo echo;
    int age = 0;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"echo">(ontic::category<"audio">));
};

struct Spinner : ontic::Behaviour {
    void update(SceneObject& /*object*/, float seconds) override { turns += seconds; }
    float turns = 0;
};
struct Sound : ontic::Behaviour {};
template <class C>
struct SoundOf : Sound {
    C value;
};

} // namespace scene_test

template <>
struct ontic::Mapping<ontic::SceneTree, scene_test::Spin> {
    using Spin = scene_test::Spin;
    using Spinner = scene_test::Spinner;

    static Result<void> write(SceneTree& /*tree*/, SceneObject& object, Spin spin) {
        if (spin.angle < 0) return Error{ErrorCode::invalid_argument, "it turns one way"};
        auto* held = object.get<Spinner>();
        (held != nullptr ? *held : object.add<Spinner>()).turns = spin.angle / 360;
        return {};
    }
    static std::optional<Spin> read(SceneTree& /*tree*/, SceneObject& object) {
        const auto* held = object.get<Spinner>();
        return held != nullptr ? std::optional{Spin{held->turns * 360}} : std::nullopt;
    }
    static void erase(SceneTree& /*tree*/, SceneObject& object) {
        object.remove(object.get<Spinner>());
    }
};

template <>
struct ontic::CategoryMapping<ontic::SceneTree, "audio"> {
    template <class C>
    static void write(SceneTree& tree, SceneObject& object, C value) {
        C* held = find<C>(tree, object);
        (held != nullptr ? *held : object.add<scene_test::SoundOf<C>>().value) = value;
    }
    template <class C>
    static C* find(SceneTree& /*tree*/, SceneObject& object) {
        auto* held = object.get<scene_test::SoundOf<C>>();
        return held != nullptr ? &held->value : nullptr;
    }
    template <class C>
    static void erase(SceneTree& /*tree*/, SceneObject& object) {
        object.remove(object.get<scene_test::SoundOf<C>>());
    }
};

namespace scene_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using Scene = ontic::BasicScene<Top>;

TEST(Scene, PassesTheConformanceSuite) {
    const ontic::testing::Report report = ontic::testing::check_adapter<ontic::Scene>();
    EXPECT_TRUE(report && report.skipped.empty()) << report.summary();
}

TEST(Scene, ComponentsGoByTypeThenCategoryAndElseStayPlain) {
    Scene scene;
    const Entity top = *ontic::spawn_into(scene, Top{{"top"}, {180}, {2}, {3}, 4});
    SceneObject& object = *scene.engine().find("top");
    EXPECT_EQ(object.get<Spinner>()->turns, 0.5F);
    EXPECT_EQ(object.get<SoundOf<Volume>>()->value.level, 2);
    EXPECT_EQ(&object.get<SoundOf<Echo>>()->value, ontic::find<Echo>(scene, top));
    EXPECT_EQ((object.data.find<ontic::Field<Top, "age">>()->value), 4);
    EXPECT_EQ(object.data.find<Echo>(), nullptr);

    ontic::update(scene, 1);
    ontic::each(scene, [](Spin& spin) { spin.angle += 180; });
    EXPECT_EQ(object.get<Spinner>()->turns, 2);
    ASSERT_TRUE(ok(ontic::erase<Volume>(scene, top)) && ok(ontic::erase<Echo>(scene, top)));
    EXPECT_EQ(object.get<Sound>(), nullptr);
}

TEST(Scene, ARefusalLeavesNoObject) {
    Scene scene;
    EXPECT_TRUE(fails(ontic::spawn_into(scene, Top{{"top"}, {-1}, {}, {}, 0}),
                      ErrorCode::invalid_argument, "Top.spin"));
    EXPECT_EQ(scene.engine().first_root(), nullptr);
}

TEST(Scene, TheEnginesOwnObjectsAreEnrolledOrPassedOver) {
    Scene scene;
    SceneTree& tree = scene.engine();
    const Entity top = *ontic::spawn_into(scene, Top{{"top"}, {}, {}, {}, 0});
    SceneObject& hidden = tree.create();
    SceneObject& own = tree.create();
    hidden.name = "hidden";
    own.name = "own";
    own.add<Spinner>().turns = 1;
    tree.set_parent(hidden, scene.object(top), nullptr);
    tree.set_parent(own, &hidden, nullptr);
    const Entity enrolled = *scene.enrol(own);
    EXPECT_EQ(tree.find("top/hidden/own"), &own);
    EXPECT_EQ(ontic::read<Spin>(scene, enrolled)->angle, 360);
    EXPECT_TRUE(ontic::children(scene, top).empty());
    EXPECT_TRUE(fails(ontic::set_parent(scene, top, enrolled), ErrorCode::cycle));
    EXPECT_TRUE(fails(Scene{}.enrol(own), ErrorCode::invalid_argument));

    ASSERT_TRUE(ok(ontic::remove_from(scene, top)));
    EXPECT_FALSE(ontic::alive(scene, enrolled));
}

TEST(Scene, ABehaviourMayDestroyItsOwnObject) {
    struct Fuse : ontic::Behaviour {
        explicit Fuse(Scene& target) : scene(target) {}
        void update(SceneObject& object, float /*seconds*/) override {
            ontic::remove_from(scene, object.data.entity()).value();
        }
        Scene& scene;
    };
    Scene scene;
    for (int i = 0; i != 3; ++i) scene.object(*ontic::spawn_into(scene, Top{}))->add<Fuse>(scene);
    ontic::update(scene, 1);
    EXPECT_EQ(scene.engine().first_root(), nullptr);
}

TEST(Scene, ABehaviourMayRemoveItself) {
    struct Once : ontic::Behaviour {
        void update(SceneObject& object, float /*seconds*/) override { object.remove(this); }
    };
    SceneTree tree;
    SceneObject& object = tree.create();
    object.add<Once>();
    const Spinner& next = object.add<Spinner>();
    tree.update(1);
    EXPECT_EQ(next.turns, 1);
    EXPECT_EQ(object.get<Once>(), nullptr);
}

TEST(Scene, AChain100000DeepIsDestroyed) {
    struct Link {};
    Scene scene;
    std::vector<Entity> chain(100'000);
    ontic::spawn_n(scene, chain, [](std::size_t) { return Link{}; }).value();
    for (std::size_t i = 1; i != chain.size(); ++i)
        ontic::set_parent(scene, chain[i], chain[i - 1]).value();
    ASSERT_TRUE(ok(ontic::remove_from(scene, chain[50'000])));
    scene.engine().destroy(*scene.object(chain[0]));
    EXPECT_FALSE(ontic::alive(scene, chain[49'999]) || ontic::alive(scene, chain.back()));
}

} // namespace scene_test
