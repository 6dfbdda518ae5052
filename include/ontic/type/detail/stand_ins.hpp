#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/result.hpp>

#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

// The types that are saved as another: those with `saved_as`, and a few standard ones.

namespace ontic::detail {

/// A std::queue, std::stack or std::priority_queue.
template <class T>
concept Adaptor = from_std<T> && requires(T& adaptor) {
    typename T::container_type;
    adaptor.pop();
};

template <Adaptor T>
struct AdaptorAccess : T {
    static const typename T::container_type& inside(const T& adaptor) noexcept {
        return adaptor.*&AdaptorAccess::c;
    }
};

template <class T>
struct StandIn {};

template <class T>
    requires type_has<SavedAsTag, T>
struct StandIn<T> {
    static constexpr auto functions = attribute<SavedAsTag>(type_attributes<T>);
    static auto to(const T& value) { return functions.to(value); }
    template <class S>
    static auto from(S& saved) {
        return functions.from(std::move(saved));
    }
};

template <class T>
concept Standard = from_std<T> && !type_has<SavedAsTag, T>;

template <Standard T>
    requires requires(const T& path) { path.generic_u8string(); }
struct StandIn<T> {
    static auto to(const T& path) { return path.generic_u8string(); }
    static T from(std::u8string& text) { return T{std::move(text)}; }
};

template <Standard T>
    requires requires(const T& complex) { complex.imag(); }
struct StandIn<T> {
    using Pair = std::pair<typename T::value_type, typename T::value_type>;
    static Pair to(const T& complex) { return {complex.real(), complex.imag()}; }
    static T from(Pair& parts) { return {parts.first, parts.second}; }
};

template <Standard T>
    requires requires(const T& bits) { bits.to_ullong(); }
struct StandIn<T> {
    static std::string to(const T& bits) { return bits.to_string(); }
    static Result<T> from(std::string& digits) {
        if (digits.size() > T{}.size() || digits.find_first_not_of("01") != std::string::npos) {
            return Error::join(ErrorCode::bad_format,
                               {"expected at most ", std::to_string(T{}.size()), " binary digits"});
        }
        return T{digits};
    }
};

template <Standard T>
    requires requires { T::zero().count(); }
struct StandIn<T> {
    static auto to(const T& duration) { return duration.count(); }
    static T from(typename T::rep& count) { return T{count}; }
};

template <Standard T>
    requires requires(const T& time) { time.time_since_epoch(); }
struct StandIn<T> {
    static auto to(const T& time) { return time.time_since_epoch().count(); }
    static T from(typename T::rep& count) { return T{typename T::duration{count}}; }
};

template <Standard T>
    requires Adaptor<T> && std::is_copy_constructible_v<typename T::value_type>
struct StandIn<T> {
    using Container = typename T::container_type;
    static Container to(const T& adaptor) { return AdaptorAccess<T>::inside(adaptor); }
    static T from(Container& elements) {
        T adaptor;
        for (auto&& element : elements) adaptor.push(std::move(element));
        return adaptor;
    }
};

/// Wider than a save's numbers. It has a stand-in only to be hashed.
template <class T>
concept WideNumber = (std::is_arithmetic_v<T> || std::is_enum_v<T>) && !type_has<SavedAsTag, T> &&
                     (sizeof(T) > 8 || std::is_same_v<T, long double>);

template <WideNumber T>
struct StandIn<T> {
    static auto to(const T& number) {
        if constexpr (std::is_floating_point_v<T>) {
            return static_cast<double>(number);
        } else {
            using Integer = typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>,
                                                        std::type_identity<T>>::type;
            return std::pair{static_cast<std::uint64_t>(number),
                             static_cast<std::uint64_t>(static_cast<Integer>(number) >> 64U)};
        }
    }
};

template <class T>
concept HasStandIn = requires { &StandIn<T>::to; };

template <class T>
struct WithoutResult : std::type_identity<T> {};
template <class T>
struct WithoutResult<Result<T>> : std::type_identity<T> {};

template <class T>
using MadeFromStandIn = typename WithoutResult<decltype(StandIn<T>::from(
    std::declval<decltype(StandIn<T>::to(std::declval<const T&>()))&>()))>::type;

/// Whether a `T` can be made from its stand-in.
template <class T>
constexpr bool comes_back() noexcept {
    if constexpr (WideNumber<T>) {
        return false;
    } else {
        return std::is_constructible_v<T, MadeFromStandIn<T>>;
    }
}

} // namespace ontic::detail
