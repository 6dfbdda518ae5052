#include "support/results.hpp"
#include "support/shares.hpp"

#ifdef TEST_HAS_ENTT
#include <ontic/adapters/entt.hpp>
#endif

#include <rapidcheck.h>

#include <string>
#include <tuple>
#include <vector>

// Random schedules, against their systems run one by one with plain queries and no Schedule.

namespace determinism_test {

using namespace test;
using ontic::Entity;
using ontic::Lookup;
using ontic::Resource;

struct A {
    std::uint32_t value = 0;
};
struct B {
    std::uint32_t value = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::tracked);
};
struct C {
    std::uint32_t value = 0;
};
struct Link {
    Entity target;
};
struct Sum {
    std::uint32_t value = 0;
};
struct Ping {
    std::uint32_t value = 0;
};
struct Thing {
    A a;
    B b;
    std::optional<C> c;
    Link link;
    Material material;
};
using Changes = ontic::Commands<Thing, C, Frozen>;

/// It depends on the order in which things are mixed in.
void mix(std::uint32_t& into, std::uint32_t value) { into = into * 31 + value + 7; }

constexpr std::tuple systems{
    [](A& a, const B& b) { mix(a.value, b.value); },
    [](B& b, const A& a, const C* c) { mix(b.value, a.value + (c != nullptr ? c->value : 1)); },
    [](C& c, const A& a, ontic::Without<Frozen>) { mix(c.value, a.value); },
    [](A& a, const Material& material) {
        mix(a.value, static_cast<std::uint32_t>(material.shader));
    },
    [](Material& material, const C& c) { material.shader = static_cast<int>(c.value % 2); },
    [](B& b, const Link& link, Lookup<const A> all) {
        mix(b.value, all.find(link.target) != nullptr ? all.find(link.target)->value : 0);
    },
    [](A& a, const Link& link, Lookup<const A> all) {
        mix(a.value, all.find(link.target) != nullptr ? all.find(link.target)->value : 0);
    },
    [](const A& a, const Link& link, Lookup<C> all) {
        all.find(link.target) != nullptr ? mix(all.find(link.target)->value, a.value) : void();
    },
    [](const B& b, Resource<Sum> sum) { mix(sum->value, b.value); },
    [](C& c, Resource<const Sum> sum) { mix(c.value, sum->value); },
    [](Entity self, const A& a, Changes& changes) {
        if (a.value % 23 == 0) changes.destroy(self);
        if (a.value % 23 == 1) changes.spawn(Thing{a, {}, {}, {self}, {}});
    },
    [](const B& b, const Link& link, Changes& changes) {
        if (b.value % 7 == 0) changes.set(link.target, C{b.value});
        if (b.value % 7 == 1) changes.erase<C>(link.target);
        if (b.value % 7 == 2) changes.set(link.target, Frozen{});
    },
    [](const C& c, ontic::Writer<Ping> pings) {
        c.value % 5 == 0 ? pings.send({c.value}) : void();
    },
    [](ontic::Reader<Ping> pings, Resource<Sum> sum) {
        for (const Ping& ping : pings) mix(sum->value, ping.value);
    },
};
constexpr std::size_t sorts = std::tuple_size_v<decltype(systems)>;

/// Its sort, whether it is parallel, and whether it is ordered after the one before.
using Choice = std::tuple<std::uint8_t, std::uint8_t, bool>;

template <class F>
void with_system(const Choice& choice, F&& use) {
    std::apply(
        [&, next = std::size_t{0}](const auto&... each) mutable {
            ((next++ == std::get<0>(choice) % sorts ? use(each) : void()), ...);
        },
        systems);
}

template <class Backend>
struct Game {
    Game() {
        ontic::set_resource(backend, Sum{}).value();
        Entity last;
        for (std::uint32_t i = 0; i != 700; ++i) {
            const Thing thing{{i},
                              {i * i},
                              i % 3 == 0 ? std::optional{C{i}} : std::nullopt,
                              {last},
                              {i > 600 ? 1 : 0}};
            last = ontic::entity_of(backend, ontic::spawn_into(backend, thing).value());
        }
    }

    /// With handles, in storage order.
    std::vector<std::uint64_t> state() {
        std::vector<std::uint64_t> words{
            ontic::hash(backend, ontic::schema<Thing, Frozen, Resource<Sum>>())};
        ontic::each(backend, [&](Entity entity, const A& a) {
            words.insert(words.end(), {entity.bits(), a.value});
        });
        return words;
    }

    Backend backend;
};

/// One system's parameters, supplied by hand.
template <class Backend>
struct ByHand {
    template <class T>
    Lookup<T> get(std::type_identity<Lookup<T>> /*type*/) {
        return {&backend, [](void* held, Entity entity) -> T* {
                    return ontic::find<T>(*static_cast<Backend*>(held), entity);
                }};
    }
    template <class T>
    Resource<T> get(std::type_identity<Resource<T>> /*type*/) {
        return Resource<T>{*ontic::resource<T>(backend)};
    }
    Changes& get(std::type_identity<Changes&> /*type*/) { return changes; }
    ontic::Writer<Ping> get(std::type_identity<ontic::Writer<Ping>> /*type*/) {
        return ontic::Writer<Ping>{outbox};
    }

    template <class F, class... P>
    void run(const F& system, void (F::*)(P...) const) {
        using Last = std::type_identity<std::tuple_element_t<sizeof...(P) - 1, std::tuple<P...>>>;
        if constexpr (std::is_invocable_v<F, ontic::Reader<Ping>, Resource<Sum>>) {
            system(reader, get(Last{}));
        } else if constexpr (requires { get(Last{}); }) {
            [&]<std::size_t... I>(std::index_sequence<I...>) {
                ontic::each(backend, [&](std::tuple_element_t<I, std::tuple<P...>>... row) {
                    system(row..., get(Last{}));
                });
            }(std::make_index_sequence<sizeof...(P) - 1>{});
        } else {
            ontic::each(backend, system);
        }
        outbox.post(ontic::detail::BusAccess::exchange(bus)).value();
    }

    Backend& backend;
    ontic::EventBus<Backend>& bus;
    ontic::Reader<Ping> reader = bus.template reader<Ping>();
    Changes changes = {};
    ontic::detail::Outbox outbox = {};
};

constexpr int frames = 3;

template <class Backend>
std::vector<std::uint64_t> one_by_one(const std::vector<Choice>& choices) {
    Game<Backend> game;
    ontic::EventBus bus{game.backend};
    std::vector<std::unique_ptr<ByHand<Backend>>> hands(choices.size());
    for (auto& hand : hands)
        hand.reset(new ByHand<Backend>{game.backend,
                                       bus}); // NOLINT(modernize-make-unique): it is an aggregate
    for (int frame = 0; frame != frames; ++frame) {
        for (std::size_t i = 0; i != choices.size(); ++i) {
            if (i != 0 && std::get<2>(choices[i]))
                static_cast<void>(hands[i - 1]->changes.apply(game.backend));
            with_system(choices[i],
                        [&]<class F>(const F& system) { hands[i]->run(system, &F::operator()); });
        }
        for (const auto& hand : hands) static_cast<void>(hand->changes.apply(game.backend));
    }
    return game.state();
}

template <class Backend>
std::vector<std::uint64_t> scheduled(const std::vector<Choice>& choices, std::size_t threads) {
    Game<Backend> game;
    ontic::Schedule schedule{game.backend, {.threads = threads}};
    for (std::size_t i = 0; i != choices.size(); ++i) {
        with_system(choices[i], [&](const auto& system) {
            const auto added = schedule.add(std::to_string(i), system);
            if (std::get<1>(choices[i]) % 8 != 0) added.parallel(32);
            if (i != 0 && std::get<2>(choices[i])) added.after(std::to_string(i - 1));
        });
    }
    for (int frame = 0; frame != frames; ++frame) schedule.run(1).value();
    return game.state();
}

template <class Backend>
void compare() {
    const auto byte = rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint8_t>());
    const auto ordered = rc::gen::weightedElement<bool>({{3, false}, {1, true}});
    const auto choices = *rc::gen::scale(
        0.6, rc::gen::container<std::vector<Choice>>(rc::gen::tuple(byte, byte, ordered)));
    const std::vector<std::uint64_t> expected = one_by_one<Backend>(choices);
    for (const std::size_t threads : {1U, 2U, 5U})
        RC_ASSERT(scheduled<Backend>(choices, threads) == expected);
}

TEST(Determinism, RandomSchedulesOnWorldMatchTheirSystemsOneByOne) {
    EXPECT_TRUE(rc::check(&compare<ontic::World>));
}

#ifdef TEST_HAS_ENTT
TEST(Determinism, RandomSchedulesOnEnttMatchTheirSystemsOneByOne) {
    EXPECT_TRUE(rc::check(&compare<entt::registry>));
}
#endif

} // namespace determinism_test
