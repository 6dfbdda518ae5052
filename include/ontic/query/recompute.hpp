#pragma once

#include <ontic/ops/derived.hpp>
#include <ontic/query/each.hpp>

#include <utility>
#include <vector>

namespace ontic {

/// Works out the computed fields of every `K` again, in dependency order. An entity for which that
/// fails, such as one that has lost an input, stays as it was; the others are still done, and the
/// first error is returned.
template <class K, class B>
Result<void> recompute(B& backend) {
    Result<void> outcome;
    if constexpr (detail::check_holds<B, K>()) {
        // The ids come first, so that an optional field that appears is there for the next to read.
        std::vector<Entity> entities;
        ontic::each(backend, [&](Entity entity, With<Kind<K>>) { entities.push_back(entity); });
        for (const Entity entity : entities) {
            Result<void> done = detail::recompute_now<K>(backend, detail::Ids<B>::to_id(entity));
            if (!done && outcome) outcome = std::move(done);
        }
    }
    return outcome;
}

} // namespace ontic
