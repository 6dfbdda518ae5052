// AnyBackend, and the same work on an array or through `find`.

#include "counted.hpp"

#include <ontic/ontic.hpp>

#include <bit>
#include <vector>

namespace bench {

namespace {

constexpr std::size_t entity_count = 100'000;

struct Position {
    float x = 1;
    float y = 2;
};
/// Has the layout of the type that `make_types` builds.
struct ManaLayout {
    float points = 0;
    float rate = 1;
};

ontic::DynamicSchema make_types() {
    const float one = 1;
    const ontic::Type* number = ontic::builtin_type("f32");
    const ontic::SharedType mana =
        ontic::make_struct({"Mana", {{"points", number}, {"rate", number, &one}}}).value();
    ontic::DynamicSchema types = ontic::schema<Position>();
    types.add_kind({"Imp", {{{"position", types.find_type("Position")}}, {{"mana", mana.get()}}}})
        .value();
    return types;
}

[[gnu::noinline]] float regain(std::span<ManaLayout> all, float sum) {
    for (ManaLayout& mana : all) sum += mana.points += mana.rate;
    return sum;
}

struct State {
    explicit State(std::string_view /*work*/) {
        for (ontic::Entity& entity : entities) entity = any.spawn("Imp").value();
    }
    [[nodiscard]] std::uint64_t hash(bool /*by_ontic*/) const {
        return std::bit_cast<std::uint32_t>(sum);
    }

    ontic::World world;
    ontic::AnyBackend any{world, make_types()};
    ontic::AnyPath path = any.path("Position.y").value();
    std::vector<ontic::Entity> entities = std::vector<ontic::Entity>(entity_count);
    std::vector<ManaLayout> array = std::vector<ManaLayout>(entity_count);
    float sum = 0;
};

void loop_over_blocks(State& state) {
    const auto visit = [&](const ontic::AnyBlock& block) {
        state.sum = regain(block.column<ManaLayout>(0), state.sum);
    };
    state.any.each_block({"Mana"}, visit).value();
}
void loop_over_array(State& state) { state.sum = regain(state.array, state.sum); }

void get_by_path(State& state) {
    for (const ontic::Entity entity : state.entities)
        state.sum += state.any.get<float>(entity, state.path).value();
}
void get_by_find(State& state) {
    for (const ontic::Entity entity : state.entities)
        state.sum += ontic::find<Position>(state.world, entity)->y;
}

constexpr Counted<State> works[] = {{"block", &loop_over_blocks, &loop_over_array},
                                    {"get", &get_by_path, &get_by_find}};

} // namespace

} // namespace bench

int main(int count, char** arguments) {
    return bench::run_counted<bench::State>(bench::works, count, arguments);
}
