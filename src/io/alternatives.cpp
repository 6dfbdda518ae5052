#include "alternatives.hpp"

#include "io/binary/column_format.hpp"
#include "io/document/wording.hpp"

#include <algorithm>

namespace ontic::detail::io {

namespace {

std::string_view sort_name(const Type& type) noexcept {
    if (!type.naming.name.empty()) return type.naming.name;
    switch (type.sort) {
    case TypeSort::number:
    case TypeSort::enumeration:
        return type.number == Number::boolean ? "bool"
               : type.number == Number::real  ? "number"
                                              : "integer";
    case TypeSort::reference:
        return "entity";
    case TypeSort::text:
        return "string";
    case TypeSort::optional:
        return "optional";
    case TypeSort::variant:
        return "variant";
    case TypeSort::map:
        return "map";
    case TypeSort::record:
        return "none";
    case TypeSort::stand_in:
        return sort_name(type.element());
    default:
        return "list";
    }
}

bool is_number(const Type& type) noexcept {
    return type.naming.name.empty() &&
           (type.sort == TypeSort::number || type.sort == TypeSort::enumeration);
}

/// A type as a key spells it: a word, and perhaps more types in angle brackets.
class AlternativeSpelling {
public:
    /// A template shows what it holds only if it `opens`, since that may be itself.
    AlternativeSpelling(const Type& type, bool opens)
        : type_(&type), word_(word_for(type)), former_(type.naming.former) {
        const bool own = !type.naming.name.empty();
        if (own && (!opens || type.family.empty())) return;
        for (const std::string_view argument : type.arguments) {
            if (!argument.empty()) inner_.push_back(AlternativeSpelling{std::string{argument}});
        }
        const auto add = [&](TypeRef inner) {
            if (inner != nullptr) inner_.emplace_back(inner(), opens && !own);
        };
        add(type.key);
        add(type.element);
        for (const TypeMember& part : type.parts) add(part.type);
        if (type.sort == TypeSort::array)
            inner_.push_back(AlternativeSpelling{std::to_string(type.length)});
        for (AlternativeSpelling& argument : inner_) {
            if (argument.type_ == nullptr) argument.former_ = former_names_of(argument.word_);
        }
    }

    [[nodiscard]] std::string text() const {
        std::string text = word_;
        for (const AlternativeSpelling& inner : inner_)
            (text += &inner == inner_.data() ? '<' : ',') += inner.text();
        return inner_.empty() ? text : text + '>';
    }

    /// `roughly` allows what a load makes up for: another width or length, a template's members.
    [[nodiscard]] bool matches(std::string_view key, bool roughly) const {
        return take(key, roughly) && key.empty();
    }

private:
    explicit AlternativeSpelling(std::string word) noexcept : word_(std::move(word)) {}

    static std::string_view word_for(const Type& type) noexcept {
        if (!type.naming.name.empty()) return type.naming.name;
        if (!type.family.empty()) return type.family;
        if (is_number(type)) return type.character ? "char" : number_name(type.number, type.size());
        if (type.sort == TypeSort::array) return "array";
        if (type.sort == TypeSort::tuple) return "tuple";
        return type.sort == TypeSort::collection && type.keyed ? "set" : sort_name(type);
    }

    /// A template's argument has the earlier names of the same type among its members.
    [[nodiscard]] std::span<const std::string_view>
    former_names_of(std::string_view word) const noexcept {
        if (word_ == word && !former_.empty()) return former_;
        for (const AlternativeSpelling& inner : inner_) {
            if (const auto found = inner.former_names_of(word); !found.empty()) return found;
        }
        return {};
    }

    static bool take_word(std::string_view& key, std::string_view word) noexcept {
        const bool whole =
            key.starts_with(word) &&
            (key.size() == word.size() || key.find_first_of("<,>", word.size()) == word.size());
        if (whole) key.remove_prefix(word.size());
        return whole;
    }

    static bool take_mark(std::string_view& key, char mark) noexcept {
        return key.starts_with(mark) && (key.remove_prefix(1), true);
    }

    [[nodiscard]] bool resembles(std::string_view word) const noexcept {
        if (type_ == nullptr) return word.find_first_not_of("0123456789") == std::string_view::npos;
        const auto among = [&](std::initializer_list<std::string_view> words) {
            return std::ranges::find(words, word) != words.end();
        };
        if (!is_number(*type_)) {
            return type_->naming.name.empty() && among({"list", "set", "array"}) &&
                   (type_->sort == TypeSort::collection || type_->sort == TypeSort::array);
        }
        if (type_->number == Number::real) return among({"f32", "f64"});
        return type_->number != Number::boolean &&
               among({"char", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64"});
    }

    bool take(std::string_view& key, bool roughly) const {
        const auto take_name = [&](std::string_view name) { return take_word(key, name); };
        const std::string_view first = key.substr(0, key.find_first_of("<,>"));
        if (!take_name(word_) && !std::ranges::any_of(former_, take_name) &&
            !(roughly && resembles(first) && take_name(first)))
            return false;
        if (roughly && type_ != nullptr && !type_->naming.name.empty()) return take_arguments(key);
        for (const AlternativeSpelling& inner : inner_) {
            if (roughly && inner.type_ == nullptr && key.starts_with('>')) break;
            if (!take_mark(key, &inner == inner_.data() ? '<' : ',') || !inner.take(key, roughly))
                return false;
        }
        if (roughly && first == "array" && take_mark(key, ','))
            key.remove_prefix(std::min(key.find('>'), key.size()));
        return inner_.empty() || take_mark(key, '>');
    }

    /// Passes over a template's members.
    bool take_arguments(std::string_view& key) const {
        if (!take_mark(key, '<')) return true;
        for (const AlternativeSpelling& argument : inner_) {
            if (argument.type_ != nullptr) break;
            if (!argument.take(key, false)) return false;
            take_mark(key, ',');
        }
        for (std::size_t depth = 1; depth != 0; key.remove_prefix(1)) {
            if (key.empty()) return false;
            depth += key[0] == '<' ? 1U : 0U;
            depth -= key[0] == '>' ? 1U : 0U;
        }
        return true;
    }

    const Type* type_ = nullptr; ///< Null for a template's argument or an array's length.
    std::string word_;
    std::span<const std::string_view> former_;
    std::vector<AlternativeSpelling> inner_;
};

std::vector<std::string> spellings(const Type& variant) {
    std::vector<std::string> all;
    all.reserve(variant.parts.size());
    for (const TypeMember& part : variant.parts) { // a placeholder's have their keys as names
        all.push_back(part.name().empty() ? AlternativeSpelling{part.type(), true}.text()
                                          : std::string{part.name()});
    }
    return all;
}

std::string counted(std::string_view name, std::ptrdiff_t before) {
    return before == 0 ? std::string{name} : joined({name, "#", std::to_string(before + 1)});
}

/// Whether an alternative of another type fits as well as the one at `index`.
template <class Fits>
bool has_rival(const Type& variant, std::size_t index, Fits fits) {
    return std::ranges::any_of(variant.parts, [&](const TypeMember& other) {
        return &other.type() != &variant.parts[index].type() && fits(other.type());
    });
}

} // namespace

std::vector<std::string> alternative_keys(const Type& variant) {
    std::vector<std::string> keys = spellings(variant);
    for (auto key = keys.end(); key != keys.begin();) {
        --key;
        *key = counted(*key, std::count(keys.begin(), key, *key));
    }
    return keys;
}

std::string alternative_name(const Type& variant, std::size_t index) {
    const std::string_view name = sort_name(variant.parts[index].type());
    return counted(
        name, std::ranges::count(variant.parts.first(index), name,
                                 [](const TypeMember& part) { return sort_name(part.type()); }));
}

Choice alternative_named(const Type& variant, std::string_view name, bool format_1) {
    const std::size_t count = variant.parts.size();
    const std::vector<std::string> keys = alternative_keys(variant);
    const auto exact = static_cast<std::size_t>(std::ranges::find(keys, name) - keys.begin());
    for (std::size_t i = 0; i != count && (format_1 || exact == count); ++i) {
        if (alternative_name(variant, i) != name) continue;
        const std::string_view sort = sort_name(variant.parts[i].type());
        const auto alike = [&](const Type& other) { return sort_name(other) == sort; };
        return {i, !format_1 && has_rival(variant, i, alike)};
    }
    if (exact != count) return {exact};
    for (const bool roughly : {false, true}) {
        const auto fits = [&](const Type& type) {
            return AlternativeSpelling{type, true}.matches(name, roughly);
        };
        for (std::size_t i = 0; i != count; ++i) {
            if (fits(variant.parts[i].type()))
                return has_rival(variant, i, fits) ? Choice{} : Choice{i};
        }
    }
    return {};
}

std::size_t confusable_alternative(const Type& variant) {
    const std::vector<std::string> all = spellings(variant);
    for (std::size_t later = 1; later < all.size(); ++later) {
        for (std::size_t i = 0; i != later; ++i) {
            if (all[i] == all[later] && &variant.parts[i].type() != &variant.parts[later].type())
                return later;
        }
    }
    return 0;
}

} // namespace ontic::detail::io
