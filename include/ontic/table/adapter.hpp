#pragma once

#include <ontic/backend/adapter.hpp>
#include <ontic/ops/detail/deferral.hpp>
#include <ontic/ops/operations.hpp>
#include <ontic/table/detail/components.hpp>
#include <ontic/table/detail/footprint.hpp>
#include <ontic/table/tables.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

// What makes Tables a backend.

namespace ontic {

template <class... K>
struct Adapter<Tables<K...>> {
    using Backend = Tables<K...>;
    using Id = Entity;
    using Kinds = detail::List<K...>;
    static constexpr bool finds_dead_ids = true;
    static constexpr bool fixed_kinds = true;

    template <class C>
    static constexpr bool supports =
        detail::is_link<C> || (detail::TableComponent<K, C>::declared || ...);

    ONTIC_INLINE static std::uint64_t to_bits(Entity id) noexcept { return id.bits(); }
    ONTIC_INLINE static Entity from_bits(std::uint64_t bits) noexcept {
        return Entity::from_bits(bits);
    }

    /// With `reserved`, the entity takes that id in place of a new one.
    template <class Kind>
        requires(std::is_same_v<Kind, K> || ...)
    static Result<Entity> spawn_kind(Backend& backend, Kind& kind, Entity reserved = {}) {
        auto& store = backend.state_.template store_of<Kind>();
        if (store.iterated()) return detail::table_is_busy();
        const detail::ChangeQueue::Hold hold{backend.state_.lock};
        if (Result<void> room = store.reserve(1, reserved ? 0 : 1); !room)
            return std::move(room).error();
        const Entity id = store.append(kind, reserved);
        hand_back(kind, store, store.extent() - 1, detail::FlaggedFields<Kind>{});
        return id;
    }

    static Result<void> destroy(Backend& backend, Entity id) {
        return backend.state_.with_row(
            id, Result<void>{}, [&](auto, auto& store, std::uint32_t row) -> Result<void> {
                if (store.iterated()) return detail::table_is_busy();
                const detail::ChangeQueue::Hold hold{backend.state_.lock};
                if (!backend.state_.links.empty()) detail::Tree{backend}.unlist(id);
                store.erase(row);
                ++backend.state_.destroyed;
                erase<Parent>(backend, id);
                erase<detail::Children>(backend, id);
                return {};
            });
    }

    ONTIC_INLINE static bool alive(const Backend& backend, Entity id) noexcept {
        return backend.state_.with_row(id, false, [](auto, auto&, std::uint32_t) { return true; });
    }

    template <class C>
    static Result<void> set(Backend& backend, Entity id, C value) {
        return backend.state_.with_row(
            id, Result<void>{},
            [&]<class Kind>(detail::List<Kind>, auto& store, std::uint32_t row) -> Result<void> {
                if (!detail::TableComponent<Kind, C>::declared)
                    return detail::not_in_kind(detail::label_of<Kind>, true);
                const detail::ChangeQueue::Hold hold{backend.state_.lock};
                detail::TableComponent<Kind, C>::set(store, row, value);
                return {};
            });
    }

    template <class C>
    static Result<void> erase(Backend& backend, Entity id) {
        return backend.state_.with_row(
            id, Result<void>{},
            [&]<class Kind>(detail::List<Kind>, auto& store, std::uint32_t row) -> Result<void> {
                using InTable = detail::TableComponent<Kind, C>;
                if constexpr (InTable::varies) {
                    const detail::ChangeQueue::Hold hold{backend.state_.lock};
                    InTable::erase(store, row);
                } else if constexpr (InTable::declared) {
                    return detail::not_in_kind(detail::label_of<Kind>, false);
                }
                return {};
            });
    }

    template <class C>
    ONTIC_INLINE static bool has(Backend& backend, Entity id) noexcept {
        return backend.state_.with_row(
            id, false, []<class Kind>(detail::List<Kind>, auto& store, std::uint32_t row) {
                return detail::TableComponent<Kind, C>::has(store, row);
            });
    }

    template <class C>
        requires(!detail::is_link<C> && (!detail::TableComponent<K, C>::split && ...))
    ONTIC_INLINE static C* find(Backend& backend, Entity id) noexcept {
        return backend.state_.template with_row<C*>(
            id, nullptr, []<class Kind>(detail::List<Kind>, auto& store, std::uint32_t row) {
                return detail::TableComponent<Kind, C>::find(store, row);
            });
    }

    template <class C>
    static std::optional<C> read(Backend& backend, Entity id) {
        return backend.state_.with_row(
            id, std::optional<C>{},
            []<class Kind>(detail::List<Kind>, auto& store, std::uint32_t row) {
                return detail::TableComponent<Kind, C>::read(store, row);
            });
    }

    // No kind declares the hierarchy's components, so they are kept beside the tables.

    template <class C>
        requires detail::is_link<C>
    static Result<void> set(Backend& backend, Entity id, C value) {
        backend.state_.sweep_links();
        return backend.state_.links.set(value, detail::OwnerId{id.bits()});
    }
    template <class C>
        requires detail::is_link<C>
    static void erase(Backend& backend, Entity id) noexcept {
        detail::ValueSet& links = backend.state_.links;
        if (links.empty()) return;
        if (auto* node = links.find(detail::type_info_of<C>, detail::OwnerId{id.bits()}))
            links.erase(*node);
    }
    template <class C>
        requires detail::is_link<C>
    static bool has(Backend& backend, Entity id) noexcept {
        return find<C>(backend, id) != nullptr;
    }
    template <class C>
        requires detail::is_link<C>
    static C* find(Backend& backend, Entity id) noexcept {
        const detail::ValueSet& links = backend.state_.links;
        return !links.empty() && alive(backend, id) ? links.find<C>(detail::OwnerId{id.bits()})
                                                    : nullptr;
    }

    template <class F>
    static void for_each_id(Backend& backend, F visit) {
        const auto one = [&](const auto& table) {
            for (const Entity id : table.ids()) visit(id);
        };
        (one(backend.template table<K>()), ...);
    }

    template <class F>
    static void for_each_type(Backend& backend, const F& visit) {
        const auto column = [&]<class Kind, class C>(detail::List<Kind, C>) {
            for (const Entity id : backend.template table<Kind>().ids()) {
                if (has<C>(backend, id))
                    return void(visit(detail::type_info_of<C>, detail::component_label<C>));
            }
        };
        const auto table = [&]<class Kind, class... C>(detail::List<Kind, C...>) {
            (column(detail::List<Kind, C>{}), ...);
        };
        (table(detail::List<K>{} + detail::ComponentsOf<detail::FieldsOf<K>>{} +
               detail::TagsOf<K>{}),
         ...);
    }

    template <class... Terms, class Take>
        requires(!detail::is_link<typename Terms::Component> && ...)
    ONTIC_INLINE static void visit(Backend& backend, Take& take) {
        backend.state_.any_table(
            [&]<class Kind>(detail::List<Kind>, auto& store, std::size_t) ONTIC_INLINE_LAMBDA {
                detail::TableMatch<Kind, Terms...>::visit(backend, store, take);
                return false;
            });
    }

    template <class... Terms>
    struct Cursor {
        Backend* backend = nullptr;
        std::size_t table = 0;
        std::size_t row = 0;

        template <class Take>
        bool next(Take&& take) {
            return backend->state_.any_table(
                [&]<class Kind>(detail::List<Kind>, auto& store, std::size_t number) {
                    if (number != table) return false;
                    if (detail::TableMatch<Kind, Terms...>::take_run(store, row, take)) return true;
                    ++table;
                    row = 0;
                    return false;
                });
        }
    };

    template <class T>
    static constexpr bool gathered =
        T::fetched && (detail::TableComponent<K, typename T::Component>::split || ...);

    /// A range has to keep a gathered component between calls, which the portable cursor does.
    template <class... Terms>
        requires((!gathered<Terms> && !detail::is_link<typename Terms::Component>) && ...)
    static Cursor<Terms...> cursor(Backend& backend) noexcept {
        return {&backend};
    }

    /// Each table counts as an archetype with one pool.
    static std::vector<detail::ArchetypeFootprint> footprint(Backend& backend) {
        return {detail::table_footprint(backend.template table<K>(), detail::FieldsOf<K>{})...};
    }

    static Context& context(Backend& backend) noexcept { return backend.state_.context; }

    ONTIC_INLINE static detail::ChangeQueue& change_queue(Backend& backend) noexcept {
        return backend.state_.lock;
    }
    /// A query also keeps the tables' own operations from moving rows.
    static detail::QueryGuard::Counters query_counters(Backend& backend) noexcept {
        return backend.state_.counters;
    }
    template <class Kind>
    static Result<Entity> reserve_id(Backend& backend) {
        return backend.state_.template store_of<Kind>().reserve_id();
    }
    static void abandon_id(Backend& backend, Entity id) {
        (backend.state_.template store_of<K>().abandon(id), ...);
        destroy(backend, id);
    }

    static Result<void> destroy_with_children(Backend& backend, Entity id) {
        if (!has<detail::Children>(backend, id)) return destroy(backend, id);
        // Descendants may be in any table, and none is to go unless all can.
        if ((backend.state_.template store_of<K>().iterated() || ...))
            return detail::table_is_busy();
        return detail::destroy_tree(backend, id);
    }
    static std::uint64_t untold_departures(Backend& backend) noexcept {
        return (backend.state_.template store_of<K>().erased + ... + 0) - backend.state_.destroyed;
    }

private:
    /// Custom fields are absent until their functions install them, and those need the values.
    template <class Kind, class Store, class... F>
    static void hand_back([[maybe_unused]] Kind& kind, [[maybe_unused]] Store& store,
                          [[maybe_unused]] std::size_t row, detail::List<F...> /*flagged*/) {
        [[maybe_unused]] const auto one = [&]<class G>(G) {
            using InTable = detail::TableComponent<Kind, typename G::Component>;
            if constexpr (G::custom && InTable::split) {
                G::in(kind) = InTable::node(store).template build<true>(row);
            } else if constexpr (G::custom) {
                detail::assign(G::in(kind), std::move(InTable::node(store).value(row)));
            }
            InTable::mark(store, row, false);
        };
        (one(F{}), ...);
    }
};

} // namespace ontic
