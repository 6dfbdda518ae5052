#pragma once

#include "support.hpp"

#include <ontic/ontic.hpp>

#include <optional>
#include <random>
#include <string>
#include <vector>

// A game whose every step depends on the order of visiting.

namespace order {

struct Number {
    int value = 0;
};
struct Label {
    std::string text;
};
struct Heat {
    int value = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::tracked);
};
struct Side {
    int value = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};
struct Wet {};
/// EnTT never moves it.
struct Anchor {
    static constexpr bool in_place_delete = true;
    int value = 0;
};

struct Ant {
    Number number;
    std::optional<Label> label;
    std::optional<Heat> heat;
    std::optional<Wet> wet;
};
struct Bee {
    Number number;
    Side side;
    std::optional<Label> label;
};

inline constexpr auto schema = ontic::schema<Ant, Bee, Anchor>();

/// Whatever the backend refuses is skipped.
template <class B>
class Game {
public:
    explicit Game(B& backend) noexcept : backend_(backend) {}

    /// The numbers of the entities, in the order in which each of several queries gives them.
    [[nodiscard]] std::vector<int> visits() const {
        std::vector<int> seen;
        const auto note = [&](const Number& number) { seen.push_back(number.value); };
        ontic::each(backend_, note);
        ontic::each(backend_, ontic::where(Side{1}), note);
        ontic::each(backend_, [&](const Label& label, const Number& number) {
            seen.push_back(number.value + static_cast<int>(label.text.size()));
        });
        ontic::each(backend_,
                    [&](const Heat& heat, ontic::With<Wet>) { seen.push_back(heat.value); });
        ontic::each(backend_, [&](const ontic::Parent&, const Number& number) { note(number); });
        if constexpr (!fixed) {
            ontic::each(backend_, [&](const Anchor&, const Number& number) { note(number); });
        }
        for (const ontic::Entity entity : everyone())
            seen.push_back(ontic::read<Number>(backend_, entity).value_or(Number{-1}).value);
        return seen;
    }

    void play(unsigned seed, int steps) {
        std::minstd_rand random{seed};
        for (int i = 0; i != steps; ++i) {
            const std::vector<ontic::Entity> all = everyone();
            const int number = static_cast<int>(random() % 100'000);
            const auto action = all.size() < 4 ? random() % 2 : random() % 14;
            const ontic::Entity one = all.empty() ? ontic::Entity{} : all[random() % all.size()];
            const ontic::Entity other = all.empty() ? ontic::Entity{} : all[random() % all.size()];
            step(action, number, one, other);
        }
    }

private:
    static constexpr bool fixed = requires(B& tables) { tables.template table<Ant>(); };

    [[nodiscard]] std::vector<ontic::Entity> everyone() const {
        std::vector<ontic::Entity> all;
        ontic::each(backend_, [&](ontic::Entity entity) { all.push_back(entity); });
        return all;
    }

    template <class C>
    void toggle(ontic::Entity entity, C value) {
        static_cast<void>(ontic::has<C>(backend_, entity)
                              ? ontic::erase<C>(backend_, entity)
                              : ontic::set(backend_, entity, std::move(value)));
    }

    void step(std::size_t action, int number, ontic::Entity one, ontic::Entity other) {
        switch (action) {
        case 0:
        case 2:
            return void(ontic::spawn_into(backend_, Ant{{number}, {}, {}, {}}).value());
        case 1:
        case 3:
            return void(ontic::spawn_into(backend_, Bee{{number}, {number % 3}, {}}).value());
        case 4:
            return ontic::remove_from(backend_, one).value();
        case 5:
            return toggle(one, Label{std::string(static_cast<std::size_t>(number % 40), 'x')});
        case 6:
            return toggle(one, Heat{number});
        case 7:
            return toggle(one, Wet{});
        case 8:
            return void(ontic::set(backend_, one, Side{number % 3}));
        case 9:
            return void(ontic::set_parent(backend_, one, other));
        case 10:
            return ontic::set_parent(backend_, one, ontic::Entity{}).value();
        default:
            if constexpr (!fixed) {
                // Without its tag, an Ant is loaded as loose components, none of them optional.
                if (number % 8 == 0) return void(ontic::erase<ontic::Kind<Ant>>(backend_, one));
                toggle(one, Anchor{number});
            }
        }
    }

    B& backend_;
};

/// Also in a backend that has been used, and emptied.
template <class B>
void check_playing_on() {
    for (unsigned seed = 1; seed != 9; ++seed) {
        const ontic::SaveFormat format = test::both_formats[seed % 2];
        B original;
        Game{original}.play(seed, 150);
        B loaded;
        if (seed > 4) {
            Game{loaded}.play(seed + 100, 80);
            ontic::each(loaded, [&](ontic::Entity entity) {
                static_cast<void>(ontic::remove_from(loaded, entity));
            });
        }
        const std::string bytes = test::saved(original, schema, format);
        ASSERT_TRUE(test::ok(test::load_text(loaded, schema, bytes)));
        ASSERT_EQ(Game{loaded}.visits(), Game{original}.visits()) << seed;
        EXPECT_EQ(test::saved(loaded, schema, format), bytes) << seed;
        for (unsigned round = 0; round != 3; ++round) {
            for (B* backend : {&original, &loaded}) Game{*backend}.play(seed + 1000 * round, 50);
            ASSERT_EQ(Game{loaded}.visits(), Game{original}.visits()) << seed;
        }
        EXPECT_EQ(ontic::hash(loaded, schema), ontic::hash(original, schema));
        if constexpr (std::is_same_v<B, ontic::World>) {
            EXPECT_TRUE(test::sound(loaded));
        }
    }
}

} // namespace order
