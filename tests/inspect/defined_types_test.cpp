#include "support/mod.hpp"

#include <ontic/diagnostics.hpp>

#include <gtest/gtest.h>

namespace defined_types_test {

TEST(DefinedTypes, AreShownAsCompiledOnesAre) {
    ontic::DynamicSchema types{test::mod::game};
    test::mod::install(types);
    ontic::World world;
    ontic::AnyBackend any{world, types};
    const ontic::Entity imp = any.spawn("Imp").value();
    any.set(imp, "Mana.school", "frost").value();
    const std::string text = ontic::to_text(any, imp).value();
    for (const char* part : {"Imp", "mana", "points", "frost", "health"})
        EXPECT_NE(text.find(part), std::string::npos) << text;
}

} // namespace defined_types_test
