#include "containers.hpp"

#include <ontic/core/detail/type_name.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace ontic::detail::tscn {

namespace {

constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// What a packed array holds, such as "Int32" or "Vector2"; empty for any other name.
std::string_view packed_item(std::string_view name) noexcept {
    if (!name.ends_with("Array")) return {};
    name.remove_suffix(5);
    return name.starts_with("Packed") ? name.substr(6)
           : name.starts_with("Pool") ? name.substr(4)
                                      : std::string_view{};
}

/// How many numbers make up a value of this type, or 0.
std::size_t arity_of(std::string_view type) noexcept {
    if (type.ends_with('i')) type.remove_suffix(1);
    if (type == "Vector2") return 2;
    if (type == "Vector3") return 3;
    for (const std::string_view four : {"Vector4", "Color", "Rect2", "Quaternion", "Plane"}) {
        if (type == four) return 4;
    }
    return 0;
}

bool is_base64(const Variant& packed) noexcept {
    return packed.is_call("PackedByteArray") && packed.items.size() == 1 &&
           packed.items[0].sort == Variant::Sort::string;
}

std::optional<Variant> from_base64(std::string_view text) {
    if (text.size() % 4 != 0) return std::nullopt;
    for (int i = 0; i != 2 && text.ends_with('='); ++i) text.remove_suffix(1);
    Variant bytes{Variant::Sort::array};
    bytes.items.reserve(text.size() * 3 / 4);
    std::uint64_t bits = 0;
    unsigned count = 0;
    for (const char c : text) {
        const std::size_t digit = base64_digits.find(c);
        if (digit == std::string_view::npos) return std::nullopt;
        bits = bits << 6U | digit;
        count += 6;
        if (count < 8) continue;
        count -= 8;
        bytes.items.push_back(Variant::integer(std::uint64_t{bits >> count & 0xffU}));
    }
    return bytes;
}

std::string to_base64(std::string_view bytes) {
    std::string text;
    for (; !bytes.empty(); bytes.remove_prefix(std::min<std::size_t>(bytes.size(), 3))) {
        std::size_t bits = 0;
        for (std::size_t i = 0; i != 3; ++i)
            bits = bits << 8U | (i < bytes.size() ? static_cast<unsigned char>(bytes[i]) : 0U);
        for (std::size_t i = 0; i != 4; ++i)
            text += i <= bytes.size() ? base64_digits[bits >> (18 - 6 * i) & 0x3fU] : '=';
    }
    return text;
}

template <class T>
bool fit_whole(Variant& value) {
    std::int64_t whole = 0;
    if (value.sort != Variant::Sort::word) return false;
    if (double real = 0; !value.to(whole)) {
        if (!value.to(real) || real != std::trunc(real) || std::fabs(real) >= 0x1p63) return false;
        whole = static_cast<std::int64_t>(real);
    }
    value = Variant::integer(whole);
    return std::in_range<T>(whole);
}

/// A fraction is rounded, as anywhere. A whole number must stay itself, and a finite one finite.
template <class T>
bool fit_real(const Variant& value, int format) noexcept {
    double wide = 0;
    T held = 0;
    if (!value.to(wide) || !value.to(held) || std::isinf(held) != std::isinf(wide)) return false;
    if (std::int64_t whole = 0; !contains(value.text, ".") && value.to(whole))
        return held < static_cast<T>(0x1p63) && static_cast<std::int64_t>(held) == whole;
    return format != 2 || !std::isnan(wide); // Godot 3 can't read it there
}

/// From a struct or an array of numbers.
bool fit_numbers(Variant& value, std::string_view type, int format) {
    std::vector<Variant> parts;
    const bool named = value.sort == Variant::Sort::dictionary;
    for (std::size_t i = named ? 1 : 0; i < value.items.size(); i += named ? 2 : 1)
        parts.push_back(std::move(value.items[i]));
    if (type == "Color" && parts.size() == 3) parts.push_back(Variant::word("1"));
    value = Variant::call(type, std::move(parts));
    return value.items.size() == arity_of(type) &&
           std::ranges::all_of(value.items,
                               [&](Variant& part) { return fit_part(part, type, format); });
}

bool fit_item(Variant& value, std::string_view type, int format) {
    if (!value.source.empty() || type == "Variant" || value.is_call(type)) return true;
    if (type == "int" || type == "Int64") return fit_whole<std::int64_t>(value);
    if (type == "Int32" || type == "Int") return fit_whole<std::int32_t>(value);
    if (type == "Byte") return fit_whole<std::uint8_t>(value);
    if (type == "float" || type == "Float64") return fit_real<double>(value, format);
    if (type == "Real" || type == "Float32") return fit_real<float>(value, format);
    if (bool flag = false; type == "bool") return value.to(flag);
    if (type == "Array") return value.sort == Variant::Sort::array;
    if (type == "Dictionary") return value.sort == Variant::Sort::dictionary;
    if (type == "String" || type == "StringName" || type == "NodePath") {
        if (value.sort != Variant::Sort::string) return false;
        if (type == "StringName") value.type = "&";
        if (type == "NodePath") value = Variant::call(type, {value});
        return true;
    }
    if (arity_of(type) != 0) return fit_numbers(value, type, format);
    if (!packed_item(type).empty()) return fit_container(value, Variant::call(type, {}), format);
    return value.is_null(); // of some class
}

bool pack(Variant& value, const Variant& model, int format) {
    const std::string_view type = packed_item(model.text);
    if (value.sort == Variant::Sort::string && type == "Byte") {
        for (const char c : value.text)
            value.items.push_back(Variant::integer(std::uint64_t{static_cast<unsigned char>(c)}));
    } else if (value.sort != Variant::Sort::array) {
        return false;
    }
    const std::size_t arity = arity_of(type);
    Variant packed = Variant::call(model.text, {});
    for (Variant& item : value.items) {
        const bool whole = arity != 0 && item.sort != Variant::Sort::word;
        if (!fit_item(item, arity != 0 && !whole ? "Float32" : type, format)) return false;
        if (whole) std::ranges::move(item.items, std::back_inserter(packed.items));
        if (!whole) packed.items.push_back(std::move(item));
    }
    if (std::string bytes; is_base64(model) && !packed.items.empty() && packed.to(bytes))
        packed.items = {{Variant::Sort::string, to_base64(bytes)}};
    value = std::move(packed);
    return arity == 0 || value.items.size() % arity == 0;
}

} // namespace

bool Variant::is_packed() const noexcept {
    return sort == Sort::call && !packed_item(text).empty();
}

std::optional<Variant> unpacked(const Variant& packed, bool flat) {
    if (is_base64(packed)) return from_base64(packed.items[0].text);
    const std::string_view type = packed_item(packed.text);
    const auto arity = static_cast<std::ptrdiff_t>(flat ? 0 : arity_of(type));
    if (arity == 0) return Variant{Variant::Sort::array, {}, packed.items};
    if (std::ssize(packed.items) % arity != 0) return std::nullopt;
    Variant array{Variant::Sort::array};
    for (auto next = packed.items.begin(); next != packed.items.end(); next += arity)
        array.items.push_back(Variant::call(type, {next, next + arity}));
    return array;
}

bool fit_part(Variant& value, std::string_view type, int format) {
    if (arity_of(type) == 0) return true;
    return type.ends_with('i') ? fit_whole<std::int32_t>(value) : fit_real<float>(value, format);
}

bool fit_container(Variant& value, const Variant& model, int format) {
    if (model.is_packed()) return pack(value, model, format);
    value.type = model.type;
    const std::size_t open = model.type.find('[');
    if (open == std::string::npos) return true;
    const std::string_view types =
        std::string_view{model.type}.substr(open + 1, model.type.size() - open - 2);
    const std::size_t comma = types.find(',');
    const std::string_view first = trimmed(types.substr(0, comma));
    const std::string_view second =
        comma != std::string_view::npos ? trimmed(types.substr(comma + 1)) : first;
    for (std::size_t i = 0; i != value.items.size(); ++i) {
        if (!fit_item(value.items[i], i % 2 == 0 ? first : second, format)) return false;
    }
    return true;
}

} // namespace ontic::detail::tscn
