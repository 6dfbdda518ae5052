#include "kinds.hpp"
#include "support/results.hpp"

#include <stdexcept>
#include <vector>

// Bevy's own entity cloner, on C++ components.

namespace cloning_test {

class Sealed {
public:
    explicit Sealed(std::string text) : text_(std::move(text)) {}
    [[nodiscard]] const std::string& text() const { return text_; }

private:
    std::string text_;
};
struct Vouched : Sealed {
    using Sealed::Sealed;
};

struct Brittle {
    Brittle() = default;
    Brittle(Brittle&&) noexcept = default;
    Brittle(const Brittle& /*other*/) { throw std::runtime_error{"no"}; }
};

} // namespace cloning_test

template <>
inline constexpr bool ontic::bevy::copyable<cloning_test::Vouched> = true;
template <>
inline constexpr bool ontic::bevy::copyable<cloning_test::Brittle> = true;

namespace cloning_test {

using namespace test;
using ontic::Entity;
using ontic::bevy::World;
using rust_test::Claim;
using rust_test::Label;
using rust_test::Position;
using rust_test::Walker;

/// It claims to be copyable.
struct Hoard {
    std::vector<std::unique_ptr<int>> items;
};
struct Token {
    std::shared_ptr<int> held;
};
/// Rust's type for it has no Clone.
struct Rare {
    int value = 0;
};
struct Relic {
    Rare rare;
    std::vector<std::string> owners;
};

Entity made_by(World& world, const char* action, Entity source) {
    return Entity::from_bits(static_cast<std::uint64_t>(rust_test::rust(world, action, source)));
}

std::string error_of_cloning(World& world, Entity source) {
    std::string error;
    const auto note = [](const char* text, void* to) { *static_cast<std::string*>(to) = text; };
    host_bevy_clone(world.handle(), source.bits(), note, &error);
    return error;
}

/// With the mirrors bound, or with no Rust type for any component.
struct BevyClone : ::testing::TestWithParam<bool> {
    World world{GetParam() ? host_create(true) : ontic_bevy_create()};
    const std::string text = std::string(40, 'x');
    const std::shared_ptr<int> token = std::make_shared<int>();

    Entity walker(std::optional<Claim> claim = {}) {
        return *ontic::spawn_into(world, Walker{{1, 2}, 30, Label{text, 4}, std::move(claim), {}});
    }
    Claim claim() { return {std::make_unique<std::shared_ptr<int>>(token)}; }
};
INSTANTIATE_TEST_SUITE_P(Bound, BevyClone, ::testing::Bool());

TEST_P(BevyClone, HasEveryComponentAndOwnsItsCopies) {
    const Entity source = walker();
    rust_test::Awkward awkward;
    awkward.maybe = 5;
    ontic::set(world, source, awkward).value();
    ontic::set(world, source, Token{token}).value();
    ontic::set(world, source, Vouched{text}).value();
    const Entity clone = made_by(world, "clone", source);
    EXPECT_EQ(token.use_count(), 3);
    ontic::find<Label>(world, source)->text = "changed";
    ontic::remove_from(world, source).value();

    ASSERT_TRUE(ontic::has<ontic::Kind<Walker>>(world, clone));
    EXPECT_EQ(ontic::read<Position>(world, clone).value().y, 2);
    EXPECT_EQ(ontic::read<rust_test::Health>(world, clone).value().value, 30);
    EXPECT_EQ(ontic::read<Label>(world, clone).value().text, text);
    EXPECT_EQ(ontic::find<rust_test::Awkward>(world, clone)->maybe, 5);
    EXPECT_EQ(ontic::find<Vouched>(world, clone)->text(), text);
    ontic::remove_from(world, clone).value();
    EXPECT_EQ(token.use_count(), 1);
}

TEST_P(BevyClone, OfAKindHasItsFieldsAndItsChildren) {
    const Entity source = *ontic::spawn_into(world, Relic{{7}, {text}});
    ontic::set_parent(world, walker(), source).value();
    const Entity clone = made_by(world, "clone", source);
    const auto copy = ontic::extract<Relic>(world, clone);
    ASSERT_TRUE(ok(copy));
    EXPECT_TRUE(copy->rare.value == 7 && copy->owners == std::vector{text});
    EXPECT_EQ(ontic::find<Label>(world, ontic::children(world, clone).at(0))->text, text);
}

TEST_P(BevyClone, ATagThatDerivesCloneBringsATypeThatDoesNot) {
    const Entity source = walker();
    ontic::set(world, source, Rare{7}).value();
    EXPECT_EQ(ontic::read<Rare>(world, made_by(world, "clone", source)).value().value, 7);
}

TEST_P(BevyClone, AMoveNeedsNoCopy) {
    const Entity source = walker(claim());
    const Claim* before = ontic::find<Claim>(world, source);
    const Entity target = made_by(world, "move all", source);
    EXPECT_FALSE(ontic::has<Claim>(world, source) || ontic::has<Position>(world, source));
    EXPECT_EQ(ontic::find<Claim>(world, target), before);
    EXPECT_EQ(ontic::find<Label>(world, target)->text, text);
    EXPECT_EQ(token.use_count(), 2);
    ontic::remove_from(world, target).value();
    EXPECT_EQ(token.use_count(), 1);
}

TEST_P(BevyClone, WhatCantBeCopiedIsNamedAndLeavesNoClone) {
    const auto expect_refused = [&](auto component, std::string_view words) {
        const Entity source = walker();
        ontic::set(world, source, Token{token}).value();
        ontic::set(world, source, std::move(component)).value();
        const std::string error = error_of_cloning(world, source);
        EXPECT_NE(error.find(words), error.npos) << error;
        ontic::remove_from(world, source).value();
        EXPECT_EQ(std::ranges::distance(ontic::query<Entity>(world)), 0);
        EXPECT_EQ(token.use_count(), 1);
    };
    expect_refused(claim(), "copy Claim");
    expect_refused(Hoard{}, "copy Hoard");
    expect_refused(Sealed{text}, "ontic::bevy::copyable");
    expect_refused(Brittle{}, "Brittle threw");
}

TEST(BevyCloner, LeavesOutWhatItDenies) {
    World world{host_create(true)};
    const Entity source = *ontic::spawn_into(world, Walker{{}, 30, Label{}, Claim{}, {}});
    const Entity clone = made_by(world, "clone without claim", source);
    EXPECT_TRUE(ontic::has<Label>(world, clone) && !ontic::has<Claim>(world, clone));
}

} // namespace cloning_test
