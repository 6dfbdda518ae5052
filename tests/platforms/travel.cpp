// Writes saves into a folder, or checks those that another platform wrote there against the worlds
// that this one makes.

#include "arena/battle.hpp"
#include "io/everything.hpp"

#include <ontic/io.hpp>

#include <cinttypes>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace {

namespace fs = std::filesystem;

void play(ontic::World& world) {
    ontic::Schedule schedule{world};
    arena::add_systems(schedule);
    for (int frame = 0; frame != 20; ++frame) schedule.run(1.F / 60).value();
}

struct Battle {
    static constexpr const char* name = "arena";
    static constexpr auto schema = arena::schema;

    static void make(ontic::World& world) {
        arena::start_battle(world, 300, 1).value();
        play(world);
    }
    /// A save has neither the rules nor the grid.
    static void go_on(ontic::World& world) {
        const arena::Battlefield field{300};
        ontic::set_resource(world, arena::Rules{300, 1, field.width()}).value();
        ontic::set_resource(world, field).value();
        play(world);
    }
};

struct Values {
    static constexpr const char* name = "values";
    static constexpr auto schema = everything::schema;

    static void make(ontic::World& world) { everything::fill(world); }
    static void go_on(ontic::World& /*world*/) {}
};

template <class Game>
ontic::Result<void> write(const fs::path& file) {
    ontic::World world;
    Game::make(world);
    return ontic::save(world, Game::schema, file, {.leave_out = {"Rules", "Battlefield"}});
}

template <class Game>
ontic::Result<void> read(const fs::path& file) {
    ontic::World theirs;
    if (auto loaded = ontic::load(theirs, Game::schema, file, {.strict = true}); !loaded)
        return loaded.error();
    ontic::World ours;
    Game::make(ours);
    const auto agree = [&] {
        return ontic::hash(theirs, Game::schema) == ontic::hash(ours, Game::schema);
    };
    if (!agree()) return ontic::Error{ontic::ErrorCode::bad_format, "it loads as another world"};
    Game::go_on(theirs);
    Game::go_on(ours);
    if (!agree()) return ontic::Error{ontic::ErrorCode::bad_format, "it plays on differently"};
    std::printf("%s %016" PRIx64 "\n", file.filename().string().c_str(),
                ontic::hash(theirs, Game::schema));
    return {};
}

template <class Game>
bool in_both_formats(bool writing, const fs::path& folder) {
    bool good = true;
    for (const char* extension : {".json", ".ontic"}) {
        const fs::path file = folder / std::string{Game::name}.append(extension);
        if (const auto done = writing ? write<Game>(file) : read<Game>(file); !done) {
            std::fprintf(stderr, "%s: %s\n", file.string().c_str(),
                         std::string{done.error().message()}.c_str());
            good = false;
        }
    }
    return good;
}

} // namespace

int main(int count, char** arguments) {
    const std::string_view verb = count == 3 ? arguments[1] : "";
    if (verb != "write" && verb != "read") {
        std::fputs("Usage: travel write|read FOLDER\n", stderr);
        return 2;
    }
    const bool battle = in_both_formats<Battle>(verb == "write", arguments[2]);
    const bool values = in_both_formats<Values>(verb == "write", arguments[2]);
    return battle && values ? 0 : 1;
}
