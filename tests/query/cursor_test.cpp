#include "support/results.hpp"
#include "support/types.hpp"

#include <algorithm>
#include <optional>
#include <vector>

// Queries and systems whose terms are put together at run time.

namespace cursor_test {

using namespace test;
namespace detail = ontic::detail;
using ontic::Entity;
using ontic::Match;
using ontic::QueryTerm;
using ontic::World;

struct Perhaps {
    Number number;
    std::optional<Frozen> frozen;
};

class RunTimeTerms : public ::testing::Test {
protected:
    RunTimeTerms() {
        for (int i = 0; i != 1000; ++i) {
            const Entity entity = world.spawn(
                Perhaps{{i}, i % 7 < 2 || i / 100 == 4 ? std::optional{Frozen{}} : std::nullopt});
            if (!world.has<Frozen>(entity)) thawed.push_back(entity);
        }
    }

    [[nodiscard]] detail::QueryInfo query() const {
        return {&detail::query_host<World>, terms.data(), terms.size()};
    }

    std::vector<Entity> matches() {
        const detail::Deferral<World>::Scope running{world};
        detail::Cursor cursor{&world, query(), {}};
        std::vector<Entity> found;
        while (const detail::RowBlock* block = cursor.next()) {
            for (std::size_t row = block->first; row != block->last; ++row) {
                found.push_back(query().entity_at(block->ids, row));
                EXPECT_EQ(block->columns[0].value(row), world.find<Number>(found.back()));
            }
        }
        return found;
    }

    World world;
    std::vector<Entity> thawed;
    std::vector<QueryTerm> terms = {{&detail::type_info_of<Number>, "Number", Match::fetch, true},
                                    {&detail::type_info_of<Frozen>, "Frozen", Match::without}};
};

TEST_F(RunTimeTerms, AreKnownByTheirContentsAndNotTheirAddress) {
    EXPECT_EQ(matches(), thawed);
    terms[1].match = Match::with;
    EXPECT_EQ(matches().size(), 1000 - thawed.size());
}

TEST_F(RunTimeTerms, DescribeASystemThatIsSplitAndOrderedLikeAnyOther) {
    const detail::Loop add = [](const detail::LoopCall& call, const detail::RowBlock& block) {
        ASSERT_TRUE(block.plain);
        for (std::size_t row = block.first; row != block.last; ++row)
            static_cast<Number*>(block.columns[0].data)[row].value +=
                *static_cast<int*>(call.function);
    };
    int amount = 5000;
    ontic::Schedule schedule{world, {.threads = 2}};
    detail::System& system = detail::SchedulerAccess::of(schedule).add("add",
                                                                       {.query = query(),
                                                                        .loop = add,
                                                                        .size = sizeof amount,
                                                                        .alignment = alignof(int),
                                                                        .plain_blocks = true},
                                                                       &amount);
    detail::make_parallel(system, 64, add, nullptr);
    terms.clear();
    std::size_t raised = 0;
    schedule
        .add("count",
             [&](ontic::Query<const Number> all) {
                 for (const auto [number] : all) raised += number.value / 5000 == 1 ? 1 : 0;
             })
        .parallel();

    ASSERT_TRUE(ok(schedule.run(1)));
    EXPECT_EQ(schedule.stages()->size(), 2U) << "they conflict";
    EXPECT_EQ(raised, thawed.size());
}

TEST_F(RunTimeTerms, ManyCopiesOfAnIteratorEachGoOnFromTheirOwnRow) {
    const auto rows = ontic::query<Entity, ontic::Without<Frozen>>(world);
    std::vector<decltype(rows.begin())> copies;
    for (auto next = rows.begin(); copies.size() != 40; ++next) copies.push_back(next);
    for (std::size_t i = 0; i != copies.size(); ++i) {
        std::vector<Entity> rest;
        for (; copies[i] != rows.end(); ++copies[i]) rest.push_back(std::get<0>(*copies[i]));
        ASSERT_TRUE(std::ranges::equal(rest, std::span{thawed}.subspan(i))) << i;
    }
}

struct Climate {
    int rain = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};

TEST_F(RunTimeTerms, NothingThatAQueryAllowsRenewsTheTablesThatItWalks) {
    const auto rows = ontic::query<Entity, const Number, ontic::Without<Frozen>>(world);
    const auto tables = [&] {
        const auto all = ontic::Adapter<World>::cached_tables(world, terms, 0);
        return std::pair{all.data(), all.size()};
    };
    ontic::AnyBackend any{world, ontic::schema<Perhaps, Velocity, Climate>()};
    std::vector<Entity> seen;
    const auto before = tables();
    for (const auto [entity, number] : rows) {
        seen.push_back(entity);
        if (number.value % 100 != 2) continue;
        ASSERT_TRUE(ok(ontic::spawn_n(world, 3000, [](std::size_t) { return Numbered{}; })));
        ASSERT_TRUE(ok(world.set(entity, Climate{number.value})));
        ASSERT_TRUE(ok(world.set_share(world.pool_of(entity), Climate{})));
        ASSERT_TRUE(ok(any.add(any.spawn("Perhaps").value(), "Velocity")));
        ASSERT_TRUE(ok(world.disable(entity)));
        EXPECT_TRUE(fails(world.shrink_to_fit(), ontic::ErrorCode::busy));
        EXPECT_EQ(std::ranges::distance(rows), std::ssize(thawed));
        EXPECT_EQ(tables(), before);
    }
    EXPECT_EQ(seen, thawed);
    EXPECT_GT(tables().second, before.second);
    EXPECT_TRUE(sound(world));
}

} // namespace cursor_test
