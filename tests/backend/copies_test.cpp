#include "support/results.hpp"

#include <ontic/ontic.hpp>

#include <gtest/gtest.h>

#include <string>
#include <vector>

// A component without an address gives the same results as one with.

namespace copies_test {

using ontic::Entity;
using test::ok;

struct Body {
    int health = 0;
    int hits = 0;
};
struct Marked {};
struct Split {
    Body body;
    std::optional<Marked> marked;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::field<"body">(ontic::split));
};
struct Whole {
    Body body;
    std::optional<Marked> marked;
};
using Backend = ontic::Tables<Split, Whole>;

class Copies : public ::testing::Test {
protected:
    Copies() {
        for (int i = 0; i != 2; ++i) all.push_back(*ontic::spawn_into(tables, Split{{500}, {}}));
        all.push_back(*ontic::spawn_into(tables, Whole{{500}, {}}));
    }

    void expect_all(int health, int hits) {
        for (const Entity entity : all) {
            EXPECT_EQ(ontic::read<Body>(tables, entity).value().health, health);
            EXPECT_EQ(ontic::read<Body>(tables, entity).value().hits, hits);
        }
    }

    Backend tables;
    std::vector<Entity> all;
};

TEST_F(Copies, EveryoneHitsEveryoneBySet) {
    ontic::each(tables, [&](Body& own) {
        for (const Entity target : all) {
            ++own.hits;
            Body body = ontic::read<Body>(tables, target).value();
            body.health -= 100;
            EXPECT_TRUE(ok(ontic::set(tables, target, body)));
            EXPECT_TRUE(ok(ontic::set(tables, target, Marked{})));
        }
    });
    expect_all(200, 3);
}

TEST_F(Copies, EveryoneHitsEveryoneByANestedQuery) {
    ontic::each(tables, [&](Body& own) {
        for (auto [other] : ontic::query<Body>(tables)) {
            other.health -= 100;
            ++own.hits;
        }
    });
    expect_all(200, 3);
}

TEST_F(Copies, ASystemsRowLookupAndQueryShareThem) {
    ontic::Schedule schedule{tables};
    std::vector<int> totals;
    schedule.add("fight",
                 [&](Body& own, ontic::Lookup<Body> bodies, ontic::Query<const Body> everyone) {
                     for (const Entity target : all) {
                         bodies.find(target)->health -= 100;
                         ++own.hits;
                     }
                     int& total = totals.emplace_back();
                     for (const auto [body] : everyone) total += body.health;
                 });
    ASSERT_TRUE(ok(schedule.run(1)));
    expect_all(200, 3);
    EXPECT_EQ(totals, (std::vector{1200, 900, 600}));
}

TEST_F(Copies, ABatchDoesNotUndoASet) {
    ontic::each_batch(tables, [&](ontic::Batch<Entity, Body> batch) {
        for (auto [entity, body] : batch) {
            EXPECT_TRUE(ok(ontic::set(tables, entity, Body{1, 0})));
            body.hits = body.health + 1;
        }
    });
    expect_all(1, 2);
}

TEST_F(Copies, AnIteratorMayOutliveTheRowWhoseCopyItShares) {
    {
        auto ahead = ontic::query<Body>(tables).begin();
        const auto behind = ontic::query<Body>(tables).begin();
        std::get<0>(*ahead).hits += 1;
        ++ahead;
        std::get<0>(*behind).hits += 1;
    }
    EXPECT_EQ(ontic::read<Body>(tables, all[0]).value().hits, 2);
    EXPECT_EQ(ontic::read<Body>(tables, all[1]).value().hits, 0);
}

struct Label {
    std::string text;
    int uses = 0;
};
struct Sign {
    Label label;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::field<"label">(ontic::split));
};

TEST(CopiesByPath, AMemberThatTheCallLeftAloneKeepsAnotherWrite) {
    ontic::Table<Sign> signs;
    const Entity id = signs.insert(Sign{{"old", 0}});
    ontic::each<"label">(signs, [&](Label& label) {
        signs.row(id)->get<"label.text">() = "new";
        ++label.uses;
    });
    ontic::each<"label">(signs, [&](Label& label) {
        signs.row(id)->get<"label.uses">() += 10;
        label.text += "er";
    });
    EXPECT_EQ(signs.row(id)->value().label.text, "newer");
    EXPECT_EQ(signs.row(id)->value().label.uses, 11);
}

} // namespace copies_test
