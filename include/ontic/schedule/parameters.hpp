#pragma once

#include <ontic/backend/detail/directory.hpp>
#include <ontic/core/detail/only_for_systems.hpp>
#include <ontic/core/entity.hpp>
#include <ontic/query/batch.hpp>

// The parameters that only systems have. None of them names a backend.

namespace ontic {

/// Any entity's `T`, which is const if it is only read. It is good for the system's call.
template <class T>
class Lookup {
public:
    using Terms = detail::List<Term<T, Match::maybe>>;
    using Find = T* (*)(void* state, Entity entity);

    ONTIC_INLINE Lookup(void* state, Find function, RowDirectory directory = {}) noexcept
        : directory_(directory), state_(state), find_(function) {}

    /// Null when the entity is dead or has none.
    [[nodiscard]] ONTIC_INLINE T* find(Entity entity) const {
        if (directory_.records->covers(entity)) [[likely]] {
            return directory_.find<T>(entity);
        }
        return entity ? find_(state_, entity) : nullptr;
    }

private:
    RowDirectory directory_;
    void* state_;
    Find find_;
};

template <class T>
inline constexpr bool detail::only_for_systems<Lookup<T>> = true;

/// A whole query, with the types of `query<...>`, as a range that has `size()` and `each_block`. It
/// is good for the system's call, and can be walked any number of times.
template <class... P>
class Query : public Batch<std::remove_reference_t<P>...> {
public:
    using Terms = detail::List<detail::TermOf<std::remove_reference_t<P>>...>;
    using Batch<std::remove_reference_t<P>...>::Batch;
};

template <class... P>
inline constexpr bool detail::only_for_systems<Query<P...>> = true;

} // namespace ontic
