#pragma once

#include <ontic/backend/adapter.hpp>
#include <ontic/backend/context.hpp>
#include <ontic/core/meta.hpp>
#include <ontic/core/result.hpp>
#include <ontic/core/type_name.hpp>
#include <ontic/kind/component.hpp>

#include <entt/entity/registry.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

// Makes entt::registry, and any other entt::basic_registry, a backend. Components live in EnTT's
// own storages under their own types, so EnTT's views, groups and signals see them like any others.
// docs/entt.md lists what EnTT itself limits.

namespace ontic {

namespace detail {

template <class Registry, class C>
using EnttStorage = typename Registry::template storage_for_type<C>;

/// EnTT names a storage by its type's name, so file-local types of one name would share one.
/// Their `type_id` objects still differ.
template <class C, class Set>
ONTIC_INLINE bool entt_holds_other_type([[maybe_unused]] const Set& storage) noexcept {
    if constexpr (file_local<C>) {
        return &storage.info() != &entt::type_id<C>();
    } else {
        return false;
    }
}

template <class C>
ONTIC_COLD Error entt_type_conflict() noexcept {
    return Error::join(
        ErrorCode::type_conflict,
        {"EnTT gives one id to two file-local types named ", type_name<C>, "; rename one of them"});
}

/// The storage of `C`, or null. It never makes one, so it is safe on a const registry.
template <class C, class Registry>
ONTIC_INLINE EnttStorage<Registry, C>* entt_find_storage(Registry& registry) noexcept {
    auto* storage = registry.storage(entt::type_hash<C>::value());
    if (storage == nullptr || entt_holds_other_type<C>(*storage)) return nullptr;
    return static_cast<EnttStorage<Registry, C>*>(storage); // Sound: the registry does the same.
}

/// EnTT stores nothing for an empty type.
template <class Storage>
inline constexpr bool entt_stores_nothing = std::is_void_v<typename Storage::value_type>;

template <class Storage>
ONTIC_INLINE auto* entt_get([[maybe_unused]] Storage& storage,
                            [[maybe_unused]] typename Storage::entity_type id) noexcept {
    if constexpr (entt_stores_nothing<Storage>) {
        return shared_instance<typename Storage::element_type>();
    } else {
        return std::addressof(storage.get(id));
    }
}

template <class Storage>
struct EnttWriter {
    using Id = typename Storage::entity_type;
    using C = typename Storage::element_type;

    Storage* storage;

    ONTIC_INLINE void set(Id id, [[maybe_unused]] C&& value) const {
        if constexpr (entt_stores_nothing<Storage>) {
            storage->contains(id) ? void(storage->patch(id)) : void(storage->emplace(id));
        } else if (storage->contains(id)) {
            storage->patch(id, [&](C& current) { detail::overwrite(current, value); });
        } else {
            storage->emplace(id, std::move(value));
        }
    }
    ONTIC_INLINE void erase(Id id) const { storage->remove(id); }
};

/// A query on a registry, and its cursor. Like EnTT's own views, it walks the smallest of the
/// required storages from the newest entity to the oldest and looks each one up in the others.
template <class Registry, class Positions, class... Terms>
class EnttWalk;

template <class Registry, std::size_t... I, class... Terms>
class EnttWalk<Registry, std::index_sequence<I...>, Terms...> {
    using Id = typename Registry::entity_type;
    using Set = typename Registry::common_type;

public:
    EnttWalk() noexcept = default;
    ONTIC_INLINE explicit EnttWalk(Registry& registry) noexcept : sets_{find<Terms>(registry)...} {
        if (((Terms::required && sets_[I] == nullptr) || ...)) return;
        const auto consider = [&](const Set* set) {
            if (lead_ == nullptr || set->size() < lead_->size()) lead_ = set;
        };
        ((Terms::required ? consider(sets_[I]) : void()), ...);
        left_ = lead_->size();
    }

    template <class Take>
    ONTIC_INLINE void visit(Take& take) const {
        if (left_ == 0) return;
        static_cast<void>(((Terms::required && sets_[I] == lead_ && visit_from<I>(take)) || ...));
    }

    template <class Take>
    ONTIC_INLINE bool next(Take&& take) noexcept {
        while (left_ != 0) {
            const Id* id = lead_->data() + --left_;
            if ((has_holes && *id == entt::tombstone) ||
                !((sets_[I] == lead_ && Terms::required ? true : accepts<I>(*id)) && ...)) {
                continue;
            }
            take(std::size_t{1}, id, pointer<I>(*id)...);
            return true;
        }
        return false;
    }

private:
    template <std::size_t Position>
    using TermAt = TypeAt<Position, List<Terms...>>;
    template <std::size_t Position>
    using StorageAt = EnttStorage<Registry, typename TermAt<Position>::Component>;

    template <class T>
    static constexpr bool leaves_holes =
        T::required && entt::component_traits<typename T::Component, Id>::in_place_delete;
    static constexpr bool has_holes = (leaves_holes<Terms> || ...);

    template <class T>
    ONTIC_INLINE static Set* find([[maybe_unused]] Registry& registry) noexcept {
        if constexpr (T::match == Match::any) {
            return nullptr;
        } else {
            return entt_find_storage<typename T::Component>(registry);
        }
    }

    template <std::size_t Position>
    [[nodiscard]] ONTIC_INLINE StorageAt<Position>& storage() const noexcept {
        return *static_cast<StorageAt<Position>*>(sets_[Position]); // Sound: undoes `find`'s cast.
    }

    template <std::size_t Position>
    [[nodiscard]] ONTIC_INLINE bool accepts([[maybe_unused]] Id id) const noexcept {
        if constexpr (TermAt<Position>::required) {
            return sets_[Position]->contains(id);
        } else if constexpr (TermAt<Position>::match == Match::without) {
            return sets_[Position] == nullptr || !sets_[Position]->contains(id);
        } else {
            return true;
        }
    }

    template <std::size_t Position>
    [[nodiscard]] ONTIC_INLINE typename TermAt<Position>::Pointer
    pointer([[maybe_unused]] Id id) const noexcept {
        if constexpr (!TermAt<Position>::fetched) {
            return nullptr;
        } else {
            if constexpr (!TermAt<Position>::required) {
                if (sets_[Position] == nullptr || !sets_[Position]->contains(id)) return nullptr;
            }
            return entt_get(storage<Position>(), id);
        }
    }

    /// Like `pointer`, but the lead's component is found by its place, without a lookup.
    template <std::size_t Position, std::size_t Lead>
    [[nodiscard]] ONTIC_INLINE typename TermAt<Position>::Pointer
    pointer([[maybe_unused]] std::size_t place, Id id) const noexcept {
        if constexpr (Position == Lead && TermAt<Position>::fetched) {
            if constexpr (!entt_stores_nothing<StorageAt<Lead>>) {
                constexpr std::size_t page =
                    entt::component_traits<typename TermAt<Lead>::Component, Id>::page_size;
                return std::addressof(storage<Lead>().raw()[place / page][place % page]);
            }
        }
        return pointer<Position>(id);
    }

    template <std::size_t Lead, class Take>
    ONTIC_INLINE bool visit_from([[maybe_unused]] Take& take) const {
        if constexpr (TermAt<Lead>::required) {
            for (std::size_t place = left_; place-- != 0;) {
                const Id id = sets_[Lead]->data()[place];
                if ((!leaves_holes<TermAt<Lead>> || id != entt::tombstone) &&
                    ((I == Lead || accepts<I>(id)) && ...)) {
                    take(id, pointer<I, Lead>(place, id)...);
                }
            }
        }
        return true;
    }

    std::array<Set*, sizeof...(Terms)> sets_ = {};
    const Set* lead_ = nullptr;
    std::size_t left_ = 0;
};

/// A container claims to be copyable whatever it holds, and EnTT's storage takes it at its word.
template <class T>
constexpr bool entt_would_copy_uncopyable() noexcept {
    if constexpr (from_std<T> && std::is_copy_constructible_v<T> &&
                  requires { typename T::allocator_type; }) {
        using Element = typename T::value_type;
        return !std::is_copy_constructible_v<Element> || entt_would_copy_uncopyable<Element>();
    } else {
        return false;
    }
}

} // namespace detail

template <class Identifier, class Allocator>
struct Adapter<entt::basic_registry<Identifier, Allocator>> {
    using Registry = entt::basic_registry<Identifier, Allocator>;
    using Id = Identifier;

    static constexpr bool finds_dead_ids = true;

    /// The id type names the registry's list of entities, so it can't be a component too.
    template <class C>
    static constexpr bool supports =
        !std::is_same_v<C, Id> &&
        !detail::entt_would_copy_uncopyable<typename detail::ComponentTraits<C>::Value>();

    ONTIC_INLINE static std::uint64_t to_bits(Id id) noexcept {
        // Only the all-ones id need be null here: no living entity has null's index.
        return id == null_id ? Entity{}.bits() : entt::to_integral(id);
    }
    ONTIC_INLINE static Id from_bits(std::uint64_t bits) noexcept {
        return static_cast<Id>(static_cast<typename Traits::entity_type>(bits));
    }

    ONTIC_INLINE static Result<Id> create(Registry& registry) {
        if (registry.template storage<Id>().free_list() >= Traits::entity_mask) [[unlikely]] {
            return Error{ErrorCode::out_of_capacity, "the registry's id type has no more ids"};
        }
        return registry.create();
    }
    ONTIC_INLINE static void destroy(Registry& registry, Id id) { registry.destroy(id); }
    ONTIC_INLINE static bool alive(const Registry& registry, Id id) { return registry.valid(id); }

    template <class C>
    ONTIC_INLINE static auto writer(Registry& registry) {
        using Writer = detail::EnttWriter<detail::EnttStorage<Registry, C>>;
        auto* storage = detail::entt_find_storage<C>(registry);
        if constexpr (detail::file_local<C>) {
            if (storage == nullptr) [[unlikely]] {
                if (registry.storage(entt::type_hash<C>::value()) != nullptr) {
                    return Result<Writer>{detail::entt_type_conflict<C>()};
                }
                storage = make_storage<C>(registry);
            }
            return Result<Writer>{Writer{storage}};
        } else {
            return Writer{storage != nullptr ? storage : make_storage<C>(registry)};
        }
    }

    template <class C>
    ONTIC_INLINE static auto set(Registry& registry, Id id, C value) {
        const auto through = writer<C>(registry);
        if constexpr (detail::file_local<C>) {
            if (!through) return Result<void>{through.error()};
            through->set(id, std::move(value));
            return Result<void>{};
        } else {
            through.set(id, std::move(value));
        }
    }

    template <class C>
    ONTIC_INLINE static C* find(Registry& registry, Id id) noexcept {
        auto* storage = detail::entt_find_storage<C>(registry);
        return storage != nullptr && storage->contains(id) ? detail::entt_get(*storage, id)
                                                           : nullptr;
    }

    template <class C>
    ONTIC_INLINE static void erase(Registry& registry, Id id) {
        if (auto* storage = detail::entt_find_storage<C>(registry)) storage->remove(id);
    }

    template <class F>
    static void for_each_id(Registry& registry, F visit) {
        for (const auto [id] : registry.template storage<Id>().each()) visit(id);
    }

    template <class... Terms>
        requires(Terms::required || ...)
    ONTIC_INLINE static auto cursor(Registry& registry) noexcept {
        return detail::EnttWalk<Registry, std::index_sequence_for<Terms...>, Terms...>{registry};
    }
    template <class... Terms, class Take>
        requires(Terms::required || ...)
    ONTIC_INLINE static void visit(Registry& registry, Take& take) {
        cursor<Terms...>(registry).visit(take);
    }

    static Context& context(Registry& registry) {
        Context* existing = find_context(registry);
        return existing != nullptr ? *existing : registry.ctx().template emplace<Context>();
    }
    static Context* find_context(Registry& registry) {
        return registry.ctx().template find<Context>();
    }

private:
    using Traits = entt::entt_traits<Id>;
    static constexpr Id null_id = entt::null;

    template <class C>
    ONTIC_COLD static auto* make_storage(Registry& registry) {
        return &registry.template storage<C>();
    }
};

} // namespace ontic
