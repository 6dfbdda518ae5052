#include "support/results.hpp"
#include "support/types.hpp"

#include <memory>
#include <string>
#include <vector>

namespace checkpoint_test {

using namespace test;
using ontic::Checkpoint;
using ontic::ErrorCode;
using ontic::Time;
using ontic::World;

struct Heat {
    int degrees = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::tracked);
};
struct Stove {
    Number number;
    Heat heat;
};
struct Ping {
    std::unique_ptr<int> value;
};

/// Its readers lag behind its writer by one frame, and by up to three.
struct Game {
    Game() {
        for (int i = 0; i != 5; ++i) world.spawn(Stove{{i}, {}});
        const auto hear = [this](const ontic::Reader<Ping>& pings) {
            log += " unread " + std::to_string(pings.unread());
            for (const Ping& ping : pings) log += " " + std::to_string(*ping.value);
        };
        const auto every = [](std::uint64_t period) {
            return [period](Time time) { return time.frame % period == 0; };
        };
        schedule.add("hear", hear);
        schedule.add("hear late", hear).run_if(every(3));
        schedule.add("see", [this](const Number& number, ontic::Changed<Heat>) {
            log += " c" + std::to_string(number.value);
        });
        schedule
            .add("see late",
                 [this](ontic::Query<const Number, ontic::Changed<Heat>> changed) {
                     log += " q" + std::to_string(changed.size());
                 })
            .run_if(every(4));
        schedule.add("act", [this](World& target, ontic::Writer<Ping> pings, Time time) {
            log += " t" + std::to_string(time.frame) + "/" + std::to_string(time.elapsed);
            target.set(ontic::Entity::from_bits(static_cast<std::uint64_t>(input % 5)),
                       Heat{input});
            if (input % 4 != 0) pings.send({std::make_unique<int>(input)});
        });
    }

    std::string play(int given) {
        input = given;
        log.clear();
        schedule.run(0.25F * static_cast<float>(given)).value();
        return log;
    }

    World world;
    ontic::Schedule<World> schedule{world};
    int input = 0;
    std::string log;
};

struct Saved {
    void take(Game& game) {
        game.world.snapshot_into(world).value();
        game.schedule.checkpoint_into(schedule).value();
    }
    void put_back(Game& game) const {
        game.schedule.restore(schedule).value();
        game.world.restore(world).value();
    }

    ontic::Snapshot world;
    Checkpoint schedule;
};

TEST(Checkpoint, SystemsSeeNothingOfAMispredictedFrame) {
    Game plain;
    Game rewound;
    Saved saved;
    for (int frame = 0; frame != 400; ++frame) {
        saved.take(rewound);
        for (int wrong = 0; wrong != frame % 5; ++wrong) rewound.play(1001 + wrong);
        saved.put_back(rewound);
        ASSERT_EQ(rewound.play(frame), plain.play(frame));
    }
    EXPECT_LT(rewound.schedule.events().backlog<Ping>(), 300U) << "old events are let go";
}

TEST(Checkpoint, OlderAndNewerOnesCanBeRestoredInAnyOrder) {
    Game game;
    std::vector<Saved> saved(12);
    std::vector<std::string> logs;
    for (std::size_t frame = 0; frame != 15; ++frame) {
        if (frame < saved.size()) saved[frame].take(game);
        logs.push_back(game.play(static_cast<int>(frame)));
    }
    for (const std::size_t start : {2U, 11U, 0U, 7U, 7U, 8U, 1U}) {
        saved[start].put_back(game);
        for (std::size_t frame = start; frame != start + 4; ++frame) {
            if (frame < saved.size()) saved[frame].take(game);
            ASSERT_EQ(game.play(static_cast<int>(frame)), logs[frame]);
        }
    }
}

TEST(Checkpoint, FailsOnceTheBusHasDroppedItsEvents) {
    Game game;
    game.schedule.events().set_limit<Ping>(4);
    game.play(1);
    const Checkpoint early = game.schedule.checkpoint().value();
    for (int frame = 0; frame != 6; ++frame) game.play(1);
    EXPECT_TRUE(fails(game.schedule.restore(early), ErrorCode::out_of_capacity, "Ping"));
    EXPECT_NE(game.play(1).find(" t7/"), std::string::npos);
}

TEST(Checkpoint, IsRefusedWhereItWouldNotHold) {
    Game game;
    auto& schedule = game.schedule;
    EXPECT_TRUE(fails(schedule.restore(Checkpoint{}), ErrorCode::invalid_argument, "empty"));
    Checkpoint kept = Game{}.schedule.checkpoint().value();
    EXPECT_TRUE(fails(schedule.restore(kept), ErrorCode::invalid_argument, "another"));
    ASSERT_TRUE(ok(schedule.checkpoint_into(kept)));

    const ontic::Subscription heard = schedule.events().subscribe([](const Number&) {});
    ASSERT_TRUE(ok(schedule.events().send(Number{})));
    EXPECT_TRUE(fails(schedule.checkpoint_into(kept), ErrorCode::busy, "dispatch"));
    EXPECT_TRUE(fails(schedule.restore(kept), ErrorCode::busy, "dispatch"));
    ASSERT_TRUE(ok(schedule.events().dispatch()));
    EXPECT_TRUE(ok(schedule.restore(kept)));

    schedule.add("meddle", [&](const ontic::Reader<Number>&) { return schedule.restore(kept); });
    EXPECT_TRUE(fails(schedule.run(1), ErrorCode::busy, "running"));
    EXPECT_TRUE(fails(schedule.restore(kept), ErrorCode::invalid_argument, "added"));
}

} // namespace checkpoint_test
