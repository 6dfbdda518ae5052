#pragma once

#include <ontic/query/batch.hpp>
#include <ontic/query/detail/rows.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

// A query's runs, put in a list, so that they can be used in any order and without knowing the
// backend.

namespace ontic::detail {

/// Sees to a term's values until the list has been used. Most need nothing.
template <class B, class T>
struct Kept {
    ONTIC_INLINE static typename T::Pointer keep(B& /*backend*/, const IdOf<B>* /*ids*/,
                                                 std::size_t /*count*/,
                                                 typename T::Pointer first) noexcept {
        return first;
    }
    static void finish(B& /*backend*/, std::uint64_t /*stamp*/) noexcept {}
};

/// A component without an address comes one row at a time, as a copy that has to be made to last.
template <class B, class T>
    requires copied<B, T>
struct Kept<B, T> {
    using C = typename T::Component;

    typename T::Pointer keep(B& backend, const IdOf<B>* id, std::size_t /*count*/,
                             typename T::Pointer value) {
        if (value == nullptr) return nullptr;
        Copy<B, T>& copy = copies.emplace_back();
        C* kept = copy.join(backend, *id);
        if (kept == nullptr) kept = copy.open(backend, *id, backend, *id, C(*value));
        copy.make_lasting();
        return kept;
    }
    void finish(B& /*backend*/, std::uint64_t /*stamp*/) noexcept {
        for (Copy<B, T>& copy : copies) copy.close();
        copies.clear();
    }

    std::vector<Copy<B, T>> copies;
};

template <class B, class T>
    requires announced<B, T>
struct Kept<B, T> {
    typename T::Pointer keep(B& /*backend*/, const IdOf<B>* ids, std::size_t count,
                             typename T::Pointer first) {
        if (first != nullptr) runs.emplace_back(ids, count);
        return first;
    }
    void finish(B& backend, std::uint64_t stamp) noexcept {
        for (const auto& [ids, count] : runs) announce<T>(backend, ids, count, stamp);
        runs.clear();
    }

    std::vector<std::pair<const IdOf<B>*, std::size_t>> runs;
};

/// It keeps its memory from one use to the next. A query must be running on the backend throughout
/// each.
template <class B, class S, class... P>
class Gathered {
public:
    void gather(B& backend, const S& selection) {
        finish(backend);
        cursor_.emplace(open_silently<TermOf<P>...>(backend, selection));
        stamp_ = selection.stamp();
        const auto note = [&](std::size_t count, const IdOf<B>* ids,
                              typename TermOf<P>::Pointer... first) {
            const Entity* entities = nullptr;
            if constexpr (std::is_same_v<IdOf<B>, Entity>) {
                entities = ids;
            } else {
                for (std::size_t row = 0; row != count; ++row)
                    converted_.push_back(Ids<B>::to_entity(backend, ids[row]));
            }
            kept_.apply([&](auto&... term) {
                runs_.push_back({count, entities, {{term.keep(backend, ids, count, first)}...}});
            });
            rows_ += count;
        };
        while (cursor_->next(note)) {
        }
        if constexpr (!std::is_same_v<IdOf<B>, Entity>) {
            const Entity* next = converted_.data();
            for (BatchRun<P...>& run : runs_) run.entities = std::exchange(next, next + run.count);
        }
    }

    [[nodiscard]] std::span<const BatchRun<P...>> runs() const noexcept { return runs_; }
    [[nodiscard]] std::size_t rows() const noexcept { return rows_; }

    /// Writes back what was copied, and tells the backend what there was write access to.
    void finish(B& backend) noexcept {
        kept_.apply([&](auto&... term) { (term.finish(backend, stamp_), ...); });
        cursor_.reset();
        runs_.clear();
        converted_.clear();
        rows_ = 0;
    }

private:
    std::optional<decltype(open_silently<TermOf<P>...>(std::declval<B&>(),
                                                       std::declval<const S&>()))>
        cursor_;
    Pack<Kept<B, TermOf<P>>...> kept_;
    std::vector<BatchRun<P...>> runs_;
    std::vector<Entity> converted_;
    std::size_t rows_ = 0;
    std::uint64_t stamp_ = 0;
};

} // namespace ontic::detail
