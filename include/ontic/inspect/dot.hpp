#pragma once

#include <ontic/kind/detail/field_details.hpp>
#include <ontic/schedule/schedule.hpp>

#include <string>

namespace ontic {

namespace detail::inspection {
std::string to_dot(std::string_view kind, std::span<const FieldDetails> fields);
Result<std::string> to_dot(Scheduler& scheduler);
} // namespace detail::inspection

/// A Graphviz graph of a kind: its fields, what they need and are computed from, and their events.
template <class K>
[[nodiscard]] std::string to_dot() {
    if constexpr (detail::check_kind<K>()) {
        return detail::inspection::to_dot(detail::label_of<K>, detail::field_details<K>);
    } else {
        return {};
    }
}

/// A Graphviz graph of a schedule: its order, its conflicts, and what ran together in the latest
/// frame or, before any, is planned to. Fails as `run` does if the order is faulty.
template <class B>
[[nodiscard]] Result<std::string> to_dot(Schedule<B>& schedule) {
    return detail::inspection::to_dot(detail::SchedulerAccess::of(schedule));
}

} // namespace ontic
