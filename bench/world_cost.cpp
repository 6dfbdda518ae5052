// The World's everyday operations on components that are neither shared, tracked nor observed.
// compare.sh builds this against two revisions, so it uses nothing that an old one lacks.

#include "counted.hpp"

#include <ontic/ontic.hpp>

#include <optional>
#include <string>
#include <vector>

namespace world_cost {

struct Position {
    float x = 0, y = 0, z = 0;
};
struct Velocity {
    float x = 0, y = 0, z = 0;
};
struct Shield {
    int left = 0;
};
struct Burning {
    int frames = 0;
};
struct Label {
    std::string text;
};

constexpr auto sum = [](int held, int given) { return held + given; };
constexpr auto install = [](auto& backend, auto id, auto value) {
    return ontic::set(backend, id, value);
};

struct Plain {
    Position position;
    Velocity velocity;
    int health = 0;
};
struct Guarded {
    Position position;
    Velocity velocity;
    std::optional<Shield> shield;
};
struct Scored {
    Position position;
    int serial = 0;
    int score = 0;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"serial">(ontic::keep), ontic::field<"score">(ontic::merge(sum)));
};
struct Labelled {
    Position position;
    Label label;
};
struct Installed {
    Position position;
    Velocity velocity;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"velocity">(ontic::custom(install)));
};
struct OnlyInstalled {
    Velocity velocity;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"velocity">(ontic::custom(install)));
};
struct KeptAndInstalled {
    int serial = 0;
    Velocity velocity;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"serial">(ontic::keep), ontic::field<"velocity">(ontic::custom(install)));
};
struct Derived {
    Position position;
    float height = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::field<"height">(
        ontic::computed<"position">([](const Position& at) { return at.x + 1; })));
};
/// Every sort of field at once.
struct Mixed {
    Position position;
    Velocity velocity;
    Label label;
    std::optional<Shield> shield;
    std::optional<Burning> burning;
    int serial = 0;
    int score = 0;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"velocity">(ontic::custom(install)),
        ontic::field<"burning">(ontic::custom(install)), ontic::field<"serial">(ontic::keep),
        ontic::field<"score">(ontic::merge(sum)));
};

constexpr std::size_t entities = 20'000;

float as_float(std::size_t i) { return static_cast<float>(i); }
Plain plain(std::size_t i) { return {{as_float(i), 0, 0}, {1, 2, 3}, static_cast<int>(i)}; }
Guarded guarded(std::size_t i) {
    return {{as_float(i), 0, 0}, {}, i % 3 == 0 ? std::nullopt : std::optional{Shield{1}}};
}
Scored scored(std::size_t i) { return {{as_float(i), 0, 0}, 1, 2}; }
Labelled labelled(std::size_t i) { return {{as_float(i), 0, 0}, {"short"}}; }
Installed installed(std::size_t i) { return {{as_float(i), 0, 0}, {1, 2, 3}}; }
OnlyInstalled only_installed(std::size_t i) { return {{as_float(i), 2, 3}}; }
KeptAndInstalled kept(std::size_t i) { return {1, {as_float(i), 2, 3}}; }
Derived derived(std::size_t i) { return {{as_float(i), 0, 0}, 0}; }
Mixed mixed(std::size_t i) {
    Mixed made{{as_float(i), 0, 0}, {1, 2, 3}, {"short"}, {}, {}, 1, 2};
    if (i % 3 != 0) made.shield = Shield{1};
    if (i % 2 != 0) made.burning = Burning{1};
    return made;
}

struct State {
    explicit State(std::string_view /*work*/) {
        for (std::size_t i = 0; i != entities; ++i) {
            plains.push_back(world.spawn(plain(i)));
            guardeds.push_back(world.spawn(guarded(i)));
            scoreds.push_back(world.spawn(scored(i)));
            labelleds.push_back(world.spawn(labelled(i)));
            installeds.push_back(world.spawn(installed(i)));
            only_installeds.push_back(world.spawn(only_installed(i)));
            kepts.push_back(world.spawn(kept(i)));
            deriveds.push_back(world.spawn(derived(i)));
            mixeds.push_back(world.spawn(mixed(i)));
        }
        ontic::each(world, [](Position&, const Velocity&) {}); // fills the query's cache
    }
    [[nodiscard]] std::uint64_t hash(bool /*by_ontic*/) const {
        return ontic::hash(world, ontic::schema<Plain, Guarded, Scored, Labelled, Installed,
                                                OnlyInstalled, KeptAndInstalled, Derived, Mixed>());
    }

    ontic::World world;
    std::vector<ontic::Entity> plains, guardeds, scoreds, labelleds, installeds, only_installeds,
        kepts, deriveds, mixeds;
};

template <auto Make>
void spawn(State& state) {
    for (std::size_t i = 0; i != entities; ++i) state.world.spawn(Make(i));
}
void spawn_bulk(State& state) {
    ontic::spawn_n(state.world, entities, [](std::size_t i) { return plain(i); });
}
template <auto Ids>
void destroy(State& state) {
    for (const ontic::Entity entity : state.*Ids) state.world.destroy(entity);
}
template <auto Ids, auto Make>
void update(State& state) {
    std::size_t i = 0;
    for (const ontic::Entity entity : state.*Ids) ontic::update_in(state.world, entity, Make(++i));
}
void set(State& state) {
    for (const ontic::Entity entity : state.plains) state.world.set(entity, Velocity{4, 5, 6});
}
void set_string(State& state) {
    for (const ontic::Entity entity : state.labelleds) state.world.set(entity, Label{"other"});
}
template <class C>
void set_and_erase(State& state) {
    for (const ontic::Entity entity : state.guardeds) state.world.set(entity, C{2});
    for (const ontic::Entity entity : state.guardeds) state.world.erase<C>(entity);
}
void move_string(State& state) {
    for (const ontic::Entity entity : state.labelleds) state.world.erase<Label>(entity);
    for (const ontic::Entity entity : state.labelleds) state.world.set(entity, Label{"other"});
}
void find(State& state) {
    for (const ontic::Entity entity : state.plains) state.world.find<Position>(entity)->y = 1;
}
void each(State& state) {
    ontic::each(state.world, [](Position& at, const Velocity& by) { at.x += by.x; });
}
void range(State& state) {
    for (auto [at, by] : ontic::query<Position, const Velocity>(state.world)) at.x += by.x;
}

constexpr bench::Counted<State> works[] = {
    {"spawn", &spawn<plain>, nullptr},
    {"spawn_string", &spawn<labelled>, nullptr},
    {"spawn_optional", &spawn<guarded>, nullptr},
    {"spawn_custom", &spawn<installed>, nullptr},
    {"spawn_computed", &spawn<derived>, nullptr},
    {"spawn_mixed", &spawn<mixed>, nullptr},
    {"spawn_bulk", &spawn_bulk, nullptr},
    {"destroy", &destroy<&State::plains>, nullptr},
    {"destroy_string", &destroy<&State::labelleds>, nullptr},
    {"destroy_optional", &destroy<&State::guardeds>, nullptr},
    {"destroy_mixed", &destroy<&State::mixeds>, nullptr},
    {"update", &update<&State::plains, plain>, nullptr},
    {"update_optional", &update<&State::guardeds, guarded>, nullptr},
    {"update_merge", &update<&State::scoreds, scored>, nullptr},
    {"update_string", &update<&State::labelleds, labelled>, nullptr},
    {"update_custom", &update<&State::installeds, installed>, nullptr},
    {"update_installed", &update<&State::only_installeds, only_installed>, nullptr},
    {"update_keep", &update<&State::kepts, kept>, nullptr},
    {"update_computed", &update<&State::deriveds, derived>, nullptr},
    {"update_mixed", &update<&State::mixeds, mixed>, nullptr},
    {"set", &set, nullptr},
    {"set_string", &set_string, nullptr},
    {"toggle", &set_and_erase<Shield>, nullptr},
    {"move_string", &move_string, nullptr},
    {"move", &set_and_erase<Burning>, nullptr},
    {"find", &find, nullptr},
    {"each", &each, nullptr},
    {"query", &range, nullptr},
};

} // namespace world_cost

int main(int count, char** arguments) {
    return bench::run_counted<world_cost::State>(world_cost::works, count, arguments);
}
