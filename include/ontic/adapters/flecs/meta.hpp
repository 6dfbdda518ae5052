#pragma once

#include <ontic/adapters/flecs/state.hpp>
#include <ontic/type/detail/value.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

// Tells Flecs's meta addon what reflection sees, for its JSON and its explorer. A member that it
// has no form for is left out, and a type that the game has described itself is left alone.

namespace ontic::detail {

#ifdef FLECS_META

class FlecsMeta {
public:
    /// The world must not be deferring.
    FlecsMeta(ecs_world_t* world, FlecsState& state) noexcept : world_(world), state_(state) {}

    template <class C>
    void describe_component(ecs_entity_t id) {
        if constexpr (is_record<C>) {
            if (ecs_lookup(world_, "flecs.meta") != 0 && !is_described(id)) add_members<C>(id);
        }
    }

private:
    template <class T>
    static constexpr bool is_record = [] {
        if constexpr (std::is_class_v<T> && !std::is_empty_v<T> && !std::is_same_v<T, Entity>)
            return Record<T> && !CompilerCounted<T>;
        return false;
    }();

    template <class T>
    static constexpr bool is_list = from_std<T> && requires(T& list) {
        list.data()[0];
        list.resize(0);
    };
    template <class T>
    static constexpr bool is_array =
        std::is_array_v<T> || (from_std<T> && requires(T& list) { list.fill(list[0]); });

    /// Flecs aborts on reading into a list whose elements it can't have made.
    template <class T>
    static constexpr bool is_fillable() noexcept {
        if constexpr (is_list<T> || is_optional<T>) {
            using Element = typename T::value_type;
            return std::is_default_constructible_v<Element> && !std::is_const_v<Element> &&
                   (is_optional<T> || std::is_nothrow_move_constructible_v<Element>);
        }
        return false;
    }

    [[nodiscard]] bool is_described(ecs_entity_t id) const noexcept {
        return id != 0 && ecs_has_id(world_, id, ecs_id(EcsType));
    }

    template <class T>
    static ecs_entity_t number() noexcept {
        const ecs_entity_t with_sign[] = {flecs::I8, flecs::I16, flecs::I32, flecs::I64};
        const ecs_entity_t without[] = {flecs::U8, flecs::U16, flecs::U32, flecs::U64};
        if constexpr (sizeof(T) > 8) {
            return 0;
        } else if constexpr (std::is_same_v<T, bool>) {
            return flecs::Bool;
        } else if constexpr (std::is_floating_point_v<T>) {
            return sizeof(T) == 4 ? flecs::F32 : flecs::F64;
        } else {
            return (std::is_signed_v<T> ? with_sign : without)[sizeof(T) == 8 ? 3 : sizeof(T) / 2];
        }
    }

    /// The type of a member, or 0. That is also what a type finds of itself while it is being made.
    template <class T>
    ecs_entity_t type_of() {
        if constexpr (std::is_arithmetic_v<T>) {
            return number<T>();
        } else {
            if (void* known = state_.described.find_type<T>())
                return static_cast<FlecsType*>(known)->id;
            FlecsType& made = state_.own_types.emplace_back(FlecsType{0, nullptr});
            state_.described.insert(signature_of<T>, &type_info_of<T>, &made);
            const ecs_entity_t id = make<T>();
            made.id = is_described(id) ? id : 0;
            return made.id;
        }
    }

    template <class T>
    ecs_entity_t make() {
        if constexpr (std::is_enum_v<T>) {
            // Flecs writes no JSON at all for a value without a name, such as two flags.
            const ecs_entity_t own = games_own<T>();
            return own != 0 ? own : number<std::underlying_type_t<T>>();
        } else if constexpr (std::is_same_v<T, Entity>) {
            return opaque<T>(entity_form());
        } else if constexpr (std::is_same_v<T, std::string>) {
            return opaque<T>(string_form());
        } else if constexpr (is_array<T>) {
            using Element = std::remove_cvref_t<decltype(std::declval<T&>()[0])>;
            ecs_array_desc_t array = {0, type_of<Element>(), sizeof(T) / sizeof(Element)};
            if (array.type == 0 || array.count == 0) return 0;
            array.entity = sized<T>();
            return ecs_array_init(world_, &array);
        } else if constexpr (is_fillable<T>()) {
            const ecs_vector_desc_t vector = {0,
                                              type_of<std::remove_cv_t<typename T::value_type>>()};
            return vector.type != 0 ? opaque<T>(list_form<T>(ecs_vector_init(world_, &vector))) : 0;
        } else if constexpr (is_record<T>) {
            const ecs_entity_t own = games_own<T>();
            return own != 0 ? own : add_members<T>(sized<T>());
        } else {
            return 0;
        }
    }

    /// The game's own description, or 0.
    template <class T>
    [[nodiscard]] ecs_entity_t games_own() const {
        const std::string name{type_name<T>};
        const ecs_entity_t own = ecs_lookup_path_w_sep(world_, 0, name.c_str(), "::", "::", false);
        return !file_local<T> && is_described(own) ? own : 0;
    }

    template <class T>
    ecs_entity_t sized() {
        ecs_component_desc_t component = {};
        component.entity = ecs_new(world_);
        component.type.size = sizeof(T);
        component.type.alignment = alignof(T);
        return ecs_component_init(world_, &component);
    }

    template <class T>
    ecs_entity_t add_members(ecs_entity_t id) {
        const T& whole = unbuilt<T>.value; // Only addresses are taken.
        for_each_member(whole, [&]<class M>(std::string_view field, const M& member) {
            const std::string name{field};
            ecs_struct_desc_t record = {};
            record.entity = id;
            record.members[0].name = name.c_str();
            record.members[0].type = type_of<std::remove_cv_t<M>>();
            record.members[0].use_offset = true;
            record.members[0].offset =
                static_cast<std::int32_t>(reinterpret_cast<std::uintptr_t>(std::addressof(member)) -
                                          reinterpret_cast<std::uintptr_t>(std::addressof(whole)));
            if (record.members[0].type != 0) ecs_struct_init(world_, &record);
        });
        return id;
    }

    template <class T>
    ecs_entity_t opaque(const EcsOpaque& form) {
        const ecs_opaque_desc_t description = {sized<T>(), form};
        return ecs_opaque_init(world_, &description);
    }

    // The casts below are sound because Flecs calls a form only on values of the type that has it.

    static EcsOpaque entity_form() noexcept {
        EcsOpaque form = {};
        form.as_type = flecs::Entity;
        form.serialize = [](const ecs_serializer_t* out, const void* value) {
            const Entity entity = *static_cast<const Entity*>(value);
            auto* world = const_cast<ecs_world_t*>(out->world); // Sound: it is only read.
            ecs_entity_t id = entity.bits() & ~flecs_id_layout.any_lap();
            if (!entity || !ecs_is_valid(world, id) ||
                FlecsState::entity_of(FlecsState::find(world), world, id) != entity)
                id = 0;
            return out->value(flecs::Entity, &id);
        };
        form.assign_entity = [](void* value, ecs_world_t* world, ecs_entity_t id) {
            *static_cast<Entity*>(value) =
                id != 0 ? FlecsState::entity_of(FlecsState::find(world), world, id) : Entity{};
        };
        return form;
    }

    static EcsOpaque string_form() noexcept {
        EcsOpaque form = {};
        form.as_type = flecs::String;
        form.serialize = [](const ecs_serializer_t* out, const void* value) {
            const char* text = static_cast<const std::string*>(value)->c_str();
            return out->value(flecs::String, static_cast<const void*>(&text));
        };
        form.assign_string = [](void* value, const char* text) {
            *static_cast<std::string*>(value) = text != nullptr ? text : "";
        };
        return form;
    }

    /// An optional is a list of at most one value.
    template <class T>
    static EcsOpaque list_form(ecs_entity_t as_type) noexcept {
        using Element = std::remove_cv_t<typename T::value_type>;
        EcsOpaque form = {};
        form.as_type = as_type;
        form.count = [](const void* value) -> std::size_t {
            if constexpr (is_optional<T>) {
                return static_cast<const T*>(value)->has_value() ? 1 : 0;
            } else {
                return static_cast<const T*>(value)->size();
            }
        };
        form.serialize = [](const ecs_serializer_t* out, const void* value) {
            auto* world = const_cast<ecs_world_t*>(out->world); // Only what is known is looked up.
            const ecs_entity_t type = FlecsMeta{world, *FlecsState::find(world)}.type_of<Element>();
            const T& list = *static_cast<const T*>(value);
            if constexpr (is_optional<T>) {
                return list ? out->value(type, std::addressof(*list)) : 0;
            } else {
                for (const Element& element : list) {
                    if (out->value(type, std::addressof(element)) != 0) return -1;
                }
                return 0;
            }
        };
        form.resize = [](void* value, std::size_t size) {
            if constexpr (!is_optional<T>) {
                static_cast<T*>(value)->resize(size);
            } else if (size == 0) {
                static_cast<T*>(value)->reset();
            }
        };
        form.ensure_element = [](void* value, [[maybe_unused]] std::size_t index) -> void* {
            T& list = *static_cast<T*>(value);
            if constexpr (is_optional<T>) {
                return std::addressof(list ? *list : list.emplace());
            } else {
                if (list.size() <= index) list.resize(index + 1);
                return std::addressof(list[index]);
            }
        };
        return form;
    }

    ecs_world_t* world_;
    FlecsState& state_;
};

#endif

} // namespace ontic::detail
