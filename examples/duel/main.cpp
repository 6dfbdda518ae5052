// Events: damage and healing drive health, death and an animation. No component calls another, and
// the story is the same on each backend.

#include <ontic/ontic.hpp>
#ifdef EXAMPLE_HAS_ENTT
#include <ontic/adapters/entt.hpp>
#endif

#include <algorithm>
#include <cstdio>
#include <string>

namespace duel {

using ontic::ComponentUpdate;

struct Damage {
    int points;
};
struct Heal {
    int points;
};
struct Died {};
struct AnimationEnded {};

enum class Animation { idle, flinching, dying, gone };
constexpr const char* animation_names[] = {"idle", "flinching", "dying", "gone"};

ComponentUpdate take_damage(int& health, const Damage& damage, ontic::Sender sender) {
    health -= damage.points;
    if (health > 0) return ComponentUpdate::modified;
    sender.send(sender.entity(), Died{});
    return ComponentUpdate::remove; // with no health, it can be neither hurt nor healed
}

ComponentUpdate heal(int& health, const Heal& healing) {
    health = std::min(health + healing.points, 100);
    return ComponentUpdate::modified;
}

ComponentUpdate bury(const Animation& animation, const ontic::StateChanged<Animation>& /*change*/) {
    return animation == Animation::gone ? ComponentUpdate::destroy : ComponentUpdate::unchanged;
}

struct Fighter {
    std::string name;
    std::optional<int> health = 100;
    Animation animation = Animation::idle;

    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"health">(ontic::on<Damage>(take_damage), ontic::on<Heal>(heal)),
        ontic::field<"animation">(
            ontic::state_machine(
                ontic::transition<Damage>(Animation::idle, Animation::flinching),
                ontic::transition<Died>(ontic::any_state, Animation::dying),
                ontic::transition<AnimationEnded>(Animation::flinching, Animation::idle),
                ontic::transition<AnimationEnded>(Animation::dying, Animation::gone)),
            ontic::on<ontic::StateChanged<Animation>>(bury)));
};

template <class Backend>
std::string fight() {
    Backend backend;
    ontic::EventBus bus{backend};
    std::string story;
    const ontic::Subscription narrator =
        bus.subscribe([&](ontic::Entity who, const ontic::StateChanged<Animation>& change) {
            const Fighter fighter = ontic::extract<Fighter>(backend, who).value();
            story += fighter.name + " is " + animation_names[static_cast<int>(change.to)];
            story += fighter.health ? ", health " + std::to_string(*fighter.health) + "\n" : "\n";
        });
    ontic::register_event_handlers<Fighter>(bus);

    const auto knight = ontic::spawn_into(backend, Fighter{"the knight"}).value();
    const auto troll = ontic::spawn_into(backend, Fighter{"the troll"}).value();
    for (int round = 0; round != 3; ++round) {
        bus.send(troll, Damage{60});
        bus.send(knight, Damage{30});
        bus.send(Heal{10});
        bus.dispatch().value();
        bus.send(troll, AnimationEnded{});
        bus.publish(knight, AnimationEnded{}).value();
    }
    return story + std::to_string(bus.skipped()) + " events came too late\n";
}

} // namespace duel

int main() {
    const std::string story = duel::fight<ontic::World>();
    std::fputs(story.c_str(), stdout);
#ifdef EXAMPLE_HAS_ENTT
    if (duel::fight<entt::registry>() != story) return 1;
    std::puts("EnTT tells the same story.");
#endif
    return 0;
}
