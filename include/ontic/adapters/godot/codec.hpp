#pragma once

#include <ontic/adapters/godot/variant.hpp>
#include <ontic/core/detail/coverage.hpp>
#include <ontic/core/detail/type_info.hpp>
#include <ontic/kind/component.hpp>
#include <ontic/type/detail/value.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

// Any component as a Variant, for a node's metadata.

namespace ontic::detail::tscn {

/// Turns references into paths and back, as seen from one node.
class References {
public:
    [[nodiscard]] virtual std::string path_to(Entity entity) const = 0;
    [[nodiscard]] virtual Entity entity_at(std::string_view path) const = 0;

protected:
    ~References() = default;
};

/// Puts an unordered container's items in an order that depends on their values alone, and makes
/// a map's pairs a dictionary.
void sort_items(Variant& array, bool as_dictionary);

template <class T>
inline constexpr bool is_map = requires(T& map, const typename T::key_type& key) { map.at(key); };

/// A dictionary as an array of pairs.
Variant pairs_of(const Variant& dictionary);

/// A packed array as a plain one; nothing if it is malformed. If `flat`, each number of a vector or
/// a colour is an item.
std::optional<Variant> unpacked(const Variant& packed, bool flat);

template <class T>
using Widened = std::conditional_t<std::is_signed_v<T> && !std::is_same_v<T, char>, std::int64_t,
                                   std::uint64_t>;

/// A visitor for `visit_value`.
class Encoder {
public:
    explicit Encoder(const References& references) noexcept : references_(references) {}

    template <class T>
    Variant encode(const T& value) {
        if (depth_ + 2 > deepest_value) { // the metadata around it may take two levels
            fault = "a value that nests too deep";
            return {};
        }
        ++depth_;
        visit_value(*this, value);
        --depth_;
        return std::exchange(made_, {});
    }

    template <class T>
    void number(T value) {
        if constexpr (std::is_same_v<T, bool>) {
            made_ = Variant::boolean(value);
        } else if constexpr (sizeof(T) > 8) {
            opaque(value);
        } else if constexpr (std::is_floating_point_v<T>) {
            made_ = Variant::real(value);
        } else if constexpr (std::is_same_v<T, char>) {
            made_ = Variant::integer(std::uint64_t{static_cast<unsigned char>(value)});
        } else {
            made_ = Variant::integer(Widened<T>{value});
        }
    }
    template <class T>
    void enumeration(T value) {
        number(static_cast<std::underlying_type_t<T>>(value));
    }
    void reference(Entity entity) {
        made_ = Variant::call("NodePath", {Variant::string(references_.path_to(entity))});
    }
    template <class T>
    void optional(const T* value) {
        made_ = value != nullptr ? encode(*value) : Variant{};
    }
    template <class T>
    void alternative(std::size_t index, const T& value) {
        tuple(index, value);
    }
    template <class R>
    void sequence(const R& range) {
        if constexpr (std::is_same_v<R, std::string>) {
            made_ = Variant::string(range);
        } else {
            Variant array{Variant::Sort::array};
            for (const auto& item : range) array.items.push_back(encode(item));
            made_ = std::move(array);
        }
    }
    template <class R>
    void unordered(const R& range) {
        sequence(range);
        sort_items(made_, is_map<R>);
    }
    template <class... T>
    void tuple(const T&... values) {
        made_ = Variant{Variant::Sort::array, {}, {encode(values)...}};
    }
    template <class T>
    void record(const T& value) {
        check_members<T>();
        Variant dictionary{Variant::Sort::dictionary};
        for_each_member(value, [&](std::string_view key, const auto& member) {
            dictionary.set(key, encode(member));
        });
        made_ = std::move(dictionary);
    }
    template <class T>
    void opaque(const T& /*value*/) {
        fault = type_name<T>;
    }

    std::string_view fault; ///< What it has met and can't write.

private:
    const References& references_;
    Variant made_;
    std::size_t depth_ = 0;
};

/// Reads onto a value, whose members keep what the Variant doesn't mention.
class Decoder {
public:
    explicit Decoder(const References& references) noexcept : references_(references) {}

    template <class T>
    bool decode(const Variant& from, T& value) {
        if constexpr (type_has<MembersTag, T> || std::is_empty_v<T>) {
            return record(from, value);
        } else if constexpr (std::is_enum_v<T>) {
            std::underlying_type_t<T> held = {};
            return decode(from, held) && (value = static_cast<T>(held), true);
        } else if constexpr (std::is_arithmetic_v<T>) {
            return number(from, value);
        } else if constexpr (std::is_same_v<T, std::string>) {
            return from.to(value) || expected("a string");
        } else if constexpr (std::is_same_v<T, Entity>) {
            return reference(from, value);
        } else if constexpr (is_optional<T> || is_owning_pointer<T>) {
            return optional(from, value);
        } else if constexpr (OwnRecord<T>) {
            return record(from, value);
        } else if constexpr (is_map<T>) {
            return from.sort == Variant::Sort::dictionary ? list(pairs_of(from), value)
                                                          : expected("a dictionary");
        } else {
            if (from.is_packed()) {
                constexpr bool flat =
                    requires { requires std::is_arithmetic_v<std::iter_value_t<T>>; };
                const std::optional<Variant> items = unpacked(from, flat);
                return items ? list(*items, value) : expected("a well-formed " + from.text);
            }
            const bool listed =
                from.sort == Variant::Sort::array || from.sort == Variant::Sort::call;
            return listed ? list(from, value) : expected("an array");
        }
    }

    std::string fault; ///< Such as ".at.x should be a number".

private:
    bool expected(std::string_view what) {
        fault = std::string{" should be "}.append(what);
        return false;
    }
    bool within(std::string_view step) {
        fault.insert(0, step);
        return false;
    }

    template <class T>
    bool number(const Variant& from, T& value) {
        if constexpr (sizeof(T) > 8) {
            return unreadable<T>();
        } else if constexpr (std::is_same_v<T, bool>) {
            return from.to(value) || expected("true or false");
        } else if constexpr (std::is_floating_point_v<T>) {
            return from.to(value) || expected("a number");
        } else {
            using Limits =
                std::numeric_limits<std::conditional_t<std::is_same_v<T, char>, unsigned char, T>>;
            Widened<T> wide = 0;
            if (!from.to(wide) || wide < Widened<T>{(Limits::min)()} ||
                wide > Widened<T>{(Limits::max)()}) {
                return expected("a whole number from " +
                                std::to_string(Widened<T>{(Limits::min)()}) + " to " +
                                std::to_string(Widened<T>{(Limits::max)()}));
            }
            value = static_cast<T>(wide);
            return true;
        }
    }

    bool reference(const Variant& from, Entity& value) {
        std::string path;
        const bool wrapped = from.is_call("NodePath") && from.items.size() == 1;
        if (!from.is_null() && !(wrapped ? from.items[0] : from).to(path))
            return expected("a NodePath");
        value = references_.entity_at(path);
        return true;
    }

    template <class T>
    bool optional(const Variant& from, T& value) {
        using Held = std::remove_cvref_t<decltype(*value)>;
        if (from.is_null()) {
            value.reset();
            return true;
        }
        if constexpr (std::is_default_constructible_v<Held> && is_optional<T>) {
            return decode(from, value ? *value : value.emplace());
        } else if constexpr (std::is_default_constructible_v<Held> &&
                             std::is_assignable_v<T&, std::unique_ptr<Held>>) {
            auto made = std::make_unique<Held>();
            return decode(from, *made) && (value = std::move(made), true);
        } else {
            return unreadable<T>();
        }
    }

    /// Also by position, from a Vector2, a Color or their like.
    template <class T>
    bool record(const Variant& from, T& value) {
        const bool named = from.sort == Variant::Sort::dictionary;
        if (!named && from.sort != Variant::Sort::call && !std::is_empty_v<T>)
            return expected("a dictionary");
        bool good = true;
        std::size_t position = 0;
        for_each_member(value, [&](std::string_view key, auto& member) {
            const Variant* item = named                          ? from.find(key)
                                  : position < from.items.size() ? &from.items[position++]
                                                                 : nullptr;
            good = good && (item == nullptr || decode(*item, member) ||
                            within(std::string{"."}.append(key)));
        });
        return good;
    }

    template <class T>
    bool item(const Variant& from, std::size_t index, T& value) {
        return decode(from.items[index], value) ||
               within(std::string{"["}.append(std::to_string(index)) + "]");
    }
    bool sized(const Variant& from, std::size_t size) {
        return from.items.size() == size || expected("an array of " + std::to_string(size));
    }

    template <class T>
    struct Insertable : std::type_identity<T> {};
    template <class Key, class Value>
    struct Insertable<std::pair<const Key, Value>> : std::type_identity<std::pair<Key, Value>> {};

    template <class T>
    bool list(const Variant& from, T& value) {
        if constexpr (requires { value.valueless_by_exception(); }) {
            std::size_t index = 0;
            return sized(from, 2) && item(from, 0, index) &&
                   alternative(from, index, value, &value);
        } else if constexpr (requires {
                                 requires std::is_default_constructible_v<typename T::value_type>;
                                 value.insert(value.end(), std::declval<typename T::value_type>());
                             }) {
            value.clear();
            for (std::size_t i = 0; i != from.items.size(); ++i) {
                typename Insertable<typename T::value_type>::type next = {};
                if (!item(from, i, next)) return false;
                value.insert(value.end(), std::move(next));
            }
            return true;
        } else if constexpr (std::is_array_v<T> || requires { value.fill(value[0]); }) {
            bool good = sized(from, std::size(value));
            for (std::size_t i = 0; good && i != std::size(value); ++i)
                good = item(from, i, value[i]);
            return good;
        } else if constexpr (from_std<T> && requires { std::tuple_size<T>::value; }) {
            return [&]<std::size_t... I>(std::index_sequence<I...>) {
                return sized(from, sizeof...(I)) && (item(from, I, get<I>(value)) && ...);
            }(Indices<std::tuple_size<T>::value>{});
        } else {
            return unreadable<T>();
        }
    }

    template <class T, template <class...> class V, class... Held>
    bool alternative(const Variant& from, std::size_t index, T& value, V<Held...>* /*types*/) {
        if constexpr ((std::is_default_constructible_v<Held> && ...)) {
            if (index >= sizeof...(Held)) return expected("one of its alternatives");
            return [&]<std::size_t... I>(std::index_sequence<I...>) {
                return ((I == index && item(from, 1, value.template emplace<I>())) || ...);
            }(std::index_sequence_for<Held...>{});
        } else {
            return unreadable<T>();
        }
    }

    template <class T>
    bool unreadable() {
        fault = std::string{" is a "}.append(type_name<T>) + ", which can't be read";
        return false;
    }

    const References& references_;
};

/// What a scene needs to write one type of component.
struct Codec {
    const TypeInfo* type;
    std::string_view name;
    bool is_kind_tag; ///< The name is then the kind's.
    Variant (*encode)(Encoder& encoder, const void* component);
};

/// A `Named` is written as its bare value.
template <class C>
auto& payload_of(C& component) noexcept {
    if constexpr (std::is_same_v<std::remove_const_t<C>,
                                 typename ComponentTraits<std::remove_const_t<C>>::Value>) {
        return component;
    } else {
        return component.value;
    }
}

template <class C>
inline constexpr Codec codec_of = {
    &type_info_of<C>, ComponentTraits<C>::saved, false,
    [](Encoder& encoder, const void* component) {
        // Sound: a scene finds the codec by the component's type.
        return is_tag<C> ? Variant::boolean(true)
                         : encoder.encode(payload_of(*static_cast<const C*>(component)));
    }};
template <class K>
inline constexpr Codec codec_of<Kind<K>> = {&type_info_of<Kind<K>>, saved_name<K>, true, nullptr};

} // namespace ontic::detail::tscn
