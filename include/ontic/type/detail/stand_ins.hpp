#pragma once

#include <ontic/core/description.hpp>
#include <ontic/core/result.hpp>
#include <ontic/type/detail/value.hpp>

#include <string>
#include <type_traits>
#include <utility>

// The types that are saved as another: those with `saved_as`, and a few standard ones, which are
// known by what they offer as they are to `visit_value`.

namespace ontic::detail::io {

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
    requires Adaptor<T>
struct StandIn<T> {
    using Container = typename T::container_type;
    static Container to(const T& adaptor) { return AdaptorAccess<T>::inside(adaptor); }
    static T from(Container& elements) {
        T adaptor;
        for (auto&& element : elements) adaptor.push(std::move(element));
        return adaptor;
    }
};

template <class T>
concept HasStandIn = requires { &StandIn<T>::to; };

} // namespace ontic::detail::io
