// Reads the tables of docs/backends.md and docs/limits.md, and compares them with the code.

#include "adapters/godot/variant.hpp"
#include "support/minimal_ecs.hpp"

#include <ontic/adapters/bevy.hpp>
#include <ontic/adapters/godot.hpp>
#include <ontic/adapters/legion.hpp>
#include <ontic/adapters/scene.hpp>
#include <ontic/io/options.hpp>
#include <ontic/ontic.hpp>
#ifdef TEST_HAS_ENTT
#include <ontic/adapters/entt.hpp>
#endif
#ifdef TEST_HAS_FLECS
#include <ontic/adapters/flecs.hpp>
#endif

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace {

struct Position {
    float x = 0;
};
struct alignas(64) Wide {
    float x = 0;
};
struct Rock {
    Position position;
};

/// A backend that can keep a component in another form is told to do so for this one.
struct Place {
    float x = 0;
};
struct Statue {
    Wide wide;
    Place place;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::field<"place">(ontic::split));
};

struct ToPosition {
    using Native = Position;
    static Place read(const Position& native) { return {native.x}; }
    static void write(const Place& place, Position& native) { native.x = place.x; }
};

} // namespace

template <>
struct ontic::bevy::Conversion<Place> : ToPosition {};
template <>
struct ontic::legion::Conversion<Place> : ToPosition {};
template <>
struct ontic::godot::Conversion<Place> : ToPosition {};
template <>
struct ontic::Mapping<ontic::SceneTree, Place> {
    static void write(SceneTree&, SceneObject&, Place);
    static std::optional<Place> read(SceneTree&, SceneObject&);
    static void erase(SceneTree&, SceneObject&);
};

namespace {

namespace detail = ontic::detail;

/// The cell in the first row whose first cell has `row` in it, under the heading that has `column`.
std::string cell(const std::string& page, std::string_view row, std::string_view column) {
    std::ifstream file{TEST_DOCS "/" + page};
    std::vector<std::string> headings;
    for (std::string line; std::getline(file, line);) {
        if (!line.starts_with('|')) {
            headings.clear();
            continue;
        }
        std::vector<std::string> cells;
        std::istringstream parts{line.substr(1)};
        for (std::string part; std::getline(parts >> std::ws, part, '|');) cells.push_back(part);
        if (headings.empty()) headings = cells;
        if (cells.front().find(row) == std::string::npos) continue;
        for (std::size_t i = 0; i != headings.size(); ++i) {
            if (headings[i].find(column) != std::string::npos) return cells.at(i);
        }
    }
    ADD_FAILURE() << page << " has no cell for " << row << " under " << column;
    return {};
}

void expect_answer(std::string_view column, std::string_view row, bool has) {
    const std::string answer = cell("backends.md", row, column);
    EXPECT_TRUE(answer.starts_with(has ? "yes" : "no")) << column << ", " << row << ": " << answer;
}

/// The rows that a backend's type answers.
template <class B>
void expect_traits(std::string_view column) {
    using Raw = detail::Raw<B>;
    using Adapter = typename Raw::A;
    using Term = ontic::Term<Position, ontic::Match::fetch>;
    const auto expect = [&](std::string_view row, bool has) { expect_answer(column, row, has); };

    expect("outside the entity's kind", !Raw::fixed_kinds);
    expect("aligned to 64", Raw::template supports<Wide>);
    expect("another form", !Raw::template addressable<Place>);
    expect("Resources", Raw::has_context);
    expect("stored once", detail::HasPools<B>);
    expect("`Changed`", detail::TracksChanges<B>);
    expect("observers", requires(B& backend) { backend.disable(ontic::Entity{}); });
    expect("Snapshots", requires(B& backend) { backend.snapshot(); });
    expect("defined at run time", requires { &Adapter::stores_by_type; });
    expect("own tree", Raw::own_tree);
    expect("without testing", detail::OpensBlocks<B> || detail::HasCursor<B, Term>);
    expect("side by side", !Raw::queries_on_one_thread);
    expect(
        "refuses to lose",
        requires(B& backend, void (*visit)(std::string_view)) {
            Adapter::template for_each_other_component<>(backend, visit);
        } ||
            requires(B& backend, detail::TypeVisitor visit) {
                Adapter::for_each_type(backend, visit);
            } || requires { &Adapter::for_each_other_id; });
}

template <class B>
void expect_column(std::string_view column) {
    expect_traits<B>(column);

    B backend;
    for (int i = 0; i != 3; ++i) ASSERT_TRUE(ontic::spawn_into(backend, Rock{}));
    std::size_t longest = 0;
    ontic::each_block(
        backend, [&](std::span<const Position> run) { longest = std::max(longest, run.size()); });
    ASSERT_NE(longest, 0U);
    expect_answer(column, "runs of many rows", longest > 1);
}

TEST(Backends, EachColumnIsTrue) {
    expect_column<ontic::World>("World");
    expect_column<ontic::Tables<Rock, Statue>>("Tables");
    expect_column<ontic::Scene>("GameObjects");
    expect_column<ontic::godot::Scene>("Godot");
    expect_column<test::MinimalEcs>("Minimal");
#ifdef TEST_HAS_ENTT
    expect_column<entt::registry>("EnTT");
#endif
#ifdef TEST_HAS_FLECS
    expect_column<flecs::world>("Flecs");
#endif
    // Making one of these would need Rust.
    expect_traits<ontic::bevy::World>("Bevy");
    expect_traits<ontic::legion::World>("Legion");
}

/// The number that a cell starts with.
std::uint64_t figure(std::string_view row, std::string_view column = "Limit") {
    std::string text = cell("limits.md", row, column);
    std::erase(text, ',');
    return std::stoull(text);
}

TEST(Limits, TheFiguresAreThoseOfTheHeaders) {
    EXPECT_EQ(figure("Fields of a kind"), detail::max_fields);
    EXPECT_EQ(figure("one that has no default"), detail::max_scan);

    for (const char* backend : {"`World`, ", "A `Table`"}) {
        EXPECT_EQ(figure(backend, "Living"), detail::EntityLayout::max_slots);
        EXPECT_EQ(figure(backend, "in turn"), detail::EntityLayout::max_generation + 1);
    }
#ifdef TEST_HAS_ENTT
    EXPECT_EQ(figure("EnTT", "Living"), entt::entt_traits<entt::entity>::entity_mask);
    EXPECT_EQ(figure("EnTT", "in turn"), entt::entt_traits<entt::entity>::version_mask);
#endif
#ifdef TEST_HAS_FLECS
    EXPECT_EQ(figure("Flecs", "in turn"), ECS_GENERATION(~std::uint64_t{0}) + 1);
#endif
    EXPECT_EQ(figure("Chunks in"), detail::Location::max_chunks - 1);
    EXPECT_EQ(figure("Rows in a chunk"), detail::Location::max_rows);

    EXPECT_EQ(figure("Skipped commands"), ontic::SkippedCommands::capacity);
    EXPECT_EQ(figure("queued changes"), detail::ChangeQueue::longest_chain);
    EXPECT_EQ(figure("kept for readers"), detail::Channel::default_limit);

    const ontic::SaveLimits saves;
    EXPECT_EQ(figure("`bytes`"), saves.bytes);
    EXPECT_EQ(figure("`entities`"), saves.entities);
    EXPECT_EQ(figure("`expansion`"), saves.expansion);

    EXPECT_EQ(figure("a property's value"), detail::tscn::deepest_value);
    EXPECT_EQ(figure("Depth of nodes"), detail::tscn::deepest_node);
}

} // namespace
