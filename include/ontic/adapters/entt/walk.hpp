#pragma once

#include <ontic/adapters/entt/storage.hpp>
#include <ontic/backend/adapter.hpp>
#include <ontic/core/detail/meta.hpp>

#include <array>
#include <cstddef>
#include <utility>

// Queries on a registry.

namespace ontic::detail {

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
        static_cast<void>(
            ((Terms::required && sets_[I] == lead_ && visit_from<I>(*this, take)) || ...));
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
        T::required && EnttTraits<typename T::Component, Id>::in_place_delete;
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
    [[nodiscard]] ONTIC_FLATTEN bool accepts([[maybe_unused]] Id id) const noexcept {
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
        } else if constexpr (TermAt<Position>::required) {
            return entt_get(storage<Position>(), id);
        } else {
            return sets_[Position] != nullptr ? entt_try_get(storage<Position>(), id) : nullptr;
        }
    }

    /// Like `pointer`, but the lead's component is found by its place, without a lookup.
    template <std::size_t Position, std::size_t Lead>
    [[nodiscard]] ONTIC_INLINE typename TermAt<Position>::Pointer
    pointer([[maybe_unused]] std::size_t place, Id id) const noexcept {
        if constexpr (Position == Lead && TermAt<Position>::fetched) {
            if constexpr (!entt_stores_nothing<StorageAt<Lead>>) {
                constexpr std::size_t page =
                    EnttTraits<typename TermAt<Lead>::Component, Id>::page_size;
                return std::addressof(storage<Lead>().raw()[place / page][place % page]);
            }
        }
        return pointer<Position>(id);
    }

    /// Static, with its own copy of the walk, which the compiler can then keep in registers.
    template <std::size_t Lead, class Take>
    ONTIC_INLINE static bool visit_from([[maybe_unused]] const EnttWalk walk,
                                        [[maybe_unused]] Take& take) {
        if constexpr (TermAt<Lead>::required) {
            for (std::size_t place = walk.left_; place-- != 0;) {
                const Id id = walk.sets_[Lead]->data()[place];
                if ((!leaves_holes<TermAt<Lead>> || id != entt::tombstone) &&
                    ((I == Lead || walk.template accepts<I>(id)) && ...)) {
                    take(id, walk.template pointer<I, Lead>(place, id)...);
                }
            }
        }
        return true;
    }

    std::array<Set*, sizeof...(Terms)> sets_ = {};
    const Set* lead_ = nullptr;
    std::size_t left_ = 0;
};

} // namespace ontic::detail
