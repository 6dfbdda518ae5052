#pragma once

#include <ontic/core/detail/guard.hpp>
#include <ontic/core/subscription.hpp>
#include <ontic/schedule/zone.hpp>

#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <string>

namespace ontic::detail {

/// A schedule's hooks. Without any, a zone is one test of a pointer.
class Zones {
public:
    Subscription add(ZoneHooks& hooks);

    [[nodiscard]] bool heard() const noexcept { return !hooks_.empty(); }

    /// Runs a frame. Hooks may come and go meanwhile, except while other threads are at work.
    template <class F>
    void around_frame(F&& work) {
        const Listeners::Walk walk{hooks_};
        around(Zone::Sort::frame, "frame", work);
    }

    /// Precondition: this is in `around_frame`, on any thread.
    template <class F>
    ONTIC_INLINE void around(Zone::Sort sort, std::string_view name, F&& work,
                             std::span<const Zone::Member> members = {}) {
        if (!heard()) [[likely]] {
            return work();
        }
        // Sound: `nest` passes back the address that it is given here.
        nest(hooks_.first(), {sort, name, members}, &work,
             [](void* held) { (*static_cast<std::remove_reference_t<F>*>(held))(); });
    }

    /// "steer + move". It lives as long as this object.
    std::string_view name_of(std::span<const Zone::Member> members);

private:
    void nest(Listener* listener, const Zone& zone, void* work, void (*run)(void*));

    Listeners hooks_{std::pmr::new_delete_resource()};
    std::set<std::string, std::less<>> names_;
    std::string scratch_;
};

} // namespace ontic::detail
