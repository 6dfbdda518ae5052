#include <ontic/backend/detail/raw.hpp>

namespace ontic::detail {

Error ill_formed() noexcept { return {ErrorCode::invalid_argument, "the call is ill-formed"}; }

} // namespace ontic::detail
