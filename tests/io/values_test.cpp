#include "everything.hpp"
#include "support.hpp"

#include <bit>
#include <cstring>

namespace values_test {

using namespace everything;
using namespace test;
using ontic::Entity;
using ontic::ErrorCode;

TEST(SavedValues, EverySortComesBackEqual) {
    ontic::World from;
    fill(from);
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World to;
        const auto report = load_text(to, schema, saved(from, schema, format));
        ASSERT_TRUE(ok(report));
        EXPECT_EQ(notes_of(*report), std::vector<std::string>{});
        EXPECT_EQ(ontic::hash(to, schema), ontic::hash(from, schema));
    }
}

TEST(SavedValues, FilesOfEachFormatStillLoad) {
    ontic::World expected;
    fill(expected);
    for (const char* name :
         {"format_1.json", "format_1.ontic", "format_2.json", "format_2.ontic"}) {
        ontic::World world;
        const auto report =
            ontic::load(world, schema, std::filesystem::path{TEST_SOURCE_DIR} / "fixtures" / name,
                        {.strict = true});
        ASSERT_TRUE(ok(report));
        EXPECT_TRUE(report->notes().empty());
        EXPECT_EQ(ontic::hash(world, schema), ontic::hash(expected, schema));
    }
}

TEST(SavedValues, JsonSpellsThemAsTheManualSays) {
    ontic::World world;
    fill(world);
    const std::string text = saved(world, schema);
    for (const char* part :
         {R"("colours": ["dark", "high", "far", 99])", R"("plain": "second")", R"("toggle": "on")",
          R"("most": 18446744073709551615)", R"("least": -9223372036854775808)",
          R"("bytes": {"$bytes": "fffe"})", R"("twice": [null, {"$some": null}, 5])",
          R"({"i64": 1})", R"({"Point": {"x": 4.0, "y": 4.0}})",
          R"("by_number": [[2, "red"], [-1, "green"]])", R"("names": ["x", "y", "z"])",
          R"("code": "#333")", R"("link": {"$some": null})", R"("-Infinity")", R"("NaN")",
          R"("mask": "10110")"})
        EXPECT_NE(text.find(part), std::string::npos) << part;
}

struct Floats {
    std::vector<float> singles;
    std::vector<double> doubles;
    float single = 0;
};

TEST(SavedValues, FloatsKeepEveryBit) {
    Floats floats = {awkward_numbers<float>(), awkward_numbers<double>(),
                     std::bit_cast<float>(0xff800001U)};
    std::mt19937_64 random{1};
    for (int i = 0; i != 20'000; ++i) {
        floats.singles.push_back(std::bit_cast<float>(static_cast<std::uint32_t>(random())));
        floats.doubles.push_back(std::bit_cast<double>(random()));
    }
    floats.singles.push_back(7.038531e-26F); // its shortest digits round wrongly through a double
    floats.singles.push_back(std::bit_cast<float>(0x7f800001U));
    floats.doubles.push_back(std::bit_cast<double>(0xfff8000000000000U));
    ontic::World from;
    from.set(from.create(), floats);
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World to;
        const auto report =
            load_text(to, ontic::schema<Floats>(), saved(from, ontic::schema<Floats>(), format));
        ASSERT_TRUE(ok(report));
        const Floats& back = *to.find<Floats>(report->find(0));
        EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span{back.singles}),
                                       std::as_bytes(std::span{floats.singles})));
        EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span{back.doubles}),
                                       std::as_bytes(std::span{floats.doubles})));
        EXPECT_EQ(std::bit_cast<std::uint32_t>(back.single), 0xff800001U);
    }
}

struct Padded {
    char small = 0;
    double large = 0;
    std::unordered_set<int> bag;
};
struct Gapped {
    char small = 0;
    double large = 0;
};

TEST(SavedValues, PaddingAndTheOrderOfHashTablesAreNotSaved) {
    const auto bytes_with = [](int filler, std::size_t buckets, ontic::SaveFormat format) {
        ontic::World world;
        const Entity entity = world.create();
        world.set(entity, Gapped{});
        Gapped* gapped = world.find<Gapped>(entity);
        std::memset(static_cast<void*>(gapped), filler, sizeof *gapped);
        gapped->small = 1;
        gapped->large = 2;
        Padded padded;
        padded.bag.rehash(buckets);
        for (int i = 0; i != 50; ++i) padded.bag.insert(filler == 0 ? i : 49 - i);
        world.set(entity, padded);
        return saved(world, ontic::schema<Gapped, Padded>(), format);
    };
    for (const ontic::SaveFormat format : both_formats)
        EXPECT_EQ(bytes_with(0, 1, format), bytes_with(0xff, 1000, format));
}

struct Grudges {
    std::map<Entity, int> against;
    std::set<Entity> seen;
};

TEST(SavedValues, KeysThatAreDeadEntitiesStayApart) {
    ontic::World from;
    const Entity holder = from.create();
    Grudges grudges;
    for (int i = 0; i != 3; ++i) {
        const Entity gone = from.create();
        grudges.against[gone] = i;
        grudges.seen.insert(gone);
        from.destroy(gone);
    }
    from.set(holder, grudges);
    constexpr auto listed = ontic::schema<Grudges>();
    ontic::World to;
    const auto report = load_text(to, listed, saved(from, listed));
    ASSERT_TRUE(ok(report));
    EXPECT_EQ(ontic::hash(to, listed), ontic::hash(from, listed));
    for (const Entity key : to.find<Grudges>(report->find(0))->seen) EXPECT_FALSE(to.alive(key));
}

struct Chain {
    std::unique_ptr<Chain> next;
};

TEST(SavedValues, WhatNoLoadCouldReadIsRefusedBySave) {
    constexpr auto listed = ontic::schema<Chain>();
    const auto chain_of = [](int length) {
        Chain chain;
        for (int i = 1; i != length; ++i) chain = {std::make_unique<Chain>(std::move(chain))};
        return chain;
    };
    ontic::World world;
    const Entity entity = world.create();
    for (int length = 115; length != 135; ++length) {
        world.set(entity, chain_of(length));
        for (const ontic::SaveFormat format : both_formats) {
            std::vector<std::byte> bytes;
            const auto outcome = ontic::save(world, listed, bytes, {.format = format});
            ontic::World to;
            EXPECT_TRUE(length <= 122 ? ok(ontic::load(to, listed, bytes))
                                      : fails(outcome, ErrorCode::out_of_capacity, "Chain"))
                << length;
        }
    }
    std::vector<std::byte> bytes = {std::byte{1}};
    EXPECT_TRUE(
        fails(ontic::save(world, listed, bytes), ErrorCode::out_of_capacity, "nests too deep"));
    EXPECT_EQ(bytes, std::vector{std::byte{1}});
}

TEST(SavedValues, AHookThatRefusesIsAnErrorWithItsPlace) {
    ontic::World world;
    EXPECT_TRUE(fails(
        load_text(world, schema, with_entities({R"({"kind": "Thing", "fields": {"code": "12"}})"})),
        ErrorCode::bad_format,
        "<memory>:2: entities[0].fields.code: Thing.code: a code is like #12"));
}

} // namespace values_test
