#include "http.hpp"
#include "mailbox.hpp"
#include "session.hpp"

#include <ontic/schedule/game_loop.hpp>

#include <cstdio>

namespace ontic {

using namespace detail::inspection;

struct Inspector::State {
    explicit State(const InspectOptions& options)
        : profiler({.zones = options.profile ? ProfilerOptions{}.zones : 0}),
          session(*profiler.recorder_, options.profile), budget(options.budget) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { mailbox.close(); }

    Profiler profiler;
    Session session;
    Mailbox mailbox;
    std::unique_ptr<HttpServer> server; ///< Its threads use the mailbox, so it goes first.
    double budget;
    bool updating = false;
    bool leaving = false; ///< An observer of an edit has called `detach`.
};

Inspector::Inspector(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
Inspector::Inspector(Inspector&& other) noexcept = default;
Inspector& Inspector::operator=(Inspector&& other) noexcept = default;
Inspector::~Inspector() = default;

Result<Inspector> Inspector::start(const InspectOptions& options) {
    std::unique_ptr<State> state;
    const Result<void> started = detail::catch_all([&] {
        state = std::make_unique<State>(options);
        const auto api = [&mailbox = state->mailbox](std::string_view verb,
                                                     const std::string& body) {
            return mailbox.ask(verb, body);
        };
        return HttpServer::start(options, api).transform([&](std::unique_ptr<HttpServer> server) {
            state->server = std::move(server);
        });
    });
    if (!started) return started.error();
    if (options.print_url)
        std::fprintf(stderr, "Ontic inspector: %s\n", state->server->url.c_str());
    return Inspector{std::move(state)};
}

Result<void> Inspector::attach_all(const AnyBackend& backend, Schedulers schedulers) {
    if (state_->updating) return Error{ErrorCode::busy, "attach: an edit is being applied"};
    return detail::catch_bad_alloc([&] { return state_->session.attach(backend, schedulers); });
}

void Inspector::detach() noexcept {
    state_->leaving = state_->updating;
    if (!state_->leaving) state_->session.detach();
}

bool Inspector::update() {
    State& state = *state_;
    if (state.updating) return false; // from an observer of an edit
    state.updating = true;
    const detail::Guard finish{[&] { state.updating = false; }};
    state.session.end_frame();
    const double deadline = detail::steady_seconds() + state.budget;
    while (Mailbox::Letter* letter = state.mailbox.take()) {
        Reply reply = {.status = 500};
        static_cast<void>(detail::catch_all(
            [&] { reply = state.session.answer(letter->verb, *letter->body, deadline); }));
        state.mailbox.answer(*letter, std::move(reply));
        if (std::exchange(state.leaving, false)) state.session.detach();
        if (!(detail::steady_seconds() < deadline)) return state.session.begin_frame();
    }
    static_cast<void>(detail::catch_all([&] { state.session.carry_on(deadline); }));
    return state.session.begin_frame();
}

bool Inspector::paused() const noexcept { return state_->session.paused(); }
void Inspector::set_paused(bool paused) noexcept { state_->session.set_paused(paused); }
const std::string& Inspector::url() const noexcept { return state_->server->url; }
const Profiler& Inspector::profiler() const noexcept { return state_->profiler; }

} // namespace ontic
