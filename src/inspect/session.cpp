#include "session.hpp"

#include "details.hpp"
#include "editor.hpp"
#include "graph.hpp"

#include <algorithm>

namespace ontic::detail::inspection {

namespace {

constexpr std::string_view edit_verbs[] = {"set", "add", "erase", "spawn", "destroy", "parent"};

// By the sorts of a graph's nodes, and of its edges.
constexpr std::string_view node_sorts[] = {"field",  "computed", "event",
                                           "system", "parallel", "idle"};
constexpr std::string_view edge_sorts[] = {"needs", "input", "event", "order", "conflict"};

template <class Items, class F>
void write_objects(JsonWriter& json, std::string_view key, const Items& items, F write) {
    const auto list = json.key(key).list();
    for (const auto& item : items) {
        const auto object = json.object();
        write(item);
    }
}

void write_graph(const Graph& graph, JsonWriter& json) {
    json.member("sequence", graph.sequence);
    json.key("dot").lines(to_dot(graph));
    write_objects(json, "nodes", graph.nodes, [&](const Graph::Node& node) {
        json.member("sort", node_sorts[static_cast<unsigned>(node.sort)]);
        json.member("title", node.title);
        json.member("detail", node.detail);
        json.member("column", node.column);
    });
    write_objects(json, "edges", graph.edges, [&](const Graph::Edge& edge) {
        json.member("sort", edge_sorts[static_cast<unsigned>(edge.sort)]);
        json.member("from", edge.from);
        json.member("to", edge.to);
        json.member("label", edge.label);
    });
    write_objects(json, "groups", graph.groups, [&](const Graph::Group& group) {
        json.member("title", group.title);
        json.member("first", group.first);
        json.member("count", group.count);
    });
}

Result<Graph> graph_for(const Attachment& game, const Request& request) {
    if (request.find("kind") != nullptr) {
        return game.kind(request.text("kind")).transform([&](const SchemaIndex::Kind* kind) {
            return make_graph(kind->name(), kind->details);
        });
    }
    const std::size_t index = request.number("schedule", 0);
    if (index >= game.schedulers.size()) return bad_request({"there is no such schedule"});
    return make_graph(*game.schedulers[index]);
}

/// Every entry of a schema counts as a kind if it could be one. This tells the page which were
/// probably meant as components.
bool seems_a_component(const SchemaIndex& schema, const SchemaIndex::Kind& kind) {
    return std::ranges::any_of(schema.components, [&](const SchemaIndex::Component& component) {
        return component.listed && component.type->naming.name == kind.name() &&
               (kind.components.empty() || component.type->info->share ||
                component.slot.field != nullptr);
    });
}

int status_for(ErrorCode code) noexcept {
    if (code == ErrorCode::dead_entity) return 410;
    if (code == ErrorCode::busy) return 409;
    return code == ErrorCode::exception || code == ErrorCode::out_of_memory ? 500 : 400;
}

} // namespace

Result<void> Session::attach(const AnyBackend& backend, Schedulers schedulers) {
    return BoundBackend::for_writing(backend).transform([&](const BoundBackend& bound) {
        auto next = std::make_unique<Attached>(bound, schedulers);
        if (profiles_) recorder_.attach(schedulers);
        attached_ = std::move(next);
        ++attachments_;
    });
}

void Session::detach() noexcept {
    recorder_.detach();
    attached_ = nullptr;
    ++attachments_;
}

void Session::carry_on(double deadline) {
    if (attached_) attached_->listing.carry_on(deadline);
}

void Session::end_frame() {
    if (advancing_) timeline_.end_frame();
}

bool Session::begin_frame() noexcept {
    advancing_ = !paused_ || steps_ != 0;
    if (steps_ != 0) --steps_;
    if (advancing_) ++frames_;
    recorder_.suspended = !advancing_;
    return advancing_;
}

void Session::set_paused(bool paused) noexcept {
    paused_ = paused;
    steps_ = 0;
}

void Session::write_status(JsonWriter& json) const {
    json.member("attachment", attachments_);
    json.member("paused", paused_);
    json.member("frame", frames_);
    json.member("profiles", profiles_);
    json.member("backend", attached_ ? attached_->game.target.functions->name : "");
    json.member("schedules", attached_ ? attached_->game.schedulers.size() : 0);
    const auto kinds =
        attached_ ? attached_->game.view.schema.kinds : std::span<const SchemaIndex::Kind>{};
    write_objects(json, "kinds", kinds, [&](const SchemaIndex::Kind& kind) {
        const BoundBackend& target = attached_->game.target;
        json.member("name", kind.name());
        json.member("spawnable", !kind.transient() && target.holds(&kind));
        json.member("doubtful", !kind.transient() && seems_a_component(*target.schema, kind));
    });
}

Result<void> Session::show(std::string_view verb, const Request& request, double deadline,
                           JsonWriter& json) {
    const Attachment& game = attached_->game;
    if (verb == "entities") return attached_->listing.write(request, deadline, json);
    if (verb == "entity")
        return game.entity(request.text("entity")).transform([&](Entity entity) {
            write_entity(game, entity, json);
        });
    if (verb == "graph")
        return graph_for(game, request).transform([&](const Graph& graph) {
            write_graph(graph, json);
        });
    if (verb == "globals") {
        write_globals(game, json);
    } else if (verb == "memory") {
        attached_->memory.write(attached_->listing.entity_list, deadline, json);
    } else {
        return bad_request({"there is no request ", io::in_quotes(verb)});
    }
    return {};
}

Result<void> Session::edit(std::string_view verb, const Request& request, JsonWriter& json) {
    const Attachment& game = attached_->game;
    if (game.target.in_query())
        return Error{ErrorCode::busy,
                     "the game calls update inside a query, where nothing can be edited"};
    attached_->listing.invalidate(verb == "spawn" || verb == "destroy");
    attached_->memory.invalidate();
    if (verb == "set") return set_value(game, request);
    if (verb == "add") return add_value(game, request);
    if (verb == "erase") return erase_value(game, request);
    if (verb == "destroy") {
        return destroy_entity(game, request).transform([&](std::size_t descendants) {
            if (descendants != 0) json.member("descendants", descendants);
        });
    }
    if (verb == "parent") return change_parent(game, request);
    return spawn_entity(game, request).transform([&](Entity made) {
        json.member("entity", handle_text(made));
    });
}

Result<void> Session::dispatch(std::string_view verb, const Request& request, double deadline,
                               JsonWriter& json) {
    const auto object = json.object();
    if (verb == "profile") return timeline_.write(json), Result<void>{};
    if (verb == "pause")
        set_paused(request.find("paused") == nullptr || request.find("paused")->bits != 0);
    if (verb == "step") paused_ = true, ++steps_;
    if (verb == "status" || verb == "pause" || verb == "step")
        return write_status(json), Result<void>{};

    if (!attached_) return Error{ErrorCode::busy, "no backend is attached"};
    // A handle from one backend may name quite another entity in the next.
    if (request.number("attachment", attachments_) != attachments_)
        return Error{ErrorCode::busy, "the game has moved to another backend"};
    return std::ranges::count(edit_verbs, verb) != 0 ? edit(verb, request, json)
                                                     : show(verb, request, deadline, json);
}

Reply Session::answer(std::string_view verb, const std::string& body, double deadline) {
    if (verb == "trace") {
        return {.make_body = [recording = recorder_.recording()]() mutable {
            return trace_of(std::move(recording));
        }};
    }
    JsonWriter json;
    const Result<void> done = catch_all([&] {
        Request request;
        return request.read(body).and_then([&] { return dispatch(verb, request, deadline, json); });
    });
    return done ? Reply{json.take()}
                : Reply::refusal(status_for(done.error().code()), done.error().message());
}

} // namespace ontic::detail::inspection
