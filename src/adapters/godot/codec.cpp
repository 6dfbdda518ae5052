#include "containers.hpp"
#include "state.hpp"
#include "type/value_buffer.hpp"
#include "type/visit.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <utility>

namespace ontic::detail::tscn {

namespace {

class VariantEncoder {
public:
    explicit VariantEncoder(const NodeReferences& references) noexcept : references_(references) {}

    Variant encode(const Type& type, const void* value) {
        if (!fault.empty()) return {};
        if (depth_ + 2 > deepest_value) { // the metadata around it may take two levels
            fault = "a value that nests too deep";
            return {};
        }
        ++depth_;
        Variant made = encode_sort(type, value);
        --depth_;
        return made;
    }

    std::string_view fault;

private:
    Variant encode_sort(const Type& type, const void* value) {
        if (type.numeric && type.sort != TypeSort::stand_in) return number(type, value);
        switch (type.sort) {
        case TypeSort::reference:
            if (type.engine_id) break;
            return Variant::call("NodePath",
                                 {Variant::string(references_.path_to(type.target(value)))});
        case TypeSort::text:
            return Variant::string(type.text(value));
        case TypeSort::record:
            return record(type, value);
        case TypeSort::stand_in:
            if (type.numeric && type.from_stand_in == nullptr) break;
            return encode_sort(type.element(), ValueBuffer::stand_in_for(type, value).get());
        case TypeSort::optional: {
            Variant held = parts(type, value);
            return held.items.empty() ? Variant{} : std::move(held.items[0]);
        }
        case TypeSort::opaque:
            break;
        default:
            return parts(type, value);
        }
        fault = type.spelling;
        return {};
    }

    static Variant number(const Type& type, const void* value) {
        const std::uint64_t bits = widened_bits(type, value);
        if (type.number == Number::boolean) return Variant::boolean(bits != 0);
        if (type.number == Number::natural) return Variant::integer(bits);
        if (type.number == Number::integer)
            return Variant::integer(static_cast<std::int64_t>(bits));
        return type.size() == sizeof(float) ? Variant::real(as<float>(value))
                                            : Variant::real(std::bit_cast<double>(bits));
    }

    Variant record(const Type& type, const void* value) {
        Variant dictionary{Variant::Sort::dictionary};
        for (const TypeMember& member : type.members()) {
            if (!fault.empty()) break;
            Variant item = encode(member.type(), member.in(value));
            // A transient member is left out if it can't be written.
            if (!member.transient || std::exchange(fault, {}).empty())
                dictionary.set(member.identifier, std::move(item));
        }
        return dictionary;
    }

    /// A variant is its index and its value, and a map's items are pairs.
    Variant parts(const Type& type, const void* value) {
        Variant array{Variant::Sort::array};
        const bool pairs = type.sort == TypeSort::map;
        if (type.sort == TypeSort::variant)
            array.items.push_back(Variant::integer(std::uint64_t{type.chosen(value)}));
        bool is_key = true;
        depth_ += pairs ? 1 : 0;
        visit_parts(type, value, [&](const Type& part, const void* inner) {
            if (pairs && std::exchange(is_key, !is_key))
                array.items.push_back({Variant::Sort::array});
            Variant item = encode(part, inner);
            (pairs ? array.items.back() : array).items.push_back(std::move(item));
        });
        depth_ -= pairs ? 1 : 0;
        if (type.keyed) sort_items(array, pairs && !type.repeats_keys);
        return array;
    }

    const NodeReferences& references_;
    std::size_t depth_ = 0;
};

class VariantDecoder {
public:
    explicit VariantDecoder(const NodeReferences& references) noexcept : references_(references) {}

    bool decode(const Variant& from, const Type& type, void* value) {
        if (type.sort == TypeSort::stand_in) {
            if (const std::optional<bool> read = stand_in(from, type, value)) return *read;
        }
        if (type.numeric && type.size() <= 8) return number(from, type, value);
        if (type.sort == TypeSort::record || !type.members().empty())
            return record(from, type, value);
        switch (type.sort) {
        case TypeSort::reference:
            return type.engine_id ? unreadable(type) : reference(from, as<Entity>(value));
        case TypeSort::text:
            return text(from, type, value);
        case TypeSort::optional:
            return optional(from, type, value);
        case TypeSort::stand_in:
            return false;
        case TypeSort::opaque:
            return unreadable(type);
        default:
            return list(from, type, value);
        }
    }

    std::string fault;

private:
    bool expected(std::string_view what) {
        fault = std::string{" should be "}.append(what);
        return false;
    }
    bool within(std::string_view step) {
        fault.insert(0, step);
        return false;
    }
    bool unreadable(const Type& type) {
        fault = std::string{" is a "}.append(type.spelling) + ", which can't be read";
        return false;
    }

    /// A person may write a type that has a stand-in as what it is. This gives nothing where that
    /// may be so.
    std::optional<bool> stand_in(const Variant& from, const Type& type, void* value) {
        if (type.from_stand_in == nullptr || type.assign == nullptr)
            return unreadable(type), std::nullopt;
        const auto names_member_of = [&](const Type& owner) {
            return std::ranges::any_of(owner.members(), [&](const TypeMember& member) {
                return from.find(member.identifier) != nullptr;
            });
        };
        const bool names_own = names_member_of(type);
        if (names_own && type.element().sort == TypeSort::record &&
            !names_member_of(type.element()))
            return std::nullopt;
        const ValueBuffer saved = ValueBuffer::stand_in_for(type, value);
        if (!decode(from, type.element(), saved.get())) {
            if (from.sort == Variant::Sort::dictionary && !from.items.empty() && !names_own)
                return false;
            return std::nullopt;
        }
        ValueBuffer made{type};
        if (const Result<void> built = type.from_stand_in(saved.get(), made.end()); !built)
            return fault = " is refused: " + built.error().message(), false;
        made.built();
        type.assign(value, made.get());
        return true;
    }

    /// A scene may have any string but a std::string as an array of its bytes.
    bool text(const Variant& from, const Type& type, void* value) {
        std::string characters;
        if (!from.to(characters)) {
            if (from.sort != Variant::Sort::array ||
                same_type(*type.identity, type_info_of<std::string>))
                return expected("a string");
            characters.resize(from.items.size());
            for (std::size_t i = 0; i != characters.size(); ++i) {
                if (!item(from, i, static_type<char>(), &characters[i])) return false;
            }
        }
        return type.set_text(value, characters), true;
    }

    template <class T>
    static void store(void* value, std::uint64_t bits) noexcept {
        const auto narrow = static_cast<T>(bits);
        std::memcpy(value, &narrow, sizeof narrow);
    }

    bool number(const Variant& from, const Type& type, void* value) {
        if (type.number == Number::real) {
            return (type.size() == sizeof(float) ? from.to(as<float>(value))
                                                 : from.to(as<double>(value))) ||
                   expected("a number");
        }
        const bool has_sign = type.number == Number::integer;
        const std::uint64_t most = ~std::uint64_t{0} >> (64 - 8 * type.size() + (has_sign ? 1 : 0));
        const auto least = static_cast<std::int64_t>(has_sign ? ~most : 0);
        std::uint64_t bits = 0;
        if (bool flag = false; type.number == Number::boolean) {
            if (!from.to(flag)) return expected("true or false");
            bits = flag ? 1 : 0;
        } else if (std::int64_t whole = 0; from.to(whole) && whole < 0 && whole >= least) {
            bits = static_cast<std::uint64_t>(whole);
        } else if (!from.to(bits) || bits > most) {
            return expected("a whole number from " + std::to_string(least) + " to " +
                            std::to_string(most));
        }
        const auto put = type.size() == 1   ? &store<std::uint8_t>
                         : type.size() == 2 ? &store<std::uint16_t>
                         : type.size() == 4 ? &store<std::uint32_t>
                                            : &store<std::uint64_t>;
        return put(value, bits), true;
    }

    bool reference(const Variant& from, Entity& value) {
        std::string path;
        const bool wrapped = from.is_call("NodePath") && from.items.size() == 1;
        if (!from.is_null() && !(wrapped ? from.items[0] : from).to(path))
            return expected("a NodePath");
        value = references_.entity_at(path);
        return true;
    }

    bool optional(const Variant& from, const Type& type, void* value) {
        if (from.is_null() && type.held(value) == nullptr) return true;
        if (from.is_null() && type.clear != nullptr) return type.clear(value), true;
        if (type.engage == nullptr) return unreadable(type);
        // What a pointer holds may be another's too.
        void* const held = type.indirect ? nullptr : type.held(value);
        return decode(from, type.element(), held != nullptr ? held : type.engage(value));
    }

    /// Also by position, from a Vector2, a Color or their like.
    bool record(const Variant& from, const Type& type, void* value) {
        const bool named = from.sort == Variant::Sort::dictionary;
        if (!named && from.sort != Variant::Sort::call && !type.empty)
            return expected("a dictionary");
        std::size_t position = 0;
        for (const TypeMember& member : type.members()) {
            const Variant* item = named                          ? from.find(member.identifier)
                                  : position < from.items.size() ? &from.items[position++]
                                                                 : nullptr;
            // A transient member of which there is only an outline keeps its value.
            if (item == nullptr || (member.transient && member.type().assign == nullptr)) continue;
            if (!decode(*item, member.type(), member.in(value)))
                return within(std::string{"."}.append(member.identifier));
        }
        return true;
    }

    bool item(const Variant& from, std::size_t index, const Type& type, void* value) {
        return decode(from.items[index], type, value) || within_item(index);
    }
    bool within_item(std::size_t index) {
        return within(std::string{"["}.append(std::to_string(index)) + "]");
    }
    bool sized(const Variant& from, std::size_t size) {
        return from.items.size() == size || expected("an array of " + std::to_string(size));
    }

    bool list(const Variant& from, const Type& type, void* value) {
        if (type.sort == TypeSort::map && !type.repeats_keys) {
            return from.sort == Variant::Sort::dictionary ? items(pairs_of(from), type, value)
                                                          : expected("a dictionary");
        }
        if (from.is_packed()) {
            const bool flat = type.element != nullptr && type.element().sort == TypeSort::number;
            const std::optional<Variant> plain = unpacked(from, flat);
            return plain ? items(*plain, type, value) : expected("a well-formed " + from.text);
        }
        const bool listed = from.sort == Variant::Sort::array || from.sort == Variant::Sort::call;
        return listed ? items(from, type, value) : expected("an array");
    }

    bool items(const Variant& from, const Type& type, void* value) {
        if (type.sort == TypeSort::variant) return alternative(from, type, value);
        if (type.sort == TypeSort::collection || type.sort == TypeSort::map)
            return fill(from, type, value);
        const bool is_array = type.sort == TypeSort::array;
        bool good = sized(from, is_array ? type.length : type.parts.size());
        for (std::size_t i = 0; good && i != from.items.size(); ++i) {
            good = is_array ? item(from, i, type.element(),
                                   static_cast<std::byte*>(value) + i * type.element().size())
                            : item(from, i, type.parts[i].type(), type.parts[i].in(value));
        }
        return good;
    }

    bool fill(const Variant& from, const Type& type, void* value) {
        const bool pairs = type.sort == TypeSort::map;
        const Type& first_type = pairs ? type.key() : type.element();
        if (type.insert == nullptr || first_type.construct == nullptr ||
            type.element().construct == nullptr)
            return unreadable(type);
        type.clear(value);
        for (std::size_t i = 0; i != from.items.size(); ++i) {
            const ValueBuffer first = ValueBuffer::with_default(first_type);
            const ValueBuffer second =
                pairs ? ValueBuffer::with_default(type.element()) : ValueBuffer{};
            const Variant& next = from.items[i];
            const bool good = pairs ? sized(next, 2) && item(next, 0, first_type, first.get()) &&
                                          item(next, 1, type.element(), second.get())
                                    : decode(next, first_type, first.get());
            if (!good) return within_item(i);
            type.insert(value, first.get(), second.get());
        }
        if (type.finish != nullptr) type.finish(value);
        return true;
    }

    bool alternative(const Variant& from, const Type& type, void* value) {
        std::uint64_t index = 0;
        if (!sized(from, 2)) return false;
        if (!from.items[0].to(index) || index >= type.parts.size())
            return expected("one of its alternatives");
        const TypeMember& chosen = type.parts[static_cast<std::size_t>(index)];
        if (chosen.choose == nullptr || chosen.type().construct == nullptr) return unreadable(type);
        const ValueBuffer held = ValueBuffer::with_default(chosen.type());
        return item(from, 1, chosen.type(), held.get()) && (chosen.choose(value, held.get()), true);
    }

    const NodeReferences& references_;
};

} // namespace

Variant encode(const Codec& codec, const void* component, const NodeReferences& references,
               std::string_view& fault) {
    if (codec.is_tag) return Variant::boolean(true);
    VariantEncoder encoder{references};
    Variant made = encoder.encode(codec.value(), component);
    fault = encoder.fault;
    return made;
}

std::string decode(const Codec& codec, const Variant& from, void* component,
                   const NodeReferences& references) {
    VariantDecoder decoder{references};
    return decoder.decode(from, codec.value(), component) ? std::string{}
                                                          : std::move(decoder.fault);
}

} // namespace ontic::detail::tscn
