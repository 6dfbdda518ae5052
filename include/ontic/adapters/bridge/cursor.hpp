#pragma once

#include <ontic/adapters/bridge/cell.hpp>
#include <ontic/ops/operations.hpp>
#include <ontic/query/detail/copies.hpp>

#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

// Queries on a Rust world. Rust is asked for each table in turn, which is one run unless a fetched
// component is boxed or converted. Then its rows are stepped through on this side.

namespace ontic::detail {

/// The current row's value of a converted component, which is written back if it has changed.
template <class Engine, class T>
class ConvertedValue {
    using C = typename T::Component;

public:
    ConvertedValue(const ForeignColumn& column, std::byte* cell)
        : value_(ForeignCell<Engine, C>::read(column, cell)), column_(column), cell_(cell) {
        if constexpr (compares) std::memcpy(before_, std::addressof(value_), sizeof(C));
    }
    ConvertedValue(const ConvertedValue&) = delete;
    ConvertedValue& operator=(const ConvertedValue&) = delete;
    ~ConvertedValue() noexcept(false) {
        if constexpr (T::written) {
            // A conversion may round, so what was only looked at is left alone.
            const void* now = std::addressof(value_);
            if (compares && std::memcmp(before_, now, sizeof(C)) == 0) return;
            ForeignCell<Engine, C>::replace(column_, cell_, value_);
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

template <class B, class Engine, class Positions, class... Terms>
class ForeignCursor;

template <class B, class Engine, std::size_t... I, class... Terms>
class ForeignCursor<B, Engine, std::index_sequence<I...>, Terms...> {
    template <class T>
    static constexpr bool converts = [] {
        if constexpr (T::fetched) return Converted<Engine, typename T::Component>;
        return false;
    }();

public:
    static constexpr bool single_pass = (converts<Terms> || ...);

    ForeignCursor() = default;
    ForeignCursor(B& backend, Connection& connection)
        : backend_(&backend), connection_(&connection), in_world_{column_of<Terms>(connection)...},
          terms_{term_of<Terms>(in_world_[I])...} {
        if constexpr (single_pass) shared_ = std::make_shared<Shared>();
    }

    template <class Take>
    ONTIC_INLINE bool next(Take&& take) {
        if constexpr (single_pass) shared_->close();
        if (row_ == rows_.count && !next_table()) return false;
        const bool stepwise =
            single_pass ||
            ((Terms::fetched && cells_[I] != nullptr && in_world_[I]->stored.boxed) || ...);
        const std::size_t row = std::exchange(row_, stepwise ? row_ + 1 : rows_.count);
        // Sound: an Entity is its bits, which are those of the engine's own.
        take(row_ - row, reinterpret_cast<const Entity*>(rows_.entities) + row,
             pointer<I, Terms>(row)...);
        return true;
    }

private:
    struct NoValue {
        static void close() noexcept {}
    };

    struct Shared {
        void close() noexcept {
            values.apply([](auto&... value) { (value.close(), ...); });
        }

        Pack<std::conditional_t<converts<Terms>, Copy<B, Terms, ConvertedValue<Engine, Terms>>,
                                NoValue>...>
            values = {};
        std::vector<std::vector<std::uint64_t>> bare;
    };

    template <class T>
    static const ForeignColumn* column_of([[maybe_unused]] Connection& connection) {
        if constexpr (T::match == Match::any) {
            return nullptr;
        } else {
            return &connection.column(foreign_type<Engine, typename T::Component>);
        }
    }

    template <class T>
    static abi::Term term_of(const ForeignColumn* column) noexcept {
        if (column == nullptr) return {};
        return {column->stored.token,
                T::required                  ? abi::Presence::required
                : T::match == Match::without ? abi::Presence::excluded
                                             : abi::Presence::optional,
                T::written};
    }

    bool next_table() {
        do {
            row_ = rows_.count = 0;
            if (!connection_->api().next_table(connection_->handle(),
                                               {terms_.data(), sizeof...(Terms)}, false, &position_,
                                               &rows_, cells_.data()))
                return false;
            if (rows_.bare) keep_bare();
        } while (rows_.count == 0);
        return true;
    }

    /// The handle of a queued spawn is such an entity: it moves their list, and isn't to be
    /// visited.
    void keep_bare() {
        if (!shared_) shared_ = std::make_shared<Shared>();
        auto& kept = shared_->bare.emplace_back(rows_.entities, rows_.entities + rows_.count);
        std::erase_if(kept, [&](std::uint64_t bits) {
            return Deferral<B>::reserved(*backend_, Entity::from_bits(bits));
        });
        rows_ = {kept.data(), kept.size(), true};
    }

    template <std::size_t Position, class T>
    ONTIC_INLINE typename T::Pointer pointer([[maybe_unused]] std::size_t row) {
        if constexpr (T::fetched) {
            if (!T::required && cells_[Position] == nullptr) return nullptr;
            const ForeignColumn& column = *in_world_[Position];
            std::byte* const cell = cells_[Position] + row * column.stored.size;
            if constexpr (converts<T>) {
                return at<Position>(shared_->values)
                    .open(*backend_, Entity::from_bits(rows_.entities[row]), column, cell);
            } else {
                return ForeignCell<Engine, typename T::Component>::address(column, cell);
            }
        } else {
            return nullptr;
        }
    }

    B* backend_ = nullptr;
    Connection* connection_ = nullptr;
    // One place more than there are terms, so that each array has an address.
    std::array<const ForeignColumn*, sizeof...(Terms) + 1> in_world_ = {};
    std::array<abi::Term, sizeof...(Terms) + 1> terms_ = {};
    std::array<std::byte*, sizeof...(Terms) + 1> cells_ = {};
    std::uint64_t position_ = 0;
    abi::TableView rows_;
    std::size_t row_ = 0;
    std::shared_ptr<Shared> shared_;
};

} // namespace ontic::detail
