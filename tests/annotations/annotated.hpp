#pragma once

#include "common.hpp"

#include <cstdint>
#include <optional>
#include <string>

// The types of listed.hpp, in C++26.

// clang-format off
namespace game {

static_assert(ONTIC_ANNOTATIONS, "compile with -std=c++26 -freflection");

struct Crate {
    [[=ontic::category<"physics">, =ontic::needs<Transform>]] RigidBody body;
    Transform transform;
    [[=ontic::computed<"transform">(bounds_of)]] Bounds bounds;
    [[=ontic::lazy(build_mesh), =ontic::needs_category<"physics">]] Mesh mesh;
};

enum class [[=ontic::name<"Gait">]] Pace : std::int16_t {
    walk,
    run [[=ontic::was<"sprint">]],
    warp [[=ontic::description<"Faster than light">]] = 1000,
};

struct [[=ontic::share, =ontic::name<"Colour">, =ontic::version<4>]] Paint {
    std::int32_t colour = 0;
    [[=ontic::transient]] std::int32_t wetness = 0;
};

template <class T>
struct [[=ontic::by_name]] Range {
    T low = 0, high [[=ontic::name<"top">]] = 0;
};

struct Pouch {
    [[=ontic::name<"stones">]] std::int32_t gems = 2;
};

class Purse : public Pouch {
    [[=ontic::name<"gold">]] std::int32_t coins_ = 5;
    [[=ontic::transient]] std::int32_t counted_ = 6;
    [[=ontic::name<"bills">]] std::int32_t notes_ = 7;

public:
    static constexpr auto ontic_attributes = ontic::attributes(ontic::members(
        ontic::member<"gems">(&Purse::gems), ontic::member<"coins">(&Purse::coins_),
        ontic::member<"counted">(&Purse::counted_),
        ontic::member<"notes_">([](auto& purse) -> auto& { return purse.notes_; })));
};

/// Another library's annotation, which looks like an attribute.
struct Slider {
    using Tag = Slider;
    int most;
};

struct Unit {
    [[=Slider{1}, =Slider{2}, =7]] Transform transform;
    [[=ontic::on<Damage>(take_damage), =ontic::tracked]] [[=ontic::description<"Hit points">]]
    std::int32_t health = 100;
    [[=ontic::merge([](std::int32_t a, std::int32_t b) { return a + b; })]] std::int32_t score = 0;
};

inline constexpr auto remembered = ontic::attributes(ontic::by_name, ontic::keep);

struct [[=ontic::was<"Champion">, =ontic::field<"health">(ontic::category<"vital">)]] Hero {
    [[=ontic::flatten, =ontic::category<"gameplay">]] Unit unit;
    [[=remembered, =ontic::category<"ai">]] Vec home;
    [[=ontic::by_name, =ontic::split, =ontic::reads_in<"steer">]] Vec goal;
    Paint paint;
    Range<float> reach;
    Purse purse;
    [[=ontic::state_machine(ontic::transition<Damage>(ontic::any_state, Pace::warp))]]
    Pace pace = Pace::walk;
    [[=ontic::name<"rank">, =ontic::category<"overruled">]] std::optional<std::string> title;
    [[=ontic::was<"percent">, =ontic::version<2>,
      =ontic::upgrade<1>([](float percent) { return percent / 100; })]] float fraction = 0;
    [[=ontic::transient]] std::int32_t scratch = 0;
    [[=ontic::custom([](auto& backend, auto id, std::int32_t value) {
        return ontic::set(backend, id, ontic::Named<"doubled", std::int32_t>{value * 2});
    })]] std::int32_t doubled = 0;
    [[=ontic::asset<"hero.png">]] ontic::Asset<Texture> skin;

    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"title">(ontic::category<"listed">));
};

#ifdef FAULT_twice // an attribute twice
struct Faulty { [[=ontic::lazy(build_mesh), =ontic::computed<>(build_mesh)]] Mesh mesh; };
constexpr auto faulty = ontic::specs<Faulty>();
#endif
#ifdef FAULT_field_on_a_field // put it on the struct
struct Faulty { [[=ontic::flatten, =ontic::field<"health">(ontic::keep)]] Unit unit; };
constexpr auto faulty = ontic::specs<Faulty>();
#endif
#ifdef FAULT_unmet_need // needs a component that this kind lacks | Transform
struct Faulty { [[=ontic::needs<Transform>]] RigidBody body; };
constexpr auto faulty = ontic::specs<Faulty>();
#endif

} // namespace game
// clang-format on
