#pragma once

#include <ontic/kind/attributes.hpp>

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include <string_view>
#include <utility>

// Makes GLM's vectors, quaternions and matrices `by_name` fields whose parts paths, hashes and
// saves can see. Include it before a kind that has one is used.
//
// A vector's and a quaternion's parts are x, y, z and w. A matrix's are its columns, 0 to 3.

namespace ontic::detail {

template <glm::length_t I>
struct GlmPart {
    template <class T>
    constexpr auto& operator()(T& whole) const noexcept {
        return whole[I];
    }
};

/// Each part is named by one of the `Letters`.
template <FixedString Letters, glm::length_t... I>
constexpr auto glm_attributes(std::integer_sequence<glm::length_t, I...> /*parts*/) {
    return attributes(
        by_name, members(member<FixedString<2>{Letters.view().substr(I, 1)}>(GlmPart<I>{})...));
}

} // namespace ontic::detail

template <glm::length_t Length, class T, glm::qualifier Q>
inline constexpr auto ontic::attributes_of<glm::vec<Length, T, Q>> =
    ontic::detail::glm_attributes<"xyzw">(std::make_integer_sequence<glm::length_t, Length>{});

template <glm::length_t Columns, glm::length_t Rows, class T, glm::qualifier Q>
inline constexpr auto ontic::attributes_of<glm::mat<Columns, Rows, T, Q>> =
    ontic::detail::glm_attributes<"0123">(std::make_integer_sequence<glm::length_t, Columns>{});

// By name, since the order in memory depends on GLM's version and settings.
template <class T, glm::qualifier Q>
inline constexpr auto ontic::attributes_of<glm::qua<T, Q>> = ontic::attributes(
    ontic::by_name,
    ontic::members(ontic::member<"x">(&glm::qua<T, Q>::x), ontic::member<"y">(&glm::qua<T, Q>::y),
                   ontic::member<"z">(&glm::qua<T, Q>::z), ontic::member<"w">(&glm::qua<T, Q>::w)));
