#pragma once

#include <ontic/adapters/bridge/cell.hpp>
#include <ontic/query/detail/loans.hpp>

#include <cstddef>
#include <cstring>
#include <memory>

// Queries on a Rust world.

namespace ontic::detail {

/// The current row's value of a converted component, which is written back if it has changed.
template <class Engine, class T>
class ConvertedValue {
    using C = typename T::Component;

public:
    ConvertedValue(const ForeignColumn& column, std::byte* cell)
        : value_(ConvertedCell<Engine, C>::read(column, cell)), column_(column), cell_(cell) {
        if constexpr (compares) std::memcpy(before_, std::addressof(value_), sizeof(C));
    }
    ConvertedValue(const ConvertedValue&) = delete;
    ConvertedValue& operator=(const ConvertedValue&) = delete;
    ~ConvertedValue() noexcept(false) {
        if constexpr (T::written) {
            // A conversion may round, so what was only looked at is left alone.
            const void* now = std::addressof(value_);
            if (compares && std::memcmp(before_, now, sizeof(C)) == 0) return;
            ConvertedCell<Engine, C>::write(column_, cell_, now, false);
        }
    }

    [[nodiscard]] C* get() noexcept { return std::addressof(value_); }

private:
    static constexpr bool compares = T::written && std::is_trivially_copyable_v<C>;

    C value_;
    std::byte before_[sizeof(C)] = {};
    const ForeignColumn& column_;
    std::byte* cell_;
};

/// Lends a ConvertedValue of the cell that the source gives.
template <class B, class Engine, class T>
class ConvertedLoan final : public RowLoan {
    using C = typename T::Component;

public:
    explicit ConvertedLoan(B& backend)
        : backend_(backend), column_(Adapter<B>::template column_of<C>(backend)) {}

    void* begin(Entity entity, void* stored) override {
        if (is_share<C> && !Raw<B>::template has<C>(backend_, entity))
            return stored; // The world's.
        return copy_.open(backend_, entity, column_, static_cast<std::byte*>(stored));
    }
    void keep() override { copy_.make_lasting(); }
    void end() noexcept override { copy_.close(); }

private:
    B& backend_;
    const ForeignColumn& column_;
    Copy<B, T, ConvertedValue<Engine, T>> copy_;
};

/// Each term's `native` is its ForeignType. `reserved` tells the handle of a queued spawn.
BlockSource& open_foreign_blocks(Connection& connection, const QueryRequest& request,
                                 bool (*reserved)(void* backend, Entity entity),
                                 std::pmr::memory_resource& memory);

} // namespace ontic::detail
