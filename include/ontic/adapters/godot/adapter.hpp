#pragma once

#include <ontic/adapters/godot/scene.hpp>
#include <ontic/ops/detail/deferral.hpp>
#include <ontic/query/detail/typed_query.hpp>

#include <optional>
#include <type_traits>
#include <utility>

// A Godot scene's entities are objects with plain data, which become nodes when it is saved.

namespace ontic::detail::tscn {

template <class C>
inline constexpr bool converted = requires { typename godot::Conversion<C>::Native; };

/// The type as which a `C` is kept.
template <class C>
struct Stored : std::type_identity<C> {};
template <class C>
    requires converted<C>
struct Stored<C> : std::type_identity<typename godot::Conversion<C>::Native> {};

/// Whether a query's term needs the entity to have a `Transform`.
template <class Term, class Transform>
inline constexpr bool needs =
    Term::required && std::is_same_v<typename Stored<typename Term::Component>::type, Transform>;

/// While one exists, its name is that of a kind that the program reads or spawns on some scene, and
/// so is not taken for a misspelling of another.
class ProgramKind {
public:
    explicit ProgramKind(std::string_view name) noexcept;
    ProgramKind(const ProgramKind&) = delete;
    ProgramKind& operator=(const ProgramKind&) = delete;
    ~ProgramKind();

    static bool exists(std::string_view name) noexcept;

private:
    std::string_view name_;
    mutable const ProgramKind* next_ = nullptr;
};

template <class Tag>
inline const ProgramKind program_kind{codec_of<Tag>.name};

} // namespace ontic::detail::tscn

template <>
struct ontic::Adapter<ontic::godot::Scene> {
    using Scene = godot::Scene;
    using Id = Entity;

private:
    using Access = detail::tscn::SceneAccess;
    using Inner = Adapter<GameObjects<detail::tscn::Objects>>;

    template <class C>
    static constexpr bool converted = detail::tscn::converted<C>;

public:
    static constexpr bool queries_on_one_thread = Inner::queries_on_one_thread;
    static constexpr bool hides_components = true;
    static constexpr bool queries_parents = true;

    static std::uint64_t to_bits(Entity entity) noexcept { return entity.bits(); }
    static Entity from_bits(std::uint64_t bits) noexcept { return Entity::from_bits(bits); }

    static Result<Entity> create(Scene& scene) { return Inner::create(Access::objects(scene)); }
    static void destroy(Scene& scene, Entity entity) {
        Inner::destroy(Access::objects(scene), entity);
    }
    static bool alive(const Scene& scene, Entity entity) noexcept {
        return Inner::alive(Access::objects(scene), entity);
    }

    template <class C>
    static Result<void> set(Scene& scene, Entity entity, C value) {
        if constexpr (converted<C>) {
            using Native = typename godot::Conversion<C>::Native;
            const Native* held = find<Native>(scene, entity);
            if (held == nullptr) {
                Result<void> known =
                    Access::check_known(scene, entity, detail::type_info_of<Native>);
                if (!known) return known;
            }
            Native native = held != nullptr ? *held : Native{};
            godot::Conversion<C>::write(value, native);
            return set(scene, entity, std::move(native));
        } else {
            if constexpr (std::is_same_v<C, ObjectName>) {
                const std::optional<C> before = read<C>(scene, entity);
                if (before && before->value == value.value) return {};
                if (Result<void> own = Access::check_own(scene, entity); !own) return own;
            } else if (find<C>(scene, entity) == nullptr) {
                Access::adding(scene, detail::tscn::codec_of<C>);
            }
            if constexpr (detail::tscn::codec_of<C>.is_kind_tag)
                static_cast<void>(&detail::tscn::program_kind<C>);
            // What the old value releases may use the backend.
            const detail::QueryGuard running{&scene, detail::signature_of<Scene>, &report};
            return Inner::set(Access::objects(scene), entity, std::move(value));
        }
    }

    template <class C>
        requires(!converted<C> && !std::is_same_v<C, ObjectName>)
    static C* find(Scene& scene, Entity entity) {
        return Inner::find<C>(Access::objects(scene), entity);
    }
    template <class C>
    static std::optional<C> read(Scene& scene, Entity entity) {
        if constexpr (converted<C>) {
            const auto* held = find<typename godot::Conversion<C>::Native>(scene, entity);
            return held != nullptr ? std::optional<C>{godot::Conversion<C>::read(*held)}
                                   : std::nullopt;
        } else {
            return Inner::read<C>(Access::objects(scene), entity);
        }
    }

    template <class C>
    static Result<void> erase(Scene& scene, Entity entity) {
        if constexpr (converted<C>) {
            return erase<typename godot::Conversion<C>::Native>(scene, entity);
        } else {
            if constexpr (std::is_same_v<C, ObjectName>) {
                if (Result<void> own = Access::check_own(scene, entity); !own) return own;
            } else {
                Access::erasing(scene, entity, detail::tscn::codec_of<C>);
            }
            return Inner::erase<C>(Access::objects(scene), entity);
        }
    }

    template <class F>
    static void for_each_id(Scene& scene, F visit) {
        Inner::for_each_id(Access::objects(scene), visit);
    }

    /// It tests each entity, like any other query. It is here for what it logs.
    template <class... Terms>
        requires((detail::tscn::needs<Terms, godot::Transform2D> ||
                  detail::tscn::needs<Terms, godot::Transform3D>) ||
                 ...)
    static detail::TestEachEntity cursor(Scene& scene) {
        log_unknown<godot::Transform2D, Terms...>(scene);
        log_unknown<godot::Transform3D, Terms...>(scene);
        return {};
    }

    template <class... Known, class F>
    static void for_each_other_component(Scene& scene, F visit) {
        Inner::for_each_other_component<typename detail::tscn::Stored<Known>::type...>(
            Access::objects(scene), visit);
    }

    static std::optional<Entity> parent(Scene& scene, Entity entity) {
        return Inner::parent(Access::objects(scene), entity);
    }
    template <class F>
    static void for_each_child(Scene& scene, Entity entity, F visit) {
        Inner::for_each_child(Access::objects(scene), entity, visit);
    }
    static Result<void> set_parent(Scene& scene, Entity entity, std::optional<Entity> above,
                                   std::size_t position) {
        if (Result<void> own = Access::check_own(scene, entity); !own) return own;
        Result<void> done = Inner::set_parent(Access::objects(scene), entity, above, position);
        if (done) Access::moved(scene, entity);
        return done;
    }

    static Context& context(Scene& scene) noexcept {
        return Inner::context(Access::objects(scene));
    }

private:
    template <class T>
    static bool allows([[maybe_unused]] Scene& scene, [[maybe_unused]] Entity entity) {
        if constexpr (T::required || T::match == Match::without)
            return detail::Raw<Scene>::has<typename T::Component>(scene, entity) == T::required;
        return true;
    }

    /// Logs the entities that a query passes over only because their `Transform` is unknown.
    template <class Transform, class... Terms>
    static void log_unknown([[maybe_unused]] Scene& scene) {
        if constexpr ((detail::tscn::needs<Terms, Transform> || ...)) {
            Access::log_unknown(scene, detail::type_info_of<Transform>, [](Scene& in, Entity id) {
                return ((detail::tscn::needs<Terms, Transform> || allows<Terms>(in, id)) && ...);
            });
        }
    }

    static void report(void* scene, Entity entity, const Error& error) noexcept {
        detail::ContextAccess::skipped(context(*static_cast<Scene*>(scene))).add(entity, error);
    }
};
