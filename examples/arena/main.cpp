// Runs one battle on each backend and compares the results.

#include "run.hpp"

#include <algorithm>
#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace {

using ontic::Error;
using ontic::ErrorCode;
using ontic::Result;

struct Backend {
    const char* name;
    Result<arena::Outcome> (*run)(const arena::Settings&);
};

constexpr Backend backends[] = {
    {"world", &arena::run_on_world},   {"tables", &arena::run_on_tables},
#ifdef ARENA_HAS_ENTT
    {"entt", &arena::run_on_entt},
#endif
#ifdef ARENA_HAS_FLECS
    {"flecs", &arena::run_on_flecs},
#endif
#ifdef ARENA_HAS_BEVY
    {"bevy", &arena::run_on_bevy},
#endif
#ifdef ARENA_HAS_LEGION
    {"legion", &arena::run_on_legion},
#endif
    {"scene", &arena::run_on_scene},   {"custom", &arena::run_on_custom},
};

struct Options {
    arena::Settings settings;
    std::vector<Backend> chosen;
    std::vector<std::uint8_t> threads;
    bool rollback = false;
    bool help = false;
};

std::string backend_names() {
    std::string names = "all";
    for (const Backend& backend : backends) names += std::string{", "} + backend.name;
    return names;
}

void print_usage() {
    const arena::Settings usual;
    std::printf(
        "Usage: arena [options]\n"
        "Runs one battle on each backend, and fails if their final states differ.\n\n"
        "  --size N        units in the battle (default %" PRIu32 "; also --units)\n"
        "  --frames N      frames to run (default %" PRIu32 ")\n"
        "  --seed N        decides where units start (default %" PRIu64 ")\n"
        "  --backend NAME  one of: %s; may be repeated (default all)\n"
        "  --threads N     0 is all cores; may be repeated (default 1, and for world 1, 2 and 8)\n"
        "  --rollback      also run a world that goes back 8 frames and replays them, every "
        "frame\n",
        usual.units, usual.frames, usual.seed, backend_names().c_str());
}

template <class Number>
Result<void> parse_number(std::string_view flag, std::string_view text, Number& number) {
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (fault == std::errc{} && end == text.data() + text.size()) return {};
    return Error::join(ErrorCode::invalid_argument,
                       {flag, " takes a whole number from 0 to ",
                        std::to_string(std::numeric_limits<Number>::max()), ", not '", text, "'"});
}

Result<void> choose_backend(std::string_view name, std::vector<Backend>& chosen) {
    const std::size_t before = chosen.size();
    for (const Backend& backend : backends) {
        if (name == "all" || name == backend.name) chosen.push_back(backend);
    }
    if (chosen.size() != before) return {};
    return Error::join(ErrorCode::invalid_argument,
                       {"this build has no backend '", name, "'; it has: ", backend_names()});
}

Result<void> apply_flag(std::string_view flag, std::string_view value, Options& options) {
    if (flag == "--size" || flag == "--units")
        return parse_number(flag, value, options.settings.units);
    if (flag == "--frames") return parse_number(flag, value, options.settings.frames);
    if (flag == "--seed") return parse_number(flag, value, options.settings.seed);
    if (flag == "--threads") return parse_number(flag, value, options.threads.emplace_back());
    if (flag == "--rollback")
        return Error{ErrorCode::invalid_argument, "--rollback takes no value"};
    if (flag == "--backend") return choose_backend(value, options.chosen);
    return Error::join(ErrorCode::invalid_argument, {"unknown option '", flag, "'; see --help"});
}

Result<Options> parse(std::span<char*> arguments) {
    Options options;
    for (std::size_t i = 1; i < arguments.size(); ++i) {
        std::string_view flag = arguments[i];
        std::string_view value;
        if (flag == "--help" || flag == "-h") {
            options.help = true;
            continue;
        }
        if (flag == "--rollback") {
            options.rollback = true;
            continue;
        }
        if (const std::size_t equals = flag.find('='); equals != std::string_view::npos) {
            value = flag.substr(equals + 1);
            flag = flag.substr(0, equals);
        } else if (i + 1 < arguments.size()) {
            value = arguments[++i];
        }
        if (auto applied = apply_flag(flag, value, options); !applied) return applied.error();
    }
    if (options.chosen.empty()) options.chosen.assign(std::begin(backends), std::end(backends));
    if (options.rollback) options.chosen.push_back({"rollback", &arena::run_with_rollback});
    return options;
}

std::vector<std::uint8_t> thread_counts(const Options& options, const Backend& backend) {
    if (!options.threads.empty()) return options.threads;
    if (backend.run == &arena::run_on_world) return {1, 2, 8};
    return {1};
}

Result<void> run(const Options& options) {
    arena::Settings settings = options.settings;
    std::printf("%" PRIu32 " units, %" PRIu32 " frames, seed %" PRIu64 "\n\n", settings.units,
                settings.frames, settings.seed);
    std::printf("%-8s %7s %12s %10s  %s\n", "backend", "threads", "ms a frame", "deaths", "hash");
    std::vector<std::uint64_t> hashes;
    for (const Backend& backend : options.chosen) {
        for (const std::uint8_t threads : thread_counts(options, backend)) {
            settings.threads = threads;
            const Result<arena::Outcome> outcome = backend.run(settings);
            if (!outcome)
                return Error::join(outcome.error().code(),
                                   {backend.name, ": ", outcome.error().message()});
            std::printf("%-8s %7d %12.3f %10" PRIu64 "  %016" PRIx64 "\n", backend.name, threads,
                        outcome->milliseconds_a_frame, outcome->deaths, outcome->hash);
            static_cast<void>(std::fflush(stdout));
            hashes.push_back(outcome->hash);
        }
    }
    if (std::ranges::min(hashes) != std::ranges::max(hashes)) {
        return Error{ErrorCode::invalid_argument, "the backends' hashes differ"};
    }
    if (hashes.size() > 1) std::printf("\nAll backends agree.\n");
    return {};
}

int fail(const char* message, int status) {
    static_cast<void>(std::fprintf(stderr, "arena: %s\n", message));
    return status;
}

} // namespace

int main(int count, char** arguments) try {
    const Result<Options> options = parse({arguments, static_cast<std::size_t>(count)});
    if (!options) return fail(options.error().message().c_str(), 2);
    if (options->help) {
        print_usage();
        return 0;
    }
    const Result<void> ran = run(*options);
    return ran ? 0 : fail(ran.error().message().c_str(), 1);
} catch (const std::bad_alloc&) {
    return fail("out of memory; try a smaller --size", 1);
}
