// The game that the Python tests inspect. It prints its URL, and then answers each line of its
// input with one line, in which '|' stands for a line end:
//
//     print 0x2a    that entity              on World    moves it to that backend
//     hash          of all its state         backends    lists those
//     frames        how many it has run      hold, go    stops and starts calling update
//     score         the resource             rocks 100   adds so many
//     in_query      from now on, update is called inside one
//     run 100       so many frames at once   adopt 0x2a  makes it the parent of every rock
//     off           detaches and destroys the backend; only "on" may follow
//     hit 0x2a      takes 1 of its health    load 0x2a   appends a 9 to its cargo
//     dock 0x2a     adds or erases Docked    kill 0x2a   destroys it
//     log 0x2a      gives it a long Log

#include "fleet.hpp"

#include <ontic/inspect.hpp>
#include <ontic/io.hpp>
#ifdef TEST_HAS_ENTT
#include <ontic/adapters/entt.hpp>
#endif

#include <poll.h>

#include <algorithm>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <variant>

namespace {

using namespace fleet;
using Save = std::vector<std::byte>;

enum class Fault : std::uint8_t { leak = 1, fire = 2, jam = 4 };
struct Beacon {
    int range = 0;
};

struct Log {
    Fault faults = Fault::leak;
    std::variant<int, Beacon> signal = Beacon{};
    std::vector<std::string> lines = {};
    std::vector<std::optional<std::string>> notes = {};
};

constexpr auto types = ontic::schema<Ship, Rock, Docked, Log, Gravity, ontic::Resource<Score>>();

struct Game {
    virtual ~Game() = default;
    virtual void frame(ontic::Inspector& inspector, bool in_query) = 0;
    virtual std::string answer(const std::string& verb, const std::string& argument) = 0;
    [[nodiscard]] virtual Save save() const = 0;

    static inline std::uint64_t frames = 0;
};

template <class B>
class GameOn final : public Game {
public:
    GameOn(const Save& save, ontic::Inspector& inspector) {
        ontic::load(backend_, types, std::span{save}).value();
        add_systems(schedule_);
        inspector.attach(backend_, types, schedule_).value();
    }

    void frame(ontic::Inspector& inspector, bool in_query) override {
        if (in_query)
            return ontic::each(backend_,
                               [&](const Shield&) { static_cast<void>(inspector.update()); });
        if (!inspector.update()) return;
        schedule_.run(1.F / 60).value();
        ++frames;
    }

    std::string answer(const std::string& verb, const std::string& argument) override {
        if (verb == "hash") return std::to_string(ontic::hash(backend_, types));
        if (verb == "score") return std::to_string(ontic::resource<Score>(backend_)->points);
        if (verb == "rocks")
            return ontic::spawn_n(backend_, std::stoul(argument), rock).value(), "";
        if (verb == "run") {
            for (std::size_t left = std::stoul(argument); left != 0; --left)
                schedule_.run(0).value();
            return "";
        }
        const auto entity = ontic::Entity::from_bits(std::stoull(argument, nullptr, 16));
        if (verb == "adopt") {
            ontic::each(backend_, [&](ontic::Entity child, const ontic::Field<Rock, "ore">&) {
                ontic::set_parent(backend_, child, entity).value();
            });
            return "";
        }
        if (verb != "print") return act(verb, entity), "";
        const auto text = ontic::to_text(backend_, types, entity);
        return text ? *text : text.error().message();
    }

    [[nodiscard]] Save save() const override {
        Save bytes;
        ontic::save(backend_, types, bytes).value();
        return bytes;
    }

private:
    void act(const std::string& verb, ontic::Entity entity) {
        if (verb == "hit") --ontic::find<ontic::Field<Ship, "health">>(backend_, entity)->value;
        if (verb == "load")
            ontic::find<ontic::Field<Ship, "cargo">>(backend_, entity)->value.push_back(9);
        if (verb == "kill") ontic::remove_from(backend_, entity).value();
        if constexpr (std::same_as<B, ontic::World>) {
            if (verb == "dock" && backend_.template has<Docked>(entity)) {
                backend_.template erase<Docked>(entity).value();
            } else if (verb == "dock") {
                backend_.set(entity, Docked{}).value();
            } else if (verb == "log") {
                Log log = {.lines = {2000, "calm"}, .notes = {2000, "calm"}};
                log.lines.emplace_back("storm");
                backend_.set(entity, std::move(log)).value();
            }
        }
    }

    B backend_;
    ontic::Schedule<B> schedule_{backend_, {.threads = 2}};
};

Save first_level() {
    ontic::World world;
    const ontic::Entity flagship = world.spawn(Ship{.name = "Aurora",
                                                    .position = {12.5F, -3},
                                                    .cargo = {3, 5},
                                                    .serial = ~std::uint64_t{1},
                                                    .shield = Shield{}});
    const ontic::Entity escort =
        world.spawn(Ship{.name = "Brisk", .health = 15, .mood = Mood::hunting, .target = flagship});
    world.spawn(Ship{.name = awkward});
    ontic::set_parent(world, escort, flagship).value();
    ontic::set_resource(world, Score{}).value();
    ontic::set_share(world, Gravity{9.5F}).value();
    Save bytes;
    ontic::save(world, types, bytes).value();
    return bytes;
}

template <class B>
std::unique_ptr<Game> start(const Save& save, ontic::Inspector& inspector) {
    return std::make_unique<GameOn<B>>(save, inspector);
}

const std::map<std::string, decltype(&start<ontic::World>)> backends = {
#ifdef TEST_HAS_ENTT
    {"EnTT", start<entt::registry>},
#endif
    {"Tables", start<ontic::Tables<Ship, Rock>>},
    {"World", start<ontic::World>}};

bool has_input() {
    pollfd input = {0, POLLIN, 0};
    return ::poll(&input, 1, 2) > 0;
}

} // namespace

/// Its arguments are the port and the budget.
int main(int /*count*/, char** arguments) {
    auto inspector =
        ontic::Inspector::start({.port = static_cast<std::uint16_t>(std::stoi(arguments[1])),
                                 .hosts = {"Devkit.test"},
                                 .budget = std::stod(arguments[2])});
    if (!inspector) return std::cerr << inspector.error() << '\n', 1;
    std::unique_ptr<Game> game = start<ontic::World>(first_level(), *inspector);
    std::string mode = "go";
    for (std::string line; !has_input() || std::getline(std::cin, line); line.clear()) {
        if (!game) {
            static_cast<void>(inspector->update());
        } else if (mode != "hold") {
            game->frame(*inspector, mode == "in_query");
        }
        if (line.empty()) continue;
        const std::string verb = line.substr(0, line.find(' '));
        const std::string argument = line.substr(line.find(' ') + 1);
        std::string reply;
        if (verb == "on") {
            const Save save = game ? game->save() : first_level();
            game = nullptr;
            game = backends.at(argument)(save, *inspector);
        } else if (verb == "off") {
            inspector->detach();
            game = nullptr;
        } else if (verb == "backends") {
            for (const auto& backend : backends) reply.append(backend.first).append(" ");
        } else if (verb == "hold" || verb == "go" || verb == "in_query") {
            mode = verb;
        } else {
            reply = verb == "frames" ? std::to_string(Game::frames) : game->answer(verb, argument);
        }
        std::ranges::replace(reply, '\n', '|');
        std::cout << reply << '\n' << std::flush;
    }
}
