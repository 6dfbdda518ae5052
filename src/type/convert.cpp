#include "convert.hpp"

#include "core/messages.hpp"
#include "value_buffer.hpp"
#include "visit.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <optional>
#include <string>

namespace ontic::detail {

namespace {

template <class T>
std::string number_text(T value) {
    char text[32];
    return {text, std::to_chars(text, text + sizeof text, value).ptr};
}

template <class T>
void write_as(void* to, T value) noexcept {
    std::memcpy(to, &value, sizeof value);
}

void write_integer(const Type& type, void* to, std::uint64_t bits) noexcept {
    if (type.size() == 1) return write_as(to, static_cast<std::uint8_t>(bits));
    if (type.size() == 2) return write_as(to, static_cast<std::uint16_t>(bits));
    type.size() == 4 ? write_as(to, static_cast<std::uint32_t>(bits)) : write_as(to, bits);
}

/// A number of any type of up to 64 bits.
class AnyNumber {
public:
    AnyNumber(const Type& type, const void* value) noexcept
        : real_(type.number == Number::real), bits_(widened_bits(type, value)),
          negative_(type.number == Number::integer && static_cast<std::int64_t>(bits_) < 0) {}

    [[nodiscard]] std::string text() const {
        if (real_) return number_text(std::bit_cast<double>(bits_));
        return negative_ ? number_text(static_cast<std::int64_t>(bits_)) : number_text(bits_);
    }

    /// False, and nothing is written, if that type can't hold it.
    bool write(const Type& type, void* to) const {
        return type.number == Number::real ? write_real(type, to) : write_whole(type, to);
    }

private:
    bool write_real(const Type& type, void* to) const {
        const std::uint64_t magnitude = negative_ ? 0 - bits_ : bits_;
        const int digits = type.size() == sizeof(float) ? std::numeric_limits<float>::digits
                                                        : std::numeric_limits<double>::digits;
        if (!real_ && 64 - std::countl_zero(magnitude) - std::countr_zero(magnitude) > digits)
            return false;
        const double wide = real_       ? std::bit_cast<double>(bits_)
                            : negative_ ? -static_cast<double>(magnitude)
                                        : static_cast<double>(magnitude);
        if (type.size() != sizeof(float)) return write_as(to, wide), true;
        if (std::isfinite(wide) && std::abs(wide) > double{std::numeric_limits<float>::max()})
            return false;
        const auto narrow = static_cast<float>(wide);
        if (!std::isnan(wide) && double{narrow} != wide && number_text(narrow) != number_text(wide))
            return false;
        return write_as(to, narrow), true;
    }

    bool write_whole(const Type& type, void* to) const {
        std::uint64_t bits = bits_;
        bool negative = negative_;
        if (real_) {
            const auto value = std::bit_cast<double>(bits_);
            if (!(value >= -0x1p63 && value < 0x1p64) || std::trunc(value) != value) return false;
            negative = value < 0;
            bits = negative ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                            : static_cast<std::uint64_t>(value);
        }
        const bool has_sign = type.number == Number::integer;
        const int width = type.number == Number::boolean ? 1 : 8 * static_cast<int>(type.size());
        const int needed = 64 - std::countl_zero(negative ? ~bits : bits) + (has_sign ? 1 : 0);
        if ((negative && !has_sign) || needed > width) return false;
        return write_integer(type, to, bits), true;
    }

    bool real_;
    std::uint64_t bits_;
    bool negative_;
};

Error not_convertible(std::initializer_list<std::string_view> parts) noexcept {
    return Error::join(ErrorCode::invalid_argument, parts);
}

Result<void> enum_from_name(const Type& type, void* to, std::string_view name) {
    Suggestion suggestion{name};
    for (const Enumerator& enumerator : type.enumerators) {
        if (enumerator.name == name)
            return write_integer(type, to, enumerator.bits), Result<void>{};
        if (!enumerator.former) suggestion.consider(enumerator.name);
    }
    return not_convertible({type.name(), " has no value ", in_quotes(name), suggestion.text()});
}

Result<void> name_from_enum(const Type& text, void* to, const Type& type, const void* from) {
    const std::uint64_t bits =
        widened_bits(type, from) & ~std::uint64_t{0} >> (64 - 8 * type.size());
    for (const Enumerator& enumerator : type.enumerators) {
        if (enumerator.bits == bits && !enumerator.former)
            return text.set_text(to, enumerator.name), Result<void>{};
    }
    return not_convertible({type.name(), " has no name for ", AnyNumber{type, from}.text()});
}

Result<void> assign_same(const Type& to_type, void* to, const Type& from_type, void* from,
                         bool moves) {
    // One of the two may be read-only.
    const Type& type = to_type.assign != nullptr ? to_type : from_type;
    if (type.assign == nullptr) return not_convertible({type.name(), " can't be assigned to"});
    if (moves) return type.assign(to, from), Result<void>{};
    if (type.copy == nullptr) return not_convertible({type.name(), " can't be copied"});
    type.assign(to, ValueBuffer::copy_of(type, from).get());
    return {};
}

bool is_number(const Type& type) noexcept {
    return (type.sort == TypeSort::number || type.sort == TypeSort::enumeration) &&
           type.size() <= 8;
}

} // namespace

Result<void> convert_value(const Type& to_type, void* to, const Type& from_type, void* from,
                           bool moves, const EngineIds& ids) {
    if (same_type(*to_type.identity, *from_type.identity))
        return assign_same(to_type, to, from_type, from, moves);
    const TypeSort to_sort = ids.sort_of(to_type);
    const TypeSort from_sort = ids.sort_of(from_type);
    const bool is_nullopt = same_type(*from_type.identity, type_info_of<std::nullopt_t>);
    void* const held = from_sort == TypeSort::optional ? from_type.held(from) : nullptr;
    if (held != nullptr) // What a pointer leads to may be others' too.
        return convert_value(to_type, to, from_type.element(), held, moves && !from_type.indirect,
                             ids);
    if (to_sort == TypeSort::optional && to_type.engage != nullptr) {
        if (is_nullopt || from_sort == TypeSort::optional) return to_type.clear(to), Result<void>{};
        const ValueBuffer made = ValueBuffer::with_default(to_type.element());
        return convert_value(to_type.element(), made.get(), from_type, from, moves, ids)
            .transform([&] { to_type.insert(to, made.get(), nullptr); });
    }
    if (from_sort == TypeSort::optional)
        return Error{ErrorCode::missing_component, "it is empty; ask for a std::optional"};
    if (to_sort == TypeSort::reference && from_sort == TypeSort::reference &&
        !ids.is_foreign(to_type) && !ids.is_foreign(from_type))
        return ids.refer(to_type, to, ids.target(from_type, from)), Result<void>{};
    if (to_sort == TypeSort::text && from_sort == TypeSort::text)
        return to_type.set_text(to, from_type.text(from)), Result<void>{};
    if (to_sort == TypeSort::enumeration && from_sort == TypeSort::text)
        return enum_from_name(to_type, to, from_type.text(from));
    if (to_sort == TypeSort::text && from_sort == TypeSort::enumeration)
        return name_from_enum(to_type, to, from_type, from);
    if ((to_sort == TypeSort::number || from_sort == TypeSort::number) && is_number(to_type) &&
        is_number(from_type) && to_sort != TypeSort::reference &&
        from_sort != TypeSort::reference) {
        const AnyNumber number{from_type, from};
        if (number.write(to_type, to)) return {};
        return not_convertible({shown_name(to_type), " can't hold ", number.text(), " exactly"});
    }
    return not_convertible({shown_name(from_type), " doesn't convert to ", shown_name(to_type)});
}

} // namespace ontic::detail
