#pragma once

namespace ontic::detail {

/// True of the types that only a schedule can give a function. A query would take one for a
/// component, and match nothing.
template <class T>
inline constexpr bool only_for_systems = false;

} // namespace ontic::detail
