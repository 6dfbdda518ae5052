#include "kinds.hpp"
#include "support/results.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace rust_test {

using namespace test;

/// With ONTIC_REWRITE_MIRRORS set, it writes the file first.
void expect_file(const char* name, const ontic::Result<std::string>& source) {
    ASSERT_TRUE(ok(source));
    const std::string path = std::string{TEST_SOURCE_DIR "/rust/src/"} + name;
    if (std::getenv("ONTIC_REWRITE_MIRRORS") != nullptr) std::ofstream{path} << *source;
    std::ostringstream text;
    text << std::ifstream{path}.rdbuf();
    EXPECT_EQ(text.str(), *source);
}

TEST(Mirrors, AreThoseThatTheRustHalfIsBuiltWith) {
    expect_file("bevy_mirrors.rs", mirrors<ontic::bevy::Mirrors>().rust_source());
    expect_file("legion_mirrors.rs", mirrors<ontic::legion::Mirrors>().rust_source());
}

namespace other {
struct Position {
    double x;
};
struct Pair {
    rust_test::Position position;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"position">(ontic::by_name));
};
class Secretive {
public:
    int shown = 0;
    static constexpr auto ontic_attributes() {
        return ontic::attributes(ontic::members(ontic::member<"shown">(&Secretive::shown)));
    }

private:
    [[maybe_unused]] int hidden_ = 0;
};
} // namespace other

TEST(Mirrors, TwoTypesOfOneNameAreRefused) {
    EXPECT_TRUE(
        fails(ontic::legion::Mirrors{}.components<Position, other::Position>().rust_source(),
              ontic::ErrorCode::type_conflict, "called Position"));
}

TEST(Mirrors, AFieldsComponentGivesWayToItsType) {
    const std::string source = *ontic::legion::Mirrors{}.kinds<other::Pair>().rust_source();
    EXPECT_NE(source.find("pub struct PositionComponent {\n    pub value: Position,"), source.npos)
        << source;
}

TEST(Mirrors, AKeywordsReplacementIsNoOtherFieldsName) {
    struct Selfish {
        int self;
        int self_; // NOLINT(readability-identifier-naming)
    };
    const std::string source = *ontic::legion::Mirrors{}.components<Selfish>().rust_source();
    EXPECT_NE(source.find(R"({ self__ as "self", self_ })"), source.npos) << source;
}

TEST(Mirrors, ATypeWithUnlistedMembersIsOpaque) {
    const std::string source =
        *ontic::legion::Mirrors{}.components<other::Secretive>().rust_source();
    EXPECT_NE(source.find("pub value: ::ontic_legion::Opaque<8>"), source.npos) << source;
}

} // namespace rust_test
