// A mod adds the component Mana and the kind Imp to a game that was compiled without them. The
// game's own system moves the imp, and its saves keep the mana.

#include <ontic/io.hpp>
#include <ontic/ontic.hpp>

#include <iostream>

namespace {

struct Position {
    float x = 0;
};
struct Velocity {
    float x = 2;
};
struct Knight {
    Position position;
    Velocity velocity;
};

/// What a script would do: it knows the types only by their names.
ontic::Result<void> add_mod_systems(ontic::Schedule<ontic::World>& schedule,
                                    const ontic::DynamicSchema& types) {
    const auto regenerate = [](const ontic::SystemBlock& block) {
        const ontic::Type& mana = block.type(0);
        const ontic::TypeMember& points = mana.members()[0];
        for (std::size_t i = 0; i != block.size(); ++i) {
            void* const value = static_cast<std::byte*>(block.column(0)) + i * mana.size();
            *static_cast<float*>(points.in(value)) += block.time().delta;
        }
    };
    return ontic::add_system(schedule, types, "regenerate", {"Mana"}, regenerate)
        .transform([](auto system) { system.parallel(); });
}

ontic::Result<void> play(const std::filesystem::path& folder) {
    ontic::DynamicSchema types{ontic::schema<Knight>()};
    if (auto read = ontic::load_types(types, folder / "mod.types.json"); !read) return read;
    ontic::World world;
    if (auto level = ontic::load(world, types, folder / "level.json"); !level) return level.error();

    ontic::Schedule schedule{world};
    schedule.add("move", [](Position& at, const Velocity& speed, ontic::Time time) {
        at.x += speed.x * time.delta;
    });
    if (auto added = add_mod_systems(schedule, types); !added) return added;
    for (int frame = 0; frame != 6; ++frame) {
        if (auto ran = schedule.run(0.5F); !ran) return ran;
    }

    std::vector<std::byte> saved;
    if (auto written = ontic::save(world, types, saved); !written) return written;
    ontic::World later;
    const ontic::Result<ontic::LoadReport> report = ontic::load(later, types, saved);
    if (!report) return report.error();
    const ontic::AnyBackend any{later, types};
    for (const char* id : {"knight", "imp"}) {
        const ontic::Entity entity = report->find(id);
        std::cout << "The " << id << " is at " << later.find<Position>(entity)->x << ", with "
                  << any.get<float>(entity, "Mana.points").value() << " points of "
                  << any.get<std::string>(entity, "Mana.school").value() << ".\n";
    }
    return {};
}

} // namespace

int main() {
    const ontic::Result<void> played = play(MOD_FOLDER);
    if (!played) std::cerr << played.error().message() << '\n';
    return played ? 0 : 1;
}
