#pragma once

#include "support/results.hpp"

#include <ontic/io.hpp>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace test {

inline constexpr ontic::SaveFormat both_formats[] = {ontic::SaveFormat::json,
                                                     ontic::SaveFormat::binary};

template <class B, class Schema>
std::string saved(const B& backend, const Schema& schema,
                  ontic::SaveFormat format = ontic::SaveFormat::json) {
    std::ostringstream out;
    EXPECT_TRUE(ok(ontic::save(backend, schema, out, {.format = format})));
    return out.str();
}

template <class B, class Schema>
ontic::Result<ontic::LoadReport> load_text(B& backend, const Schema& schema, std::string_view text,
                                           const ontic::LoadOptions& options = {}) {
    return ontic::load(backend, schema, std::as_bytes(std::span{text}), options);
}

/// A save with these items of "entities", each on the line of its number plus one.
inline std::string with_entities(std::initializer_list<std::string_view> entities,
                                 std::string_view more = {}) {
    std::string text = R"({"ontic": 1, )" + std::string{more} + R"( "entities": [)";
    for (const std::string_view entity : entities) text.append("\n").append(entity).append(",");
    return text + "]}";
}

/// Each as "cause subject count", sorted.
inline std::vector<std::string> notes_of(const ontic::LoadReport& report) {
    constexpr const char* causes[] = {"defaulted ", "not_understood ", "upgraded ", "numbered "};
    std::vector<std::string> notes;
    for (const ontic::LoadNote& note : report.notes())
        notes.push_back(causes[static_cast<int>(note.cause)] + note.subject + " " +
                        std::to_string(note.count));
    std::ranges::sort(notes);
    return notes;
}

inline std::string read_all(const std::filesystem::path& path) {
    std::ifstream file{path, std::ios::binary};
    return {std::istreambuf_iterator<char>{file}, {}};
}

inline void write_all(const std::filesystem::path& path, std::string_view text) {
    std::ofstream{path, std::ios::binary} << text;
}

struct TemporaryFolder {
    TemporaryFolder() { std::filesystem::create_directories(path); }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    std::filesystem::path operator/(const std::filesystem::path& name) const { return path / name; }

    std::filesystem::path path = std::filesystem::temp_directory_path() /
                                 ("ontic-test-" + std::to_string(std::random_device{}()));
};

} // namespace test
