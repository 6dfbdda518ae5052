#include "words.hpp"

#include "io/alternatives.hpp"
#include "io/document/wording.hpp"
#include "io/value_buffer.hpp"
#include "request.hpp"

#include <algorithm>
#include <clocale>
#include <cwctype>
#include <set>
#include <string>

namespace ontic::detail::inspection {

namespace {

using Sort = ValueType::Sort;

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

bool may_have_word(const ValueType& type, std::string_view word, std::set<const ValueType*>& seen) {
    const auto named = [&](const io::Enumerator& value) { return contains(value.name, word); };
    if (is_text(type) || type.sort == Sort::variant || std::ranges::any_of(type.enumerators, named))
        return true;
    const auto inside = [&](io::TypeRef inner) {
        return inner != nullptr && may_have_word(inner(), word, seen);
    };
    return seen.insert(&type).second && (inside(type.element) || inside(type.key) ||
                                         std::ranges::any_of(type.parts, inside, &io::Part::type));
}

class WordFinder {
public:
    explicit WordFinder(std::string_view word) noexcept : word_(word) {}

    bool in(const ValueType& type, const void* value) {
        if (value == nullptr) return false;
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
    bool in_parts(const ValueType& type, const void* value) {
        bool found = false;
        switch (type.sort) {
        case Sort::enumeration:
            return contains(enumerator_in(type, value), word_);
        case Sort::optional:
            ++pointers_;
            return in(type.element(), part_in(type, 0, value));
        case Sort::variant: {
            const std::size_t index = type.chosen(value);
            return index < type.parts.size() &&
                   (contains(io::alternative_name(type, index), word_) ||
                    in(part_type(type, index), part_in(type, index, value)));
        }
        case Sort::stand_in:
            return in(type.element(), io::ValueBuffer::stand_in_for(type, value).get());
        case Sort::collection:
        case Sort::map:
            type.for_each(value, [&](const void* item, const void* mapped) {
                found = found ||
                        (type.sort == Sort::map ? in(type.key(), item) || in(type.element(), mapped)
                                                : in(type.element(), item));
            });
            return found;
        default:
            for (std::size_t i = 0; i != part_count(type) && !found; ++i)
                found = in(part_type(type, i), part_in(type, i, value));
            return found;
        }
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

bool may_have_word(const ValueType& type, std::string_view word) {
    std::set<const ValueType*> seen;
    return may_have_word(type, word, seen);
}

Finding find_word(const ValueType& type, const void* value, std::string_view word) {
    WordFinder finder{word};
    if (finder.in(type, value)) return Finding::found;
    return finder.gave_up ? Finding::gave_up : Finding::absent;
}

} // namespace ontic::detail::inspection
