#pragma once

// Saves, prefabs, hot reload and types files, on any backend. Link ontic::io.

#include <ontic/io/load.hpp>
#include <ontic/io/save.hpp>
#include <ontic/io/types.hpp>
#include <ontic/io/watch.hpp>
