#pragma once

#include "attachment.hpp"
#include "io/json/json_writer.hpp"
#include "type/value_buffer.hpp"

// Values as the page edits them. Each goes both ways as text, so the page rounds no number.

namespace ontic::detail::inspection {

/// Writes the members of an object. Its "input" is "group", with "parts"; or else it has a "text",
/// and is "number", "bool", "enum" or "flags" (with "options"), "text", "entity", "json", or
/// "fixed" for what is too large to edit.
void write_form(const View& view, const Type& type, const void* value, JsonWriter& json);

/// Fails with `busy` unless the "json" input for this value would have the text `was`.
Result<void> check_unchanged(EngineIds ids, const Type& type, const void* value,
                             std::string_view name, std::string_view was);

/// The value that a request's "text" or "json" gives. Messages start with `name`.
Result<ValueBuffer> read_form(const Attachment& game, const Type& type, const std::string& name,
                              const Request& request);

} // namespace ontic::detail::inspection
