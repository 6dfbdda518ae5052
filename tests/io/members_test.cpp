#include "support.hpp"

#include <tuple>

namespace members_test {

using namespace test;
using ontic::attributes;
using ontic::member;
using ontic::members;

using ontic::detail::Coverage;

/// What `check_members` asserts; tests/compile_fail/saves.cpp has the errors themselves.
template <class T>
constexpr bool passes = !Coverage<T>::outgrown() && Coverage<T>::complete();

/// It lists its members in another order than they lie in, and leaves out `b` unless `Whole`.
template <class A, class B, class C, bool Whole>
class Three {
public:
    static constexpr auto ontic_attributes() {
        if constexpr (Whole) {
            return attributes(
                members(member<"c">(&Three::c_), member<"a">(&Three::a_), member<"b">(&Three::b_)));
        } else {
            return attributes(members(member<"c">(&Three::c_), member<"a">(&Three::a_)));
        }
    }

private:
    A a_ = {};
    B b_ = {};
    C c_ = {};
};

template <class A, class B, class C>
constexpr bool tells = passes<Three<A, B, C, true>> && !passes<Three<A, B, C, false>>;

static_assert(tells<int, int, int>);
static_assert(tells<char, double, char>);
static_assert(tells<double, int, int>);
static_assert(tells<char, char, char>);
static_assert(tells<std::string, int, char>);
static_assert(tells<int[1000], std::string, std::vector<int>>);

class LastLeftOut {
public:
    static constexpr auto ontic_attributes() {
        return attributes(
            members(member<"name">(&LastLeftOut::name_), member<"health">(&LastLeftOut::health_)));
    }
    [[nodiscard]] int mana() const { return mana_; }

private:
    std::string name_;
    int health_ = 0;
    int mana_ = 0;
};

struct InPadding {
    char a;
    char b;
    double c;
    static constexpr auto ontic_attributes() {
        return attributes(members(member<"a">(&InPadding::a), member<"c">(&InPadding::c)));
    }
};
static_assert(!passes<InPadding>);

struct Unit {
    double speed = 0;
    int health = 0;
    static constexpr auto ontic_attributes() {
        return attributes(members(member<"speed">(&Unit::speed), member<"health">(&Unit::health)));
    }
};
struct SameUnit : Unit {};
struct Archer : Unit {
    int arrows = 0;
};
struct Knight : Unit {
    int armour = 0;
    static constexpr auto ontic_attributes() {
        return attributes(members(member<"speed">(&Knight::speed),
                                  member<"health">(&Knight::health),
                                  member<"armour">(&Knight::armour)));
    }
};
static_assert(passes<Unit> && passes<SameUnit> && passes<Knight> && !passes<Archer>);
#ifndef _MSC_VER // its classes never lend their padding, so nothing tells
static_assert(!passes<LastLeftOut>);
#endif

struct Plain {
    double wide;
    char narrow;
};
struct Other {
    char letter;
};
struct Mixed : Plain, Other {
    char own = 0;
    alignas(32) float aligned = 0;
    static constexpr auto ontic_attributes() {
        return attributes(members(member<"wide">(&Mixed::wide), member<"narrow">(&Mixed::narrow),
                                  member<"letter">(&Mixed::letter), member<"own">(&Mixed::own),
                                  member<"aligned">(&Mixed::aligned)));
    }
};
class Virtual {
public:
    virtual ~Virtual() = default;
    int value = 0;
    static constexpr auto ontic_attributes() {
        return attributes(members(member<"value">(&Virtual::value)));
    }
};
struct Diamond : virtual Other {
    static constexpr auto ontic_attributes() {
        return attributes(members(member<"letter">(&Diamond::letter)));
    }
};
union Either {
    char small = 0;
    double large;
    static constexpr auto ontic_attributes() {
        return attributes(
            members(member<"small">(&Either::small), member<"large">(&Either::large)));
    }
};
static_assert(passes<Mixed> && passes<Virtual> && passes<Diamond> && passes<Either>);

struct Empty {};
struct OnEmpty : Empty {
    int values[3] = {};
    static constexpr auto ontic_attributes() {
        return attributes(members(member<"values">(&OnEmpty::values)));
    }
};
struct Sealed final : Virtual {
    char more = 0;
    static constexpr auto ontic_attributes() {
        return attributes(members(member<"value">(&Sealed::value), member<"more">(&Sealed::more)));
    }
};
struct Large {
    char map[1 << 20] = {};
    const int size = 0;
    static constexpr auto ontic_attributes() {
        return attributes(members(member<"map">(&Large::map), member<"size">(&Large::size)));
    }
};
#pragma pack(push, 1)
struct Packed {
    char tag = 0;
    char more[3] = {};
    short number = 0;
    static constexpr auto ontic_attributes() {
        return attributes(members(member<"tag">(&Packed::tag), member<"more">(&Packed::more),
                                  member<"number">(&Packed::number)));
    }
};
#pragma pack(pop)
struct BaseLeftOut : Plain {
    double own = 0;
    static constexpr auto ontic_attributes() {
        return attributes(members(member<"own">(&BaseLeftOut::own)));
    }
};
static_assert(passes<OnEmpty>);
static_assert(passes<Sealed>);
static_assert(passes<Large>);
static_assert(passes<Packed>);
static_assert(!passes<BaseLeftOut>);

template <std::size_t Size>
struct Parts {
    float data[Size] = {};
    static constexpr auto ontic_attributes() {
        return attributes(members(member<"x">([](auto& parts) -> auto& { return parts.data[0]; }),
                                  member<"y">([](auto& parts) -> auto& { return parts.data[1]; })));
    }
};
static_assert(passes<Parts<2>> && !passes<Parts<3>>);

struct Cached {
    int value = 0;
    int cache = -1;
    static constexpr auto ontic_attributes() {
        return attributes(members(member<"value">(&Cached::value)), ontic::rest_transient);
    }
};
struct MoreCached : Cached {
    int more = 0;
};
struct AlsoCached : Cached {
    int more = -1;
    static constexpr auto ontic_attributes() {
        return attributes(members(member<"value">(&Cached::value)), ontic::rest_transient);
    }
};
static_assert(Coverage<MoreCached>::outgrown() && !Coverage<AlsoCached>::outgrown());

TEST(ListedMembers, ComeBackAndTheRestHasItsDefault) {
    constexpr auto schema = ontic::schema<Knight, SameUnit, AlsoCached>();
    ontic::World from;
    const ontic::Entity entity = from.create();
    from.set(entity, Knight{{1.5, 2}, 3});
    from.set(entity, SameUnit{{4, 5}});
    from.set(entity, AlsoCached{{6, 7}, 8});
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World to;
        const auto report = load_text(to, schema, saved(from, schema, format));
        ASSERT_TRUE(ok(report));
        const ontic::Entity loaded = report->entities()[0];
        EXPECT_EQ(to.find<Knight>(loaded)->armour, 3);
        EXPECT_EQ(to.find<SameUnit>(loaded)->health, 5);
        const AlsoCached& cached = *to.find<AlsoCached>(loaded);
        EXPECT_EQ(std::tuple(cached.value, cached.cache, cached.more), std::tuple(6, -1, -1));
    }
}

} // namespace members_test
