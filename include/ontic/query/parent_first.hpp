#pragma once

#include <ontic/core/detail/hash_table.hpp>
#include <ontic/ops/detail/tree.hpp>
#include <ontic/query/detail/rows.hpp>

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <type_traits>
#include <utility>
#include <vector>

// A query in which every entity comes after its ancestors.
//
// Rows without a parent are passed on as they come. The others are put aside, and then handed out
// by walking each of their trees once.

namespace ontic {

namespace detail {

/// Gives back rows that were put aside, numbered from 0, tree by tree and depth first.
class TreeOrder {
public:
    TreeOrder(Tree tree, std::pmr::memory_resource* memory) noexcept
        : tree_(tree), entities_(memory), waiting_(memory), walk_(memory) {}

    void add(Entity entity) { entities_.push_back(entity); }

    /// False at the end. Nothing may be added after the first call.
    bool next(std::size_t& row);

private:
    Tree tree_;
    std::pmr::vector<Entity> entities_;
    HashTable waiting_;
    std::size_t unplaced_ = 0; ///< All rows before this one have been given.
    Tree::Walk walk_;
    bool indexed_ = false;
};

template <class B, class Inner, class... Terms>
class ParentFirstCursor {
public:
    static constexpr bool single_pass = true;

    ParentFirstCursor() = default;
    ParentFirstCursor(B& backend, Inner&& inner, std::pmr::memory_resource* memory)
        : shared_(std::allocate_shared<Shared>(std::pmr::polymorphic_allocator<>{memory}, backend,
                                               std::move(inner), memory)) {}

    template <class Take>
    bool next(Take&& take) {
        Shared& shared = *shared_;
        shared.copies.close(shared.backend);
        bool taken = false;
        const auto sort = [&](std::size_t count, const IdOf<B>* ids,
                              typename Terms::Pointer... first, const Parent* parents) {
            taken = parents == nullptr;
            if (taken) return take(count, ids, first...);
            for (std::size_t row = 0; row != count; ++row) {
                shared.rows.push_back({ids + row, {{in_row<Terms>(first, row)}...}});
                shared.order.add(Ids<B>::to_entity(shared.backend, ids[row]));
            }
        };
        while (!taken && shared.sorting) shared.sorting = shared.inner.next(sort);
        std::size_t number = 0;
        if (taken || !shared.order.next(number)) return taken;
        const Row& row = shared.rows[number];
        row.pointers.apply([&](auto... pointer) {
            shared.copies.reopen(shared.backend, row.id, take, pointer...);
        });
        return true;
    }

private:
    struct Row {
        const IdOf<B>* id;
        Pack<typename Terms::Pointer...> pointers;
    };
    struct Shared {
        Shared(B& target, Inner rest, std::pmr::memory_resource* memory)
            : backend(target), inner(std::move(rest)), rows(memory), order(Tree{target}, memory) {}
        Shared(const Shared&) = delete;
        Shared& operator=(const Shared&) = delete;
        ~Shared() { copies.close(backend); }

        B& backend;
        Inner inner;
        bool sorting = true;
        std::pmr::vector<Row> rows;
        TreeOrder order;
        RowCells<B, Terms...> copies;
    };

    std::shared_ptr<Shared> shared_;
};

/// A selection that reorders another; see rows.hpp.
template <class Inner = Everything>
struct ParentFirst {
    using IsSelection = void;

    template <class... Terms, class B>
    auto open(B& backend) const {
        auto rows = inner.template open<Terms..., Term<const Parent, Match::maybe>>(backend);
        return ParentFirstCursor<B, decltype(rows), Terms...>{
            backend, std::move(rows),
            memory != nullptr ? memory : std::pmr::get_default_resource()};
    }

    template <class... Terms, class B, class Take>
    void visit(B& backend, Take& take) const {
        visit_cursor<Terms...>(open<Terms...>(backend), take);
    }

    [[nodiscard]] std::uint64_t stamp() const noexcept { return inner.stamp(); }

    Inner inner = {};
    std::pmr::memory_resource* memory = nullptr;
};

} // namespace detail

/// Given after the backend to `each`, `each_block` or `query`, visits the entities without a parent
/// first, and then each tree's others depth first, children in their order.
inline constexpr detail::ParentFirst<> parent_first{};

} // namespace ontic
