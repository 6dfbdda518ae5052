#include "support/minimal_ecs.hpp"
#include "support/results.hpp"
#include "support/types.hpp"

#include <array>
#include <bit>
#include <bitset>
#include <chrono>
#include <complex>
#include <cstring>
#include <filesystem>
#include <limits>
#include <map>
#include <set>
#include <unordered_map>
#include <variant>

namespace hash_test {

using namespace test;
using ontic::Entity;
using ontic::World;

template <class T>
struct Holder {
    T held;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::name<"Holder">);
};

template <class T>
std::uint64_t hash_of(T value) {
    World world;
    world.spawn(Holder<T>{std::move(value)});
    return ontic::hash(world, ontic::schema<Holder<T>>());
}

template <class T>
void expect_distinct(const T& a, const T& b) {
    EXPECT_EQ(hash_of(a), hash_of(a));
    EXPECT_NE(hash_of(a), hash_of(b)) << ontic::detail::type_name<T>;
}

TEST(Hash, SeesInsideStandardTypes) {
    using Texts = std::vector<std::string>;
    expect_distinct<Texts>({"ab", "c"}, {"a", "bc"});
    expect_distinct<std::vector<bool>>({true, false}, {false, true});
    expect_distinct<std::array<std::optional<int>, 2>>({0, {}}, {std::nullopt, 0});
    expect_distinct<std::variant<std::monostate, int, unsigned>>(1, 1U);
    expect_distinct<std::tuple<int, std::complex<float>>>({1, {2, 3}}, {1, {3, 2}});
    expect_distinct<std::map<int, int>>({{1, 2}, {3, 4}}, {{1, 4}, {3, 2}});
    expect_distinct<std::pair<std::bitset<3>, std::chrono::seconds>>({1, {}}, {2, {}});
    expect_distinct<std::filesystem::path>("a/b", "a/c");
    expect_distinct(std::make_shared<int>(1), std::make_shared<int>(2));
}

TEST(Hash, TellsWhereAListEndsAndWhatFollowsBegins) {
    using List = std::vector<int>;
    expect_distinct<std::pair<List, std::optional<int>>>({{}, 0}, {{0}, std::nullopt});
    expect_distinct<std::pair<List, std::optional<std::string>>>({{}, ""}, {{0}, std::nullopt});
    expect_distinct<std::pair<List, std::shared_ptr<int>>>({{}, std::make_shared<int>()},
                                                           {{0}, nullptr});
    expect_distinct<std::pair<std::string, std::variant<std::monostate, int>>>(
        {"", 0}, {std::string(1, '\0'), {}});
}

TEST(Hash, IgnoresBucketOrderPaddingAndTheBitsOfANaN) {
    std::unordered_map<int, int> rising;
    std::unordered_map<int, int> falling(1000);
    for (int i = 0; i != 50; ++i) rising[i] = falling[49 - i] = 1;
    EXPECT_EQ(hash_of(rising), hash_of(falling));

    struct Padded {
        char small;
        double large;
    };
    Padded dirty;
    std::memset(&dirty, 0xff, sizeof dirty);
    dirty.small = 1;
    dirty.large = 2;
    EXPECT_EQ(hash_of(dirty), hash_of(Padded{1, 2}));
    EXPECT_EQ(hash_of(std::numeric_limits<float>::quiet_NaN()),
              hash_of(std::bit_cast<float>(0xffc00001U)));
    EXPECT_NE(hash_of(0.F), hash_of(-0.F));
}

struct Base {
    int inherited = 0;
};

class Sealed : public Base {
public:
    Sealed(int base, int hidden, int cache) : Base{base}, hidden_(hidden), cache_(cache) {}
    [[nodiscard]] int cache() const { return cache_; }

    static constexpr auto ontic_attributes() {
        return ontic::attributes(ontic::members(ontic::member<"inherited">(&Base::inherited),
                                                ontic::member<"hidden">(&Sealed::hidden_)));
    }

private:
    int hidden_;
    int cache_;
};

TEST(Hash, ReadsTheListedMembersOfAClass) {
    expect_distinct(Sealed{1, 2, 3}, Sealed{0, 2, 3});
    expect_distinct(Sealed{1, 2, 3}, Sealed{1, 0, 3});
    EXPECT_EQ(hash_of(Sealed{1, 2, 3}), hash_of(Sealed{1, 2, 0}));
}

struct Hunter {
    int number = 0;
    Entity prey;
};

/// Three hunters, spawned in the given order, of which the first hunts the one numbered `prey`.
std::uint64_t hunt(std::array<std::size_t, 3> order, std::size_t prey) {
    World world;
    std::array<Entity, 3> hunters;
    for (const std::size_t i : order) hunters.at(i) = world.spawn(Hunter{static_cast<int>(i), {}});
    world.set(hunters[0], ontic::Field<Hunter, "prey">{hunters.at(prey)});
    return ontic::hash(world, ontic::schema<Hunter>());
}

TEST(Hash, AReferenceCountsAsItsTargetsValues) {
    EXPECT_EQ(hunt({0, 1, 2}, 1), hunt({2, 0, 1}, 1));
    EXPECT_NE(hunt({0, 1, 2}, 1), hunt({0, 1, 2}, 2));
    EXPECT_NE(hunt({0, 1, 2}, 0), hunt({0, 1, 2}, 1));
}

TEST(Hash, CoversWhatTheSchemaListsInAnyOrder) {
    struct Twin {
        Number number;
    };
    constexpr auto listed = ontic::schema<Numbered, Twin, Frozen>();
    World world;
    const Entity entity = world.spawn(Numbered{});
    const std::uint64_t one = ontic::hash(world, listed);
    EXPECT_EQ(ontic::hash(world, ontic::schema<Frozen, Twin, Number, Numbered>()), one);

    world.set(entity, Velocity{});
    world.set(world.create(), Velocity{});
    EXPECT_EQ(ontic::hash(world, listed), one);

    world.set(entity, Frozen{});
    EXPECT_NE(ontic::hash(world, listed), one);

    World other;
    other.spawn(Twin{});
    EXPECT_NE(ontic::hash(other, listed), one) << "the kind counts";
    const std::uint64_t single = ontic::hash(other, listed);
    other.spawn(Twin{});
    other.spawn(Twin{});
    EXPECT_NE(ontic::hash(other, listed), single) << "equal entities don't cancel";
}

TEST(Hash, AComponentsOwnMembersCoverNoOtherEntity) {
    struct Waypoint {
        Number number;
    };
    World world;
    const std::uint64_t empty = ontic::hash(world, ontic::schema<Waypoint>());
    world.spawn(Numbered{});
    EXPECT_EQ(ontic::hash(world, ontic::schema<Waypoint>()), empty);
}

TEST(Hash, FollowsReferencesSixDeep) {
    const auto chain = [](std::size_t length, int last) {
        World world;
        Entity next = world.spawn(Hunter{last, {}});
        const Entity other = world.spawn(Hunter{3 - last, {}});
        Entity beside = other;
        for (std::size_t i = 1; i != length; ++i) {
            next = world.spawn(Hunter{0, next});
            beside = world.spawn(Hunter{0, beside});
        }
        world.spawn(Hunter{8, next});
        world.spawn(Hunter{9, beside});
        return ontic::hash(world, ontic::schema<Hunter>());
    };
    for (std::size_t length = 1; length <= 6; ++length)
        EXPECT_NE(chain(length, 1), chain(length, 2)) << length;
}

TEST(Hash, TellsOneTargetFromTwoThatAreAlike) {
    const auto of = [](std::size_t second) {
        World world;
        const std::array prey = {world.spawn(Hunter{}), world.spawn(Hunter{})};
        world.spawn(Hunter{1, prey[0]});
        world.spawn(Hunter{2, prey.at(second)});
        return ontic::hash(world, ontic::schema<Hunter>());
    };
    EXPECT_NE(of(0), of(1));
}

/// Two roads between two towns that are alike. `make` gives a road its two ends.
template <class Road, class Make>
void expect_direction_to_count(Make make) {
    const auto of = [&](std::size_t first, std::size_t second) {
        World world;
        const std::array towns = {world.spawn(Hunter{}), world.spawn(Hunter{})};
        for (const std::size_t from : {first, second})
            world.spawn(Holder<Road>{make(towns.at(from), towns.at(1 - from))});
        return ontic::hash(world, ontic::schema<Hunter, Holder<Road>>());
    };
    EXPECT_EQ(of(0, 0), of(1, 1)) << ontic::detail::type_name<Road>;
    EXPECT_EQ(of(0, 1), of(1, 0)) << ontic::detail::type_name<Road>;
    EXPECT_NE(of(0, 0), of(0, 1)) << ontic::detail::type_name<Road>;
}

TEST(Hash, ATargetCountsWhichMemberRefersToIt) {
    using Ends = std::vector<Entity>;
    using Sets = std::pair<std::set<Entity>, std::set<Entity>>;
    expect_direction_to_count<Ends>([](Entity a, Entity b) { return Ends{a, b}; });
    expect_direction_to_count<Sets>([](Entity a, Entity b) { return Sets{{a}, {b}}; });
    expect_direction_to_count<std::shared_ptr<Ends>>(
        [](Entity a, Entity b) { return std::make_shared<Ends>(Ends{a, b}); });
}

TEST(Hash, CountsTheHierarchyAndTheOrderOfSiblings) {
    // Two bags that are alike, or bare, and four items. `order` lists each bag's two.
    const auto of = [](std::array<std::size_t, 4> order, bool bare) {
        World world;
        std::array<Entity, 4> items;
        for (const std::size_t i : order)
            items.at(i) = world.spawn(Hunter{static_cast<int>(i), {}});
        for (std::size_t bag = 0; bag != 2; ++bag) {
            const Entity parent = bare ? world.create() : world.spawn(Hunter{9, {}});
            for (std::size_t i = 0; i != 2; ++i)
                ontic::set_parent(world, items.at(order.at(2 * bag + i)), parent).value();
        }
        return ontic::hash(world, ontic::schema<Hunter>());
    };
    for (const bool bare : {false, true}) {
        EXPECT_EQ(of({0, 1, 2, 3}, bare), of({2, 3, 0, 1}, bare));
        EXPECT_NE(of({0, 1, 2, 3}, bare), of({1, 0, 2, 3}, bare));
        EXPECT_NE(of({0, 1, 2, 3}, bare), of({0, 3, 2, 1}, bare));
    }
}

struct Weather {
    int rain = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::global_share<ontic::linear>);
};

TEST(Hash, CountsWhateverElseASaveKeeps) {
    World world;
    std::set<std::uint64_t> seen;
    const auto is_new = [&] {
        return seen.insert(ontic::hash(world, ontic::schema<Hunter, Weather>())).second;
    };
    const Entity hunter = world.spawn(Hunter{});
    const ontic::ArchetypeId first_home = world.archetype_of(hunter);
    EXPECT_TRUE(is_new());
    world.disable(hunter).value();
    EXPECT_TRUE(is_new());
    const Entity loose = world.create();
    EXPECT_TRUE(is_new()) << "an empty entity";
    world.set(hunter, ontic::Field<Hunter, "prey">{loose}).value();
    EXPECT_TRUE(is_new()) << "a reference to that";
    world.set(loose, ontic::Field<Hunter, "number">{4}).value();
    EXPECT_TRUE(is_new()) << "a field outside its kind";
    world.set_share(first_home, Weather{1}).value();
    EXPECT_TRUE(is_new()) << "the share of an empty archetype";
}

struct Ring {
    int value = 0;
    std::shared_ptr<Ring> next;
};

TEST(Hash, CountsWhichPointersShareAnObject) {
    const auto of = [](bool shared) {
        World world;
        const auto ring = std::make_shared<Ring>();
        world.spawn(Holder<std::shared_ptr<Ring>>{ring});
        world.spawn(Holder<std::shared_ptr<Ring>>{shared ? ring : std::make_shared<Ring>()});
        return ontic::hash(world, ontic::schema<Holder<std::shared_ptr<Ring>>>());
    };
    EXPECT_NE(of(true), of(false));
}

struct Member {
    int number = 0;
    std::shared_ptr<Ring> purse;
};

TEST(Hash, CountsWhoSharesEachOfTwoObjectsThatAreAlike) {
    // Each of four members has one of two purses, directly or through a link of its own.
    const auto of = [](std::array<std::size_t, 4> purse_of, bool linked, bool backwards = false) {
        World world;
        const std::array purses = {std::make_shared<Ring>(), std::make_shared<Ring>()};
        for (std::size_t turn = 0; turn != 4; ++turn) {
            const std::size_t i = backwards ? 3 - turn : turn;
            const std::shared_ptr<Ring>& purse = purses.at(purse_of.at(i));
            world.spawn(Member{static_cast<int>(i),
                               linked ? std::make_shared<Ring>(Ring{0, purse}) : purse});
        }
        return ontic::hash(world, ontic::schema<Member>());
    };
    for (const bool linked : {false, true}) {
        EXPECT_EQ(of({0, 0, 1, 1}, linked), of({1, 1, 0, 0}, linked, true));
        EXPECT_NE(of({0, 0, 1, 1}, linked), of({0, 1, 0, 1}, linked));
    }
}

/// Counts how often it is read.
struct Terrain {
    static inline int reads = 0;

    Entity ruler;
    std::shared_ptr<int> treasure;
    bool operator==(const Terrain&) const = default;

    using Saved = std::pair<Entity, std::shared_ptr<int>>;
    static constexpr auto ontic_attributes() {
        return ontic::attributes(
            ontic::share,
            ontic::saved_as(
                [](const Terrain& terrain) {
                    ++reads;
                    return Saved{terrain.ruler, terrain.treasure};
                },
                [](Saved saved) { return Terrain{saved.first, std::move(saved.second)}; }));
    }
};

TEST(Hash, ReadsAShareOnceForAllOfItsEntities) {
    const auto reads_for = [](int entities) {
        World world;
        const Terrain terrain = {world.spawn(Hunter{}), std::make_shared<int>()};
        Entity last;
        for (int i = 0; i != entities; ++i) world.set(last = world.create(), terrain).value();
        world.set_share(world.archetype_of(last), terrain).value();
        Terrain::reads = 0;
        static_cast<void>(ontic::hash(world, ontic::schema<Hunter, Terrain>()));
        return Terrain::reads;
    };
    EXPECT_GT(reads_for(2), 0);
    EXPECT_EQ(reads_for(100), reads_for(2));
}

TEST(Hash, OfAShareIsTheSameWhereEachEntityHasItsOwnCopy) {
    const auto of = [](auto& backend) {
        const std::array rulers = {ontic::spawn_into(backend, Hunter{}).value(),
                                   ontic::spawn_into(backend, Hunter{}).value()};
        const auto treasure = std::make_shared<int>();
        for (std::size_t i = 0; i != 5; ++i) {
            const auto entity = ontic::spawn_into(backend, Hunter{static_cast<int>(i), {}}).value();
            ontic::set(backend, entity,
                       Terrain{ontic::entity_of(backend, rulers.at(i % 2)), treasure})
                .value();
        }
        return ontic::hash(backend, ontic::schema<Hunter, Terrain>());
    };
    World world;
    MinimalEcs other;
    EXPECT_EQ(of(world), of(other));
}

template <int>
struct Stat {
    int value;
};
struct Before {
    int hp;
    Stat<0> attack;
    Stat<1> defence;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::name<"Mage">);
};
struct After {
    int health;
    Stat<0> attack;
    Stat<1> defence;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::name<"Mage">, ontic::field<"health">(ontic::name<"hp">));
};

TEST(Hash, GoesByStableNames) {
    const auto of = []<class K>(K kind) {
        World world;
        world.spawn(kind);
        return ontic::hash(world, ontic::schema<K>());
    };
    EXPECT_EQ(of(Before{1, {2}, {3}}), of(After{1, {2}, {3}}));
    EXPECT_NE(of(Before{1, {2}, {3}}), of(Before{1, {3}, {2}}));
}

} // namespace hash_test
