#pragma once

#include <ontic/backend/change_reader.hpp>
#include <ontic/query/detail/typed_query.hpp>

namespace ontic {

namespace detail {

/// A selection; see `Everything`.
struct Since {
    template <class B, class... T>
    using Query = TypedQuery<B, T...>;
    using IsSelection = void;

    template <class B>
    void narrow(CursorOptions& options) const noexcept {
        options.reader = reader;
    }

    ChangeReader* reader;
};

} // namespace detail

/// Given after the backend to a query, makes its `Changed` and `Added` mean "since this reader was
/// last used", and not "since `clear_changes`".
[[nodiscard]] inline detail::Since since(ChangeReader& reader) noexcept { return {&reader}; }

} // namespace ontic
