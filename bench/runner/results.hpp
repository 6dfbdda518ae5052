#pragma once

#include "../workload.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace bench {

/// A median, between its quartiles.
struct Spread {
    double low = 0;
    double median = 0;
    double high = 0;
};

/// One contender's rounds in one row, by its fastest route.
struct Standing {
    std::string_view name;
    std::string_view route;
    Spread nanoseconds; ///< An entity.
    Spread ratio;       ///< Its time over Ontic's, round by round.
};

/// One row at one size. In each round, every contender runs once.
class Heat {
public:
    Heat(std::string_view name, std::size_t size) : row(name), count(size) {}

    /// False if the outcome differs from the first that was added.
    bool add(const Contender& contender, const Round& round);

    /// Nothing if it or Ontic didn't run.
    [[nodiscard]] std::optional<Standing> standing(std::string_view name) const;

    std::string_view row;
    std::size_t count;

private:
    using Key = std::pair<std::string_view, std::string_view>; ///< Name and route.
    std::map<Key, std::vector<double>> times_;
    std::optional<std::uint64_t> digest_;
};

Spread spread_of(std::vector<double> values);

} // namespace bench
