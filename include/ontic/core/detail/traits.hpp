#pragma once

// The standard traits that are asked of every component, straight from the compiler. Those of
// <type_traits> may instantiate a dozen classes for each type, to check that it is complete.

namespace ontic::detail {

template <class T>
concept TriviallyCopyable = __is_trivially_copyable(T);

template <class T>
concept Movable = __is_constructible(T, T&&);

template <class T>
concept NothrowMovable = __is_nothrow_constructible(T, T&&);

template <class T>
concept TriviallyMovable = __is_trivially_constructible(T, T&&);

template <class T>
concept MoveAssignable = __is_assignable(T&, T&&);

} // namespace ontic::detail
