#pragma once

#include <ontic/backend/change_reader.hpp>
#include <ontic/ops/tracking.hpp>
#include <ontic/query/detail/rows.hpp>

#include <cstdint>

namespace ontic {

namespace detail {

/// A selection; see rows.hpp.
class Since {
public:
    using IsSelection = void;

    explicit Since(ChangeReader& reader) noexcept : reader_(&reader) {}

    template <class... Terms, class B>
    auto open(B& backend) const {
        if constexpr (Tracking<B>::present) {
            return Tracking<B>::template open_since<Terms...>(backend, *reader_);
        } else {
            return Everything::open<Terms...>(backend);
        }
    }

    template <class... Terms, class B, class Take>
    void visit(B& backend, Take& take) const {
        visit_cursor<Terms...>(open<Terms...>(backend), take);
    }

    /// The query's own writes are dated to its start, so that it doesn't find them next time.
    [[nodiscard]] std::uint64_t stamp() const noexcept { return ReaderAccess::seen(*reader_); }

private:
    ChangeReader* reader_;
};

} // namespace detail

/// Given after the backend to a query, makes its `Changed` and `Added` mean "since this reader was
/// last used", and not "since `clear_changes`".
[[nodiscard]] inline detail::Since since(ChangeReader& reader) noexcept {
    return detail::Since{reader};
}

} // namespace ontic
