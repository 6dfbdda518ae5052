#include "support.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace fuzz_test {

// The fuzzer's own checks abort.
TEST(SaveFuzzer, PassesItsSeedsAndSomeChangesOfThem) {
    std::mt19937 random{1};
    int runs = 0;
    for (const char* folder : {TEST_SOURCE_DIR "/corpus", TEST_SOURCE_DIR "/fixtures"}) {
        for (const auto& file : std::filesystem::directory_iterator{folder}) {
            const std::string seed = test::read_all(file.path());
            for (int i = 0; i != 100; ++i, ++runs) {
                std::vector<std::uint8_t> bytes{seed.begin(), seed.end()};
                if (i != 0) bytes[random() % bytes.size()] = bytes[random() % bytes.size()];
                EXPECT_EQ(LLVMFuzzerTestOneInput(bytes.data(), bytes.size()), 0);
            }
        }
    }
    EXPECT_GE(runs, 400);
}

} // namespace fuzz_test
