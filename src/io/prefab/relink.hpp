#pragma once

#include "io/load/loader.hpp"

#include <unordered_set>

namespace ontic::detail::io {

/// Call before entities are edited. One that becomes a root may get a tag that takes the place of
/// its link, as `ChildOf<T>` does on Flecs; `undo` then puts the link back.
void guard_links(const Loader& before, const Loader& after, Undo& undo);

/// Does to the backend's hierarchy what turns that of `before` into that of `after`. A link or an
/// order that the file hasn't changed stays as the game has it. Adds the moved entities to
/// `edited`.
Result<void> relink(const Loader& before, const Loader& after, Undo& undo,
                    std::unordered_set<Entity>& edited);

} // namespace ontic::detail::io
