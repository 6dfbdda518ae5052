#pragma once

// Assets. All of this is in the target ontic::ontic, except FileLoader, which is in ontic::assets.

#include <ontic/assets/asset.hpp>
#include <ontic/assets/file_loader.hpp>
#include <ontic/assets/loader.hpp>
#include <ontic/assets/loading.hpp>
#include <ontic/assets/media.hpp>
#include <ontic/assets/model.hpp>
#include <ontic/assets/stored.hpp>
#include <ontic/assets/tracker.hpp>
