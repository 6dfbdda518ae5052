#include "game.hpp"
#include "io/binary/binary_frame.hpp"
#include "io/binary/row_reader.hpp"
#include "io/json/json.hpp"
#include "support.hpp"

// JSON that is written in blocks and read in runs. A comment sends a file to the parser of whole
// trees, which is the reference here.

namespace large_json_test {

using namespace saves;
using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::World;
namespace io = ontic::detail::io;

/// Its ids are not its places, and its siblings are not in the order of either.
World crowd(int count) {
    constexpr const char* titles[] = {"plain", "\"é\"\n\t\\", "", "a \x01 control", "\xff"};
    World world;
    std::vector<Entity> players;
    for (int i = 0; i != count; ++i) {
        const float x =
            i == 11 ? std::numeric_limits<float>::infinity() : static_cast<float>(i) / 7;
        players.push_back(
            world.spawn(Player{{x, -1e30F},
                               50 - i,
                               titles[i % 20 == 19 ? 3 + i % 40 / 20 : i % 3],
                               i % 3 == 0 ? std::optional{Body{2, i % 2 == 0}} : std::nullopt}));
        const Entity monster = world.spawn(
            Monster{{-0.F, 7.038531e-26F}, static_cast<Mood>(i % 3), {}, players.back(), {}});
        if (i % 2 == 0) world.set(monster, Frozen{});
        if (i % 5 == 1) ontic::set_parent(world, monster, players[0]).value();
        if (i >= count / 2) world.set(players.back(), Frozen{});
    }
    saved(world, schema);
    ontic::remove_from(world, players[2]).value();
    return world;
}

/// All that can be seen of a load: its error, or its notes and the state as it is saved again.
std::string outcome_of(std::string_view text) {
    World world;
    const auto report = load_text(world, schema, text);
    if (!report) return report.error().message();
    std::string all;
    for (const ontic::LoadNote& note : report->notes())
        all += note.message + " x" + std::to_string(note.count) + "\n";
    return all + saved(world, schema);
}

std::size_t rows_in_groups(std::string_view text) {
    io::Document document;
    const auto digest = io::read_saved_json(
        [&](std::size_t offset, std::string& onto) {
            const std::string_view block = text.substr(offset, ontic::detail::block_bytes);
            return onto += block, block.size();
        },
        [](auto...) { return io::ColumnHint{}; }, document);
    EXPECT_EQ(digest, io::digest_of(std::as_bytes(std::span{text})));
    std::size_t rows = 0;
    for (const io::Group& group : document.groups) rows += group.rows;
    return rows;
}

TEST(LargeJson, IsTheTextOfTheBinarySaveAndLoadsAsItsTreeDoes) {
    const World world = crowd(500);
    const std::string text = saved(world, schema);
    ASSERT_GT(text.size(), 2 * ontic::detail::block_bytes);
    const io::DocumentPointer binary =
        io::read_document(saved(world, schema, ontic::SaveFormat::binary), "binary", {}).value();
    std::string converted;
    ASSERT_TRUE(ok(io::write_json(
        binary->root, std::bind_front(io::for_each_entity, std::cref(*binary)),
        [&](std::string_view block) { return converted += block, ontic::Result<void>{}; })));
    EXPECT_TRUE(text == converted);

    EXPECT_GT(rows_in_groups(text), 900U);
    EXPECT_TRUE(outcome_of(text) == outcome_of(text + "//"));

    const TemporaryFolder folder;
    ASSERT_TRUE(ok(ontic::save(world, schema, folder / "game.json")));
    EXPECT_TRUE(read_all(folder / "game.json") == text);
    World loaded;
    ASSERT_TRUE(ok(ontic::load(loaded, schema, folder / "game.json")));
    EXPECT_EQ(ontic::hash(loaded, schema), ontic::hash(world, schema));
}

TEST(LargeJson, AnEditInARunIsJudgedAsInATree) {
    const std::string text = saved(crowd(24), schema);
    ASSERT_GT(rows_in_groups(text), 16U);
    const std::pair<std::string_view, std::string_view> edits[] = {
        {R"("health": )", R"("health": 9999999999)"},
        {R"("health": )", R"("health": 0)"},
        {R"("health": )", R"("health": -0, "more": )"},
        {R"("health")", R"("helth")"},
        {R"("x": )", R"("x": 1e39, "z": )"},
        {R"("y": -1e+30)", R"("y": 1e999)"},
        {R"("y": -1e+30)", R"("y": 3)"},
        {R"("y": -1e+30)", R"("y": 1.)"},
        {R"("title": ")", "\"title\": \"\xe9"},
        {R"("title": ")", R"("title": "\u00e9)"},
        {R"("body": null)", R"("body": {"$some": {"mass": 3}})"},
        {R"("body": null)", R"("body": nul)"},
        {R"("mood": "calm")", R"("mood": 1)"},
        {R"("mood": "calm")", R"("mood": "clam")"},
        {R"("target": )", R"("target": 77)"},
        {R"("team": {)", R"("team": {"number": 1, )"},
        {R"("team": {)", R"("team": {"colour": [1, [], {}], )"},
        {R"("id": )", R"("id": 1, "was": )"},
        {R"("id": )", R"("id": 9)"},
        {R"("kind": "Monster")", R"("kind": "Monster", "parent": null, "order": null)"},
        {R"("kind": "Monster")", R"("kind": "Monster", "parent": 12345)"},
        {R"("kind": "Player")", R"("kind": "Gone")"},
        {"},\n    {", R"(}], "entities": [{)"},
        {"},\n    {", "}, [],\n    {"},
        {"},\n    {", "}\n    {"},
        {"\n", "\r\n"},
        {"\n", "\r"}};
    for (const auto& [part, with] : edits) {
        std::vector<std::size_t> places;
        for (std::size_t at = text.find("entities"); (at = text.find(part, at + 1)) < text.size();)
            places.push_back(at);
        ASSERT_FALSE(places.empty()) << part;
        std::string one = text;
        one.replace(places[places.size() * 3 / 4], part.size(), with);
        std::string all = text;
        for (auto at = places.rbegin(); at != places.rend(); ++at)
            all.replace(*at, part.size(), with);
        for (const std::string& edited : {one, all})
            EXPECT_EQ(outcome_of(edited), outcome_of(edited + "//")) << with;
    }
}

TEST(LargeJson, ASaveStopsAtItsLimitAndLeavesEverythingAsItWas) {
    const World world = crowd(500);
    const std::string text = saved(world, schema);
    const TemporaryFolder folder;
    write_all(folder / "game.json", "old");
    for (const std::size_t limit : {std::size_t{1000}, text.size() - 1}) {
        const ontic::SaveOptions options = {ontic::SaveFormat::json, false, {}, {.bytes = limit}};
        std::ostringstream stream;
        std::vector<std::byte> bytes(3);
        for (const auto& result : {ontic::save(world, schema, folder / "game.json", options),
                                   ontic::save(world, schema, stream, options),
                                   ontic::save(world, schema, bytes, options)})
            EXPECT_TRUE(
                fails(result, ErrorCode::out_of_capacity, std::to_string(limit) + " bytes"));
        EXPECT_EQ(stream.str(), "");
        EXPECT_EQ(bytes.size(), 3U);
        EXPECT_EQ(read_all(folder / "game.json"), "old");
        EXPECT_EQ(std::distance(std::filesystem::directory_iterator{folder.path}, {}), 1);
    }
    std::ostringstream again;
    EXPECT_TRUE(ok(ontic::save(world, schema, again, {.limits = {.bytes = text.size()}})));
    EXPECT_TRUE(again.str() == text);
}

TEST(LargeJson, NumbersHaveTheirShortestSpellings) {
    const std::pair<float, std::string_view> cases[] = {
        {0.F, "0.0"},
        {-0.F, "-0.0"},
        {-12.F, "-12.0"},
        {1e5F, "1e+05"},
        {0.1F, "0.1"},
        {120000.F, "120000.0"},
        {1e-4F, "1e-04"},
        {123456792.F, "123456792.0"},
        // Its shortest digits, read as a double, round to another float.
        {7.038531e-26F, "7.038530691851209e-26"}};
    for (const auto& [number, spelt] : cases)
        EXPECT_EQ(io::json_line(io::Node::finite(number, io::Node::Sort::single)), spelt);
}

struct Branch {
    std::vector<Branch> branches;
};
struct Tree {
    Branch trunk;
};

TEST(LargeJson, ASaveLooksAtNoEntityFarBeyondItsLimit) {
    World world;
    for (int i = 0; i != 3000; ++i) world.spawn(Tree{});
    Tree deep;
    Branch* tip = &deep.trunk;
    for (int i = 0; i != 200; ++i) tip = &tip->branches.emplace_back();
    world.spawn(std::move(deep));
    std::ostringstream stream;
    constexpr auto trees = ontic::schema<Tree>();
    EXPECT_TRUE(fails(ontic::save(world, trees, stream), ErrorCode::out_of_capacity, "too deep"));
    EXPECT_TRUE(fails(ontic::save(world, trees, stream, {.limits = {.bytes = 1000}}),
                      ErrorCode::out_of_capacity, "1000 bytes"));
}

} // namespace large_json_test
