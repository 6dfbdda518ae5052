#include "runtime_types.hpp"

#include <ontic/adapters/flecs.hpp>

namespace runtime_types {

namespace {

flecs::entity flecs_entity(flecs::world& world, ontic::Entity entity) {
    return world.entity(ontic::Adapter<flecs::world>::from_bits(entity.bits()));
}

Engine on_flecs() {
    return engine_of(std::make_shared<flecs::world>(), [](flecs::world& in, ontic::Entity entity) {
        flecs_entity(in, entity).destruct();
    });
}

} // namespace

INSTANTIATE_TEST_SUITE_P(Flecs, RuntimeTypes, testing::Values(&on_flecs));

TEST(FlecsRuntimeTypes, AreComponentsOfTheWorld) {
    const auto token = std::make_shared<int>();
    flecs::world world;
    ontic::DynamicSchema types = on_flecs().types;
    define(types, token);
    ontic::AnyBackend any{world, types};
    const ontic::Entity imp = any.spawn("Imp").value();
    any.add(imp, "Book").value();
    const flecs::entity book = world.lookup("ontic::types::Book");
    int heard = 0;
    world.observer().with(book).event(flecs::OnSet).each([&](flecs::entity) { ++heard; });
    any.set(imp, "Book.title", std::string(40, 't')).value();
    any.each_block({"Book"}, [](const ontic::AnyBlock&) {}).value();
    EXPECT_EQ(heard, 2);

    const flecs::entity clone = flecs_entity(world, imp).clone();
    EXPECT_EQ(world.to_json(book, clone.try_get(book)).c_str(),
              R"({"title":")" + std::string(40, 't') + "\"}");
    EXPECT_EQ(token.use_count(), 4);

    const auto longest_block = [&] {
        std::size_t rows = 0;
        const auto note = [&](const ontic::AnyBlock& block) {
            rows = std::max(rows, block.size());
        };
        any.each_block({"const Book", "const Spot"}, note).value();
        return rows;
    };
    EXPECT_EQ(longest_block(), 2U);
    flecs_entity(world, imp).disable();
    clone.disable();
    EXPECT_EQ(longest_block(), 0U);

    const flecs::entity bare = world.entity().add(world.lookup("ontic::types::Mana"));
    const ontic::Entity handle = ontic::Entity::from_bits(bare.id());
    EXPECT_EQ(any.get<float>(handle, "Mana.points").value(), 10);

    world.defer([&] {
        any.add(handle, "Book").value();
        any.set(handle, "Rune", "fire").value();
        any.erase(imp, "Book").value();
        EXPECT_FALSE(any.has(handle, "Book"));
    });
    EXPECT_TRUE(any.has(handle, "Book") && any.get<int>(handle, "Rune").value() == 5);
    EXPECT_EQ(token.use_count(), 4);
}

namespace {

struct Handle {
    std::unique_ptr<int> value;
};

} // namespace

TEST(FlecsRuntimeTypes, AreQueriedBesideATransientType) {
    flecs::world world;
    ontic::DynamicSchema types = on_flecs().types;
    define(types);
    types.add(ontic::schema<ontic::Transient<Handle>>()).value();
    ontic::AnyBackend any{world, types};
    for (int i = 0; i != 3; ++i) {
        const flecs::entity imp = flecs_entity(world, any.spawn("Imp").value());
        if (i != 0) imp.set(Handle{std::make_unique<int>(i)});
        if (i == 1) imp.disable();
    }
    int sum = 0;
    const auto add = [&](const ontic::AnyBlock& block) {
        for (const Handle& handle : block.column<const Handle>(1)) sum += *handle.value;
    };
    any.each_block({"const Mana", "const Handle"}, add).value();
    EXPECT_EQ(sum, 2);
}

} // namespace runtime_types
