#include "support/results.hpp"
#include "support/shares.hpp"

#include <atomic>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace snapshot_test {

using namespace test;
using ontic::Entity;
using ontic::ErrorCode;
using ontic::Snapshot;
using ontic::World;

struct Score {
    int points = 0;
};
struct Diary {
    std::vector<std::string> lines;
};
struct Heat {
    int degrees = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::tracked);
};
struct Warm {
    Number number;
    Heat heat;
    std::optional<RigidBody> body = {};
};

template <class... Filter>
std::vector<int> numbers(World& world) {
    std::vector<int> found;
    ontic::each(world, [&](const Number& number, Filter...) { found.push_back(number.value); });
    return found;
}

TEST(Snapshot, BringsBackEntitiesValuesAndResources) {
    constexpr auto schema = ontic::schema<Player, Frozen, ontic::Resource<Score>>();
    World world;
    const Entity hero = world.spawn(Player{{1, 2, 3}, 50, {std::string(40, 'h')}, RigidBody{2}});
    const Entity other = world.spawn(Player{{}, 60, {"other"}, {}});
    ASSERT_TRUE(ok(ontic::set_resource(world, Score{7})));
    const Score* score = ontic::resource<Score>(world);
    const std::uint64_t hash = ontic::hash(world, schema);
    ontic::Result<Snapshot> before = world.snapshot(schema);
    ASSERT_TRUE(ok(before));

    for (int round = 0; round != 3; ++round) {
        world.destroy(hero);
        world.set(other, Frozen{});
        const Entity late = world.spawn(Player{});
        ontic::resource<Score>(world)->points = 9;
        ASSERT_TRUE(ok(world.restore(*before)));
        ASSERT_TRUE(sound(world));
        EXPECT_EQ(ontic::hash(world, schema), hash);
        EXPECT_EQ(world.find<Sprite>(hero)->path, std::string(40, 'h'));
        EXPECT_FALSE(world.alive(late) || world.has<Frozen>(other) || world.has<RigidBody>(other));
        EXPECT_EQ(ontic::resource<Score>(world), score);
    }
}

TEST(Snapshot, RewindsFreeAndRetiredSlots) {
    World world{nullptr, {.slots = 3, .generation = 2}};
    const auto use_up = [&] {
        std::vector<Entity> given;
        while (const Entity entity = world.create()) {
            given.push_back(entity);
            world.destroy(entity);
        }
        return given;
    };
    for (int i = 0; i != 4; ++i) world.destroy(world.create());
    const Snapshot before = world.snapshot().value();
    const std::vector<Entity> first_time = use_up();
    EXPECT_EQ(first_time.size(), 5U);
    ASSERT_TRUE(ok(world.restore(before)));
    EXPECT_EQ(use_up(), first_time);
}

TEST(Snapshot, ForgetsTheOrderInWhichLaterArchetypesWereMade) {
    World world;
    const Entity a = world.spawn(Numbered{{1}});
    const Entity b = world.spawn(Numbered{{2}});
    const Snapshot start = world.snapshot().value();
    world.set(a, Frozen{});
    world.set(b, Velocity{});
    EXPECT_EQ(numbers(world), (std::vector{1, 2}));
    const ontic::ArchetypeId second = world.archetype_of(a);
    const Snapshot one_way = world.snapshot().value();

    ASSERT_TRUE(ok(world.restore(start)));
    EXPECT_TRUE(fails(world.set_share(second, Gravity{}), ErrorCode::invalid_argument));
    world.set(b, Velocity{});
    world.set(a, Frozen{});
    EXPECT_EQ(numbers(world), (std::vector{2, 1}));
    EXPECT_EQ(world.archetype_of(b), second);

    ASSERT_TRUE(ok(world.restore(one_way)));
    EXPECT_EQ(numbers(world), (std::vector{1, 2}));
    EXPECT_EQ(world.archetype_of(a), second);
    EXPECT_TRUE(sound(world));
}

TEST(Snapshot, PutsRowsBackIntoChunksOfOtherSizes) {
    constexpr auto schema = ontic::schema<Warm, Sprite>();
    World world;
    std::vector<Entity> all;
    for (int i = 0; i != 5000; ++i) {
        all.push_back(
            world.spawn(Warm{{i}, {i}, i % 3 == 0 ? std::optional{RigidBody{}} : std::nullopt}));
        world.set(all.back(), Sprite{std::to_string(i)});
    }
    world.clear_changes();
    world.set(all[1500], Heat{});
    world.set(all[4999], Heat{});
    const std::uint64_t hash = ontic::hash(world, schema);
    const std::vector<int> order = numbers(world);
    const Snapshot before = world.snapshot(schema).value();

    for (const std::size_t kept : {4200U, 1100U, 3U, 0U}) {
        for (std::size_t i = kept; i != all.size(); ++i) world.destroy(all[i]);
        ASSERT_TRUE(ok(world.shrink_to_fit()));
        ASSERT_TRUE(ok(world.restore(before)));
        ASSERT_TRUE(sound(world));
        EXPECT_EQ(ontic::hash(world, schema), hash);
        EXPECT_EQ(numbers(world), order);
        EXPECT_EQ(numbers<ontic::Changed<Heat>>(world), (std::vector{1500, 4999}));
    }
}

TEST(Snapshot, RewindsChangesAndAReaderThatIsKeptWithIt) {
    World world;
    const Entity a = world.spawn(Warm{{1}, {}});
    const Entity b = world.spawn(Warm{{2}, {}});
    const auto news = [&](ontic::ChangeReader& reader) {
        std::vector<int> found;
        ontic::each(world, ontic::since(reader), [&](const Number& number, ontic::Changed<Heat>) {
            found.push_back(number.value);
        });
        return found;
    };
    ontic::ChangeReader reader;
    news(reader);
    world.clear_changes();
    world.set(a, Heat{1});
    const Snapshot before = world.snapshot().value();
    ontic::ChangeReader rewound = reader;

    world.set(b, Heat{2});
    news(reader);
    world.clear_changes();
    ASSERT_TRUE(ok(world.restore(before)));
    EXPECT_EQ(numbers<ontic::Changed<Heat>>(world), std::vector{1});
    EXPECT_TRUE(numbers<ontic::Added<Heat>>(world).empty());
    EXPECT_EQ(news(rewound), std::vector{1});
    EXPECT_EQ(news(reader), std::vector{2}) << "one that ran on sees what the restore changed";
    world.set(b, Heat{3});
    EXPECT_EQ(news(reader), std::vector{2}) << "and every later write";
}

TEST(Snapshot, KeepsAShareThatALaterOneIsEqualTo) {
    struct Font {
        int size;
        int hint;
        bool operator==(const Font& other) const { return size == other.size; }
        static constexpr auto ontic_attributes() { return ontic::attributes(ontic::share); }
    };
    World world;
    const Entity entity = world.create();
    world.set(entity, Font{12, 1});
    const Snapshot before = world.snapshot().value();
    world.erase<Font>(entity);
    world.set(entity, Font{12, 2});
    ASSERT_TRUE(ok(world.restore(before)));
    EXPECT_EQ(world.find<Font>(entity)->hint, 1);
    EXPECT_EQ(count_pools(world), 1U);
}

TEST(Snapshot, RewindsEveryResourceButThoseThatAreExempt) {
    World world;
    ASSERT_TRUE(ok(ontic::set_resource(world, Diary{{"dawn"}})));
    ASSERT_TRUE(ok(ontic::set_resource(world, std::make_unique<int>(1))));
    const Diary* diary = ontic::resource<Diary>(world);
    constexpr auto schema =
        ontic::schema<ontic::Resource<Diary>, ontic::Resource<Score>, ontic::Resource<Velocity>,
                      ontic::NotRewound<std::unique_ptr<int>>, ontic::NotRewound<Velocity>>();
    const Snapshot before = world.snapshot(schema).value();
    ASSERT_TRUE(ok(ontic::set_resource(world, Number{})));
    ASSERT_TRUE(ok(ontic::set_resource(world, Velocity{})));
    ontic::resource<Diary>(world)->lines.emplace_back("dusk");
    **ontic::resource<std::unique_ptr<int>>(world) = 2;
    ASSERT_TRUE(ok(ontic::set_resource(world, Score{})));

    ASSERT_TRUE(ok(world.restore(before)));
    EXPECT_EQ(ontic::resource<Diary>(world), diary);
    EXPECT_EQ(diary->lines, std::vector<std::string>{"dawn"});
    EXPECT_EQ(**ontic::resource<std::unique_ptr<int>>(world), 2);
    EXPECT_EQ(ontic::resource<Score>(world), nullptr);
    EXPECT_EQ(ontic::resource<Number>(world), nullptr) << "it did not exist yet";
    EXPECT_NE(ontic::resource<Velocity>(world), nullptr) << "it is saved, but not rewound";
}

TEST(Snapshot, NamesAResourceThatItWouldNotRewind) {
    constexpr auto unlisted = ErrorCode::unlisted_component;
    World world;
    ASSERT_TRUE(ok(ontic::set_resource(world, world.on_add<Number>([](Entity) {}))));
    Snapshot kept;
    ASSERT_TRUE(ok(world.snapshot_into(kept))) << "Ontic's own need no declaring";
    ASSERT_TRUE(ok(ontic::set_resource(world, Score{})));
    EXPECT_TRUE(fails(world.snapshot_into(kept), unlisted, "ontic::Resource<Score>"));
    EXPECT_TRUE(fails(world.snapshot(ontic::schema<Score>()), unlisted, "NotRewound<Score>"));
    ASSERT_TRUE(ok(world.restore(kept)));
    EXPECT_NE(ontic::resource<ontic::Subscription>(world), nullptr);
}

TEST(Snapshot, KnowsWhichDeadEntitiesCouldComeBack) {
    World world;
    const auto could_return = [&](Entity entity) {
        return ontic::detail::Rewinding<World>::keeps(world, entity, {});
    };
    const Entity first = world.create();
    EXPECT_FALSE(could_return(first));
    Snapshot older = world.snapshot().value();
    world.destroy(first);
    const Entity second = world.create();
    Snapshot newer = world.snapshot().value();
    world.destroy(second);
    EXPECT_TRUE(could_return(first) && could_return(second));
    ASSERT_TRUE(ok(World{}.snapshot_into(older)));
    EXPECT_TRUE(!could_return(first) && could_return(second));
    newer = {};
    EXPECT_FALSE(could_return(second));
}

struct Route {
    std::vector<int> steps;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::transient);
};
struct Walker {
    Number number;
    std::string mood;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"mood">(ontic::transient));
};

TEST(Snapshot, RewindsWhatIsTransient) {
    using Mood = ontic::Field<Walker, "mood">;
    constexpr auto schema =
        ontic::schema<Walker, Route, ontic::Transient<Diary>, ontic::Resource<Route>,
                      ontic::Transient<ontic::Resource<Score>>>();
    World world;
    const Entity walker = world.spawn(Walker{{1}, "calm"});
    world.set(walker, Route{{1, 2}});
    world.set(walker, Diary{{"dawn"}});
    ASSERT_TRUE(ok(ontic::set_resource(world, Route{{3}})));
    ASSERT_TRUE(ok(ontic::set_resource(world, Score{7})));
    const std::uint64_t hash = ontic::hash(world, schema);
    const Snapshot before = world.snapshot(schema).value();

    world.find<Mood>(walker)->value = "cross";
    world.find<Route>(walker)->steps.clear();
    world.erase<Diary>(walker);
    ontic::resource<Route>(world)->steps.clear();
    ontic::resource<Score>(world)->points = 9;
    EXPECT_EQ(ontic::hash(world, schema), hash);

    ASSERT_TRUE(ok(world.restore(before)));
    EXPECT_EQ(world.find<Mood>(walker)->value, "calm");
    EXPECT_EQ(world.find<Route>(walker)->steps, (std::vector{1, 2}));
    EXPECT_EQ(world.find<Diary>(walker)->lines.at(0), "dawn");
    EXPECT_EQ(ontic::resource<Route>(world)->steps, std::vector{3});
    EXPECT_EQ(ontic::resource<Score>(world)->points, 7);
}

struct Deed {
    const int number;
};
struct Estate {
    std::vector<Deed> deeds;
    std::vector<Estate> parts;
};

TEST(Snapshot, CopiesAContainerWhoseElementsHaveNoAssignment) {
    World world;
    const Entity entity = world.create();
    Snapshot saved;
    for (const int number : {1, 2}) {
        world.set(entity, Estate{{}, {Estate{{Deed{number}}, {}}}});
        ASSERT_TRUE(ok(world.snapshot_into(saved, ontic::schema<Estate>())));
    }
    world.destroy(entity);
    ASSERT_TRUE(ok(world.restore(saved)));
    EXPECT_EQ(world.find<Estate>(entity)->parts.at(0).deeds.at(0).number, 2);
}

struct Owner {
    std::unique_ptr<int> held;
};
struct Hoard {
    std::vector<std::unique_ptr<int>> held;
};
struct Vault {
    std::map<int, std::vector<Hoard>> shelves;
};
struct Title {
    std::string text;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};
struct Tally {
    std::atomic<int> count;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::global_share<ontic::quantum>);
};

TEST(Snapshot, NamesWhatItCannotCopyAndKeepsItsTarget) {
    World world;
    const Entity entity = world.create();
    Snapshot target = world.snapshot().value();
    const auto refuses = [&](auto schema, std::string_view mention) {
        EXPECT_TRUE(fails(world.snapshot_into(target, schema), ErrorCode::unsupported, mention));
        EXPECT_TRUE(ok(world.restore(target)));
        EXPECT_TRUE(ok(world.snapshot(schema))) << "the value has gone";
    };
    world.set(entity, Sprite{});
    refuses(ontic::schema<>(), "snapshot: Sprite is not trivially copyable");
    world.set(entity, Title{});
    refuses(ontic::schema<Player>(), "Title is not trivially copyable");
    world.set_share(Title{});
    refuses(ontic::schema<>(), "Title is not trivially copyable");
    world.set(entity, Owner{});
    refuses(ontic::schema<Owner>(), "Owner can't be copied");
    world.set(entity, Owner{});
    refuses(ontic::schema<ontic::Transient<Owner>>(), "Owner can't be copied");
    world.set(entity, Hoard{});
    refuses(ontic::schema<Hoard>(), "Hoard can't be copied");
    world.set(entity, Vault{});
    refuses(ontic::schema<Vault>(), "Vault can't be copied");
    world.emplace_share<Tally>();
    refuses(ontic::schema<Tally>(), "Tally can't be copied");
    ASSERT_TRUE(ok(ontic::set_resource(world, Owner{})));
    EXPECT_TRUE(fails(world.snapshot(ontic::schema<ontic::Resource<Owner>>()),
                      ErrorCode::unsupported, "Owner can't be copied"));
}

TEST(Snapshot, BelongsToOneWorldAndMayOutliveIt) {
    Snapshot kept;
    World stranger;
    EXPECT_TRUE(fails(stranger.restore(kept), ErrorCode::invalid_argument, "empty"));
    {
        TestMemory memory;
        World world{&memory};
        const Entity hero = world.spawn(Player{{}, 1, {std::string(40, 'h')}, {}});
        ASSERT_TRUE(ok(world.snapshot_into(kept, ontic::schema<Player>())));
        World moved{std::move(world)};
        moved.destroy(hero);
        ASSERT_TRUE(ok(moved.restore(kept)));
        EXPECT_TRUE(moved.alive(hero));
    }
    EXPECT_TRUE(fails(stranger.restore(kept), ErrorCode::invalid_argument, "another World"));

    const Entity entity = stranger.create();
    stranger.set(entity, Diary{{"new"}});
    ASSERT_TRUE(ok(stranger.snapshot_into(kept, ontic::schema<Diary>())));
    stranger.destroy(entity);
    ASSERT_TRUE(ok(stranger.restore(kept)));
    EXPECT_EQ(stranger.find<Diary>(entity)->lines.at(0), "new");
}

struct Meddling {
    Number number;
    static inline const Snapshot* snapshot = nullptr;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::field<"number">(ontic::custom(
        [](World& world, Entity /*self*/, Number) { return world.restore(*snapshot); })));
};

TEST(Snapshot, IsRefusedInsideAnotherOperationAndCallsNoObserver) {
    World world;
    const Entity entity = world.spawn(Numbered{});
    const Snapshot before = world.snapshot().value();
    Meddling::snapshot = &before;
    EXPECT_TRUE(fails(ontic::update_in(world, entity, Meddling{}), ErrorCode::busy));
    Meddling::snapshot = nullptr;

    int calls = 0;
    const auto meddle = [&](Entity) {
        EXPECT_TRUE(fails(world.snapshot(), ErrorCode::busy));
        EXPECT_TRUE(fails(world.restore(before), ErrorCode::busy, "restore"));
        ++calls;
    };
    const auto added = world.on_add<Number>(meddle);
    const auto changed = world.on_change<Number>(meddle);
    const auto removed = world.on_remove<Number>(meddle);
    ontic::each(world, meddle);
    world.set(entity, Number{1});
    world.spawn(Numbered{});
    world.destroy(entity);
    EXPECT_EQ(calls, 4);
    ASSERT_TRUE(ok(world.restore(before)));
    EXPECT_EQ(calls, 4);
    world.destroy(entity);
    EXPECT_EQ(calls, 5);
}

/// Makes structural changes when it is copied or destroyed, while `world` is set.
struct Haunting {
    static inline World* world = nullptr;
    static inline bool on_copy = false;

    explicit Haunting(Entity entity) : victim(entity) {}
    Haunting(const Haunting& other) : victim(other.victim) {
        if (on_copy) haunt();
    }
    Haunting(Haunting&& other) noexcept : victim(std::exchange(other.victim, {})) {}
    ~Haunting() { haunt(); }

    void haunt() const {
        if (world == nullptr || !victim) return;
        EXPECT_TRUE(sound(*world));
        world->destroy(victim);
        world->create();
    }

    Entity victim;
};

TEST(Snapshot, DropsTheChangesThatOldValuesMakeAsTheyGo) {
    World world;
    const Entity victim = world.spawn(Numbered{});
    const Snapshot before = world.snapshot().value();
    const Entity ghost = world.create();
    world.set(ghost, Haunting{victim});
    Haunting::world = &world;
    EXPECT_TRUE(ok(world.restore(before)));
    Haunting::world = nullptr;
    EXPECT_TRUE(sound(world));
    EXPECT_TRUE(world.alive(victim));
    EXPECT_EQ(world.size(), 1U);
    EXPECT_EQ(world.create(), ghost);
}

TEST(Snapshot, IsNotRestoredIfACopyMakesAStructuralChange) {
    World world;
    world.set(world.create(), Haunting{world.create()});
    const Snapshot before = world.snapshot(ontic::schema<Haunting>()).value();
    const Entity late = world.spawn(Numbered{});
    Haunting::world = &world;
    Haunting::on_copy = true;
    EXPECT_TRUE(fails(world.restore(before), ErrorCode::busy, "structural change"));
    Haunting::world = nullptr;
    Haunting::on_copy = false;
    EXPECT_TRUE(world.alive(late));
    EXPECT_TRUE(sound(world));
}

struct Steady {
    Counted counted;
};
struct Boxed {
    Bomb bomb;
};
struct alignas(256) Wide {
    std::string text;
};
struct Fuse {
    Bomb bomb;
    bool operator==(const Fuse& other) const { return bomb.value == other.bomb.value; }
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};
struct Awkward {
    Number number;
    Steady steady;
    std::optional<Boxed> boxed;
    Wide wide;
};

constexpr auto awkward = ontic::schema<Awkward, Fuse, Gravity, ontic::Resource<Boxed>>();

/// Leaves entities, archetypes, pools and shares that no other `era` has.
void populate(World& world, int era) {
    ontic::each(world, [&](Entity entity) { world.destroy(entity); });
    ASSERT_TRUE(ok(world.shrink_to_fit()));
    Entity previous;
    for (int i = 10 * era; i != 10 * era + 4; ++i) {
        const Entity entity = world.spawn(Awkward{{i}, {Counted{i}}, {}, {}});
        if (i % 2 == 0) world.set(entity, Boxed{Bomb{i}});
        if (i % 4 != 0) world.set(entity, Fuse{Bomb{i}});
        ASSERT_TRUE(ok(era == 1 ? world.set(entity, Frozen{}) : world.set(entity, Velocity{})));
        if (previous) ontic::set_parent(world, previous, entity);
        previous = entity;
    }
    world.set_share(world.pool_of(previous), Gravity{era});
    world.set_share(Fuse{Bomb{era}});
    ASSERT_TRUE(ok(ontic::set_resource(world, Boxed{Bomb{era}})));
}

std::string describe(World& world) {
    std::string text = std::to_string(ontic::resource<Boxed>(world)->bomb.value) + "/" +
                       std::to_string(count_pools(world));
    ontic::each(world, [&](Entity entity, const Steady& steady, const Boxed* boxed,
                           const Fuse& fuse, const Gravity* gravity, const Wide& wide) {
        EXPECT_TRUE(is_aligned(&wide));
        for (const int value : {steady.counted.value, boxed != nullptr ? boxed->bomb.value : -1,
                                fuse.bomb.value, gravity != nullptr ? gravity->pull : -1})
            text += " " + std::to_string(value);
        text += " " + std::to_string(entity.bits()) + "<" +
                std::to_string(ontic::parent_of(world, entity).bits());
    });
    return text;
}

/// Lights `fuse` ever later, until `attempt` gets through. Gives how often it failed.
template <class Attempt, class Check>
int fail_everywhere(int& fuse, Attempt attempt, Check after_failure) {
    for (int failures = 0;; ++failures) {
        fuse = failures + 1;
        bool done = false;
        try {
            const ontic::Result<void> result = attempt();
            done = result.has_value();
            EXPECT_TRUE(done || fails(result, ErrorCode::out_of_memory));
        } catch (const std::runtime_error& thrown) {
            EXPECT_STREQ(thrown.what(), "boom");
        }
        fuse = 0;
        if (done) return failures;
        after_failure();
    }
}

TEST(Snapshot, AFailureAtAnyPointLeavesTheWorldAsItWas) {
    for (const bool copies_fail : {false, true}) {
        const Balanced balanced;
        TestMemory memory;
        int& fuse = copies_fail ? Census::fuse : memory.fuse;
        World world{&memory};
        const Snapshot blank = world.snapshot().value();
        populate(world, 1);
        const std::string first = describe(world);
        Snapshot saved;
        const auto take = [&] {
            saved = Snapshot{&memory};
            return world.snapshot_into(saved, awkward);
        };
        EXPECT_GT(fail_everywhere(fuse, take, [&] { EXPECT_TRUE(saved.empty()); }), 5);
        EXPECT_EQ(describe(world), first);

        ASSERT_TRUE(ok(world.restore(blank)));
        populate(world, 2);
        const std::string second = describe(world);
        const auto& catalog = ontic::detail::storage_of(world).catalog;
        const std::size_t archetypes = catalog.archetypes().size();
        const auto unchanged = [&] {
            EXPECT_TRUE(sound(world));
            EXPECT_EQ(describe(world), second);
            EXPECT_EQ(catalog.archetypes().size(), archetypes);
            EXPECT_TRUE(ok(world.shrink_to_fit())); // or the next try would skip some allocations
        };
        EXPECT_GT(fail_everywhere(fuse, [&] { return world.restore(saved); }, unchanged), 5);
        EXPECT_TRUE(sound(world));
        EXPECT_EQ(describe(world), first);
    }
}

TEST(Snapshot, TakenOverAnotherHoldsNoneOfItsValues) {
    const Balanced balanced;
    World world;
    Snapshot saved;
    populate(world, 1);
    ASSERT_TRUE(ok(world.snapshot_into(saved, awkward)));
    populate(world, 2);
    ontic::each(world, [&](Entity entity, ontic::Without<ontic::detail::Children>) {
        world.destroy(entity);
    });
    const std::size_t values = Census::live.size();
    const std::string second = describe(world);
    ASSERT_TRUE(ok(world.snapshot_into(saved, awkward)));
    EXPECT_LT(Census::live.size(), values);
    populate(world, 3);
    ASSERT_TRUE(ok(world.restore(saved)));
    EXPECT_EQ(describe(world), second);
}

} // namespace snapshot_test
