#include "order.hpp"

namespace order_test {

using namespace order;
using namespace test;
using ontic::Entity;

std::vector<int> numbers(ontic::World& world) {
    std::vector<int> seen;
    ontic::each(world, [&](const Number& number) { seen.push_back(number.value); });
    return seen;
}

Entity ant(ontic::World& world, int number) { return world.spawn(Ant{{number}, {}, {}, {}}); }

TEST(SavedOrder, AWorldPlaysOn) { check_playing_on<ontic::World>(); }
TEST(SavedOrder, TablesPlayOn) { check_playing_on<ontic::Tables<Ant, Bee>>(); }

TEST(SavedOrder, AParentThatHasLostItsOnlyChildKeepsItsPlace) {
    ontic::World from;
    const Entity parent = ant(from, 1);
    const Entity child = ant(from, 0);
    ant(from, 2);
    ontic::set_parent(from, child, parent).value();
    from.destroy(child);
    from.set(ant(from, 3), Anchor{});
    ASSERT_EQ(numbers(from), (std::vector{2, 1, 3}));
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World to;
        ASSERT_TRUE(ok(load_text(to, schema, saved(from, schema, format))));
        EXPECT_EQ(numbers(to), numbers(from));
    }
}

TEST(SavedOrder, RowsAreSortedAcrossChunks) {
    ontic::World from;
    std::vector<Entity> ants;
    for (int i = 0; i != 10'000; ++i) ants.push_back(ant(from, i));
    const Entity root = ant(from, -1);
    for (std::size_t i = 0; i != ants.size(); ++i)
        ontic::set_parent(from, ants[i * 7919 % ants.size()], root).value();
    for (std::size_t i = 0; i < ants.size(); i += 3) from.destroy(ants[i]);
    ontic::World to;
    ASSERT_TRUE(ok(load_text(to, schema, saved(from, schema, ontic::SaveFormat::binary))));
    EXPECT_EQ(numbers(to), numbers(from));
    EXPECT_TRUE(sound(to));
}

struct Sprite {
    int texture = 0;
};

TEST(SavedOrder, EntitiesThatLoseATransientComponentKeepTheirRank) {
    constexpr auto with_sprites = ontic::schema<Ant, Bee, Anchor, ontic::Transient<Sprite>>();
    ontic::World from;
    const Entity first = ant(from, 1);
    from.spawn(Bee{{2}, {}, {}});
    from.set(first, Sprite{});
    from.set(from.spawn(Bee{{3}, {}, {}}), Anchor{});
    ASSERT_EQ(numbers(from), (std::vector{2, 1, 3}));
    ontic::World to;
    const ontic::LoadReport report = load_text(to, with_sprites, saved(from, with_sprites)).value();
    EXPECT_EQ(numbers(to), numbers(from));
    to.set(report.entities()[1], Sprite{});
    EXPECT_EQ(numbers(to), numbers(from));
}

struct Wind {
    int speed = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::global_share<ontic::linear>);
};

TEST(SavedOrder, AnEmptyPoolWithAShareKeepsItsAge) {
    constexpr auto windy = ontic::schema<Ant, Bee, Anchor, Wind>();
    ontic::World from;
    from.spawn(Bee{{1}, {1}, {}});
    const Entity gone = from.spawn(Bee{{0}, {2}, {}});
    from.spawn(Bee{{3}, {3}, {}});
    ontic::set_share(from, ontic::pool_of(from, gone), Wind{5}).value();
    from.destroy(gone);
    ontic::World to;
    ASSERT_TRUE(ok(load_text(to, windy, saved(from, windy))));
    to.spawn(Bee{{2}, {2}, {}});
    EXPECT_EQ(numbers(to), (std::vector{1, 2, 3}));
    EXPECT_TRUE(sound(to));
}

struct Cell {
    Number number;
    Label label;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"label">(ontic::lazy([] { return Label{}; })));
};

TEST(SavedOrder, RowsWithAndWithoutALazyFieldStayInOrder) {
    constexpr auto cells = ontic::schema<Cell>();
    ontic::Tables<Cell> from;
    for (int i = 0; i != 6; ++i) {
        const Entity cell = ontic::spawn_into(from, Cell{{i}, {}}).value();
        if (i % 2 != 0) ontic::set(from, cell, Label{"odd"}).value();
    }
    for (const ontic::SaveFormat format : both_formats) {
        ontic::Tables<Cell> to;
        ASSERT_TRUE(ok(load_text(to, cells, saved(from, cells, format))));
        std::string seen;
        ontic::each(to, [&](const Number& number, const Label* label) {
            seen += std::to_string(number.value) + (label != nullptr ? label->text : "");
        });
        EXPECT_EQ(seen, "01odd23odd45odd");
    }
}

std::string with_layout(std::string_view layout) {
    return with_entities({R"({"kind": "Ant", "fields": {"number": {"value": 1}}})",
                          R"({"kind": "Ant", "fields": {"number": {"value": 2}}})"},
                         R"("versions": {"Ant": 1}, "layout": )" + std::string{layout} + ",");
}

TEST(SavedOrder, ALayoutThatDoesNotFitLosesNothing) {
    const std::pair<std::string_view, std::vector<int>> cases[] = {
        {R"({"entities": 2, "archetypes": [{"with": ["Gone", "Wet"], "rows": "1 0"}]})", {2, 1}},
        {R"({"entities": 2, "archetypes": [{"rows": "1"}, {"rows": "1"}], "pools": ["0", 9]})",
         {1, 2}},
        {R"({"entities": 3, "archetypes": [{"rows": "2 1 0"}]})", {1, 2}},
        {R"({"entities": 2, "created": "1 0"})", {1, 2}}};
    for (const auto& [layout, expected] : cases) {
        ontic::World world;
        ASSERT_TRUE(ok(load_text(world, schema, with_layout(layout)))) << layout;
        EXPECT_EQ(numbers(world), expected) << layout;
        EXPECT_TRUE(sound(world));
    }
}

TEST(SavedOrder, AMalformedLayoutIsRefused) {
    const std::pair<std::string_view, std::string_view> cases[] = {
        {R"({})", "needs \"entities\""},
        {R"({"entities": 2, "archetype": []})", "did you mean \"archetypes\""},
        {R"({"entities": 2, "archetypes": [7]})", "expected an object"},
        {R"({"entities": 2, "archetypes": [{"with": [7]}]})", "a name"},
        {R"({"entities": 2, "archetypes": [{"rows": "2"}]})", "places"},
        {R"({"entities": 2, "archetypes": [{"rows": "0-1 0"}]})", "places"},
        {R"({"entities": 2, "created": "1-0"})", "places"},
        {R"({"entities": 2, "sets": {"Wet": {"holes": "0-4000000000"}}})", "places"}};
    for (const auto& [layout, mention] : cases) {
        ontic::World world;
        EXPECT_TRUE(fails(load_text(world, schema, with_layout(layout)),
                          ontic::ErrorCode::bad_format, mention));
    }
}

} // namespace order_test
