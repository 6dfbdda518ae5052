#pragma once

// All of Ontic that needs only the standard library.

#include <ontic/backend/adapter.hpp>
#include <ontic/backend/commands.hpp>
#include <ontic/backend/compose.hpp>
#include <ontic/backend/derived.hpp>
#include <ontic/backend/extract.hpp>
#include <ontic/backend/hash.hpp>
#include <ontic/backend/hierarchy.hpp>
#include <ontic/backend/operations.hpp>
#include <ontic/backend/resources.hpp>
#include <ontic/backend/schema.hpp>
#include <ontic/backend/shares.hpp>
#include <ontic/backend/spawn.hpp>
#include <ontic/backend/update.hpp>
#include <ontic/core/check.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/core/result.hpp>
#include <ontic/events/bus.hpp>
#include <ontic/events/handlers.hpp>
#include <ontic/kind/attributes.hpp>
#include <ontic/kind/impute.hpp>
#include <ontic/kind/specs.hpp>
#include <ontic/query/each.hpp>
#include <ontic/query/each_batch.hpp>
#include <ontic/query/parent_first.hpp>
#include <ontic/query/query.hpp>
#include <ontic/query/since.hpp>
#include <ontic/query/where.hpp>
#include <ontic/table/adapter.hpp>
#include <ontic/table/queries.hpp>
#include <ontic/table/table.hpp>
#include <ontic/table/tables.hpp>
#include <ontic/world/world.hpp>
