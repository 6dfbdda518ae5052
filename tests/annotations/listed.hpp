#pragma once

#include "common.hpp"

#include <cstdint>
#include <optional>
#include <string>

// The types of annotated.hpp, in C++20.

namespace game {

enum class Pace : std::int16_t { walk, run, warp = 1000 };

} // namespace game

template <>
inline constexpr auto ontic::attributes_of<game::Pace> =
    ontic::attributes(ontic::name<"Gait">, ontic::enumerator<game::Pace::run, "sprint">,
                      ontic::enumerator<game::Pace::warp>);

namespace game {

struct Crate {
    RigidBody body;
    Transform transform;
    Bounds bounds;
    Mesh mesh;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"body">(ontic::category<"physics">, ontic::needs<Transform>),
        ontic::field<"bounds">(ontic::computed<"transform">(bounds_of)),
        ontic::field<"mesh">(ontic::lazy(build_mesh), ontic::needs_category<"physics">));
};

struct Paint {
    std::int32_t colour = 0;
    std::int32_t wetness = 0;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::share, ontic::name<"Colour">, ontic::version<4>,
                          ontic::field<"wetness">(ontic::transient));
};

template <class T>
struct Range {
    T low = 0, high = 0;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::by_name, ontic::field<"high">(ontic::name<"top">));
};

struct Pouch {
    std::int32_t gems = 2;
};

class Purse : public Pouch {
    std::int32_t coins_ = 5;
    std::int32_t counted_ = 6;
    std::int32_t notes_ = 7;

public:
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::members(ontic::member<"gems">(&Purse::gems), ontic::member<"coins">(&Purse::coins_),
                       ontic::member<"counted">(&Purse::counted_),
                       ontic::member<"notes_">([](auto& purse) -> auto& { return purse.notes_; })),
        ontic::field<"gems">(ontic::name<"stones">), ontic::field<"coins">(ontic::name<"gold">),
        ontic::field<"counted">(ontic::transient), ontic::field<"notes_">(ontic::name<"bills">));
};

struct Unit {
    Transform transform;
    std::int32_t health = 100;
    std::int32_t score = 0;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"health">(ontic::on<Damage>(take_damage), ontic::tracked,
                               ontic::description<"Hit points">),
        ontic::field<"score">(ontic::merge([](std::int32_t a, std::int32_t b) { return a + b; })));
};

struct Hero {
    Unit unit;
    Vec home;
    Vec goal;
    Paint paint;
    Range<float> reach;
    Purse purse;
    Pace pace = Pace::walk;
    std::optional<std::string> title;
    float fraction = 0;
    std::int32_t scratch = 0;
    std::int32_t doubled = 0;
    ontic::Asset<Texture> skin;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::was<"Champion">, ontic::field<"unit">(ontic::flatten, ontic::category<"gameplay">),
        ontic::field<"health">(ontic::category<"vital">),
        ontic::field<"home">(ontic::by_name, ontic::keep, ontic::category<"ai">),
        ontic::field<"goal">(ontic::by_name, ontic::split, ontic::reads_in<"steer">),
        ontic::field<"pace">(
            ontic::state_machine(ontic::transition<Damage>(ontic::any_state, Pace::warp))),
        ontic::field<"title">(ontic::name<"rank">, ontic::category<"listed">),
        ontic::field<"fraction">(ontic::was<"percent">, ontic::version<2>,
                                 ontic::upgrade<1>([](float percent) { return percent / 100; })),
        ontic::field<"scratch">(ontic::transient),
        ontic::field<"doubled">(ontic::custom([](auto& backend, auto id, std::int32_t value) {
            return ontic::set(backend, id, ontic::Named<"doubled", std::int32_t>{value * 2});
        })),
        ontic::field<"skin">(ontic::asset<"hero.png">));
};

} // namespace game
