#pragma once

// Entities as text, kinds and schedules as graphs, and a profiler. Link ontic::diagnostics.

#include <ontic/inspect/dot.hpp>
#include <ontic/inspect/profiler.hpp>
#include <ontic/inspect/text.hpp>
