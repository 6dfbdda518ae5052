#include "support.hpp"

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <variant>

namespace variants_test {

using namespace test;
using ontic::attributes;
using ontic::ErrorCode;

struct Door;
struct Key;
template <class Owner>
struct Id {
    int number = 0;
};
template <std::size_t Size>
struct Vector {
    float parts[Size] = {};
};

/// Each version of the game has its own.
template <class... Alternative>
struct Choices {
    std::vector<std::variant<Alternative...>> all;
    static constexpr auto ontic_attributes = attributes(ontic::name<"Choices">);
};
template <class Listed>
constexpr auto schema = ontic::schema<ontic::Resource<Listed>>();

struct Circle {
    float radius = 0;
};
struct Disc {
    float radius = 0;
    static constexpr auto ontic_attributes = attributes(ontic::was<"Circle">);
};
struct Square {
    float radius = 0;
};

using Before = Choices<std::int32_t, std::uint8_t, float, std::string, std::filesystem::path,
                       std::unique_ptr<Circle>, std::unique_ptr<Square>, Id<Door>, Id<Key>,
                       Vector<2>, Vector<3>, std::vector<std::int16_t>, Id<Circle>>;
/// Reversed, with one type renamed, two numbers widened, another container, and one gone.
using After = Choices<std::deque<std::int32_t>, Vector<3>, Vector<2>, Id<Key>, Id<Door>,
                      std::unique_ptr<Square>, std::unique_ptr<Disc>, std::filesystem::path,
                      std::string, double, std::uint8_t, std::int32_t>;

template <std::size_t... I>
Before one_of_each(std::index_sequence<I...> /*alternatives*/) {
    Before choices;
    (choices.all.emplace_back(std::in_place_index<I>), ...);
    return choices;
}

TEST(SavedVariants, AlternativesGoByTheirTypesAndNotByTheirOrder) {
    ontic::World old;
    Before choices = one_of_each(std::make_index_sequence<12>{});
    choices.all[5] = std::make_unique<Circle>(Circle{2});
    choices.all[11] = std::vector<std::int16_t>{7};
    ontic::set_resource(old, std::move(choices));
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World world;
        ASSERT_TRUE(ok(load_text(world, schema<After>, saved(old, schema<Before>, format))));
        const auto& all = ontic::resource<After>(world)->all;
        ASSERT_EQ(all.size(), 12U);
        for (std::size_t i = 0; i != all.size(); ++i) EXPECT_EQ(all[i].index(), 11 - i);
        EXPECT_EQ(std::get<6>(all[5])->radius, 2);
        EXPECT_EQ(std::get<0>(all[11]), std::deque{7});
    }
    const std::string text = saved(old, schema<Before>);
    for (const char* key : {R"("i32")", R"("string")", R"("path<string>")", R"("optional<Circle>")",
                            R"("Id<Door,i32>")", R"("Vector<array<f32,2>>")", R"("list<i16>")"})
        EXPECT_NE(text.find(key), std::string::npos) << key;
}

TEST(SavedVariants, AnAlternativeThatIsGoneIsNotTakenForAnother) {
    ontic::World old;
    ontic::set_resource(old, one_of_each(std::index_sequence<12>{}));
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World world;
        EXPECT_TRUE(fails(load_text(world, schema<After>, saved(old, schema<Before>, format)),
                          ErrorCode::bad_format, "there is no such alternative"));
    }
}

ontic::Result<std::size_t> chosen(std::string_view item, std::string_view head = R"("ontic": 1)") {
    ontic::World world;
    const std::string text = "{" + std::string{head} + R"(, "resources": {"Choices": {"all": [)" +
                             std::string{item} + "]}}}";
    return load_text(world, schema<After>, text).transform([&](auto&&) {
        return ontic::resource<After>(world)->all.at(0).index();
    });
}

TEST(SavedVariants, AShortNameHasToLeaveNoDoubt) {
    EXPECT_EQ(chosen(R"({"number": 1})").value(), 9U);
    EXPECT_EQ(chosen(R"({"list": [1]})").value(), 0U);
    EXPECT_EQ(chosen(R"({"array<u8,1>": [1]})").value(), 0U);
    EXPECT_EQ(chosen(R"({"string": ""})").value(), 8U);
    for (const char* item : {R"({"integer": 1})", R"({"integer#2": 1})", R"({"Id": {}})"})
        EXPECT_TRUE(fails(chosen(item), ErrorCode::bad_format, R"("u8" or "i32")")) << item;
    for (const char* item :
         {R"({"i16": 1})", R"({"": 1})", R"({"Id<Key": {}})", R"({"list<": []})"})
        EXPECT_TRUE(fails(chosen(item), ErrorCode::bad_format, "no such alternative")) << item;
}

TEST(SavedVariants, ASaveOfFormat1GoesByTheirOrder) {
    constexpr std::string_view head = R"("ontic": 1, "versions": {})";
    EXPECT_EQ(chosen(R"({"integer": 1})", head).value(), 10U);
    EXPECT_EQ(chosen(R"({"integer#2": 1})", head).value(), 11U);
    EXPECT_EQ(chosen(R"({"string": ""})", head).value(), 7U);
}

namespace other {
struct Circle {
    float radius = 0;
};
} // namespace other

TEST(SavedVariants, TwoTypesThatASaveCannotTellApartAreRefusedInAnEmptyWorld) {
    std::ostringstream out;
    EXPECT_TRUE(fails(ontic::save(ontic::World{}, schema<Choices<Circle, other::Circle>>, out),
                      ErrorCode::type_conflict, R"(name<"...">, and was<"Circle#2">)"));
}

template <class T>
struct Maybe : std::variant<std::monostate, T> {
    using std::variant<std::monostate, T>::variant;
};
struct Tree : std::variant<Maybe<int>, std::vector<Tree>> {
    using variant::variant;
};

TEST(SavedVariants, AClassThatDerivesFromOneIsSavedAsOne) {
    ontic::World old;
    ontic::set_resource(old, Tree{std::vector{Tree{}, Tree{Maybe<int>{7}}}});
    for (const ontic::SaveFormat format : both_formats) {
        ontic::World world;
        ASSERT_TRUE(ok(load_text(world, schema<Tree>, saved(old, schema<Tree>, format))));
        const std::vector<Tree>& branches = std::get<1>(*ontic::resource<Tree>(world));
        ASSERT_EQ(branches.size(), 2U);
        EXPECT_EQ(std::get<0>(branches[0]).index(), 0U);
        EXPECT_EQ(std::get<1>(std::get<0>(branches[1])), 7);
    }
}

TEST(SavedVariants, ARepeatedTypeIsCounted) {
    using Twice = Choices<int, int>;
    ontic::World old;
    Twice twice;
    twice.all.emplace_back(std::in_place_index<1>, 5);
    ontic::set_resource(old, twice);
    ontic::World world;
    ASSERT_TRUE(ok(load_text(world, schema<Twice>, saved(old, schema<Twice>))));
    EXPECT_EQ(ontic::resource<Twice>(world)->all, twice.all);
}

} // namespace variants_test
