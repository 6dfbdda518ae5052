// Runs Ontic's conformance suite on a custom adapter.

#include "adapter.hpp"

#include <ontic/testing.hpp>

#include <cstdio>

int main() {
    const ontic::testing::Report report = ontic::testing::check_adapter<textbook::Ecs>();
    std::printf("%s", report.summary().c_str());
    return report && report.skipped.empty() ? 0 : 1;
}
