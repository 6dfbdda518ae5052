#pragma once

#include "reply.hpp"

#include <string_view>

namespace ontic::detail::inspection {

/// One of the files in page/, which the build embeds. The empty name is the page itself.
Reply page_file(std::string_view name);

} // namespace ontic::detail::inspection
