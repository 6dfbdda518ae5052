#pragma once

#include <ontic/ontic.hpp>

#include <string>

// A small compiled game, and a mod that adds to it at run time.

namespace test::mod {

struct Spot {
    float x = 0;
    float y = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::tracked);
};
enum class Mood : std::uint8_t { calm, angry };
struct Bag {
    std::vector<int> items;
    std::optional<int> gold;
    Mood mood = Mood::calm;
    ontic::Entity owner;
};
struct Hero {
    Spot spot = {1, 2};
    int health = 100;
    std::optional<Bag> bag;
};
struct Tally {
    int points = 0;
};

inline constexpr auto game = ontic::schema<Hero, ontic::Resource<Tally>>();

/// The component Mana, the kind Imp and the resource Moon.
inline void install(ontic::DynamicSchema& types) {
    const float ten = 10;
    const int three = 3;
    const ontic::SharedType mana =
        ontic::make_struct({"Mana",
                            {{"points", ontic::builtin_type("f32"), &ten},
                             {"school", ontic::builtin_type("string")}}})
            .value();
    const ontic::SharedType master = ontic::make_optional(*ontic::builtin_type("entity")).value();
    const ontic::SharedType moon =
        ontic::make_struct({"Moon", {{"phase", ontic::builtin_type("i32"), &three}}}).value();
    types.add_component({mana.get()}).value();
    types
        .add_kind({"Imp",
                   {{{"spot", types.find_type("Spot")}},
                    {{"mana", mana.get()}},
                    {{"health", ontic::builtin_type("i32"), &three}},
                    {{"master", master.get()}}}})
        .value();
    types.add_resource({moon.get()}).value();
}

} // namespace test::mod
