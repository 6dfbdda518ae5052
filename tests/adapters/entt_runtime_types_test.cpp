#include "runtime_types.hpp"

#include <ontic/adapters/entt.hpp>
#include <ontic/io.hpp>

#include <entt/entity/runtime_view.hpp>

namespace runtime_types {

namespace {

entt::entity entt_id(ontic::Entity entity) {
    return ontic::Adapter<entt::registry>::from_bits(entity.bits());
}

Engine on_entt() {
    return engine_of(std::make_shared<entt::registry>(),
                     [](entt::registry& in, ontic::Entity entity) { in.destroy(entt_id(entity)); });
}

void count_signal(int& count) { ++count; }

} // namespace

INSTANTIATE_TEST_SUITE_P(Entt, RuntimeTypes, testing::Values(&on_entt));

TEST(EnttRuntimeTypes, AreStoragesOfTheRegistry) {
    constexpr entt::id_type id = entt::hashed_string::value("ontic:Book");
    const auto token = std::make_shared<int>();
    entt::registry registry;
    int added = 0;
    int changed = 0;
    registry.on_construct<ontic::RuntimeComponent>(id).connect<&count_signal>(added);
    registry.on_update<ontic::RuntimeComponent>(id).connect<&count_signal>(changed);
    ontic::DynamicSchema types = on_entt().types;
    define(types, token);
    ontic::AnyBackend any{registry, types};
    const ontic::Entity imp = any.spawn("Imp").value();
    any.add(imp, "Book").value();
    any.set(imp, "Book.title", std::string(40, 't')).value();
    any.each_block({"Book"}, [](const ontic::AnyBlock&) {}).value();
    EXPECT_TRUE(added == 1 && changed == 2);

    const entt::entity clone = registry.create();
    for (const auto [name, set] : registry.storage()) {
        if (set.contains(entt_id(imp))) set.push(clone, set.value(entt_id(imp)));
    }
    any.spawn("Imp").value();
    entt::runtime_view view;
    view.iterate(*registry.storage(id)).iterate(registry.storage<test::mod::Spot>());
    EXPECT_EQ(std::distance(view.begin(), view.end()), 2);
    // A Book starts with its title.
    EXPECT_EQ(*static_cast<std::string*>(registry.storage(id)->value(clone)), std::string(40, 't'));

    registry.storage(id)->swap_elements(clone, entt_id(imp));
    std::vector<std::byte> bytes;
    ontic::save(any, bytes).value();
    registry.clear();
    EXPECT_EQ(token.use_count(), 2);

    // A new definition takes the storage over, and a load gives it the saved order.
    types = on_entt().types;
    define(types);
    const ontic::LoadReport report = ontic::load(registry, types, bytes).value();
    ASSERT_EQ(added, 4);
    EXPECT_EQ(registry.storage(id)->data()[1], entt_id(report.entities()[0]));
}

TEST(EnttRuntimeTypes, TheirSystemsRunSideBySide) {
    entt::registry registry;
    ontic::DynamicSchema types = on_entt().types;
    define(types);
    ontic::Schedule schedule{registry, {.threads = 2}};
    const auto idle = [](const ontic::SystemBlock&) {};
    ontic::add_system(schedule, types, "drain", {"Mana", "const Spot"}, idle)->parallel();
    ontic::add_system(schedule, types, "carve", {"Rune", "const Spot"}, idle)->parallel();
    EXPECT_EQ(schedule.stages()->size(), 1U);
}

} // namespace runtime_types
