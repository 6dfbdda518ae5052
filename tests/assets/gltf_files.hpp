#pragma once

#include "decoding.hpp"

// Variations on the sample character.

namespace test {

inline std::string edited(std::string_view from, std::string_view to,
                          std::string json = std::string{sample::character_json}) {
    const std::size_t at = json.find(from);
    EXPECT_NE(at, json.npos) << from;
    return json.replace(at, from.size(), to);
}

/// The character with one more top-level member.
inline std::string with(const std::string& member,
                        std::string json = std::string{sample::character_json}) {
    return edited(R"("scene":0)", member + R"(,"scene":0)", std::move(json));
}

inline std::string with_buffer_at(const std::string& uri) {
    return edited(R"("byteLength":112)", R"("byteLength":112,"uri":")" + uri + '"');
}

} // namespace test
