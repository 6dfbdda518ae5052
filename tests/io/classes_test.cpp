// Components as engines write them: with constructors, bases and virtual functions.

#include "support.hpp"

#include <ontic/ontic.hpp>

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace classes_test {

using namespace test;

struct Light {
    Light() = default;
    explicit Light(float given) : range(given) {}
    float range = 10;
    bool shadows = false;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::member_count<2>);
};

struct Body {
    float mass = 1;
    int contacts = 0;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"contacts">(ontic::transient));
};
struct Rigid : Body {
    float spin = 0;
    static constexpr auto ontic_attributes() {
        return ontic::attributes(
            ontic::members(ontic::base<Body>, ontic::member<"spin">(&Rigid::spin)));
    }
};

struct Marker {};

// Each `Label` below has to be saved and hashed as this one is.
namespace plain {
struct Label {
    std::string text;
    std::vector<int> lines;
};
} // namespace plain

namespace given {
struct Label {
    Label() = default;
    Label(const Label&) = default;
    Label(Label&&) = default;
    Label& operator=(const Label&) = default;
    Label& operator=(Label&&) = default;
    virtual ~Label() = default;
    std::string text;
    std::vector<int> lines;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::member_count<2>);
};
} // namespace given

namespace counted {
struct Label {
    Label() noexcept : text("none") {}
    std::string text;
    std::vector<int> lines;
};
} // namespace counted

namespace on_empty_base {
struct Label : Marker {
    std::string text;
    std::vector<int> lines;
};
} // namespace on_empty_base

namespace all_in_base {
struct Label : Marker, plain::Label {};
} // namespace all_in_base

namespace inherited_count {
struct Label final : given::Label {};
} // namespace inherited_count

namespace on_abstract_base {
struct Readable {
    virtual ~Readable() = default;
    [[nodiscard]] virtual int width() const = 0;
    std::string text;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::member_count<1>);
};
struct Label : Readable {
    [[nodiscard]] int width() const override { return 1; }
    std::vector<int> lines;
    static constexpr auto ontic_attributes() {
        return ontic::attributes(
            ontic::members(ontic::base<Readable>, ontic::member<"lines">(&Label::lines)));
    }
};
} // namespace on_abstract_base

namespace on_two_bases {
struct Words {
    std::string text;
};
class Layout {
public:
    std::vector<int> lines;
    static constexpr auto ontic_attributes() {
        return ontic::attributes(ontic::members(ontic::member<"lines">(&Layout::lines)),
                                 ontic::rest_transient);
    }
    [[nodiscard]] int cached() const { return cached_; }

private:
    int cached_ = 0;
};
struct Label : Words, Marker, Layout {
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::members(ontic::base<Words>, ontic::base<Marker>, ontic::base<Layout>));
};
} // namespace on_two_bases

struct Outcome {
    std::string json;
    std::string binary;
    std::uint64_t hash;
    bool operator==(const Outcome&) const = default;
};

template <class Label>
Outcome outcome_of() {
    constexpr auto schema = ontic::schema<Label>();
    Label label;
    label.text = "exit";
    label.lines = {3, 4};
    ontic::World from;
    from.set(from.create(), label);

    ontic::World to;
    const auto report = load_text(to, schema, saved(from, schema));
    EXPECT_TRUE(ok(report));
    EXPECT_EQ(to.find<Label>(report->entities()[0])->lines, label.lines);
    return {saved(from, schema), saved(from, schema, ontic::SaveFormat::binary),
            ontic::hash(to, schema)};
}

TEST(Classes, AreSavedAndHashedAsThePlainStructIs) {
    const Outcome expected = outcome_of<plain::Label>();
    EXPECT_EQ(outcome_of<given::Label>(), expected);
    EXPECT_EQ(outcome_of<on_empty_base::Label>(), expected);
    EXPECT_EQ(outcome_of<all_in_base::Label>(), expected);
    EXPECT_EQ(outcome_of<inherited_count::Label>(), expected);
    EXPECT_EQ(outcome_of<on_abstract_base::Label>(), expected);
    EXPECT_EQ(outcome_of<on_two_bases::Label>(), expected);
#if ONTIC_COUNTS_MEMBERS
    EXPECT_EQ(outcome_of<counted::Label>(), expected);
#endif
}

struct Lamp {
    Light light;
    Rigid rigid;
};

TEST(Classes, AreComponentsAndNoKinds) {
    static_assert(!ontic::detail::ValidKind<Light> && !ontic::detail::ValidKind<Rigid> &&
                  !ontic::detail::ValidKind<counted::Label> &&
                  !ontic::detail::ValidKind<all_in_base::Label>);
    constexpr auto schema = ontic::schema<Lamp>();
    ontic::World from;
    from.spawn(Lamp{Light{3}, {{2, 7}, 5}});
    EXPECT_EQ(saved(from, schema).find("contacts"), std::string::npos);

    ontic::World to;
    const auto report = load_text(to, schema, saved(from, schema));
    ASSERT_TRUE(ok(report));
    const Rigid& rigid = *to.find<Rigid>(report->entities()[0]);
    EXPECT_EQ(std::tuple(rigid.mass, rigid.contacts, rigid.spin), std::tuple(2.F, 0, 5.F));
    EXPECT_EQ(to.find<Light>(report->entities()[0])->range, 3);
    EXPECT_EQ(ontic::hash(to, schema), ontic::hash(from, schema));
}

/// Its members are public, and it is a container all the same.
struct Trail {
    using value_type = int;
    Trail() noexcept { capacity *= 2; }
    [[nodiscard]] auto begin() const { return points.begin(); }
    [[nodiscard]] auto end() const { return points.end(); }
    void clear() { points.clear(); }
    void push_back(int point) { points.push_back(point); }
    std::vector<int> points;
    int capacity = 4;
};
struct Code {
    explicit Code(int given = 0) : number(given) {}
    int number;
    static constexpr auto ontic_attributes() {
        return ontic::attributes(ontic::saved_as([](const Code& code) { return code.number; },
                                                 [](int number) { return Code{number}; }));
    }
};
static_assert(!ontic::detail::Reflectable<Trail> && !ontic::detail::Reflectable<Code> &&
              !ontic::detail::Reflectable<std::pair<int, int>>);

struct Surface : Light {
    using Light::Light;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::member_count<2>, ontic::share);
};

TEST(Classes, AreSharedByTheirMembers) {
    ontic::World world;
    const ontic::Entity ids[] = {world.create(), world.create(), world.create()};
    world.set(ids[0], Surface{1});
    world.set(ids[1], Surface{2});
    world.set(ids[2], Surface{1});
    EXPECT_EQ(world.find<Surface>(ids[0]), world.find<Surface>(ids[2]));
    EXPECT_NE(world.find<Surface>(ids[0]), world.find<Surface>(ids[1]));
}

/// Its members are public, and its `==` and its copy are its own all the same.
struct Palette {
    explicit Palette(int given = 0) : id(given) {}
    Palette(const Palette& other) : id(other.id) {}
    Palette(Palette&&) noexcept = default;
    Palette& operator=(Palette&&) noexcept = default;
    bool operator==(const Palette& other) const { return id == other.id; }
    int id;
    std::unique_ptr<int> cache;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};

} // namespace classes_test

template <>
struct std::hash<classes_test::Palette> {
    std::size_t operator()(const classes_test::Palette& palette) const noexcept {
        return std::hash<int>{}(palette.id);
    }
};

namespace classes_test {

TEST(Classes, KeepTheirOwnEqualityInAShare) {
    static_assert(ontic::detail::copyable<Palette>);
    ontic::World world;
    const ontic::Entity ids[] = {world.create(), world.create()};
    Palette cached{1};
    cached.cache = std::make_unique<int>(2);
    world.set(ids[0], std::move(cached));
    world.set(ids[1], Palette{1});
    EXPECT_EQ(world.find<Palette>(ids[0]), world.find<Palette>(ids[1]));
}

TEST(Classes, HaveMembersAtRunTime) {
    const Rigid rigid{{2, 7}, 5};
    const auto members = ontic::type_of<Rigid>().members();
    ASSERT_EQ(members.size(), 3U);
    EXPECT_EQ(members[1].name(), "contacts");
    EXPECT_TRUE(members[1].transient);
    EXPECT_EQ(members[2].in(&rigid), &rigid.spin);
    EXPECT_EQ(ontic::type_of<Light>().members()[1].name(), "shadows");
}

struct SplitLamp {
    Light light;
    Rigid rigid;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"light">(ontic::split), ontic::field<"rigid">(ontic::split));
};

template <class K>
void expect_paths() {
    ontic::Table<K> table;
    const ontic::Entity id = table.insert(K{Light{3}, {{2, 7}, 5}});
    for (auto [range, mass, spin] :
         ontic::query<"light.range", "rigid.mass", "const rigid.spin">(table)) {
        range += mass;
        mass = spin;
    }
    const K lamp = table.remove(id).value();
    EXPECT_EQ(std::tuple(lamp.light.range, lamp.rigid.mass, lamp.rigid.contacts),
              std::tuple(5.F, 5.F, 7));
}

TEST(Classes, HavePathsAndColumnsInATable) {
    expect_paths<Lamp>();
    expect_paths<SplitLamp>();
}

} // namespace classes_test
