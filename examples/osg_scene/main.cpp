// Kinds as nodes of OpenSceneGraph, which works out their places and bounds.

#include "engine.hpp"

#include <ontic/ontic.hpp>

#include <osg/ComputeBoundsVisitor>
#include <osg/ShapeDrawable>

#include <cstdio>

struct Place {
    float x = 0;
    float y = 0;
};
struct Cube {
    float side = 1;
};
struct Speed {
    float x = 0;
};

struct Part {
    ontic::ObjectName name;
    Place place;
    Cube cube;
    std::optional<Speed> speed; // has no mapping, so it is kept as plain data
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"cube">(ontic::category<"rendering">));
};

template <>
struct ontic::Mapping<OsgEngine, Place> : AsPosition<Place> {};

/// Each component of this category is a drawable under the node, named after its type.
template <>
struct ontic::CategoryMapping<OsgEngine, "rendering"> {
    using Object = OsgEngine::Object;

    template <class C>
    static osg::ShapeDrawable* drawable(Object& node) {
        for (unsigned i = 0; i != node.getNumChildren(); ++i) {
            auto* found = dynamic_cast<osg::ShapeDrawable*>(node.getChild(i));
            if (found != nullptr && found->getName() == typeid(C).name()) return found;
        }
        return nullptr;
    }
    template <class C>
    static void write(OsgEngine& engine, Object& node, C shape) {
        const osg::ref_ptr<osg::ShapeDrawable> made =
            new osg::ShapeDrawable{new osg::Box{{}, shape.side}};
        made->setName(typeid(C).name());
        erase<C>(engine, node);
        node.addChild(made);
    }
    template <class C>
    static std::optional<C> read(OsgEngine& /*engine*/, Object& node) {
        osg::ShapeDrawable* found = drawable<C>(node);
        if (found == nullptr) return std::nullopt;
        return C{2 * static_cast<osg::Box*>(found->getShape())->getHalfLengths().x()};
    }
    template <class C>
    static void erase(OsgEngine& /*engine*/, Object& node) {
        if (osg::ShapeDrawable* found = drawable<C>(node)) node.removeChild(found);
    }
};

int main() {
    ontic::GameObjects<OsgEngine, Part> scene;
    const ontic::Entity tank =
        ontic::spawn_into(scene, Part{{"tank"}, {0, 0}, {4}, Speed{3}}).value();
    const ontic::Entity turret =
        ontic::spawn_into(scene, Part{{"turret"}, {1, 3}, {2}, {}}).value();
    ontic::set_parent(scene, turret, tank).value();

    for (int frame = 0; frame != 2; ++frame)
        ontic::each(scene, [](Place& place, const Speed& speed) { place.x += speed.x; });

    osg::Node& node = *scene.object(turret);
    const osg::Vec3d at = node.getWorldMatrices().front().getTrans();
    std::printf("%s is under %s, at %g, %g\n", node.getName().c_str(),
                node.getParent(0)->getName().c_str(), at.x(), at.y());

    osg::ComputeBoundsVisitor bounds;
    scene.engine().root->accept(bounds);
    const osg::BoundingBox& box = bounds.getBoundingBox();
    std::printf("the scene spans %g to %g, and %g to %g\n", double{box.xMin()}, double{box.xMax()},
                double{box.yMin()}, double{box.yMax()});

    scene.engine().root->removeChild(scene.object(tank)); // the engine's own code
    std::printf("the turret is %s\n", ontic::alive(scene, turret) ? "alive" : "gone");
}
