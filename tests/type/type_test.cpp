#include "support/results.hpp"
#include "type/compare.hpp"
#include "type/value_buffer.hpp"

#include <ontic/type/detail/member_path.hpp>
#include <ontic/type/detail/value_hash.hpp>
#include <ontic/type/type_of.hpp>

#include <deque>
#include <map>
#include <mutex>
#include <unordered_map>

namespace type_test {

using ontic::Type;
using ontic::type_of;
using ontic::detail::combine;
using ontic::detail::MemberPath;
using ontic::detail::ValueHasher;

struct Point {
    float x = 0, y = 0;
};

class OnlyDeclared;

/// It claims to be movable, by a copy that doesn't compile.
struct Pretender {
    ~Pretender() {} // NOLINT(modernize-use-equals-default): the point of it
    std::vector<std::unique_ptr<int>> owned;
};

struct Ship {
    char grade = 'a';
    Point at;
    Point corners[2];
    std::vector<Point> route;
    std::optional<Point> goal;
    std::deque<int> log;
    int cache = 0;
    std::shared_ptr<OnlyDeclared> engine;
    std::unique_ptr<Pretender> pretender;

    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::name<"Boat">, ontic::field<"at">(ontic::name<"position">, ontic::was<"place">),
        ontic::field<"cache">(ontic::transient), ontic::field<"engine">(ontic::transient),
        ontic::field<"pretender">(ontic::transient));
};

std::size_t offset_in(const Ship& ship, const void* member) {
    return reinterpret_cast<std::uintptr_t>(member) - reinterpret_cast<std::uintptr_t>(&ship);
}

TEST(Type, ListsAStructsMembersWithTheTransientOnes) {
    const Type& type = type_of<Ship>();
    EXPECT_EQ(&type, &type_of<const Ship>());
    EXPECT_EQ(type.name(), "Boat");
    EXPECT_EQ(type.size(), sizeof(Ship));
    EXPECT_EQ(type.alignment(), alignof(Ship));
    ASSERT_EQ(type.members().size(), 9U);

    const Ship ship;
    const ontic::TypeMember& at = type.members()[1];
    EXPECT_EQ(at.name(), "position");
    EXPECT_EQ(&at.type(), &type_of<Point>());
    EXPECT_EQ(at.in(&ship), &ship.at);
    EXPECT_FALSE(at.transient);
    const ontic::TypeMember& cache = type.members()[6];
    EXPECT_TRUE(cache.transient);
    EXPECT_EQ(&cache.type(), &type_of<int>());
    EXPECT_EQ(cache.offset, offset_in(ship, &ship.cache));
    EXPECT_EQ(type.members()[8].offset, offset_in(ship, &ship.pretender));
    EXPECT_EQ(type.members()[8].type().size(), sizeof ship.pretender);
}

class Listed {
public:
    static constexpr auto ontic_attributes() {
        return ontic::attributes(ontic::members(ontic::member<"late">(&Listed::late_),
                                                ontic::member<"early">(&Listed::early_)));
    }

private:
    int early_ = 1;
    int late_ = 2;
};

TEST(Type, ExistsForWhatCannotBeSeenInside) {
    EXPECT_EQ(type_of<std::mutex>().size(), sizeof(std::mutex));
    EXPECT_TRUE(type_of<std::mutex>().members().empty());
    EXPECT_EQ(type_of<const char*>().sort, Type::Sort::opaque);
    EXPECT_EQ(type_of<std::unique_ptr<OnlyDeclared>>().sort, Type::Sort::opaque);
    EXPECT_EQ(type_of<float>().name(), "float");
    EXPECT_EQ(type_of<Listed>().members()[0].offset, sizeof(int));
    EXPECT_EQ(type_of<Listed>().members()[1].offset, 0U);
}

TEST(MemberPath, IsOneOffsetThroughStructsAndArrays) {
    const Ship ship;
    for (const char* text : {"corners.1.y", "corners[1].y"}) {
        const MemberPath path = MemberPath::parse(type_of<Ship>(), text).value();
        EXPECT_TRUE(path.is_offset());
        EXPECT_EQ(path.follow(&ship), &ship.corners[1].y);
        EXPECT_EQ(&path.end(), &type_of<float>());
    }
    EXPECT_EQ(MemberPath::parse(type_of<Ship>(), "place.x")->follow(&ship), &ship.at.x);
    EXPECT_EQ(MemberPath::parse(type_of<Ship>(), "cache")->follow(&ship), &ship.cache);
    EXPECT_EQ(MemberPath::parse(type_of<Ship>(), "")->follow(&ship), &ship);
}

TEST(MemberPath, FindsNothingBeyondAListOrInAnEmptyOptional) {
    Ship ship;
    const auto follow = [&](const char* text) {
        return MemberPath::parse(type_of<Ship>(), text).value().follow(&ship);
    };
    for (const char* text : {"route[1].y", "goal.y", "log.1"}) EXPECT_EQ(follow(text), nullptr);
    ship.route.resize(2);
    ship.goal.emplace();
    ship.log.resize(2);
    EXPECT_EQ(follow("route[1].y"), &ship.route[1].y);
    EXPECT_EQ(follow("goal.y"), &ship.goal->y);
    EXPECT_EQ(follow("log.1"), &ship.log[1]);
}

TEST(MemberPath, NamesTheStepThatIsWrong) {
    const std::pair<const char*, const char*> cases[] = {
        {"position.depth", R"(Boat.position has no member "depth"; it has x, y)"},
        {"positon.x", R"(did you mean "position"?)"},
        {"corners.2", "give an index below 2"},
        {"route.-1", "give an index"},
        {"grade.x", "no path leads inside it"},
        {"position..x", "is no path"},
        {".position", "is no path"},
        {"position.", "is no path"},
        {"route[1", "is no path"},
        {"route[1]x", "is no path"}};
    for (const auto& [text, mention] : cases) {
        EXPECT_TRUE(test::fails(MemberPath::parse(type_of<Ship>(), text),
                                ontic::ErrorCode::invalid_argument, mention));
    }
}

template <class T>
std::uint64_t hash_of(const T& value) {
    ValueHasher hasher;
    hasher.count_sharing(type_of<T>(), &value);
    return hasher.hash(type_of<T>(), &value, 0);
}

// Users have recorded these numbers.
TEST(ValueHash, FollowsItsRecipe) {
    using ontic::detail::combine_all;
    EXPECT_EQ(hash_of(std::int8_t{-1}), combine_all(~std::uint64_t{0}));
    EXPECT_EQ(hash_of(Point{1, 2}), combine_all(0x3ff0000000000000U, 0x4000000000000000U));
    EXPECT_EQ(hash_of(1.0L), hash_of(1.F));
    EXPECT_EQ(hash_of(std::string{"a\xff"}), combine_all(97U, 255U, 2U));
    EXPECT_EQ(hash_of(std::string_view{"a\xff"}), combine_all(97U, 255U, 2U));
    EXPECT_EQ(hash_of(std::make_shared<int>(7)), combine_all(1U, 7U));
    EXPECT_EQ(hash_of(std::map<int, int>{{1, 2}, {3, 4}}),
              combine_all(combine(combine(1, 1), 2) + combine(combine(1, 3), 4)));
}

struct Link {
    int value = 0;
    std::shared_ptr<Link> left = {};
    std::shared_ptr<Link> right = {};
};

/// Each link leads to the next by both pointers, and in a ring the last leads to the first.
struct Links {
    Links(std::size_t count, bool ring) : all(count) {
        for (auto& link : all) link = std::make_shared<Link>();
        for (std::size_t i = ring ? 0 : 1; i != count; ++i) {
            Link& link = *all[(i + count - 1) % count];
            link.left = link.right = all[i];
        }
    }
    Links(const Links&) = delete;
    Links& operator=(const Links&) = delete;
    ~Links() {
        for (auto& link : all) *link = {};
    }

    std::vector<std::shared_ptr<Link>> all;
};

TEST(ValueHash, SeesTheFarEndOfALongDiamondOrRing) {
    for (const bool ring : {false, true}) {
        const Links links{20'000, ring};
        const std::uint64_t before = hash_of(links.all[0]);
        links.all.back()->value = 1;
        EXPECT_NE(hash_of(links.all[0]), before);
    }
}

TEST(ValueHash, OfARingDoesNotDependOnWhereItIsEntered) {
    const Links links{9, true};
    links.all[4]->value = 1;
    const Type& type = type_of<std::shared_ptr<Link>>();
    const auto both = [&](std::size_t first, std::size_t second) {
        ValueHasher hasher;
        hasher.count_sharing(type, &links.all[first]);
        hasher.count_sharing(type, &links.all[second]);
        const std::uint64_t one = hasher.hash(type, &links.all[first], 0);
        return std::pair{one, hasher.hash(type, &links.all[second], 0)};
    };
    EXPECT_EQ(both(1, 3).first, both(3, 1).second);
    EXPECT_NE(both(1, 3).first, both(1, 3).second);
}

TEST(Values, SharingCountsInHashesAndComparisons) {
    const auto one = std::make_shared<Link>();
    const Link shared = {0, one, one};
    const Link apart = {0, one, std::make_shared<Link>()};
    const Link also_shared = {0, apart.right, apart.right};
    EXPECT_NE(hash_of(shared), hash_of(apart));
    EXPECT_EQ(hash_of(shared), hash_of(also_shared));
    EXPECT_FALSE(ontic::detail::saved_alike(type_of<Link>(), &shared, &apart));
    EXPECT_TRUE(ontic::detail::saved_alike(type_of<Link>(), &shared, &also_shared));
}

TEST(Values, CompareByWhatASaveHolds) {
    const auto alike = []<class T>(const T& a, const T& b) {
        return ontic::detail::saved_alike(type_of<T>(), &a, &b);
    };
    Ship ship;
    ship.cache = 1;
    EXPECT_TRUE(alike(ship, Ship{}));
    ship.log = {1};
    EXPECT_FALSE(alike(ship, Ship{}));
    EXPECT_FALSE(alike(0.F, -0.F));
    EXPECT_FALSE(alike(std::vector{true, false}, std::vector{false, false}));

    std::unordered_map<int, int> rising;
    std::unordered_map<int, int> falling(1000);
    for (int i = 0; i != 50; ++i) rising[i] = falling[49 - i] = 1;
    EXPECT_TRUE(alike(rising, falling));
    falling[7] = 2;
    EXPECT_FALSE(alike(rising, falling));

    const Links ring{5000, true};
    const Links other{5000, true};
    EXPECT_TRUE(alike(ring.all[0], other.all[0]));
    other.all.back()->value = 1;
    EXPECT_FALSE(alike(ring.all[0], other.all[0]));
}

} // namespace type_test
