#pragma once

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

namespace ontic::detail::native {

struct Close {
    void operator()(std::FILE* file) const noexcept { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

inline std::error_code last_error() noexcept {
    return {errno != 0 ? errno : EIO, std::generic_category()};
}

} // namespace ontic::detail::native
