#include "utf8.hpp"

#include <cstdint>

namespace ontic::detail {

std::size_t character_size(std::string_view text) noexcept {
    const auto byte = [&](std::size_t i) { return static_cast<std::uint8_t>(text[i]); };
    const std::uint8_t first = byte(0);
    if (first < 0x80) return 1;
    const std::size_t size = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    if (first < 0xc2 || first > 0xf4 || text.size() < size) return 0;
    // These rule out long spellings, surrogates, and what lies beyond Unicode.
    const unsigned least = first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
    const unsigned most = first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;
    if (byte(1) < least || byte(1) > most) return 0;
    for (std::size_t i = 2; i != size; ++i) {
        if ((byte(i) & 0xc0U) != 0x80) return 0;
    }
    return size;
}

bool is_utf8(std::string_view text) noexcept {
    while (!text.empty()) {
        const std::size_t size = character_size(text);
        if (size == 0) return false;
        text.remove_prefix(size);
    }
    return true;
}

char32_t code_point(std::string_view character) noexcept {
    char32_t code = static_cast<std::uint8_t>(character[0]);
    if (character.size() > 1) code &= 0x7fU >> character.size();
    for (const char byte : character.substr(1))
        code = code << 6U | (static_cast<std::uint8_t>(byte) & 0x3fU);
    return code;
}

void append_utf8(std::string& text, char32_t code) {
    const unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>((more == 0 ? 0 : 0xff80U >> more) | code >> (6 * more));
    for (unsigned left = more; left-- != 0;)
        text += static_cast<char>(0x80U | (code >> (6 * left) & 0x3fU));
}

} // namespace ontic::detail
