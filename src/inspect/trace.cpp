#include "io/document/wording.hpp"
#include "io/json/json_writer.hpp"
#include "recorder.hpp"

#include <algorithm>
#include <tuple>

namespace ontic::detail::inspection {

namespace {

constexpr std::string_view categories[] = {"frame", "stage", "system", "commands", "events"};

void write_head(JsonWriter& json, std::string_view name, std::string_view phase,
                std::size_t thread) {
    json.member("name", name);
    json.member("ph", phase);
    json.member("pid", 1);
    json.member("tid", thread + 1);
}

void write_name(JsonWriter& json, std::string_view of, std::size_t thread, std::string_view name) {
    const auto event = json.object();
    write_head(json, of, "M", thread);
    const auto arguments = json.key("args").object();
    json.member("name", name);
}

void write_events(JsonWriter& json, const Recording& recording) {
    write_name(json, "process_name", 0, "Ontic");
    for (std::size_t i = 0; i != recording.threads.size(); ++i)
        write_name(json, "thread_name", i,
                   i == 0 ? "game" : io::joined({"worker ", std::to_string(i)}));
    for (const Recording::Span& span : recording.spans) {
        const auto event = json.object();
        const std::string_view suffix = span.sort == Zone::Sort::commands ? " (commands)" : "";
        write_head(json, io::joined({recording.names[span.name], suffix}), "X", span.thread);
        json.member("cat", categories[static_cast<unsigned>(span.sort)]);
        json.member("ts", static_cast<double>(span.start - recording.spans[0].start) / 1000);
        json.member("dur", static_cast<double>(span.length) / 1000);
    }
}

} // namespace

std::string trace_of(Recording recording) {
    // Of two that start at once, a viewer needs the outer one first.
    std::ranges::sort(recording.spans, {}, [](const Recording::Span& span) {
        return std::tuple{span.start, ~span.length, span.sort};
    });
    JsonWriter json;
    {
        const auto all = json.object();
        json.member("displayTimeUnit", "ms");
        const auto events = json.key("traceEvents").list();
        write_events(json, recording);
    }
    return json.take();
}

} // namespace ontic::detail::inspection
