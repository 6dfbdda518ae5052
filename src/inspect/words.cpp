#include "words.hpp"

#include "io/alternatives.hpp"
#include "io/document/wording.hpp"
#include "request.hpp"
#include "type/visit.hpp"

#include <algorithm>
#include <clocale>
#include <cwctype>
#include <string>

namespace ontic::detail::inspection {

namespace {

using Sort = Type::Sort;

constexpr std::size_t most_pointers = 1000;

bool is_ascii(std::string_view text) noexcept {
    return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

/// Null if the system lacks it. The game's own locale is neither used nor changed.
locale_t unicode_locale() noexcept {
    static const locale_t locale = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", locale_t{});
    return locale;
}

/// Its characters in upper case, which joins more of them than lower case does: σ and ς.
std::u32string folded(std::string_view text) {
    std::u32string characters;
    while (!text.empty()) {
        const std::size_t size = std::max<std::size_t>(character_size(text), 1);
        const auto code = static_cast<wint_t>(code_point(text.substr(0, size)));
        characters += static_cast<char32_t>(::towupper_l(code, unicode_locale()));
        text.remove_prefix(size);
    }
    return characters;
}

class WordFinder {
public:
    explicit WordFinder(std::string_view word) noexcept : word_(word) {}

    bool in(const Type& type, const void* value) {
        if (is_text(type)) return contains(text_in(type, value), word_);
        if (depth_ == io::deepest || (type.sort == Sort::optional && pointers_ == most_pointers))
            return gave_up = true, false;
        ++depth_;
        const bool found = in_parts(type, value);
        --depth_;
        return found;
    }

    bool gave_up = false;

private:
    bool in_parts(const Type& type, const void* value) {
        if (type.sort == Sort::enumeration) return contains(enumerator_in(type, value), word_);
        if (type.sort == Sort::optional) ++pointers_;
        bool found = type.sort == Sort::variant && type.chosen(value) < type.parts.size() &&
                     contains(io::alternative_name(type, type.chosen(value)), word_);
        visit_parts(type, value,
                    [&](const Type& part, const void* inner) { found = found || in(part, inner); });
        return found;
    }

    std::string_view word_;
    std::size_t depth_ = 0;
    std::size_t pointers_ = 0;
};

} // namespace

Result<void> check_searchable(std::string_view word) {
    if (is_ascii(word) || unicode_locale() != locale_t{}) return {};
    return bad_request({"to look for ", io::in_quotes(word),
                        ", install the locale C.UTF-8 on the game's machine"});
}

bool alike(std::string_view a, std::string_view b) {
    return is_ascii(a) || is_ascii(b) ? std::ranges::equal(a, b, {}, io::lower, io::lower)
                                      : folded(a) == folded(b);
}

bool contains(std::string_view text, std::string_view word) {
    return is_ascii(word) ? !std::ranges::search(text, word, {}, io::lower, io::lower).empty()
                          : folded(text).find(folded(word)) != std::u32string::npos;
}

bool may_have_word(const Type& type, std::string_view word) {
    const auto named = [&](const Enumerator& value) { return contains(value.name, word); };
    return reaches(type, [&](const Type& inner) {
        return is_text(inner) || inner.sort == Sort::variant ||
               std::ranges::any_of(inner.enumerators, named);
    });
}

Finding find_word(const Type& type, const void* value, std::string_view word) {
    WordFinder finder{word};
    if (finder.in(type, value)) return Finding::found;
    return finder.gave_up ? Finding::gave_up : Finding::absent;
}

} // namespace ontic::detail::inspection
