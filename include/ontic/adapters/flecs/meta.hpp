#pragma once

#include <ontic/adapters/flecs/state.hpp>
#include <ontic/type/detail/describe.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>

// Tells Flecs's meta addon what reflection sees, for its JSON and its explorer. A member that it
// has no form for is left out, and a type that the game has described itself is left alone.

namespace ontic::detail {

#ifdef FLECS_META

/// Flecs gives the functions of an opaque type no context, so each type of list has its own.
struct FlecsList {
    const TypeInfo* type;
    EcsOpaque (*form)(ecs_entity_t as_type) noexcept;
};

/// Picks the lists and optionals that Flecs can fill. It aborts on reading into one whose elements
/// it can't have made.
struct IsFlecsList {
    template <class T>
    static constexpr bool is_list = from_std<T> && type_sort<T> == TypeSort::collection &&
                                    requires(T& list) { list.data()[0], list.resize(0); };

    template <class T>
    static constexpr bool picks = [] {
        if constexpr (is_list<T> || is_optional<T>) {
            using Element = typename T::value_type;
            return std::is_default_constructible_v<Element> && !std::is_const_v<Element> &&
                   (is_optional<T> || std::is_nothrow_move_constructible_v<Element>);
        }
        return false;
    }();

    template <class T>
    static constexpr auto inside() noexcept {
        if constexpr (picks<T> || type_sort<T> == TypeSort::array ||
                      (std::is_class_v<T> && Record<T>)) {
            return stored_types<T>();
        } else {
            return List<>{};
        }
    }
};

class FlecsMeta {
public:
    /// The world must not be deferring.
    FlecsMeta(ecs_world_t* world, FlecsState& state) noexcept : world_(world), state_(state) {}

    template <class C>
    void describe_component([[maybe_unused]] ecs_entity_t id) {
        if constexpr (std::is_class_v<C> && !std::is_empty_v<C> && Record<C>) {
            static constexpr auto lists = []<class... T>(List<T...>) {
                return std::array<FlecsList, sizeof...(T)>{
                    FlecsList{&type_info_of<T>, &list_form<T>}...};
            }(select_types<IsFlecsList, C>());
            describe_component(cautious_type<C>()(), id, lists);
        }
    }

    void describe_component(const Type& type, ecs_entity_t id,
                            std::span<const FlecsList> lists = {}) {
        lists_ = lists;
        if (is_record(type) && ecs_lookup(world_, "flecs.meta") != 0 && !is_described(id))
            add_members(type, id);
    }

private:
    static bool is_record(const Type& type) noexcept {
        return !type.members().empty() && !type.counted;
    }

    [[nodiscard]] bool is_described(ecs_entity_t id) const noexcept {
        return id != 0 && ecs_has_id(world_, id, ecs_id(EcsType));
    }

    static ecs_entity_t number(const Type& type) noexcept {
        const ecs_entity_t with_sign[] = {flecs::I8, flecs::I16, flecs::I32, flecs::I64};
        const ecs_entity_t without[] = {flecs::U8, flecs::U16, flecs::U32, flecs::U64};
        if (type.size() > 8) return 0;
        if (type.number == Number::boolean) return flecs::Bool;
        if (type.number == Number::real) return type.size() == 4 ? flecs::F32 : flecs::F64;
        const bool has_sign =
            type.character ? std::is_signed_v<char> : type.number == Number::integer;
        return (has_sign ? with_sign : without)[type.size() == 8 ? 3 : type.size() / 2];
    }

    /// The type of a member, or 0. That is also what a type finds of itself while it is being made.
    ecs_entity_t id_for(const Type& type) {
        if (type.numeric && type.naming.name.empty()) return number(type);
        if (void* known = state_.described.find_type(*type.identity))
            return static_cast<FlecsType*>(known)->id;
        FlecsType& made = state_.own_types.emplace_back(FlecsType{0, nullptr});
        state_.described.insert(type.identity->signature, type.identity, &made);
        const ecs_entity_t id = make(type);
        made.id = is_described(id) ? id : 0;
        return made.id;
    }

    ecs_entity_t make(const Type& type) {
        if (type.numeric || is_record(type)) {
            if (const ecs_entity_t own = games_own(type); own != 0) return own;
            // Flecs writes no JSON at all for an enum's value without a name, such as two flags.
            return type.numeric ? number(type) : add_members(type, sized(type));
        }
        if (type.sort == TypeSort::reference && !type.engine_id) return opaque(type, entity_form());
        if (same_type(*type.identity, type_info_of<std::string>))
            return opaque(type, string_form());
        if (type.sort == TypeSort::array) {
            ecs_array_desc_t array = {0, id_for(type.element()),
                                      static_cast<std::int32_t>(type.length)};
            if (array.type == 0 || array.count == 0) return 0;
            array.entity = sized(type);
            return ecs_array_init(world_, &array);
        }
        for (const FlecsList& list : lists_) {
            if (!same_type(*list.type, *type.identity)) continue;
            const ecs_vector_desc_t vector = {0, id_for(type.element())};
            return vector.type != 0 ? opaque(type, list.form(ecs_vector_init(world_, &vector))) : 0;
        }
        return 0;
    }

    /// The game's own description, or 0.
    [[nodiscard]] ecs_entity_t games_own(const Type& type) const {
        if (type.identity->file_local) return 0;
        const std::string name{type.spelling};
        const ecs_entity_t own = ecs_lookup_path_w_sep(world_, 0, name.c_str(), "::", "::", false);
        return is_described(own) ? own : 0;
    }

    ecs_entity_t sized(const Type& type) {
        ecs_component_desc_t component = {};
        component.entity = ecs_new(world_);
        component.type.size = static_cast<ecs_size_t>(type.size());
        component.type.alignment = static_cast<ecs_size_t>(type.alignment());
        return ecs_component_init(world_, &component);
    }

    ecs_entity_t add_members(const Type& type, ecs_entity_t id) {
        for (const TypeMember& member : type.members()) {
            const std::string name{member.identifier};
            ecs_struct_desc_t record = {};
            record.entity = id;
            record.members[0].name = name.c_str();
            record.members[0].type = id_for(member.type());
            record.members[0].use_offset = true;
            record.members[0].offset = static_cast<std::int32_t>(offset_in(type, member));
            if (record.members[0].type != 0) ecs_struct_init(world_, &record);
        }
        return id;
    }

    ecs_entity_t opaque(const Type& type, const EcsOpaque& form) {
        const ecs_opaque_desc_t description = {sized(type), form};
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
            const ecs_entity_t type =
                FlecsMeta{world, *FlecsState::find(world)}.id_for(cautious_type<Element>()());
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
    std::span<const FlecsList> lists_;
};

#endif

} // namespace ontic::detail
