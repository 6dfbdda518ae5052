#pragma once

#include "support/results.hpp"
#include "support/types.hpp"

#include <algorithm>
#include <random>
#include <vector>

namespace test {

template <class B>
ontic::Entity spawn_numbered(B& backend) {
    return ontic::entity_of(backend, ontic::spawn_into(backend, Numbered{}).value());
}

/// `destroy_directly(backend, child)` does what the engine's own code would.
template <class B, class Destroy>
void positions_agree_with_a_vector(B backend, Destroy destroy_directly) {
    using ontic::Entity;
    using Entities = std::vector<Entity>;
    const Entity parents[] = {spawn_numbered(backend), spawn_numbered(backend)};
    Entities lists[2];
    std::mt19937 random{1};
    for (int step = 0; step != 1500; ++step) {
        Entities& from = lists[random() % 2];
        // The lists grow and shrink by turns.
        const auto action =
            from.empty() || random() % 8 < (step / 250 % 2 == 0 ? 5U : 0U) ? 9 : random() % 5;
        Entity child;
        if (action == 9) {
            child = spawn_numbered(backend);
        } else {
            child = from[random() % from.size()];
            std::erase(from, child);
        }
        if (action == 0) {
            ASSERT_TRUE(ok(ontic::remove_from(backend, child)));
        } else if (action == 1) {
            destroy_directly(backend, child);
        } else if (action == 2) {
            ASSERT_TRUE(ok(ontic::erase<ontic::Parent>(backend, child)));
        } else {
            const std::size_t to = random() % 2;
            const std::size_t position = random() % (lists[to].size() + 2);
            ASSERT_TRUE(ok(ontic::set_parent(backend, child, parents[to], position)));
            lists[to].insert(lists[to].begin() +
                                 static_cast<std::ptrdiff_t>(std::min(position, lists[to].size())),
                             child);
        }
        if (step % 10 != 0) continue;
        ASSERT_EQ(ontic::children(backend, parents[0]), lists[0]) << step;
        ASSERT_EQ(ontic::children(backend, parents[1]), lists[1]) << step;
    }
}

} // namespace test
