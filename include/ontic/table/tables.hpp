#pragma once

#include <ontic/backend/adapter.hpp>
#include <ontic/ops/detail/deferral.hpp>
#include <ontic/ops/detail/tree.hpp>
#include <ontic/table/table.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

namespace ontic {

namespace detail {

ONTIC_COLD Error not_in_kind(std::string_view kind, bool adding) noexcept;

template <class Positions, class... K>
struct TablesState;

template <std::size_t... I, class... K>
struct TablesState<std::index_sequence<I...>, K...> {
    TablesState() noexcept : tables{{Table<K>{static_cast<std::uint8_t>(I)}}...} {
        (TableAccess::enrol(at<I>(tables)), ...);
    }
    TablesState(TablesState&& other) noexcept
        : context(std::move(other.context)),
          lock(std::move(other.lock), &ContextAccess::skipped(context)),
          tables(std::move(other.tables)), links(std::move(other.links)) {
        (TableAccess::enrol(at<I>(tables)), ...);
    }

    ~TablesState() {
        // Destructors may call back, and whatever they queue is dropped.
        (store<I>().expect_idle(), ...);
        const ChangeQueue::Hold hold{lock};
        (store<I>().clear(), ...);
        lock.release();
        ContextAccess::clear(context);
        lock.release();
    }

    template <std::size_t Table>
    ONTIC_INLINE auto& store() noexcept {
        return TableAccess::store(at<Table>(tables));
    }
    template <class Kind>
    ONTIC_INLINE auto& store_of() noexcept {
        return store<first_true<std::is_same_v<Kind, K>...>>();
    }

    /// `visit(List<Kind>{}, store, row)` for a living entity, or else `otherwise`.
    template <class R, class F>
    ONTIC_INLINE R with_row(Entity id, R otherwise, F&& visit) {
        const auto in = [&](auto kind, auto& rows) ONTIC_INLINE_LAMBDA {
            if (const std::optional<std::uint32_t> row = rows.row_of(id)) {
                R found = visit(kind, rows, *row);
                detail::overwrite(otherwise, found);
            }
            return true;
        };
        static_cast<void>(((EntityLayout::table(id) == I && in(List<K>{}, store<I>())) || ...));
        return otherwise;
    }

    /// Calls `visit(List<Kind>{}, store, number)` for each table until one call returns true.
    template <class F>
    ONTIC_INLINE bool any_table(F&& visit) {
        return (visit(List<K>{}, store<I>(), I) || ...);
    }

    /// Frees the links of rows that were removed through their table, as often as pays for itself.
    void sweep_links() noexcept {
        if (links.version() < next_sweep) return;
        std::uint64_t kept = 0;
        for (const TypeInfo* type : {&type_info_of<Parent>, &type_info_of<Children>}) {
            for (ValueSet::Node* next = links.next(*type, every_scope, nullptr); next != nullptr;) {
                ValueSet::Node& link = *std::exchange(next, next->next_of_type);
                const Entity owner = Entity::from_bits(static_cast<std::uint64_t>(link.owner));
                (store<I>().row_of(owner) || ...) ? void(++kept) : links.erase(link);
            }
        }
        next_sweep = links.version() + kept + 64;
    }

    std::uint64_t next_sweep = 0;
    std::uint64_t destroyed = 0; ///< The rows that were erased through the backend, not a table.
    Context context;
    ChangeQueue lock{std::pmr::get_default_resource(), &ContextAccess::skipped(context)};
    Pack<Table<K>...> tables;
    std::atomic<std::uint32_t>* const counters[sizeof...(K)] = {&store<I>().iterations...};
    ValueSet links{
        std::pmr::get_default_resource()}; ///< Parent and Children, by their entity's bits.
};

} // namespace detail

/// A static world: one dense `Table` for each kind, and a full backend for the components that
/// those kinds declare. An entity keeps its kind for life, so only an optional, lazy or custom
/// field can be added or erased. An id's bits tell its table, and a query by type picks its tables
/// at compile time.
template <class... K>
class Tables {
    static_assert(sizeof...(K) >= 1 && sizeof...(K) <= 255,
                  "ontic: Tables takes from 1 to 255 kinds");
    static_assert(detail::Unique<detail::List<K...>>::size == sizeof...(K),
                  "ontic: a kind is listed twice in Tables<...>; list it once");
    static_assert((detail::check_kind<K>(), ..., true));

public:
    Tables() noexcept = default;
    Tables(Tables&&) noexcept = default;
    Tables& operator=(Tables other) noexcept {
        std::destroy_at(&state_);
        std::construct_at(&state_, std::move(other.state_));
        return *this;
    }
    ~Tables() = default;

    /// For queries by path, and the rest of `Table`. Its `insert` stores a struct as it is, without
    /// working out computed fields, and its own queries don't queue changes.
    template <class Kind>
    [[nodiscard]] Table<Kind>& table() noexcept {
        constexpr std::size_t position = detail::first_true<std::is_same_v<Kind, K>...>;
        static_assert(position != sizeof...(K), "ontic: add this kind to the list in Tables<...>");
        if constexpr (position != sizeof...(K)) return detail::at<position>(state_.tables);
    }
    template <class Kind>
    [[nodiscard]] const Table<Kind>& table() const noexcept {
        return detail::for_reading(*this).template table<Kind>();
    }

    /// The number of living entities.
    [[nodiscard]] std::size_t size() const noexcept { return (table<K>().size() + ...); }

private:
    friend struct Adapter<Tables>;

    mutable detail::TablesState<std::index_sequence_for<K...>, K...> state_;
};

} // namespace ontic
