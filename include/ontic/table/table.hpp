#pragma once

#include <ontic/core/detail/guard.hpp>
#include <ontic/core/result.hpp>
#include <ontic/kind/detail/diagnosis.hpp>
#include <ontic/kind/detail/parts.hpp>
#include <ontic/table/detail/path_query.hpp>
#include <ontic/table/detail/row_store.hpp>
#include <ontic/table/family.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace ontic {

namespace detail {

ONTIC_COLD Error table_is_busy() noexcept;

using RowLess = bool (*)(void* context, std::uint32_t a, std::uint32_t b);

/// Fills `order` with the rows' numbers, stably sorted.
void order_rows(std::span<std::uint32_t> order, RowLess less, void* context);

template <class... F>
auto flagged_fields(List<F...>) -> Concat<ListIf<F::lazy || F::custom, F>...>;

/// The fields whose cells always hold a value, but whose components `Tables` may count as absent.
template <class K>
using FlaggedFields = decltype(flagged_fields(FieldsOf<K>{}));

/// For each of those, whether it differs from the start: a lazy one made, a custom one absent.
template <std::size_t N>
struct Flags {
    bool flipped[N];
};
template <>
struct Flags<0> {};

/// Stands in for a kind whose fields can't be listed, so that one error is not followed by more.
struct NoKind {};

template <class K>
constexpr auto stored_kind() noexcept {
    static_cast<void>(report(diagnose_structure<K>()));
    return std::type_identity<
        std::conditional_t<decltype(diagnose_structure<K>())::healthy, K, NoKind>>{};
}

struct TableAccess {
    template <class T>
    ONTIC_INLINE static auto& store(T& table) noexcept {
        return table.store_;
    }
    /// The table is part of a `Tables`, whose ids depend on its number.
    template <class T>
    static void enrol(T& table) noexcept {
        table.enrolled_ = true;
    }
};

} // namespace detail

/// One column for each field of the plain struct `K`, addressed by name, with nothing looked up at
/// run time. Unlike a backend's kind, `K` may have two fields of one type. `F` is a storage
/// `Family`.
///
/// While a query or one of its iterators lives, the table's rows must stay put. An operation that
/// returns a `Result` or an id then fails with `busy`, and any other fails a check. Several threads
/// may read and run queries at once; changing the rows needs the table to itself.
template <class K, Family F = Dense>
class Table {
    using Stored = typename decltype(detail::stored_kind<K>())::type;
    using Store = detail::RowStore<Stored, F, detail::Flags<detail::FlaggedFields<Stored>::size>>;
    using Root = typename Store::Root;

    template <bool Const>
    using WholeRows =
        detail::PathSource<Store, detail::IdPath,
                           detail::Resolved<Const, std::index_sequence<>, detail::List<>>>;

public:
    /// A view of one whole row: `id()`, `get<"path">()`, `value()` or a conversion to `K`,
    /// assignment from a `K`, and `<<`. It is good until the next insert, removal or sort.
    using Row = detail::RowRef<Root, false>;
    using ConstRow = detail::RowRef<Root, true>;

    /// What `query` and `get` give for a path: a reference, or for a split field a proxy like
    /// `Row`.
    template <detail::FixedString Path>
    using Ref = detail::PathValue<Root, detail::Resolve<Path, Root>>;

    Table() noexcept : Table(0) {}

    /// The ids of tables with different numbers differ, so that none finds a row in another's
    /// table.
    explicit Table(std::uint8_t number) noexcept : store_(number) {}

    /// A copy has the same ids in the same order, and goes on to give the same ones.
    Table(const Table& other)
        requires std::is_copy_constructible_v<K>
        : store_(other.store_) {}
    Table(Table&& other) noexcept : store_(std::move(other.store_)) {}
    /// Takes the other's ids and number too. A table of a `Tables` takes only one of its own
    /// number, or an empty one, which clears it.
    Table& operator=(Table other) noexcept {
        if (enrolled_ && other.empty()) {
            clear();
            return *this;
        }
        ONTIC_CHECK(
            !enrolled_ || other.store_.number() == store_.number(),
            "ontic: a table of a Tables was assigned one with another number; insert its rows");
        std::destroy_at(&store_);
        std::construct_at(&store_, std::move(other.store_));
        return *this;
    }
    ~Table() = default;

    [[nodiscard]] std::size_t size() const noexcept { return store_.size(); }
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }
    [[nodiscard]] bool contains(Entity id) const noexcept { return store_.row_of(id).has_value(); }

    /// Makes room for `count` rows in all, as `std::vector` does.
    Result<void> reserve(std::size_t count) {
        return make_room("reserve in", count > size() ? count - size() : 0);
    }

    /// Null on failure.
    ONTIC_INLINE Entity insert(K&& kind) {
        if (F::capacity != 0 && size() == F::capacity)
            return {}; // an error's message would use the heap
        return try_insert(std::move(kind)).value_or(Entity{});
    }
    ONTIC_INLINE Entity insert(const K& kind) { return insert(K(kind)); }

    ONTIC_INLINE Result<Entity> try_insert(K&& kind) {
        if (Result<void> room = make_room("insert into", 1); !room) [[unlikely]] {
            return std::move(room).error();
        }
        const typename Store::Busy busy{&store_.iterations};
        return store_.append(kind);
    }
    ONTIC_INLINE Result<Entity> try_insert(const K& kind) { return try_insert(K(kind)); }

    /// Inserts `make(0)` to `make(count - 1)`: all of them or, on an error or an exception, none.
    /// Their ids go to `ids`, unless that is empty.
    template <class Make>
    Result<void> insert_n(std::size_t count, Make&& make, std::span<Entity> ids = {}) {
        if (!ids.empty() && ids.size() < count) {
            return Error{ErrorCode::invalid_argument,
                         "insert_n: the span of ids is shorter than the count"};
        }
        if (Result<void> room = make_room("insert into", count); !room) return room;
        const detail::Iteration busy{&store_.iterations};
        const auto mark = store_.mark();
        detail::Guard take_back{[&] { store_.rewind(mark); }};
        for (std::size_t i = 0; i != count; ++i) {
            K kind = make(std::size_t{i});
            const Entity id = store_.append(kind);
            if (!ids.empty()) ids[i] = id;
        }
        take_back.dismiss();
        return {};
    }

    /// `insert_n` of each element of a sized range. It moves from a container that is an rvalue.
    template <class Range = std::initializer_list<K>>
    Result<void> insert_range(Range&& range, std::span<Entity> ids = {}) {
        constexpr bool owned = !std::is_reference_v<Range> &&
                               !std::ranges::enable_view<std::remove_cvref_t<Range>> &&
                               !std::ranges::enable_borrowed_range<std::remove_cvref_t<Range>>;
        auto next = std::begin(range);
        using Element = std::conditional_t<owned, std::iter_rvalue_reference_t<decltype(next)>,
                                           decltype(*next)>;
        return insert_n(
            static_cast<std::size_t>(std::size(range)),
            [&](std::size_t) {
                K kind = static_cast<Element>(*next);
                ++next;
                return kind;
            },
            ids);
    }

    /// Takes the row out; nothing if there is none with this id.
    std::optional<K> remove(Entity id) {
        store_.expect_idle();
        const std::optional<std::uint32_t> row = store_.row_of(id);
        if (!row) return std::nullopt;
        std::optional<K> taken{take(*row)};
        store_.erase(*row);
        return taken;
    }

    /// Removes every row. Their ids stay dead, and the memory is kept.
    void clear() {
        store_.expect_idle();
        store_.clear();
    }

    /// Removes the rows for which `test` is true, and counts them. It is given the values of the
    /// paths, and rows in which one leads nowhere are kept; with no paths, it is given a
    /// `ConstRow`.
    template <detail::FixedString... Path, class Test>
    std::size_t erase_if(Test&& test) {
        store_.expect_idle();
        const std::size_t before = size();
        if constexpr (check_read<Path...>()) {
            // From the last row down, since erasing one moves only a row that has been tested.
            for (std::uint32_t row = store_.extent(); row-- != 0;) {
                if (Reading<Path...>::matches(store_, row) && ask<Path...>(test, row))
                    store_.erase(row);
            }
        }
        return before - size();
    }

    /// Sorts the rows by `key`, which is given what `erase_if`'s test is and returns something with
    /// a `<`. Equal rows keep their order, and ids stay good. If `key` throws, nothing is changed.
    template <detail::FixedString... Path, class Key>
    Result<void> sort_by(Key&& key) {
        if constexpr (F::stable) {
            static_assert(
                detail::never<Key>,
                "ontic: this family's rows never move, so they can't be sorted; use Dense");
        } else if constexpr (check_read<Path...>()) {
            static_assert(!(detail::Resolve<Path, Root>::filters || ...),
                          "ontic: every row needs a key; remove the ? from this path");
            auto less = [&](std::uint32_t a, std::uint32_t b) -> bool {
                // Nested, because a key may refer to a gathered struct, which lasts only for the
                // call.
                const auto with_first = [&](const auto&... first) {
                    const auto with_second = [&](const auto&... second) {
                        return key(first...) < key(second...);
                    };
                    return ask<Path...>(with_second, b);
                };
                return ask<Path...>(with_first, a);
            };
            return sort_rows(
                [](void* held, std::uint32_t a, std::uint32_t b) {
                    return (*static_cast<decltype(less)*>(held))(a, b);
                },
                &less);
        }
        return {};
    }

    /// Sorts the rows by the value of one path.
    template <detail::FixedString Path>
    Result<void> sort_by() {
        return sort_by<Path>([](const auto& value) -> const auto& { return value; });
    }

    /// Moves each row out to `take(K&&)` or `take(Entity, K&&)`, in order, and leaves the table
    /// empty. After an exception, the rows that were not reached remain.
    template <class Take>
    void drain(Take&& receive) {
        store_.expect_idle();
        std::uint32_t reached = 0;
        const detail::Guard remove_taken{[&] {
            while (reached-- != 0) {
                if (store_.id_at(reached)) store_.erase(reached);
            }
        }};
        const detail::Iteration busy{&store_.iterations};
        while (reached != store_.extent()) {
            const Entity id = store_.id_at(reached);
            if (!id) {
                ++reached;
                continue;
            }
            K kind = take(reached);
            ++reached;
            if constexpr (std::is_invocable_v<Take&, Entity, K&&>) {
                receive(id, std::move(kind));
            } else {
                receive(std::move(kind));
            }
        }
    }
    [[nodiscard]] std::vector<K> drain() {
        std::vector<K> kinds;
        kinds.reserve(size());
        drain([&](K&& kind) { kinds.push_back(std::move(kind)); });
        return kinds;
    }

    /// The ids in storage order: a sized range, which unless the family is stable can be indexed
    /// and converts to a span.
    [[nodiscard]] detail::IdRange<Store> ids() const noexcept {
        return detail::IdRange<Store>{store_};
    }

    /// A whole column, in the order of `ids`. The span is good until the next insert or removal.
    template <detail::FixedString Path>
    [[nodiscard]] auto column() noexcept {
        return span_of<Path, false>();
    }
    template <detail::FixedString Path>
    [[nodiscard]] auto column() const noexcept {
        return span_of<Path, true>();
    }

    [[nodiscard]] std::optional<Row> row(Entity id) noexcept { return row_at<Row, false>(id); }
    [[nodiscard]] std::optional<ConstRow> row(Entity id) const noexcept {
        return row_at<ConstRow, true>(id);
    }

    /// A table is a range of its rows.
    [[nodiscard]] auto begin() noexcept { return rows<Row, false>().begin(); }
    [[nodiscard]] auto end() noexcept { return rows<Row, false>().end(); }
    [[nodiscard]] auto begin() const noexcept { return rows<ConstRow, true>().begin(); }
    [[nodiscard]] auto end() const noexcept { return rows<ConstRow, true>().end(); }

private:
    friend struct detail::TableAccess;

    template <detail::FixedString Path, bool Const = true>
    using Way = typename detail::WithConst<Const, detail::Resolve<Path, Root>>::type;
    template <detail::FixedString... Path>
    using Reading = detail::PathSource<Store, Way<Path>...>;

    template <detail::FixedString... Path>
    static constexpr bool check_read() noexcept {
        return (detail::check_paths<true, Root, false, Path>() && ...);
    }

    ONTIC_INLINE Result<void> make_room(std::string_view verb, std::size_t count) {
        if (store_.iterated()) [[unlikely]] {
            return detail::explain({verb, detail::label_of<K>}, detail::table_is_busy());
        }
        const typename Store::Busy busy{&store_.iterations};
        if (const Result<void> room = store_.reserve(count, count); !room) [[unlikely]] {
            return detail::explain({verb, detail::label_of<K>}, room.error());
        }
        return {};
    }

    /// Copies where a move might throw halfway and spoil the row.
    K take(std::uint32_t row) {
        const typename Store::Busy busy{&store_.iterations};
        constexpr bool moves = std::is_nothrow_move_constructible_v<K> || !Root::copyable;
        return store_.root.template build<moves>(row);
    }

    template <detail::FixedString... Path, class Function>
    auto ask(Function& function, std::uint32_t row) const {
        const detail::Iteration busy{&store_.iterations};
        if constexpr (sizeof...(Path) == 0) {
            return function(WholeRows<true>::template make<ConstRow>(store_, row));
        } else {
            return detail::call_with_loans(
                function,
                detail::Lens<Root, Way<Path>>{store_.root, store_.ids_from(row), row}[0]...);
        }
    }

    Result<void> sort_rows(detail::RowLess less, void* context) {
        const detail::Action action{"sort", detail::label_of<K>};
        if (store_.iterated()) return detail::explain(action, detail::table_is_busy());
        if (size() < 2) return {};
        typename detail::Memory<F::capacity, false>::template Cells<std::uint32_t> room;
        if (!room.grow(size(), 0)) return detail::explain(action, detail::out_of_memory());
        const std::span<std::uint32_t> order{room.at(0), size()};
        detail::order_rows(order, less, context);
        // Each cycle of the permutation carries its first row along to its place.
        const typename Store::Busy busy{&store_.iterations};
        for (std::uint32_t first = 0; first != order.size(); ++first) {
            std::uint32_t row = first;
            while (order[row] != first) {
                store_.swap_rows(row, order[row]);
                row = std::exchange(order[row], row);
            }
            order[row] = row;
        }
        return {};
    }

    template <detail::FixedString Path, bool Const>
    auto span_of() const noexcept {
        if constexpr (check_read<Path>()) {
            using Column = detail::Lens<Root, Way<Path, Const>>;
            static_assert(
                Column::contiguous && !F::stable,
                "ontic: these values don't lie side by side; name a whole column of a table that "
                "isn't stable, whose type moves without throwing, or use each_block");
            using Value = std::remove_reference_t<decltype(std::declval<Column>()[0])>;
            if (empty()) return std::span<Value>{};
            return std::span<Value>{std::addressof(Column{store_.root, store_.ids_from(0), 0}[0]),
                                    size()};
        } else {
            return std::span<int>{};
        }
    }

    template <class View, bool Const>
    detail::PathRange<View, WholeRows<Const>> rows() const noexcept {
        return detail::PathRange<View, WholeRows<Const>>{store_};
    }

    template <class View, bool Const>
    std::optional<View> row_at(Entity id) const noexcept {
        const std::optional<std::uint32_t> found = store_.row_of(id);
        if (!found) return std::nullopt;
        return WholeRows<Const>::template make<View>(store_, *found);
    }

    Store store_;
    bool enrolled_ = false;
};

} // namespace ontic
