#pragma once

#include <ontic/ops/shares.hpp>
#include <ontic/query/detail/engine_rows.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

// Queries that read shares where the backend doesn't resolve them itself.

namespace ontic::detail {

/// The scopes in which a query looks for a `C` that it names plainly: none for an ordinary
/// component.
template <class C>
inline constexpr Scopes scopes_of = is_global_share<C> ? every_scope & ~only(Scope::entity)
                                    : is_share<C>      ? every_scope
                                                       : 0;

template <class T>
inline constexpr bool looks_at_entity = (T::scopes & only(Scope::entity)) != 0;

struct NoComponent {};
using NoTerm = Term<const NoComponent, Match::any>;

/// On a backend without pools, a share is an ordinary component with the world's behind it.
template <class B, class... Terms>
class Fallbacks {
public:
    /// What the adapter is asked for in place of `T`.
    template <class T>
    using Plain = std::conditional_t<
        !T::uniform, T,
        std::conditional_t<!looks_at_entity<T> || !Raw<B>::template supports<typename T::Component>,
                           NoTerm,
                           Term<const typename T::Component,
                                T::scopes == only(Scope::entity) ? T::match : Match::maybe>>>;

    Fallbacks() noexcept = default;
    explicit Fallbacks(B& backend) : world_{{at_world<Terms>(backend)}...} {}

    /// Calls `take(leading..., pointers...)` if the rows match, and tells whether they did.
    template <class Take, class... Leading>
    ONTIC_INLINE bool resolve(Take& take, typename Plain<Terms>::Pointer... own,
                              const Leading&... leading) const {
        return world_.apply([&](auto... world) ONTIC_INLINE_LAMBDA {
            if (!(matches<Terms>(own, world) && ...)) return false;
            take(leading..., nearest<Terms>(own, world)...);
            return true;
        });
    }

private:
    template <class T>
    static typename T::Pointer at_world([[maybe_unused]] B& backend) {
        if constexpr ((T::scopes & only(Scope::world)) != 0) {
            return share_at<typename T::Component>(backend, OwnerId::world);
        } else {
            return nullptr;
        }
    }

    template <class T>
    ONTIC_INLINE static typename T::Pointer nearest([[maybe_unused]] typename Plain<T>::Pointer own,
                                                    [[maybe_unused]]
                                                    typename T::Pointer world) noexcept {
        if constexpr (!T::uniform) {
            return own;
        } else if constexpr (Plain<T>::fetched) {
            return own != nullptr ? own : world;
        } else {
            return world;
        }
    }

    template <class T>
    ONTIC_INLINE static bool matches(typename Plain<T>::Pointer own,
                                     typename T::Pointer world) noexcept {
        return !T::uniform || T::match == Match::maybe ||
               (nearest<T>(own, world) != nullptr) == T::required;
    }

    Pack<typename Terms::Pointer...> world_ = {};
};

template <class B, class... Terms>
class FallbackCursor {
    using Resolver = Fallbacks<B, Terms...>;
    template <class T>
    using Plain = typename Resolver::template Plain<T>;
    using Runs = decltype(engine_cursor<Plain<Terms>...>(std::declval<B&>()));
    using Inner = std::conditional_t<(looks_at_entity<Terms> || ...),
                                     RowCursor<B, Runs, Plain<Terms>...>, Runs>;

public:
    static constexpr bool single_pass = SinglePass<Inner>;

    FallbackCursor() = default;
    explicit FallbackCursor(B& backend)
        : fallbacks_(backend), inner_(engine_cursor<Plain<Terms>...>(backend)) {}

    template <class Take>
    bool next(Take&& take) {
        bool taken = false;
        const auto offer = [&](std::size_t count, const IdOf<B>* ids,
                               typename Plain<Terms>::Pointer... own) {
            taken = fallbacks_.resolve(take, own..., count, ids);
        };
        while (!taken && inner_.next(offer)) {
        }
        return taken;
    }

    template <class Take>
    ONTIC_INLINE static void visit(B& backend, Take& take) {
        const Resolver fallbacks{backend};
        const auto offer = [&](const IdOf<B>& id, typename Plain<Terms>::Pointer... own) {
            fallbacks.resolve(take, own..., id);
        };
        engine_visit<Plain<Terms>...>(backend, offer);
    }

private:
    Resolver fallbacks_;
    Inner inner_;
};

/// Such a query is about no entity.
template <class... Terms>
inline constexpr bool only_global_shares =
    sizeof...(Terms) != 0 && (is_global_share<typename Terms::Component> && ...);

/// Gives the world's values, once, to a query for several global shares.
template <class B, class... Terms>
class WorldCursor {
public:
    static constexpr bool single_pass = true;

    WorldCursor() = default;
    explicit WorldCursor(B& backend) : fallbacks_(backend), fresh_(true) {}

    template <class Take>
    bool next(Take&& take) {
        return std::exchange(fresh_, false) &&
               fallbacks_.resolve(
                   take,
                   static_cast<std::conditional_t<true, const NoComponent*, Terms>>(nullptr)...,
                   std::size_t{1}, &no_id);
    }

private:
    static inline const IdOf<B> no_id = Ids<B>::to_id(Entity{});

    Fallbacks<B, Terms...> fallbacks_;
    bool fresh_ = false;
};

/// Gives each instance of one global share, oldest first, or else a null pointer. It holds a linear
/// one that is being written until the next step or its own end, and a copy holds it too.
template <class B, class T>
class InstanceCursor {
public:
    static constexpr bool single_pass = true;

    InstanceCursor() = default;
    explicit InstanceCursor(B& backend) : shares_(existing_shares(backend)) {}
    InstanceCursor(const InstanceCursor& other) noexcept
        : shares_(other.shares_), begun_(other.begun_) {
        hold(other.node_);
    }
    InstanceCursor& operator=(const InstanceCursor& other) noexcept {
        if (this != &other) {
            shares_ = other.shares_;
            begun_ = other.begun_;
            hold(other.node_);
        }
        return *this;
    }
    ~InstanceCursor() { hold(nullptr); }

    template <class Take>
    bool next(Take&& take) {
        const bool first = !std::exchange(begun_, true);
        if (shares_ != nullptr && (first || node_ != nullptr))
            hold(shares_->next(type_info_of<Share>, T::scopes, node_));
        if (node_ == nullptr && (T::required || !first)) return false;
        take(std::size_t{1}, &no_id,
             static_cast<typename T::Pointer>(node_ != nullptr ? node_->value : nullptr));
        return true;
    }

private:
    using Share = typename T::Component;
    static constexpr bool exclusive = T::written && is_linear<Share>;
    static inline const IdOf<B> no_id = Ids<B>::to_id(Entity{});

    void hold(ValueSet::Node* node) noexcept {
        if (exclusive && node_ != nullptr) node_->writer.unlock();
        node_ = node;
        if (exclusive && node_ != nullptr) node_->writer.lock();
    }

    const ValueSet* shares_ = nullptr;
    ValueSet::Node* node_ = nullptr;
    bool begun_ = false;
};

} // namespace ontic::detail
