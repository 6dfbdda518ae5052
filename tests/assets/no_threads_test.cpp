#include "support/results.hpp"

#include <character/sample_files.hpp>
#include <ontic/assets.hpp>

#include <pthread.h>

// A loader that is refused its threads, as on WebAssembly.

namespace no_threads_test {

using namespace test;

class NoThreads : public ::testing::Test {
protected:
    NoThreads() {
        pthread_getattr_default_np(&usual_);
        pthread_attr_t impossible;
        pthread_attr_init(&impossible);
        pthread_attr_setstacksize(&impossible, std::size_t{1} << 60U);
        pthread_setattr_default_np(&impossible);
        pthread_attr_destroy(&impossible);
    }
    ~NoThreads() override {
        pthread_setattr_default_np(&usual_);
        pthread_attr_destroy(&usual_);
    }

private:
    pthread_attr_t usual_ = {};
};

TEST_F(NoThreads, ALoaderDecodesAndReloadsOnTheCallersThread) {
    sample::Folder folder;
    folder.write("step.wav", sample::wav(100));
    ontic::FileLoader loader{folder.path};
    const auto step = ontic::load_asset<ontic::Audio>(loader, "step.wav");
    ASSERT_EQ(step.state(), ontic::AssetState::ready);
    EXPECT_EQ(ontic::load_asset<ontic::Audio>(loader, "none.wav").state(),
              ontic::AssetState::failed);

    const std::size_t before = step->samples.size();
    folder.write("step.wav", sample::wav(200));
    loader.rescan();
    loader.wait();
    EXPECT_TRUE(ok(loader.poll().at(0).outcome));
    EXPECT_EQ(step->samples.size(), 2 * before);
}

} // namespace no_threads_test
