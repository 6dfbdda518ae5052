#pragma once

#include <ontic/query/any_backend.hpp>
#include <ontic/schedule/schedule.hpp>

#include <functional>
#include <initializer_list>
#include <span>
#include <string_view>

namespace ontic {

/// What a system from `add_system` is given.
class SystemBlock : public AnyBlock {
public:
    SystemBlock(const AnyBlock& block, const Time& time, void* const* resources) noexcept
        : AnyBlock(block), time_(time), resources_(resources) {}

    [[nodiscard]] const Time& time() const noexcept { return time_; }

    /// The value of a "resource" term, which has no column.
    [[nodiscard]] void* resource(std::size_t term) const {
        ONTIC_CHECK(column(term) == nullptr && resources_[term] != nullptr,
                    "ontic: this term is no resource");
        return resources_[term];
    }
    /// The same as a `T`, which is its type or has its layout.
    template <class T>
    [[nodiscard]] T& resource(std::size_t term) const {
        ONTIC_CHECK(type(term).size() == sizeof(T) && type(term).alignment() >= alignof(T),
                    "ontic: this resource has another size or alignment");
        return *static_cast<T*>(resource(term));
    }

private:
    Time time_;
    void* const* resources_;
};

using SystemFunction = std::function<void(const SystemBlock&)>;

namespace detail {

Result<System*> add_any_system(Scheduler& scheduler, const AnyBackend& backend,
                               std::string_view name, std::span<const std::string_view> terms,
                               SystemFunction function);
void run_any_system(const LoopCall& call, const RowBlock& block);

/// Takes the place of a TypedSystem in a SystemHandle.
template <class B>
struct AnySystem {
    using Backend = B;

    static consteval Loop split_loop() noexcept { return &run_any_system; }
    static consteval OpenSource split_source() noexcept { return nullptr; }
    static void order_by_parents(System& /*system*/) {
        static_assert(never<B>, "ontic: a system from add_system visits whole blocks, so it can't "
                                "be parent_first; write it with Schedule::add");
    }
};

} // namespace detail

/// Adds a system whose terms are given by name, and gives what `Schedule::add` does. The terms are
/// those of `AnyBackend::each_block`, and "resource Name" or "resource const Name". `function` is
/// called for each block; or once a frame, with an empty one, if all the terms are resources.
///
/// The schedule knows what it reads and writes from the terms, so a `parallel` one is split and
/// runs beside others as a typed one does.
template <class B>
Result<detail::SystemHandle<detail::AnySystem<B>>>
add_system(Schedule<B>& schedule, const DynamicSchema& types, std::string_view name,
           std::span<const std::string_view> terms, SystemFunction function) {
    const Result<detail::System*> added =
        detail::add_any_system(detail::SchedulerAccess::of(schedule),
                               AnyBackend{detail::BusAccess::backend(schedule.events()), types},
                               name, terms, std::move(function));
    if (!added) return added.error();
    return detail::SystemHandle<detail::AnySystem<B>>{{**added}};
}
template <class B>
auto add_system(Schedule<B>& schedule, const DynamicSchema& types, std::string_view name,
                std::initializer_list<std::string_view> terms, SystemFunction function) {
    return ontic::add_system(schedule, types, name, std::span{terms.begin(), terms.size()},
                             std::move(function));
}

} // namespace ontic
