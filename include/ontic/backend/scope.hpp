#pragma once

#include <compare>
#include <cstdint>

// The places where a share can stand.

namespace ontic {

/// From the nearest to the farthest. Every backend has the first and the last.
enum class Scope : std::uint8_t { entity, pool, archetype, world };

namespace detail {

/// A set of scopes.
using Scopes = unsigned;
constexpr Scopes only(Scope scope) noexcept { return 1U << static_cast<unsigned>(scope); }
inline constexpr Scopes every_scope = 0b1111;
/// In place of scopes: the value is the pool's own id.
inline constexpr Scopes pool_identity = 0b10000;

/// Names the world, an archetype or a pool. Its two low bits tell which.
enum class OwnerId : std::uint64_t { world = 0, none = 4 };
enum class OwnerSort : std::uint8_t { world, plain_pool, keyed_pool, archetype };

constexpr OwnerId make_owner(OwnerSort sort, std::uint64_t number) noexcept {
    return OwnerId{number << 2U | static_cast<std::uint64_t>(sort)};
}
constexpr OwnerSort sort_of(OwnerId owner) noexcept {
    return static_cast<OwnerSort>(static_cast<std::uint64_t>(owner) & 3U);
}
constexpr std::uint64_t number_of(OwnerId owner) noexcept {
    return static_cast<std::uint64_t>(owner) >> 2U;
}
constexpr Scope scope_of(OwnerId owner) noexcept {
    constexpr Scope scopes[] = {Scope::world, Scope::pool, Scope::pool, Scope::archetype};
    return scopes[static_cast<unsigned>(sort_of(owner))];
}

template <Scope S>
class ScopeId {
public:
    constexpr ScopeId() noexcept = default;
    constexpr explicit ScopeId(OwnerId owner) noexcept : owner_(owner) {}

    constexpr explicit operator bool() const noexcept { return owner_ != OwnerId::none; }
    friend constexpr auto operator<=>(ScopeId, ScopeId) noexcept = default;
    friend constexpr OwnerId owner_of(ScopeId id) noexcept { return id.owner_; }

private:
    OwnerId owner_ = OwnerId::none;
};

} // namespace detail

/// Handles that mean something only in the World that they came from, and are null by default. That
/// of a reclaimed pool never names another, unless the World is restored to before it was made.
using PoolId = detail::ScopeId<Scope::pool>;
using ArchetypeId = detail::ScopeId<Scope::archetype>;

} // namespace ontic
