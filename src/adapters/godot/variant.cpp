#include "core/utf8.hpp"
#include "document.hpp"
#include "platform/numbers.hpp"

#include "containers.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <memory>
#include <type_traits>

namespace ontic::detail::tscn {

namespace {

template <class T>
Variant print_real(T value) {
    if (std::isnan(value)) return Variant::word("nan");
    if (std::isinf(value)) return Variant::word(value > 0 ? "inf" : "inf_neg");
    char digits[32];
    Variant made =
        Variant::word({digits, std::to_chars(digits, digits + sizeof digits, value).ptr});
    if (made.text.find_first_of(".e") == std::string::npos) made.text += ".0";
    return made;
}

template <class T>
std::errc parse_number(std::string_view text, T& value) noexcept {
    T parsed = 0;
    const char* const first = std::to_address(text.begin());
    std::from_chars_result read{};
    if constexpr (std::is_floating_point_v<T>) {
        read = real_from_chars(first, first + text.size(), parsed);
    } else {
        read = std::from_chars(first, first + text.size(), parsed);
    }
    if (read.ptr != first + text.size()) return std::errc::invalid_argument;
    if (read.ec == std::errc{}) value = parsed;
    return read.ec;
}

template <class T>
bool to_real(const Variant& from, T& value) noexcept {
    if (from.sort != Variant::Sort::word) return false;
    const std::string_view text = from.text == "inf_neg" ? "-inf" : std::string_view{from.text};
    return parse_number(text, value) == std::errc{};
}

/// Godot's inspector writes a whole number as "3.0" where the value is a float to it.
template <class T>
bool to_integer(const Variant& from, T& value) noexcept {
    std::string_view text = from.text;
    if (text.ends_with(".0")) text.remove_suffix(2);
    return from.sort <= Variant::Sort::string && parse_number(text, value) == std::errc{};
}

} // namespace

Variant Variant::real(float value) { return print_real(value); }
Variant Variant::real(double value) { return print_real(value); }

Variant Variant::integer(std::uint64_t value) {
    return {value >> 63U != 0 ? Sort::string : Sort::word, std::to_string(value)};
}

Variant Variant::string(std::string_view value) {
    if (is_utf8(value) && value.find('\0') == std::string_view::npos)
        return {Sort::string, std::string{value}};
    Variant bytes{Sort::array};
    for (const char c : value)
        bytes.items.push_back(integer(std::uint64_t{static_cast<unsigned char>(c)}));
    return bytes;
}

Variant Variant::call(std::string_view name, std::vector<Variant> arguments) {
    return {Sort::call, std::string{name}, std::move(arguments)};
}

bool Variant::to(bool& value) const noexcept {
    if (sort != Sort::word || (text != "true" && text != "false")) return false;
    value = text == "true";
    return true;
}
bool Variant::to(float& value) const noexcept { return to_real(*this, value); }
bool Variant::to(double& value) const noexcept { return to_real(*this, value); }
bool Variant::to(std::int64_t& value) const noexcept { return to_integer(*this, value); }
bool Variant::to(std::uint64_t& value) const noexcept { return to_integer(*this, value); }

bool Variant::to(std::string& value) const {
    if (is_call("PackedByteArray") || is_call("PoolByteArray")) {
        const std::optional<Variant> bytes = unpacked(*this, true);
        return bytes && bytes->to(value);
    }
    if (sort != Sort::string && sort != Sort::array) return false;
    std::string bytes = sort == Sort::string ? text : std::string{};
    for (const Variant& item : items) {
        std::uint64_t byte = 0;
        if (!item.to(byte) || byte > 255) return false;
        bytes += static_cast<char>(byte);
    }
    value = std::move(bytes);
    return true;
}

const Variant* Variant::find(std::string_view key) const noexcept {
    for (std::size_t end = sort == Sort::dictionary ? items.size() : 0; end != 0; end -= 2) {
        if (items[end - 2].sort == Sort::string && items[end - 2].text == key)
            return &items[end - 1];
    }
    return nullptr;
}

void Variant::set(std::string_view key, Variant value) {
    source = {};
    if (const Variant* known = find(key)) {
        items[static_cast<std::size_t>(known - items.data())] = std::move(value);
    } else {
        items.push_back({Sort::string, std::string{key}});
        items.push_back(std::move(value));
    }
}

void Variant::erase(std::string_view key) {
    while (const Variant* known = find(key)) {
        source = {};
        const auto place = items.begin() + (known - items.data());
        items.erase(place - 1, place + 1);
    }
}

Variant pairs_of(const Variant& dictionary) {
    Variant pairs{Variant::Sort::array};
    for (std::size_t i = 0; i != dictionary.items.size(); i += 2)
        pairs.items.push_back(
            {Variant::Sort::array, {}, {dictionary.items[i], dictionary.items[i + 1]}});
    return pairs;
}

void sort_items(Variant& array, bool as_dictionary) {
    std::vector<std::pair<std::string, Variant>> keyed;
    keyed.reserve(array.items.size());
    for (Variant& item : array.items)
        keyed.emplace_back(Style{}.print(item), Variant{}).second = std::move(item);
    std::ranges::sort(keyed, {}, &std::pair<std::string, Variant>::first);
    array = {as_dictionary ? Variant::Sort::dictionary : Variant::Sort::array};
    array.unordered = true;
    for (auto& [text, item] : keyed) {
        if (as_dictionary) {
            std::ranges::move(item.items, std::back_inserter(array.items));
        } else {
            array.items.push_back(std::move(item));
        }
    }
}

} // namespace ontic::detail::tscn
