#include "level.hpp"
#include "support/minimal_ecs.hpp"

// Hot reload and prefabs on an adapter that has no context, and a component without an address.

namespace reload_adapters_test {

struct Label {
    std::string text;
    ontic::Entity about;
    std::string cache;

    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"cache">(ontic::transient));
};

enum class BareId : std::uint16_t {};
using BareEcs = test::MapEcs<BareId>;

} // namespace reload_adapters_test

template <>
struct ontic::Adapter<reload_adapters_test::BareEcs>
    : test::MapAdapter<reload_adapters_test::BareId> {
    using Label = reload_adapters_test::Label;

    template <class C>
        requires(!std::is_same_v<C, Label>)
    static C* find(Ecs& ecs, Id id) {
        return MapAdapter::find<C>(ecs, id);
    }
    template <std::same_as<Label> C>
    static std::optional<C> read(Ecs& ecs, Id id) {
        const C* stored = MapAdapter::find<C>(ecs, id);
        return stored != nullptr ? std::optional{*stored} : std::nullopt;
    }
};

namespace reload_adapters_test {

using namespace test;
using BareLevel = Level<BareEcs, decltype(ontic::schema<Label>())>;

std::string labelled(const std::string& text) {
    return with_entities({R"({"id": "a", "components": {"Label": {"text": ")" + text + R"("}}})"},
                         R"("prefabs": {"blank": {"components": {"Label": {}}},
                                        "note": {"components": {"Label": {"about": "a"}}}},)");
}

TEST(ReloadOnABareAdapter, AValueWithoutAnAddressKeepsItsTransientMembers) {
    BareLevel level{labelled("old")};
    ontic::set(level.backend, level["a"], Label{"old", {}, "cached"}).value();
    for (const char* text : {"new", "newer"}) {
        EXPECT_EQ(level.edit(labelled(text)), "0 1 0");
        const Label label = *ontic::read<Label>(level.backend, level["a"]);
        EXPECT_EQ(label.text, text);
        EXPECT_EQ(label.cache, "cached");
    }
}

TEST(ReloadOnABareAdapter, APrefabsReferencesAreGoodOnlyAtTheBackendsAddress) {
    BareLevel level{labelled("old")};
    const ontic::LoadReport& report = level.watch->report();
    const ontic::Entity note = ontic::spawn_prefab(level.backend, report, "note").value();
    EXPECT_EQ(ontic::read<Label>(level.backend, note)->about, level["a"]);

    BareEcs other;
    EXPECT_TRUE(fails(ontic::spawn_prefab(other, report, "note"),
                      ontic::ErrorCode::invalid_argument, "another backend"));
    EXPECT_TRUE(other.entities.empty());
    EXPECT_TRUE(ok(ontic::spawn_prefab(other, report, "blank")));
}

} // namespace reload_adapters_test
