#pragma once

#include "document.hpp"

namespace ontic::detail::tscn {

/// The value of a file, with what has changed from `read`, which is the component that was made of
/// it, to `now`. So what the C++ type can't hold stays: other keys, a Color's form, a container's
/// type, a path to no entity. It fails for an item that its container doesn't take, and the message
/// is then that container's type.
Result<Variant> merged(const Variant& file, const Variant& read, Variant now, const Style& style);

} // namespace ontic::detail::tscn
