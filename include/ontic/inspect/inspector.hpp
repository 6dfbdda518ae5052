#pragma once

#include <ontic/inspect/profiler.hpp>
#include <ontic/query/any_backend.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace ontic {

struct InspectOptions {
    /// Any address but a loopback one lets in other machines, over plain HTTP.
    std::string address = "127.0.0.1";
    std::uint16_t port = 0; ///< 0 is any that is free.
    /// The names that a browser may use for this machine, besides "localhost" and its addresses.
    std::vector<std::string> hosts = {};
    /// In seconds. `update` starts no more work after this long, and a search goes on in the next.
    double budget = 0.004;
    bool profile = true;   ///< Time the schedules' systems.
    bool print_url = true; ///< To standard error.
};

/// Serves a web page that shows and edits a running game; see `inspect`. Its own threads touch
/// nothing of the game's. Use it from the thread that runs the schedules.
class Inspector {
public:
    /// A server with nothing attached yet. Fails with `io` if it can't listen.
    static Result<Inspector> start(const InspectOptions& options = {});

    Inspector(Inspector&& other) noexcept;
    Inspector& operator=(Inspector&& other) noexcept;
    /// Stops serving, and waits for no client.
    ~Inspector();

    /// Shows these in place of the earlier ones, which may be gone already. The URL and open pages
    /// stay good. The backend and the schedules must stay where they are for each `update`
    /// up to the next `attach` or `detach`.
    /// Fails, and changes nothing, if two of the schema's types have one name.
    template <class... S>
    Result<void> attach(const AnyBackend& backend, Schedule<S>&... schedules) {
        return attach_all(backend, detail::inspection::schedulers_of(schedules...));
    }
    template <class B, detail::AnySchema Types, class... S>
    Result<void> attach(B& backend, const Types& schema, Schedule<S>&... schedules) {
        static_cast<void>(detail::check_mutable<B>());
        return attach(AnyBackend{backend, schema}, schedules...);
    }

    /// Lets go of the backend and the schedules, which may be gone already. `update` goes on
    /// serving, and the page says that nothing is attached.
    void detach() noexcept;

    /// Call once a frame, outside any query. Only here is the game read or edited. Gives whether
    /// the game should advance: false while it is paused, except once for each step.
    [[nodiscard("advance the game only if this is true")]] bool update();

    [[nodiscard]] bool paused() const noexcept;
    void set_paused(bool paused) noexcept;

    /// With the token. Whoever has it can edit the game.
    [[nodiscard]] const std::string& url() const noexcept;

    /// For `trace` and `write_trace`. It records nothing while the game is paused.
    [[nodiscard]] const Profiler& profiler() const noexcept;

private:
    struct State;

    explicit Inspector(std::unique_ptr<State> state) noexcept;
    Result<void> attach_all(const AnyBackend& backend, detail::inspection::Schedulers schedulers);

    std::unique_ptr<State> state_;
};

/// Starts an Inspector, and attaches it to a backend and any number of schedules.
template <class B, detail::AnySchema Types, class... S>
Result<Inspector> inspect(const InspectOptions& options, B& backend, const Types& schema,
                          Schedule<S>&... schedules) {
    Result<Inspector> inspector = Inspector::start(options);
    if (!inspector) return inspector;
    if (Result<void> attached = inspector->attach(backend, schema, schedules...); !attached)
        return std::move(attached).error();
    return inspector;
}

template <class B, detail::AnySchema Types, class... S>
Result<Inspector> inspect(B& backend, const Types& schema, Schedule<S>&... schedules) {
    return ontic::inspect(InspectOptions{}, backend, schema, schedules...);
}

} // namespace ontic
