#pragma once

// Declares `std::function`. With libstdc++, the rest of <functional> would bring the unordered
// containers and algorithms into every source file.

#include <version>

#if defined(__GLIBCXX__) && __has_include(<bits/std_function.h>)
#include <bits/std_function.h>
#else
#include <functional>
#endif
