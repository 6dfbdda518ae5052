#include "support/results.hpp"
#include "support/types.hpp"

// Only an idle reader loses events.

namespace reader_pace_test {

using namespace test;
using ontic::Reader;

/// Reads what there is, and checks that it follows on.
struct Tally {
    void read(const Reader<Number>& reader) {
        for (const Number& number : reader) in_order = number.value == count++ && in_order;
    }

    int count = 0;
    bool in_order = true;
};

class Pace : public ::testing::Test {
protected:
    void add_sender(int each_frame) {
        schedule.add("send", [this, each_frame](ontic::Writer<Number> writer) {
            for (int i = 0; i != each_frame; ++i) writer.send({sent++});
        });
    }
    auto add_reader(const char* name, Tally& tally) {
        return schedule.add(name, [&tally](Reader<Number> reader) { tally.read(reader); });
    }

    ontic::World world;
    ontic::EventBus<ontic::World> bus{world};
    ontic::Schedule<ontic::World> schedule{bus};
    int sent = 0;
};

TEST_F(Pace, TheNextSystemAndASubscriberGetAll1500000) {
    Tally next;
    int heard = 0;
    bus.subscribe([&](const Number&) { ++heard; }).detach();
    add_sender(1'500'000);
    add_reader("next", next);
    ASSERT_TRUE(ok(schedule.run(1)));
    EXPECT_TRUE(next.in_order);
    EXPECT_EQ(std::pair(next.count, heard), std::pair(1'500'000, 1'500'000));
}

TEST_F(Pace, SoDoesAReaderOnABusWithoutASchedule) {
    const auto reader = bus.reader<Number>();
    for (int i = 0; i != 1'100'000; ++i) bus.send(Number{i});
    EXPECT_EQ(reader.unread(), 1'100'000U);
    bus.set_queue_limit(1 << 20); // by which it has evidently stopped
    for (int i = 0; i != 300; ++i) bus.send(Number{i});
    EXPECT_EQ(reader.unread(), ontic::detail::Channel::default_limit);
    EXPECT_EQ(reader.unread() + reader.missed(), 1'100'300U);
}

TEST_F(Pace, ThoseThatReadEachFrameGetAllAndAnIdleOneTheNewest) {
    bus.set_limit<Number>(10);
    bus.set_queue_limit(100'000);
    Tally earlier;
    Tally later;
    Tally own;
    const auto reader = bus.reader<Number>();
    const auto forgotten = bus.reader<Number>();
    add_reader("earlier", earlier);
    add_sender(1000);
    add_reader("later", later);
    Tally never;
    add_reader("asleep", never).run_if([] { return false; });
    for (int frame = 0; frame != 5; ++frame) {
        ASSERT_TRUE(ok(schedule.run(1)));
        own.read(reader);
        EXPECT_LE(bus.backlog<Number>(), 1000U);
    }
    EXPECT_TRUE(earlier.in_order && later.in_order && own.in_order);
    EXPECT_EQ(std::tuple(earlier.count, later.count, own.count), std::tuple(4000, 5000, 5000));
    EXPECT_EQ(std::pair(forgotten.unread(), forgotten.missed()),
              std::pair(std::size_t{10}, std::uint64_t{4990}));

    // Reading ends its idleness.
    EXPECT_EQ(std::ranges::distance(forgotten), 10);
    ASSERT_TRUE(ok(schedule.run(1)));
    EXPECT_EQ(forgotten.unread(), 1000U);
}

TEST_F(Pace, SeveralRunsMayMakeOneFrame) {
    bus.set_limit<Number>(10);
    Tally drawn;
    Tally own;
    const auto reader = bus.reader<Number>();
    add_sender(100);
    ontic::Schedule drawing{bus};
    drawing.add("draw", [&](Reader<Number> numbers) { drawn.read(numbers); });
    ontic::GameLoop loop{{.step = 1}};
    for (const double seconds : {5.0, 0.25, 0.25, 4.0, 8.0}) {
        ASSERT_TRUE(ok(loop.advance(seconds, schedule, drawing)));
        own.read(reader);
    }
    EXPECT_EQ(std::tuple(sent, drawn.count, own.count), std::tuple(1700, 1700, 1700));
}

TEST_F(Pace, RollingBackGoesOnWorkingBesideAnIdleSystem) {
    bus.set_limit<Number>(50);
    Tally never;
    add_sender(20);
    add_reader("never", never).run_if([] { return false; });
    ontic::Checkpoint before;
    for (int frame = 0; frame != 100; ++frame) {
        ASSERT_TRUE(ok(schedule.checkpoint_into(before)) && ok(schedule.run(1)));
        ASSERT_TRUE(ok(schedule.restore(before)) && ok(schedule.run(1))) << frame;
        ASSERT_LE(bus.backlog<Number>(), 150U);
    }
}

} // namespace reader_pace_test
