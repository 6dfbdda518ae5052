#pragma once

namespace ontic::detail {

/// What a backend specialises whose engine lets the game's entities be children of its own, such as
/// those that stand for types. A save has the child as a root, and the link as one of its tags.
///
///     contains(backend, id)    whether this parent is one of those
template <class B>
struct EngineRoots {};

} // namespace ontic::detail
