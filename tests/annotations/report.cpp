// Prints all that attributes decide about the types of listed.hpp, or those of annotated.hpp.

#ifdef TEST_ANNOTATED
#include "annotated.hpp"
#else
#include "listed.hpp"
#endif

#include <ontic/io.hpp>

#include <cstddef>
#include <iostream>
#include <span>
#include <string_view>
#include <vector>

namespace {

using namespace game;

constexpr auto schema = ontic::schema<Crate, Hero>();

#ifdef TEST_ANNOTATED
// Reflection finds what the search can't: a far value, and a second name, which is only read.
enum class Reach { close, remote = 123'457, distant = remote };
constexpr auto reaches = ontic::detail::enumerators_of<Reach>;
static_assert(reaches.size() == 3 && reaches[1].name == "remote" && !reaches[1].former &&
              reaches[2].name == "distant" && reaches[2].former);
#endif

static_assert(!ontic::detail::Raw<ontic::Tables<Hero>>::addressable<ontic::Field<Hero, "goal">>,
              "a split field has no address");
static_assert(ontic::detail::Raw<ontic::Tables<Hero>>::addressable<ontic::Field<Hero, "home">>);

template <class K>
void print_specs() {
    for (const ontic::FieldSpec& spec : ontic::specs<K>()) {
        std::cout << spec.identifier << ": " << spec.name << '|' << spec.component << '|'
                  << spec.category << '|' << spec.description << '|' << spec.version << '|'
                  << static_cast<int>(spec.strategy) << static_cast<int>(spec.update)
                  << spec.custom;
        for (const std::string_view needed : spec.dependencies) std::cout << '|' << needed;
        std::cout << '\n';
    }
}

void play(ontic::World& world) {
    const ontic::Entity crate = world.spawn(Crate{{3}, {4, 5}, {}, {}});
    ontic::ensure<Crate, "mesh">(world, crate).value();

    Hero hero;
    hero.unit.score = 2;
    hero.home = {1, 1};
    hero.paint = {7, 9};
    hero.title = "Sir";
    hero.doubled = 4;
    const ontic::Entity id = ontic::compose(hero).spawn_into(world).value();
    hero.home = {2, 2};
    hero.goal = {3, 3};
    ontic::update_in(world, id, hero).value();

    ontic::EventBus bus{world};
    ontic::register_event_handlers<Hero>(bus);
    bus.publish(id, Damage{30}).value();
}

void load_an_old_save(ontic::World& world) {
    constexpr std::string_view text = R"({"ontic": 1, "versions": {}, "entities": [
        {"kind": "Champion", "fields": {"percent": 25, "pace": "sprint"}}]})";
    ontic::load(world, schema, std::as_bytes(std::span{text}), {.strict = true}).value();
}

} // namespace

int main() {
    print_specs<Crate>();
    print_specs<Hero>();

    ontic::World world;
    play(world);
    load_an_old_save(world);
    ontic::save(world, schema, std::cout).value();

    std::vector<std::byte> bytes;
    ontic::save(world, schema, bytes).value();
    std::cout << "\nhash " << std::hex << ontic::hash(world, schema) << "\nbinary";
    for (const std::byte byte : bytes) std::cout << ' ' << std::to_integer<int>(byte);
    std::cout << '\n';
}
