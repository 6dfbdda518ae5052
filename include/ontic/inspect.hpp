#pragma once

// The web inspector, and all of <ontic/diagnostics.hpp>. Link ontic::inspect.

#include <ontic/diagnostics.hpp>
#include <ontic/inspect/inspector.hpp>
