#pragma once

#include <ontic/core/detail/meta.hpp>

#include <utility>

// The parameter types of a function, or of a callable with one call operator that is no template.

namespace ontic::detail {

template <class R, class... A>
List<A...> arguments(R (*)(A...));
template <class R, class C, class... A>
List<A...> arguments(R (C::*)(A...));
template <class R, class C, class... A>
List<A...> arguments(R (C::*)(A...) const);
template <class R, class C, class... A>
List<A...> arguments(R (C::*)(A...) &);
template <class R, class C, class... A>
List<A...> arguments(R (C::*)(A...) const&);
template <class F>
auto arguments(const F&) -> decltype(detail::arguments(&F::operator()));

template <class F>
concept HasSignature = requires(F& function) { detail::arguments(function); };

template <class F>
using ArgumentsOf = decltype(detail::arguments(std::declval<F&>()));

} // namespace ontic::detail
