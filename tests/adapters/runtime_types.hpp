#pragma once

#include "support/mod.hpp"
#include "support/results.hpp"

#include <functional>
#include <memory>

// One suite for the types that are defined at run time. runtime_types.cpp has its tests, which see
// only an AnyBackend, and each engine's tests instantiate it.

namespace runtime_types {

struct Side {
    int number = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::share);
};

/// A new, empty backend.
struct Engine {
    std::shared_ptr<void> backend;
    /// `test::mod::game`, and Side if it stores by type, with code for this backend.
    ontic::DynamicSchema types;
    std::function<ontic::AnyBackend(const ontic::DynamicSchema&)> open;
    /// By the engine's own call.
    std::function<void(ontic::Entity)> destroy;
    /// Runs one frame of a schedule that has this system.
    std::function<void(const ontic::DynamicSchema&, std::initializer_list<std::string_view>,
                       ontic::SystemFunction)>
        run_system = {};
    std::function<void(Side)> set_world_share = {};
};

template <class B, class Destroy>
Engine engine_of(std::shared_ptr<B> backend, Destroy destroy) {
    ontic::DynamicSchema types;
    types.add<B>(test::mod::game).value();
    B& held = *backend;
    Engine made = {
        std::move(backend), types,
        [&held](const ontic::DynamicSchema& all) { return ontic::AnyBackend{held, all}; },
        [&held, destroy](ontic::Entity entity) { destroy(held, entity); }};
    if constexpr (requires { &ontic::Adapter<B>::stores_by_type; }) {
        made.run_system = [&held](const auto& all, auto terms, ontic::SystemFunction function) {
            ontic::Schedule schedule{held, {.threads = 2}};
            ontic::add_system(schedule, all, "system", terms, std::move(function))->parallel(2);
            schedule.run(1).value();
        };
        made.types.template add<B>(ontic::schema<Side>()).value();
        made.set_world_share = [&held](Side side) { ontic::set_share(held, side).value(); };
    }
    return made;
}

Engine on_world();

/// The mod of support/mod.hpp, and the components Book, Rune and Cursed. Each Book has a copy of
/// `token`, whose count of owners then tells of a leak or a double destruction.
void define(ontic::DynamicSchema& types, const std::shared_ptr<int>& token = {});

class RuntimeTypes : public testing::TestWithParam<Engine (*)()> {
protected:
    RuntimeTypes() { define(engine.types, token); }

    /// The Books that exist, besides the default.
    [[nodiscard]] long books() const { return token.use_count() - 2; }

    std::shared_ptr<int> token = std::make_shared<int>();
    Engine engine = GetParam()();
    ontic::AnyBackend any = engine.open(engine.types);
};

} // namespace runtime_types
