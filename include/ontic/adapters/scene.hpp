#pragma once

#include <ontic/adapters/objects.hpp>
#include <ontic/core/detail/ranked_list.hpp>
#include <ontic/ops/detail/deferral.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// A small tree of named objects that own polymorphic behaviours, as a backend.

namespace ontic {

class SceneObject;

/// The base of the classes that an object owns.
class Behaviour {
public:
    Behaviour() = default;
    Behaviour(const Behaviour&) = delete;
    Behaviour& operator=(const Behaviour&) = delete;
    virtual ~Behaviour() = default;

    virtual void update(SceneObject& /*object*/, float /*seconds*/) {}

private:
    friend class SceneObject;

    bool removed_ = false;
};

class SceneObject {
public:
    SceneObject(const SceneObject&) = delete;
    SceneObject& operator=(const SceneObject&) = delete;

    /// Null for a root, as are the others where there is none.
    [[nodiscard]] SceneObject* parent() const noexcept { return parent_; }
    [[nodiscard]] SceneObject* first_child() const noexcept { return children_.first; }
    [[nodiscard]] SceneObject* next_sibling() const noexcept { return next_; }

    template <std::derived_from<Behaviour> T, class... Argument>
    T& add(Argument&&... arguments) {
        auto made = std::make_unique<T>(std::forward<Argument>(arguments)...);
        T& added = *made;
        behaviours_.push_back(std::move(made));
        return added;
    }

    /// The first behaviour that is a `T`, or null.
    template <class T>
    [[nodiscard]] T* get() const noexcept {
        for (const std::unique_ptr<Behaviour>& behaviour : behaviours_) {
            auto* found = dynamic_cast<T*>(behaviour.get());
            if (found != nullptr && !behaviour->removed_) return found;
        }
        return nullptr;
    }

    /// Destroys one of its behaviours; during the object's update, when that ends. Null is passed
    /// over.
    void remove(const Behaviour* behaviour) noexcept;

    std::string name;
    ObjectData data;

private:
    friend class SceneTree;

    struct Siblings {
        SceneObject* first = nullptr;
        SceneObject* last = nullptr;
        /// Their addresses. It is made when a position is asked for, and can be dropped at any
        /// time.
        std::unique_ptr<detail::RankedList> ranks;
    };

    SceneObject() = default;
    ~SceneObject() = default;

    void update(float seconds);

    std::vector<std::unique_ptr<Behaviour>> behaviours_;
    Siblings children_;
    SceneObject* parent_ = nullptr;
    SceneObject* previous_ = nullptr;
    SceneObject* next_ = nullptr;
    detail::RankedList::Index slot_ = 0; ///< In its parent's ranks.
    bool updating_ = false;
};

/// The engine of a `Scene`, which its mappings name. It owns the objects.
class SceneTree {
public:
    using Object = SceneObject;

    SceneTree() noexcept = default;
    SceneTree(const SceneTree&) = delete;
    SceneTree& operator=(const SceneTree&) = delete;
    ~SceneTree();

    [[nodiscard]] SceneObject* first_root() const noexcept { return roots_.first; }

    /// The object at a path of names from a root, such as "tank/turret", or null.
    [[nodiscard]] SceneObject* find(std::string_view path) const noexcept;

    /// The object after `object`, depth first through all the trees, or null.
    [[nodiscard]] static SceneObject* next(const SceneObject& object) noexcept;

    /// Updates every behaviour, parents' first. They must add, remove and move no objects.
    void update(float seconds);

    // What GameObjects asks of an engine.
    SceneObject& create();
    void destroy(SceneObject& object) noexcept;
    static ObjectData& data(SceneObject& object) noexcept { return object.data; }
    static ObjectData* find_data(SceneObject& object) noexcept { return &object.data; }
    static SceneObject* parent(SceneObject& object) noexcept { return object.parent_; }
    void set_parent(SceneObject& child, SceneObject* above, SceneObject* before) noexcept;
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    static SceneObject* sibling_at(SceneObject& above, SceneObject& child,
                                   std::size_t position) noexcept;
    template <class F>
    static void for_each_child(SceneObject& object, F visit) {
        for (SceneObject* child = object.first_child(); child != nullptr; child = child->next_)
            visit(*child);
    }
    static const std::string& name(SceneObject& object) noexcept { return object.name; }
    static void set_name(SceneObject& object, std::string text) noexcept {
        object.name = std::move(text);
    }

private:
    void link(SceneObject& child, SceneObject* above, SceneObject* before) noexcept;
    void unlink(SceneObject& child) noexcept;

    /// Puts a child at this position in the list's ranks, or drops them.
    static void rank(SceneObject::Siblings& list, SceneObject& child,
                     std::size_t position) noexcept;

    SceneObject::Siblings roots_;
    std::size_t size_ = 0;
};

/// A scene in which these kinds' fields' categories decide mappings.
template <class... K>
using BasicScene = GameObjects<SceneTree, K...>;
using Scene = BasicScene<>;

/// Updates the scene's behaviours as one running query, so that they may use Ontic on it.
template <class... K>
void update(BasicScene<K...>& scene, float seconds) {
    const typename detail::Deferral<BasicScene<K...>>::Scope running{scene};
    scene.engine().update(seconds);
}

} // namespace ontic
