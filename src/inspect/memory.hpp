#pragma once

#include "entity_list.hpp"
#include "io/json/json_writer.hpp"

#include <string>

namespace ontic::detail::inspection {

/// The largest archetypes, each with its largest pools. For a backend that can't measure itself,
/// each kind stands as an archetype, with the bytes of its fields' values.
class MemoryReport {
public:
    explicit MemoryReport(const Attachment& game) noexcept : game_(game) {}

    /// Measuring visits every pool at one go, so a report is given again until a new one is due.
    void write(EntityListKeeper& entity_list, double deadline, JsonWriter& json);
    void invalidate() noexcept { pace_.hurry(); }

private:
    const Attachment& game_;
    Pace pace_;
    std::string members_;
};

} // namespace ontic::detail::inspection
