#include "zones.hpp"

namespace ontic::detail {

namespace {

struct Edge {
    const Zone* zone;
    std::uint64_t* begun;
    bool ends;
};

} // namespace

Subscription Zones::add(ZoneHooks& hooks) {
    return hooks_.add(0, [&hooks](Entity /*none*/, const void* value) {
        const auto& edge = *static_cast<const Edge*>(value); // Sound: only `nest` calls this.
        edge.ends ? hooks.end(*edge.zone, *edge.begun)
                  : void(*edge.begun = hooks.begin(*edge.zone));
    });
}

void Zones::nest(Listener* listener, const Zone& zone, void* work, void (*run)(void*)) {
    if (listener == nullptr) return run(work);
    std::uint64_t begun = 0;
    const auto tell = [&](bool ends) {
        const Edge edge = {&zone, &begun, ends};
        if (listener->from != Listener::cancelled) listener->call(*listener, {}, &edge);
    };
    tell(false);
    const Guard end{[&] { tell(true); }};
    nest(listener->next, zone, work, run);
}

std::string_view Zones::name_of(std::span<const Zone::Member> members) {
    scratch_.clear();
    for (const Zone::Member& member : members)
        scratch_.append(&member != members.data() ? " + " : "").append(member.name);
    const auto known = names_.find(scratch_);
    return known != names_.end() ? *known : *names_.insert(scratch_).first;
}

} // namespace ontic::detail
