#pragma once

namespace ontic {

/// On a `World`, an entity with this tag is in no query that doesn't name the tag.
struct Disabled {};

} // namespace ontic
