#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>

namespace test {

inline std::string contents_of(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream{path, std::ios::binary}.rdbuf();
    return text.str();
}

inline const std::filesystem::path godot_corpus = TEST_SOURCE_DIR "/godot/corpus";

/// An empty folder, which goes with this.
struct Folder {
    Folder() { std::filesystem::create_directory(path); }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() { std::filesystem::remove_all(path); }

    /// The name is UTF-8.
    void write(std::string_view name, std::string_view text) const {
        const std::filesystem::path file = path / std::u8string(name.begin(), name.end());
        std::filesystem::create_directories(file.parent_path());
        std::ofstream{file, std::ios::binary} << text;
    }

    std::filesystem::path path = std::filesystem::path{::testing::TempDir()} /
                                 ("ontic-" + std::to_string(std::random_device{}()));
};

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    EXPECT_NE(text.find(from), text.npos) << from;
    for (std::size_t at = 0; (at = text.find(from, at)) != text.npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

} // namespace test
