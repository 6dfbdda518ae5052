#pragma once

// Saves, prefabs and hot reload, on any backend. Link ontic::io.

#include <ontic/io/load.hpp>
#include <ontic/io/save.hpp>
#include <ontic/io/watch.hpp>
