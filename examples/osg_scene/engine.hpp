#pragma once

#include <ontic/adapters/objects.hpp>

#include <osg/PositionAttitudeTransform>

#include <optional>
#include <string>

// What GameObjects needs of OpenSceneGraph: each object is a transform node under one root.

class OsgEngine {
public:
    using Object = osg::PositionAttitudeTransform;

    /// The node's user data.
    struct Extra : osg::Referenced {
        ontic::ObjectData data;
        bool placed = true; ///< A node always has a position, and an entity need not.
    };

    Object& create() {
        const osg::ref_ptr<Object> node = new Object;
        extra(*node).placed = false;
        root->addChild(node);
        return *node;
    }
    static void destroy(Object& node) { node.getParent(0)->removeChild(&node); }

    static Extra* find_extra(Object& node) { return dynamic_cast<Extra*>(node.getUserData()); }
    static Extra& extra(Object& node) {
        if (find_extra(node) == nullptr) node.setUserData(new Extra);
        return *find_extra(node);
    }
    static ontic::ObjectData& data(Object& node) { return extra(node).data; }
    static ontic::ObjectData* find_data(Object& node) {
        Extra* found = find_extra(node);
        return found != nullptr ? &found->data : nullptr;
    }

    static Object* parent(Object& node) {
        return node.getNumParents() != 0 ? dynamic_cast<Object*>(node.getParent(0)) : nullptr;
    }
    void set_parent(Object& node, Object* above, Object* before) const {
        const osg::ref_ptr<Object> kept = &node;
        destroy(node);
        osg::Group& group = above != nullptr ? *above : *root;
        group.insertChild(before != nullptr ? group.getChildIndex(before) : group.getNumChildren(),
                          kept);
    }
    static void for_each_child(Object& node, auto visit) {
        for (unsigned i = 0; i != node.getNumChildren(); ++i) {
            if (auto* child = dynamic_cast<Object*>(node.getChild(i))) visit(*child);
        }
    }

    static const std::string& name(Object& node) { return node.getName(); }
    static void set_name(Object& node, const std::string& text) { node.setName(text); }

    osg::ref_ptr<osg::Group> root = new osg::Group;
};

/// Keeps any component with an `x` and a `y` as the node's position.
template <class C>
struct AsPosition {
    using Object = OsgEngine::Object;

    static void write(OsgEngine& /*engine*/, Object& node, C at) {
        node.setPosition({at.x, at.y, node.getPosition().z()});
        OsgEngine::extra(node).placed = true;
    }
    static std::optional<C> read(OsgEngine& /*engine*/, Object& node) {
        if (!OsgEngine::extra(node).placed) return std::nullopt;
        return C{static_cast<float>(node.getPosition().x()),
                 static_cast<float>(node.getPosition().y())};
    }
    static void erase(OsgEngine& /*engine*/, Object& node) {
        node.setPosition({});
        OsgEngine::extra(node).placed = false;
    }
};
