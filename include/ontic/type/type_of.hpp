#pragma once

#include <ontic/type/detail/describe.hpp>
#include <ontic/type/type.hpp>

#include <type_traits>

namespace ontic {

/// The Type of any complete object type. It is made by the compiler, and lasts as long as the
/// executable or shared library that asked for it.
template <class T>
[[nodiscard]] const Type& type_of() noexcept {
    return detail::static_type<std::remove_cv_t<T>>();
}

} // namespace ontic
