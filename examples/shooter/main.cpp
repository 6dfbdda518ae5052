// A top-down shooter. docs/tutorial.md walks through it.

#include "game.hpp"
#include "window.hpp"

#include <ontic/io.hpp>
#include <ontic/ontic.hpp>

#include <chrono>
#include <cstdio>
#include <exception>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

namespace shooter {
namespace {

struct Files {
    std::string level = "examples/shooter/level.json";
    std::string save = "build/shooter-save.json";
};

/// Everything that outlasts a backend.
class App {
public:
    explicit App(Files files) : files_(std::move(files)) {}

    void run() {
        start().value();
        report("started", {});
        Picture picture;
        auto before = std::chrono::steady_clock::now();
        for (SDL_Keycode key{}; key != SDLK_ESCAPE; key = window_.next_key()) {
            if (key == SDLK_RETURN && picture.health == 0) report("started", start());
            if (key == SDLK_F5) report("saved", game_->save(files_.save));
            if (key == SDLK_F9) report("loaded", load());
            if (key == SDLK_TAB) report("switched", switch_engine());
            if (key == SDLK_p)
                report((status_.paused = !status_.paused) ? "paused" : "resumed", {});
            reload_level();

            const auto now = std::chrono::steady_clock::now();
            const std::chrono::duration<double> passed = now - std::exchange(before, now);
            const double seconds = status_.paused ? 0 : passed.count();
            picture = game_->advance(loop_, seconds, window_.held()).value();
            window_.show(picture, engines[engine_].name, status_);
            SDL_Delay(1); // Some displays don't make `show` wait.
        }
    }

private:
    // Each of these three builds a new game, so a failure leaves the running one as it was.

    ontic::Result<void> start() {
        std::unique_ptr<Game> fresh = engines[engine_].make();
        if (auto furnished = fresh->furnish(level_); !furnished) return furnished;
        if (auto spawned = fresh->spawn_player(); !spawned) return spawned;
        play(std::move(fresh));
        return {};
    }

    ontic::Result<void> load() {
        std::unique_ptr<Game> fresh = engines[engine_].make();
        if (auto loaded = fresh->load(files_.save); !loaded) return loaded.error();
        if (auto furnished = fresh->furnish(level_); !furnished) return furnished;
        play(std::move(fresh));
        return {};
    }

    ontic::Result<void> switch_engine() {
        const std::size_t next = (engine_ + 1) % std::size(engines);
        ontic::Result<std::unique_ptr<Game>> copy = copy_to(engines[next], *game_);
        if (!copy) return copy.error();
        engine_ = next;
        play(std::move(*copy));
        return {};
    }

    void play(std::unique_ptr<Game> game) { game_ = std::move(game); }

    void reload_level() {
        const ontic::Result<ontic::Reload> done = watch_.apply();
        if (!done) report("reloaded", done.error());
        if (done && done->reloaded) report("reloaded", game_->furnish(level_));
    }

    /// Tells the window and the terminal how something went.
    void report(const char* deed, const ontic::Result<void>& outcome) {
        char line[80];
        std::snprintf(line, sizeof line, "%s: %s, hash %016llx", deed, engines[engine_].name,
                      static_cast<unsigned long long>(game_->hash()));
        status_.is_error = !outcome;
        status_.notice =
            outcome
                ? line
                : std::string{"not "}.append(deed).append(": ").append(outcome.error().message());
        std::puts(status_.notice.c_str());
        std::fflush(stdout);
    }

    Files files_;
    ontic::World level_;
    ontic::Watch watch_ =
        ontic::watch(level_, level_schema, files_.level, {.strict = true}).value();
    Window window_;
    Status status_;
    ontic::GameLoop loop_{{.step = 1.0 / steps_a_second}};
    std::size_t engine_ = 0;
    std::unique_ptr<Game> game_;
};

} // namespace
} // namespace shooter

int main(int argc, char** argv) try {
    shooter::Files files;
    for (int i = 1; i < argc; i += 2) {
        const std::string_view flag = argv[i];
        if (i + 1 == argc || (flag != "--level" && flag != "--save")) {
            std::fprintf(flag == "--help" ? stdout : stderr,
                         "Usage: shooter [--level FILE] [--save FILE]\n");
            return flag == "--help" ? 0 : 2;
        }
        (flag == "--level" ? files.level : files.save) = argv[i + 1];
    }
    shooter::App{files}.run();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "shooter: %s\n", error.what());
    return 1;
}
