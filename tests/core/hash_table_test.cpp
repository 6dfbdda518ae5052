#include <ontic/core/detail/hash_table.hpp>

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace {

TEST(HashTable, AgreesWithASetUnderHeavyCollisions) {
    ontic::detail::HashTable table{std::pmr::get_default_resource()};
    std::set<std::uint64_t> model;
    std::mt19937_64 random{7};
    int value = 0;
    // Eight homes that straddle the end of the table, at any size.
    const auto key = [](std::uint64_t n) { return (n / 8 << 32U) + n % 8 - 4; };
    for (int step = 0; step != 3000; ++step) {
        const std::uint64_t hash = key(random() % 96);
        if (auto* entry = table.find(hash)) {
            table.erase(*entry);
            model.erase(hash);
        } else {
            table.insert(hash, nullptr, &value);
            model.insert(hash);
        }
        for (std::uint64_t n = 0; n != 96; ++n) {
            ASSERT_EQ(table.find(key(n)) != nullptr, model.contains(key(n))) << "step " << step;
        }
    }
}

} // namespace
