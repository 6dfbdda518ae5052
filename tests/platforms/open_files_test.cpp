#if defined(_WIN32) // the lint reads every source

#include "platform/files.hpp"
#include "support/results.hpp"

#include <ontic/io.hpp>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <memory>
#include <random>
#include <string>
#include <thread>

#include <windows.h>

// Saving on Windows while the file is open.

namespace open_files_test {

using namespace test;
using ontic::detail::read_file;
using ontic::detail::replace_file;
namespace fs = std::filesystem;

struct Score {
    int points = 0;
};
struct Player {
    Score score;
};
constexpr auto schema = ontic::schema<Player>();

struct Reader {
    Reader(const fs::path& path, DWORD sharing)
        : handle(CreateFileW(path.c_str(), GENERIC_READ, sharing, nullptr, OPEN_EXISTING, 0,
                             nullptr)) {
        EXPECT_NE(handle, INVALID_HANDLE_VALUE);
    }
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader() { CloseHandle(handle); }

    HANDLE handle;
};

class OpenFiles : public ::testing::Test {
protected:
    OpenFiles() { fs::create_directory(folder); }
    ~OpenFiles() override { fs::remove_all(folder); }

    /// As another program sees it.
    [[nodiscard]] std::string on_disk() const {
        std::ifstream in{file, std::ios::binary};
        return {std::istreambuf_iterator<char>{in}, {}};
    }
    [[nodiscard]] auto entries() const { return std::distance(fs::directory_iterator{folder}, {}); }

    fs::path folder = fs::temp_directory_path() / std::to_string(std::random_device{}());
    fs::path file = folder / u8"セーブ.json";
};

TEST_F(OpenFiles, ASaveSucceedsWhileAReaderSharesWriting) {
    ASSERT_TRUE(ok(replace_file(file, "the first")));
    for (const DWORD sharing : {FILE_SHARE_READ | FILE_SHARE_WRITE,
                                FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE}) {
        for (const std::string& text :
             {std::string(100'000, 'l'), std::string(50, 's'), std::string{"{}"}, std::string{}}) {
            {
                const Reader reader{file, sharing};
                ASSERT_TRUE(ok(replace_file(file, text)));
            }
            EXPECT_EQ(on_disk(), text);
            EXPECT_EQ(entries(), 1);
        }
    }
}

TEST_F(OpenFiles, AReaderThatSharesNoChangeIsNamedAndNothingIsLost) {
    ASSERT_TRUE(ok(replace_file(file, "old")));
    const Reader reader{file, FILE_SHARE_READ};
    EXPECT_TRUE(fails(replace_file(file, "new"), ontic::ErrorCode::io,
                      "セーブ.json: can't be written: a program has it open"));
    EXPECT_EQ(on_disk(), "old");
    EXPECT_EQ(entries(), 1);
}

TEST_F(OpenFiles, ASaveWaitsForAReaderThatSharesNothing) {
    ASSERT_TRUE(ok(replace_file(file, "old")));
    auto reader = std::make_unique<Reader>(file, 0);
    const std::jthread closer{[&] {
        while (entries() == 1) Sleep(1); // until the draft is there
        Sleep(50);
        reader.reset();
    }};
    EXPECT_TRUE(ok(replace_file(file, "new")));
    EXPECT_EQ(on_disk(), "new");
}

TEST_F(OpenFiles, AWatchSeesEverySaveWholeWhetherOrNotAStreamHasTheFileOpen) {
    ontic::World editor;
    const ontic::Entity player = editor.spawn(Player{});
    for (int i = 0; i != 300; ++i) editor.spawn(Player{});
    ASSERT_TRUE(ok(ontic::save(editor, schema, file)));

    std::atomic<int> seen = -1;
    const std::jthread game{[&](const std::stop_token& stop) {
        ontic::World world;
        ontic::Watch level = ontic::watch(world, schema, file).value();
        while (!stop.stop_requested()) {
            EXPECT_TRUE(ok(level.apply()));
            seen = ontic::find<const Score>(world, level.report().entities()[0])->points;
        }
    }};
    std::ifstream stream;
    for (int points = 1; points <= 30; ++points) {
        if (points == 25) stream.open(file);
        ontic::find<Score>(editor, player)->points = points;
        ASSERT_TRUE(ok(ontic::save(editor, schema, file)));
        while (seen != points && !HasFailure()) Sleep(1);
    }
    EXPECT_TRUE(stream.is_open());
    EXPECT_EQ(entries(), 1);
}

TEST_F(OpenFiles, TwoWritersInPlaceLeaveEachReaderOneWholeVersion) {
    const std::string one(300'000, '1');
    const std::string two(70'000, '2');
    ASSERT_TRUE(ok(replace_file(file, one)));
    const Reader reader{file, FILE_SHARE_READ | FILE_SHARE_WRITE};
    std::atomic<int> writers = 2;
    const auto write = [&](const std::string& text) {
        for (int i = 0; i != 4; ++i) EXPECT_TRUE(ok(replace_file(file, text)));
        --writers;
    };
    const std::jthread first{write, one};
    const std::jthread second{write, two};
    for (; writers != 0; Sleep(1)) {
        const std::string read = read_file(file, one.size()).value();
        ASSERT_TRUE(read == one || read == two) << read.size();
    }
    EXPECT_TRUE(on_disk() == one || on_disk() == two);
    EXPECT_EQ(entries(), 1);
}

TEST_F(OpenFiles, AFileThatAKillLeftHalfWrittenIsReadFromItsSpare) {
    const fs::path spare = fs::path{file} += ".ontic-spare";
    std::ofstream{spare, std::ios::binary} << "the new version, all of it";
    std::ofstream{file, std::ios::binary} << "(being saved)\nn, all of the old one";
    EXPECT_EQ(read_file(file, 100).value(), "the new version, all of it");

    std::ofstream{file, std::ios::binary} << "one that the player has copied over it";
    EXPECT_EQ(read_file(file, 100).value(), on_disk());
    ASSERT_TRUE(ok(replace_file(file, "the next")));
    EXPECT_FALSE(fs::exists(spare));
}

TEST_F(OpenFiles, AReadOnlyFileIsKeptAndNoDraftIsLeft) {
    ASSERT_TRUE(ok(replace_file(file, "old")));
    SetFileAttributesW(file.c_str(), FILE_ATTRIBUTE_READONLY);
    EXPECT_TRUE(fails(replace_file(file, "new"), ontic::ErrorCode::io, "can't be written"));
    SetFileAttributesW(file.c_str(), FILE_ATTRIBUTE_NORMAL);
    EXPECT_EQ(on_disk(), "old");
    EXPECT_EQ(entries(), 1);
}

TEST(WindowsPaths, HalfASurrogatePairInANameIsNoException) {
    EXPECT_EQ(ontic::detail::path_text(std::wstring{L'a', wchar_t{0xD800}, L'b'}), "a\uFFFDb");
}

} // namespace open_files_test

#endif
