#include "travel.hpp"

#include <csignal>
#include <thread>

#ifdef __unix__
#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace files_test {

using namespace saves;
using namespace test;
using ontic::ErrorCode;
namespace fs = std::filesystem;

TEST(SaveFiles, TheNameChoosesTheFormatAndALoadGoesByTheBytes) {
    const TemporaryFolder folder;
    ontic::World world;
    populate(world);
    for (const fs::path& name :
         {fs::path{"a.json"}, fs::path{"a.ontic"}, fs::path{"b.ONTIC"}, fs::path{u8"спасение"}}) {
        std::string path =
            (folder / name).string(); // a string names a file, even one that could be written to
        ASSERT_TRUE(ok(ontic::save(world, schema, path)));
        EXPECT_EQ(read_all(path)[0] == '{', name.extension() == ".json" || !name.has_extension());
        fs::rename(path, folder / "renamed.txt");
        ontic::World copy;
        ASSERT_TRUE(ok(ontic::load(copy, schema, folder / "renamed.txt")));
        EXPECT_EQ(ontic::hash(copy, schema), ontic::hash(world, schema));
    }
}

TEST(SaveFiles, StreamsAndMemoryWork) {
    ontic::World world;
    populate(world);
    std::stringstream stream;
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    ASSERT_TRUE(ok(ontic::save(world, schema, stream)));
    std::vector<std::byte> bytes(3);
    ASSERT_TRUE(ok(ontic::save(std::as_const(world), schema, bytes)));
    ontic::World copies[2];
    ASSERT_TRUE(ok(ontic::load(copies[0], schema, stream)));
    ASSERT_TRUE(ok(ontic::load(copies[1], schema, bytes)));
    for (const ontic::World& copy : copies)
        EXPECT_EQ(ontic::hash(copy, schema), ontic::hash(world, schema));

    std::ofstream closed;
    EXPECT_TRUE(fails(ontic::save(world, schema, closed), ErrorCode::io));
    std::ifstream missing{"no such file"};
    EXPECT_TRUE(fails(ontic::load(world, schema, missing), ErrorCode::io));
}

TEST(SaveFiles, APathThatCannotBeUsedIsNamed) {
    const TemporaryFolder folder;
    ontic::World world;
    EXPECT_TRUE(
        fails(ontic::load(world, schema, folder / "none.json"), ErrorCode::io, "none.json"));
    EXPECT_TRUE(fails(ontic::load(world, schema, folder.path), ErrorCode::io));
    EXPECT_TRUE(
        fails(ontic::save(world, schema, folder / "no" / "a.json"), ErrorCode::io, "a.json"));
    EXPECT_TRUE(fails(ontic::save(world, schema, folder.path), ErrorCode::io));
    EXPECT_TRUE(fs::is_empty(folder.path));
}

TEST(SaveFiles, EveryTruncationAndEveryFlippedByteOfABinarySaveIsAnError) {
    ontic::World world;
    populate(world);
    const std::string whole = saved(world, schema, ontic::SaveFormat::binary);
    ontic::World empty;
    for (std::size_t at = 1; at != whole.size(); ++at) {
        EXPECT_TRUE(fails(load_text(empty, schema, whole.substr(0, at)), ErrorCode::bad_format,
                          "truncated"))
            << at;
        std::string changed = whole;
        changed[at] = static_cast<char>(changed[at] ^ 0x10);
        const bool in_version = at >= 8 && at < 12;
        EXPECT_TRUE(fails(load_text(empty, schema, changed),
                          in_version ? ErrorCode::newer_version : ErrorCode::bad_format))
            << at;
    }
    EXPECT_TRUE(fails(load_text(empty, schema, whole + '\n'), ErrorCode::bad_format, "corrupt"));
    EXPECT_TRUE(fails(load_text(empty, schema, std::string{whole}.erase(6, 1)),
                      ErrorCode::bad_format, "line ends"));
    EXPECT_EQ(empty.size(), 0U);
}

#ifdef __unix__

/// Saves in a process that may write only so many bytes, and gives how that ended.
int save_with_little_room(const ontic::World& world, const fs::path& path, void (*on_full)(int)) {
    const pid_t child = fork();
    if (child == 0) {
        const rlimit little = {4096, 4096};
        std::signal(SIGXFSZ, on_full);
        setrlimit(RLIMIT_FSIZE, &little);
        const auto outcome = ontic::save(world, schema, path);
        _exit(!outcome && outcome.error().code() == ErrorCode::io ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

TEST(SaveFiles, AFullDiskOrAKillLeavesTheOldFileWhole) {
    const TemporaryFolder folder;
    ontic::World world;
    populate(world);
    ASSERT_TRUE(ok(ontic::save(world, schema, folder / "a.ontic")));
    const std::string before = read_all(folder / "a.ontic");
    ontic::spawn_n(world, 10'000, [](std::size_t) { return Player{}; }).value();

    EXPECT_EQ(save_with_little_room(world, folder / "a.ontic", SIG_IGN), 0);
    EXPECT_EQ(read_all(folder / "a.ontic"), before);
    EXPECT_EQ(std::distance(fs::directory_iterator{folder.path}, {}), 1);

    const int killed =
        save_with_little_room(world, folder / "a.ontic", [](int) { raise(SIGKILL); });
    EXPECT_TRUE(WIFSIGNALED(killed));
    EXPECT_EQ(read_all(folder / "a.ontic"), before);

    EXPECT_EQ(std::distance(fs::directory_iterator{folder.path}, {}), 2);
    ASSERT_TRUE(ok(ontic::save(world, schema, folder / "b.ontic")));
    EXPECT_EQ(std::distance(fs::directory_iterator{folder.path}, {}), 2);
    EXPECT_EQ(read_all(folder / "a.ontic"), before);
}

TEST(SaveFiles, ASaveRemovesOnlyTheTemporaryFilesThatNobodyIsWriting) {
    const TemporaryFolder folder;
    const auto others = {".ontic-1.tmp", ".ontic-.tmp", ".ontic-mine.tmp", ".ontic-2.tmp.json"};
    for (const char* name : others) write_all(folder / name, "kept");
    write_all(folder / ".ontic-3735928559.tmp", "abandoned");
    const int writer = open((folder / ".ontic-1.tmp").c_str(), O_WRONLY);
    ASSERT_EQ(flock(writer, LOCK_EX), 0);

    const ontic::World world;
    ASSERT_TRUE(ok(ontic::save(world, schema, folder / "a.json")));
    EXPECT_FALSE(fs::exists(folder / ".ontic-3735928559.tmp"));
    for (const char* name : others) EXPECT_TRUE(fs::exists(folder / name)) << name;
    close(writer);
    ASSERT_TRUE(ok(ontic::save(world, schema, folder / "a.json")));
    EXPECT_FALSE(fs::exists(folder / ".ontic-1.tmp"));
}

TEST(SaveFiles, ASaveIntoALargeFolderDoesNotPutOffTheTidyingOfOthers) {
    const TemporaryFolder large;
    for (int i = 0; i != 1100; ++i) write_all(large / std::to_string(i), "");
    const ontic::World world;
    ASSERT_TRUE(ok(ontic::save(world, schema, large / "a.json")));
    int tidied = 0;
    for (int i = 0; i != 3; ++i) {
        const TemporaryFolder other;
        write_all(other / ".ontic-1.tmp", "abandoned");
        ASSERT_TRUE(ok(ontic::save(world, schema, other / "a.json")));
        tidied += fs::exists(other / ".ontic-1.tmp") ? 0 : 1;
    }
    EXPECT_NE(tidied, 0); // one may have the large one's hash
}

TEST(SaveFiles, ThreadsThatSaveIntoOneFolderDoNotSpoilEachOthersFiles) {
    const TemporaryFolder folder;
    const auto save_often = [&](const char* name) {
        const ontic::World world;
        for (int i = 0; i != 50; ++i) EXPECT_TRUE(ok(ontic::save(world, schema, folder / name)));
    };
    std::thread others[] = {std::thread{save_often, "a.json"}, std::thread{save_often, "b.json"}};
    save_often("a.json");
    for (std::thread& other : others) other.join();
    EXPECT_EQ(std::distance(fs::directory_iterator{folder.path}, {}), 2);
}

TEST(SaveFiles, ALinkIsFollowedAndPermissionsAreKept) {
    const TemporaryFolder folder;
    const ontic::World world;
    fs::create_symlink("real.json", folder / "link.json");
    ASSERT_TRUE(ok(ontic::save(world, schema, folder / "link.json")));
    fs::permissions(folder / "real.json", fs::perms::owner_read | fs::perms::owner_write);
    ASSERT_TRUE(ok(ontic::save(world, schema, folder / "link.json")));
    EXPECT_TRUE(fs::is_symlink(folder / "link.json"));
    EXPECT_EQ(fs::status(folder / "real.json").permissions(),
              fs::perms::owner_read | fs::perms::owner_write);
}

#endif

int builds_left = 0;

struct Fragile {
    int value = 0;
    static constexpr auto ontic_attributes() {
        return ontic::attributes(
            ontic::saved_as([](const Fragile& fragile) { return fragile.value; },
                            [](int saved) {
                                if (builds_left-- == 0) throw std::runtime_error{"broken"};
                                return Fragile{saved};
                            }));
    }
};
struct Vase {
    Place place;
    Fragile fragile;
};

TEST(SaveFiles, AnExceptionAtAnyPointOfALoadLeavesTheBackendAsItWas) {
    constexpr auto fragile =
        ontic::schema<Vase, Fragile, ontic::Resource<Fragile>, ontic::Resource<Score>>();
    ontic::World from;
    from.spawn(Vase{});
    ontic::set_parent(from, from.spawn(Vase{}), from.spawn(Vase{})).value();
    from.set(from.create(), Fragile{1});
    ontic::set_resource(from, Fragile{2}).value();
    ontic::set_resource(from, Score{2, {}}).value();
    for (const ontic::SaveFormat format : both_formats) {
        const std::string bytes = saved(from, fragile, format);
        int failures = 0;
        for (bool loaded = false; !loaded;) {
            ontic::World to;
            to.spawn(Vase{});
            ontic::set_resource(to, Score{1, {}}).value();
            const std::string before = saved(to, fragile);
            builds_left = failures;
            try {
                loaded = load_text(to, fragile, bytes).has_value();
                ASSERT_TRUE(loaded);
            } catch (const std::runtime_error&) {
                ++failures;
                EXPECT_EQ(saved(to, fragile), before);
                EXPECT_EQ(to.size(), 1U);
                EXPECT_TRUE(sound(to));
            }
        }
        EXPECT_GE(failures, 10);
    }
}

} // namespace files_test
