#pragma once

#include <ontic/ops/operations.hpp>
#include <ontic/query/detail/copies.hpp>
#include <ontic/query/detail/cursor.hpp>
#include <ontic/query/detail/terms.hpp>
#include <ontic/type/detail/equality.hpp>

#include <memory>
#include <optional>
#include <utility>

// What a query is given in place of a stored value. Each casts `stored` to its term's type, which
// is sound because the cursor gives it values of that term.

namespace ontic::detail {

template <class B, class Loan>
RowLoan* make_loan(const QueryTerm& /*term*/, void* backend, std::pmr::memory_resource& memory) {
    return ontic::make_in<Loan>(memory, *static_cast<B*>(backend));
}

/// A component without an address, from the adapter's `read`.
template <class B, class T>
class CopyLoan final : public RowLoan {
    using C = typename T::Component;

public:
    explicit CopyLoan(B& backend) noexcept : backend_(backend) {}

    void* begin(Entity entity, void* stored) override {
        void* value = read(entity, stored);
        if constexpr (Raw<B>::template has_copies<C>) {
            const IdOf<B> id = Ids<B>::to_id(entity);
            if (value == nullptr) return nullptr;
            return newest_value(backend_, id,
                                shared_.open(backend_, id, backend_, id, *std::move(value_)));
        }
        return value;
    }
    void* read(Entity entity, void* stored) override {
        value_.reset();
        if (auto found = Raw<B>::template peek<C>(backend_, Ids<B>::to_id(entity)))
            return std::addressof(value_.emplace(*std::move(found)));
        return is_share<C> ? stored : nullptr; // That is then the world's.
    }
    void keep() override { shared_.make_lasting(); }
    void end() noexcept override { shared_.close(); }

private:
    B& backend_;
    std::optional<C> value_;
    Copy<B, T> shared_;
};

/// A component that can't be replaced in place, and whose newest value may be in the queue.
template <class B, class C>
class NewestLoan final : public RowLoan {
public:
    explicit NewestLoan(B& backend) noexcept : backend_(backend) {}

    void* begin(Entity entity, void* stored) override {
        return newest_value(backend_, Ids<B>::to_id(entity), static_cast<C*>(stored));
    }

private:
    B& backend_;
};

/// An entity share that a query writes. The backend is only asked to read it. Each row is lent a
/// copy, and one that comes back changed is set on that entity when the outermost query ends.
template <class B, class C>
class ShareLoan final : public RowLoan {
public:
    explicit ShareLoan(B& backend) noexcept : backend_(backend) {}

    void* begin(Entity entity, void* stored) override {
        id_ = Ids<B>::to_id(entity);
        // An earlier query under the same outer one may have written it, and that is not to be
        // lost.
        const C* written = written_share<C>(backend_, id_);
        before_ = written != nullptr ? written : static_cast<const C*>(stored);
        return std::addressof(copy_.emplace(*before_));
    }

    void end() noexcept override {
        if (!copy_) return;
        const Result<void> queued = catch_all([&]() -> Result<void> {
            if (detail::same_value(*copy_, *before_)) return {};
            ChangeQueue* queue = Deferral<B>::queue(backend_);
            if (queue == nullptr) return explain(set_action<C>, out_of_memory());
            return queue->push_write(set_change<B, C>, entity(), std::addressof(*copy_));
        });
        if (!queued) report_skipped<B>(&backend_, entity(), queued.error());
        copy_.reset();
    }

private:
    [[nodiscard]] Entity entity() const noexcept { return Ids<B>::to_entity(backend_, id_); }

    B& backend_;
    IdOf<B> id_ = Ids<B>::to_id(Entity{});
    const C* before_ = nullptr;
    std::optional<C> copy_;
};

} // namespace ontic::detail
