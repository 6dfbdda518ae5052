#include "support/results.hpp"
#include "task.hpp"

#include <character/sample_files.hpp>
#include <ontic/assets.hpp>

#include <atomic>
#include <semaphore>
#include <stdexcept>
#include <thread>
#include <vector>

namespace file_loader_test {

/// A file that reads "slow" holds its worker until the test lets it go.
struct Text {
    std::string contents;
    std::thread::id decoded_on;
};
std::counting_semaphore<> entered{0};
std::counting_semaphore<> proceed{0};

/// Its destructor waits for the test too.
struct Lingering {
    std::shared_ptr<void> on_destruction;
};

} // namespace file_loader_test

template <>
struct ontic::AssetDecoder<file_loader_test::Text> {
    static Result<file_loader_test::Text> decode(std::string_view bytes) {
        if (bytes == "slow" || bytes == "slow and bad") {
            file_loader_test::entered.release();
            file_loader_test::proceed.acquire();
        }
        if (bytes.ends_with("bad")) return Error{ErrorCode::invalid_argument, "it is bad"};
        if (bytes == "throws") throw std::runtime_error{"surprise"};
        return file_loader_test::Text{std::string{bytes}, std::this_thread::get_id()};
    }
};

template <>
struct ontic::AssetDecoder<file_loader_test::Lingering> {
    static Result<file_loader_test::Lingering> decode(std::string_view /*bytes*/) {
        return file_loader_test::Lingering{{nullptr, [](void*) {
                                                file_loader_test::entered.release();
                                                file_loader_test::proceed.acquire();
                                            }}};
    }
};

namespace file_loader_test {

using namespace test;
using ontic::Asset;
using ontic::ErrorCode;
namespace fs = std::filesystem;

struct Walker {
    Asset<ontic::Model> model;
    Asset<ontic::Animation> walk;
    Asset<ontic::Audio> step;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"model">(ontic::asset<"walker.glb">),
                          ontic::field<"walk">(ontic::asset<"walker.glb#Walk">),
                          ontic::field<"step">(ontic::asset<"F#.wav">));
};
struct Note {
    Asset<Text> text;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"text">(ontic::asset<"note">));
};

struct FileLoader : ::testing::Test {
    FileLoader() {
        folder.write("walker.glb", sample::glb());
        folder.write("F#.wav", sample::wav(100));
        folder.write("note", "one");
        folder.write("slow", "slow");
    }

    ontic::Result<Note> note(std::string_view path = {}) {
        return ontic::load_with(*loader, Note{Asset<Text>{path}}).wait();
    }
    /// Occupies the one worker until `proceed`.
    Asset<Text> block_worker() {
        Asset<Text> slow = ontic::load_asset<Text>(*loader, "slow");
        entered.acquire();
        return slow;
    }
    std::vector<ontic::AssetReload> reload() {
        loader->rescan();
        loader->wait();
        return loader->poll();
    }

    sample::Folder folder;
    std::optional<ontic::FileLoader> loader{
        std::in_place, folder.path, ontic::FileLoaderOptions{.threads = 1, .watch_interval = {}}};
};

TEST_F(FileLoader, DecodesAFileOnceOnAWorker) {
    const Note first = note().value();
    EXPECT_NE(first.text->decoded_on, std::this_thread::get_id());
    EXPECT_TRUE(note("x\\..\\note")->text == first.text);

    ontic::World world;
    ontic::EventBus bus{world};
    ontic::AssetTracker tracker{bus};
    int ready = 0;
    bus.subscribe([&](const ontic::AssetsReady&) { ++ready; }).detach();
    for (int i = 0; i < 1000; ++i) ASSERT_TRUE(ok(tracker.spawn<Walker>(*loader)));
    loader->wait();
    ASSERT_TRUE(ok(tracker.poll()) && ok(bus.dispatch()));
    EXPECT_EQ(ready, 1000);
    const Walker walker = ontic::load_with<Walker>(*loader).poll().value().value();
    EXPECT_EQ(walker.walk.get(), &walker.model->animations[1]);
    EXPECT_EQ(loader->files_decoded(), 3U);
}

TEST_F(FileLoader, FreesAnAssetWithItsLastHandle) {
    Asset<Text> first = note()->text;
    Asset<Text> second = first;
    const std::weak_ptr<const Text> text = *first.handle<std::shared_ptr<const Text>>();
    first = {};
    EXPECT_FALSE(text.expired());
    second = {};
    EXPECT_TRUE(text.expired());
    EXPECT_EQ(note()->text->contents, "one");
    EXPECT_EQ(loader->files_decoded(), 2U);
}

TEST_F(FileLoader, AskingAgainDuringTheCleanUpLoads) {
    Asset<Lingering> first = ontic::load_asset<Lingering>(*loader, "note");
    loader->wait();
    std::jthread dropping{[&] { first = {}; }};
    entered.acquire();
    Asset<Lingering> second = ontic::load_asset<Lingering>(*loader, "note");
    loader->wait();
    EXPECT_TRUE(second.ready());
    proceed.release(2);
    dropping.join();
    EXPECT_TRUE(second.ready());
    second = {};
    entered.acquire();
}

TEST_F(FileLoader, AskingAgainForAnAbandonedLoadLoads) {
    block_worker();
    const Asset<Text> again = ontic::load_asset<Text>(*loader, "slow");
    proceed.release();
    loader->wait();
    EXPECT_TRUE(again.ready());
    EXPECT_EQ(loader->files_decoded(), 1U);
}

TEST_F(FileLoader, ARepairedFileLoadsWhenAskedForOrNoticed) {
    folder.write("note", "bad");
    const Asset<Text> broken = ontic::load_asset<Text>(*loader, "note");
    EXPECT_TRUE(fails(note(), ErrorCode::invalid_argument, "load Note.text: \"note\": it is bad"));
    folder.write("note", "new");
    EXPECT_EQ(note()->text->contents, "new");
    loader->wait();
    EXPECT_EQ(broken->contents, "new");

    ontic::World world;
    ontic::EventBus bus{world};
    ontic::AssetTracker tracker{bus};
    std::string heard;
    bus.subscribe([&](const ontic::AssetsFailed&) { heard += "failed "; }).detach();
    bus.subscribe([&](const ontic::AssetsReady&) { heard += "ready"; }).detach();
    ASSERT_TRUE(ok(tracker.spawn(*loader, Note{Asset<Text>{"later"}})));
    loader->wait();
    ASSERT_TRUE(ok(tracker.poll()));
    folder.write("later", "here");
    reload();
    ASSERT_TRUE(ok(tracker.poll()) && ok(bus.dispatch()));
    EXPECT_EQ(heard, "failed ready");
}

TEST_F(FileLoader, AFileRepairedWhileItIsDecodedLoads) {
    folder.write("slow", "slow and bad");
    const Asset<Text> first = block_worker();
    folder.write("slow", "good");
    auto second = ontic::load_with(*loader, Note{Asset<Text>{"slow"}});
    proceed.release();
    EXPECT_TRUE(ok(second.wait()));
}

TEST_F(FileLoader, ReloadsInPollAndKeepsAnAssetWhoseFileBroke) {
    const Asset<Text> text = note()->text;
    EXPECT_TRUE(reload().empty());
    EXPECT_EQ(loader->files_decoded(), 1U);

    // The same size and time, as two quick writes have on a coarse file system.
    const fs::file_time_type written = fs::file_time_type::clock::now();
    for (const char* contents : {"two", "six"}) {
        folder.write("note", contents);
        fs::last_write_time(folder.path / "note", written + std::chrono::seconds{2});
        loader->rescan();
        loader->wait();
        EXPECT_NE(text->contents, contents);
        EXPECT_EQ(loader->poll().at(0).path, "note");
        EXPECT_EQ(text->contents, contents);
    }
    EXPECT_EQ(text.version(), 3U);

    folder.write("note", "too bad");
    EXPECT_TRUE(fails(reload().at(0).outcome, ErrorCode::invalid_argument, "it is bad"));
    fs::remove(folder.path / "note");
    EXPECT_TRUE(fails(reload().at(0).outcome, ErrorCode::io));
    EXPECT_EQ(text->contents, "six");
    folder.write("note", "back");
    EXPECT_TRUE(ok(reload().at(0).outcome));
    EXPECT_EQ(text->contents, "back");
}

TEST_F(FileLoader, NoticesAChangeByItself) {
    loader.emplace(folder.path,
                   ontic::FileLoaderOptions{.watch_interval = std::chrono::milliseconds{1}});
    const Asset<Text> text = note()->text;
    folder.write("note", "changed");
    for (; text->contents != "changed"; std::this_thread::yield()) loader->poll();
    EXPECT_GT(text.version(), 1U);
}

TEST_F(FileLoader, ListsMissingTruncatedAndMistypedFiles) {
    folder.write("cut.glb", sample::glb().substr(0, 500));
    const auto walker = ontic::load_with(*loader, Walker{Asset<ontic::Model>{"none.glb"},
                                                         Asset<ontic::Animation>{"cut.glb#Walk"},
                                                         Asset<ontic::Audio>{"walker.glb"}})
                            .wait();
    for (const char* part : {"load Walker.model: \"none.glb\": can't be read: ",
                             "load Walker.walk: \"cut.glb#Walk\": the file is truncated",
                             "load Walker.step: \"walker.glb\": the file is not a sound but GLB"})
        EXPECT_TRUE(fails(walker, ErrorCode::io, part));
    folder.write("note", "throws");
    EXPECT_TRUE(fails(note(), ErrorCode::exception, "surprise"));
    folder.write("folder/file", "");
    EXPECT_TRUE(fails(note("folder"), ErrorCode::io, "no ordinary file"));
}

TEST_F(FileLoader, TakesAnyNameButNoLinkOutOfTheRoot) {
    folder.write("звук/足音 é.txt", "far");
    EXPECT_EQ(note("звук\\足音 é.txt")->text->contents, "far");

    const sample::Folder outside;
    outside.write("file", "outside");
    fs::create_directory_symlink(outside.path, folder.path / "out");
    fs::create_symlink("note", folder.path / "in");
    EXPECT_TRUE(fails(note("out/file"), ErrorCode::invalid_argument, "leaves the asset root"));
    EXPECT_TRUE(ok(note("in")));

    loader.emplace(folder.path / "out");
    EXPECT_TRUE(ok(note("file")));
    loader.emplace(folder.path / "none");
    EXPECT_TRUE(fails(note(), ErrorCode::io, "the asset root"));
}

TEST_F(FileLoader, SkipsALoadThatWasCancelledOrWhoseEntityIsGone) {
    const Asset<Text> slow = block_worker();
    ontic::World world;
    ontic::EventBus bus{world};
    ontic::AssetTracker tracker{bus};
    ASSERT_TRUE(ok(ontic::remove_from(world, tracker.spawn<Walker>(*loader).value())));
    auto loading = ontic::load_with<Note>(*loader);
    std::jthread cancelling{[&] { loading.cancel(); }};
    EXPECT_TRUE(fails(loading.wait(), ErrorCode::cancelled));
    cancelling.join();
    proceed.release();
    loader->wait();
    EXPECT_EQ(loader->files_decoded(), 1U);
    EXPECT_TRUE(ok(tracker.poll()));
    EXPECT_EQ(tracker.pending(), 0U);
}

TEST_F(FileLoader, ResumesACoroutineInPoll) {
    const Asset<Text> slow = block_worker();
    std::optional<ontic::Result<Walker>> walker;
    const Task task = load_into(*loader, walker);
    proceed.release();
    loader->wait();
    EXPECT_FALSE(walker);
    loader->poll();
    EXPECT_TRUE(ok(walker.value()));
}

TEST_F(FileLoader, MayBeDestroyedWithLoadsInFlight) {
    const Note before = note().value();
    const Asset<Text> slow = block_worker();
    std::optional<ontic::Result<Walker>> walker;
    const Task task = load_into(*loader, walker);
    // The worker is let go only when the destructor has begun, which a new request shows.
    std::jthread releasing{[&files = *loader] {
        while (!ontic::load_asset<Text>(files, "note").error()) std::this_thread::yield();
        proceed.release();
    }};
    loader.reset();
    EXPECT_TRUE(fails(walker.value(), ErrorCode::cancelled,
                      "Walker.step: \"F#.wav\": the loader was destroyed"));
    EXPECT_EQ(slow->contents, "slow");
    EXPECT_EQ(before.text->contents, "one");
}

TEST_F(FileLoader, AnswersARequestThatAnotherLoaderPassesOnLater) {
    struct Deferring {
        void load(const ontic::AssetRequest<Text>& request) { held = request; }
        std::optional<ontic::AssetRequest<Text>> held;
    } deferring;
    const Note first = note().value();
    auto second = ontic::load_with<Note>(deferring);
    loader->load(*std::exchange(deferring.held, std::nullopt));
    EXPECT_EQ(second.wait()->text.get(), first.text.get());
}

TEST_F(FileLoader, ThreadsAskDropCancelAndDestroyAtOnce) {
    for (int round = 0; round < 20; ++round) {
        loader.emplace(
            folder.path,
            ontic::FileLoaderOptions{.threads = 3, .watch_interval = std::chrono::milliseconds{1}});
        std::vector<std::jthread> threads;
        threads.reserve(3);
        for (int thread = 0; thread < 3; ++thread) {
            threads.emplace_back([&] {
                for (int i = 0; i < 12; ++i) {
                    auto loading = ontic::load_with<Walker>(*loader);
                    if (i % 3 == 0) continue;
                    const ontic::Result<Walker> walker = loading.wait();
                    EXPECT_TRUE(ok(walker) && walker->walk->name == "Walk");
                }
            });
        }
        threads.clear();

        ontic::World world;
        ontic::EventBus bus{world};
        ontic::AssetTracker tracker{bus};
        const ontic::Entity doomed = tracker.spawn<Note>(*loader).value();
        auto loading = ontic::load_with<Walker>(*loader);
        std::jthread waiting{[&] {
            const ontic::Result<Walker> walker = loading.wait();
            EXPECT_TRUE(walker || fails(walker, ErrorCode::cancelled));
        }};
        std::jthread destroying{[&] { loader.reset(); }};
        EXPECT_TRUE(ok(ontic::remove_from(world, doomed)) && ok(tracker.poll()));
        if (round % 2 == 0) loading.cancel();
    }
}

} // namespace file_loader_test
