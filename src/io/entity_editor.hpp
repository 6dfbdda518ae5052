#pragma once

#include "draft.hpp"
#include "patcher.hpp"

namespace ontic::detail::io {

/// Does to a living entity what turns `before` into `after`, and leaves the rest of it as it is.
/// Gives whether the two differ. The patcher must outlive `undo`.
Result<bool> edit_entity(const Target& target, Entity entity, Draft& before, Draft& after,
                         Patcher& patcher, Undo& undo);

} // namespace ontic::detail::io
