// A top-down shooter. docs/tutorial.md walks through it.

#include "game.hpp"
#include "window.hpp"

#include <ontic/inspect.hpp>
#include <ontic/io.hpp>
#include <ontic/ontic.hpp>

#include <chrono>
#include <exception>
#include <iostream>
#include <iterator>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>

namespace shooter {
namespace {

constexpr double step = 1.0 / steps_a_second;

/// Everything that outlasts a backend.
class App {
public:
    App(const std::string& level, const std::string& save)
        : watch_(ontic::watch(level_, level_schema, level, {.strict = true}).value()), save_(save) {
        start().value();
        std::cout << "level: " << level << "\ninspector: " << inspector_.url() << '\n';
        report("started", {});
    }

    void run() {
        Picture picture;
        auto before = std::chrono::steady_clock::now();
        for (SDL_Keycode key{}; key != SDLK_ESCAPE; key = window_.next_key()) {
            if (key == SDLK_RETURN && picture.health == 0) report("started", start());
            if (key == SDLK_F5) report("saved", game_->save(save_));
            if (key == SDLK_F9) report("loaded", load());
            if (key == SDLK_TAB) report("switched", switch_engine());
            if (key == SDLK_p) inspector_.set_paused(!inspector_.paused());
            reload_level();

            const auto now = std::chrono::steady_clock::now();
            const std::chrono::duration<double> passed = now - std::exchange(before, now);
            picture = game_->advance(loop_, time_to_play(passed.count()), window_.held()).value();
            window_.show(picture, engines[engine_].name, status_);
        }
    }

private:
    /// Builds a new game beside the running one, which a failure therefore leaves as it was.
    ontic::Result<void> play(std::size_t engine, const auto& fill) {
        std::unique_ptr<Game> fresh = engines[engine].make();
        if (auto filled = fill(*fresh); !filled) return filled;
        if (auto shown = fresh->show_in(inspector_); !shown) return shown;
        game_ = std::move(fresh);
        engine_ = last_tried_ = engine;
        return {};
    }

    ontic::Result<void> start() {
        return play(engine_, [&](Game& fresh) { return fresh.start(level_); });
    }

    ontic::Result<void> load() {
        return play(engine_, [&](Game& fresh) {
            return fresh.load(save_).and_then([&] { return fresh.furnish(level_); });
        });
    }

    ontic::Result<void> switch_engine() {
        last_tried_ = (last_tried_ + 1) % std::size(engines);
        return play(last_tried_, [&](Game& fresh) { return fresh.copy(*game_); });
    }

    void reload_level() {
        const ontic::Result<ontic::Reload> done = watch_.apply();
        if (done && !done->reloaded) return;
        report("reloaded", done ? game_->furnish(level_) : done.error());
        status_.level_error = status_.is_error ? std::exchange(status_.notice, {}) : "";
    }

    double time_to_play(double passed) {
        const bool goes_on = inspector_.update();
        if (status_.paused != inspector_.paused()) {
            status_.paused = inspector_.paused();
            report(status_.paused ? "paused" : "resumed", {});
        }
        if (!status_.paused) return passed;
        if (goes_on) return step; // The page's step button.
        return 0;
    }

    /// Tells the window and the terminal how something went.
    void report(std::string_view deed, const ontic::Result<void>& outcome) {
        std::ostringstream line;
        if (outcome) {
            line << deed << ": " << engines[engine_].name << ", hash " << std::hex << game_->hash();
        } else {
            line << "not " << deed << ": " << outcome.error();
        }
        status_.notice = line.str();
        status_.is_error = !outcome;
        std::cout << status_.notice << '\n' << std::flush;
    }

    Level level_;
    ontic::Watch watch_;
    Save save_;
    Window window_;
    Status status_;
    ontic::GameLoop loop_{{.step = step}};
    std::size_t engine_ = 0;
    std::size_t last_tried_ = 0; ///< Tab goes on from here, past a backend that has refused.
    std::unique_ptr<Game> game_;
    ontic::Inspector inspector_ = ontic::Inspector::start({.print_url = false}).value();
};

} // namespace
} // namespace shooter

int main(int argc, char** argv) try {
    std::string level = SHOOTER_LEVEL, save = SHOOTER_SAVE;
    for (int i = 1; i < argc; i += 2) {
        const std::string_view flag = argv[i];
        if (i + 1 == argc || (flag != "--level" && flag != "--save")) {
            (flag == "--help" ? std::cout : std::cerr)
                << "Usage: shooter [--level FILE] [--save FILE]\n";
            return flag == "--help" ? 0 : 2;
        }
        (flag == "--level" ? level : save) = argv[i + 1];
    }
    shooter::App{level, save}.run();
    return 0;
} catch (const std::exception& error) {
    std::cerr << "shooter: " << error.what() << '\n';
    return 1;
}
