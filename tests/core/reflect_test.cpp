#include <ontic/core/detail/reflect.hpp>
#include <ontic/core/detail/type_name.hpp>

#include <gtest/gtest.h>

#include <any>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace reflect_test {

using namespace ontic::detail;

template <class T>
std::string names() {
    return []<std::size_t... I>(std::index_sequence<I...>) {
        return (std::string{} + ... + (std::string{field_name<T, I>.view()} + " "));
    }(Indices<field_count<T>>{});
}

struct Pair {
    float x, y;
};
struct Empty {};
struct NeedsValue {
    explicit NeedsValue(int /*value*/) {}
};
struct Explicit {
    explicit Explicit() = default;
};
struct Uncopyable {
    std::vector<std::unique_ptr<int>> items;
};
struct Swizzled {
    union {
        float x;
        float red;
    };
};

TEST(Reflect, NamesFieldsOfEverySort) {
    struct Mixed {
        Pair pair;
        float health = 1;
        std::string text;
        std::optional<Uncopyable> maybe;
        Empty empty;
        ONTIC_NO_UNIQUE_ADDRESS Explicit none{};
        std::any anything;
        Swizzled swizzled;
        std::function<void()> call;
        std::variant<int, float> either;
        const int constant = 3;
        bool größe; // NOLINT(readability-identifier-naming)
    };
    EXPECT_EQ(names<Mixed>(),
              "pair health text maybe empty none anything swizzled call either constant größe ");
    static_assert(std::is_same_v<FieldType<Mixed, 10>, const int>);
    EXPECT_EQ(names<Empty>(), "");
    EXPECT_EQ(names<Uncopyable>(), "items ");
}

TEST(Reflect, AnArrayIsOneFieldHoweverLarge) {
    struct Arrays {
        char big[1'000'000];
        int grid[3][4];
        Pair pairs[2];
        int last;
    };
    EXPECT_EQ(names<Arrays>(), "big grid pairs last ");
    static_assert(std::is_same_v<FieldType<Arrays, 1>, int[3][4]>);
}

TEST(Reflect, CountsArraysBesideFieldsWithoutADefault) {
    struct Awkward {
        int first[3];
        NeedsValue needed;
        std::vector<std::unique_ptr<int>> pointer;
        NeedsValue several[2];
        Empty empty;
        char big[1000];
        Pair pairs[2];
        int last;
    };
    EXPECT_EQ(names<Awkward>(), "first needed pointer several empty big pairs last ");
}

#define EIGHT(x) x##0, x##1, x##2, x##3, x##4, x##5, x##6, x##7
struct Wide {
    int EIGHT(a), EIGHT(b), EIGHT(c), EIGHT(d), EIGHT(e), EIGHT(f), EIGHT(g), EIGHT(h);
};

TEST(Reflect, ReachesSixtyFourFields) {
    Wide wide{};
    field_at<63>(wide) = 7;
    EXPECT_EQ(field_count<Wide>, 64U);
    EXPECT_EQ((field_name<Wide, 63>.view()), "h7");
    EXPECT_EQ(wide.h7, 7);
}

namespace {
struct Hidden {};
} // namespace

template <class T>
struct Box {};

TEST(TypeName, TellsScopeAndOrigin) {
    EXPECT_EQ(type_name<Pair>, "reflect_test::Pair");
    EXPECT_EQ(unqualified(type_name<Hidden>), "Hidden");
    EXPECT_EQ(unqualified(type_name<Box<Pair>>), "Box<reflect_test::Pair>");
    EXPECT_TRUE(file_local<Hidden> && file_local<Box<Hidden>>);
    EXPECT_FALSE(file_local<Pair> || file_local<Box<void (*)()>>);
    EXPECT_TRUE(from_std<std::string> && from_std<std::byte>);
    EXPECT_FALSE(from_std<Box<std::string>>);
}

// No test runs MSVC, so these are signatures in its manner.
TEST(TypeName, ReadsTheSpellingsOfMsvc) {
    EXPECT_EQ(last_identifier("const char *__cdecl ontic::detail::address_signature<struct "
                              "ontic::detail::Address<float>{const float*:&ontic::detail::unbuilt<"
                              "struct game::Unit>->value->speed}>(void) noexcept"),
              "speed");
    EXPECT_TRUE(is_file_local("`anonymous-namespace'::Hidden"));
    EXPECT_EQ(unqualified("game::Box<struct game::Pair>"), "Box<struct game::Pair>");
}

} // namespace reflect_test
