#pragma once

#include "../contenders.hpp"
#include "results.hpp"

#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace bench {

struct Report {
    std::map<std::string, std::string> versions;
    std::vector<Heat> heats; ///< Those that ran.
    std::optional<Footprint> footprint;
};

void print_tables(const Report& report);

/// docs/benchmarks.md describes the format.
void write_json(const Report& report, std::ostream& out);

} // namespace bench
