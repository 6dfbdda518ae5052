#pragma once

#include <ontic/adapters/bridge/abi.hpp>
#include <ontic/adapters/bridge/foreign_type.hpp>
#include <ontic/backend/context.hpp>
#include <ontic/backend/functions.hpp>
#include <ontic/core/result.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

// The part of a Rust backend that knows no component's type.

namespace ontic::detail {

/// What one component is in one world.
struct ForeignColumn {
    /// One leaf of a conversion's Native, and where it lies in a cell.
    struct Move {
        std::size_t native;
        std::size_t cell;
        std::size_t size;
    };

    [[nodiscard]] bool known() const noexcept { return stored.token != abi::no_component; }
    /// Unless it is converted. The engine has no room for every plain type, so any may be boxed.
    [[nodiscard]] ONTIC_INLINE void* value(std::byte* cell) const noexcept {
        return stored.boxed ? as<abi::BoxCell>(cell).value : cell;
    }
    void read(const std::byte* cell, void* native) const noexcept;
    void write(const void* native, std::byte* cell) const noexcept;

    const ForeignType* type = nullptr;
    const std::shared_ptr<void>* backend = nullptr; ///< See `Connection::lent_backend`.
    abi::Stored stored;
    std::vector<Move> moves;
    Result<void> fault; ///< Why it can't be used. It isn't `known` then.
    ForeignColumn* next = nullptr;
};

class Connection {
public:
    /// A world that was given is dropped with this. Precondition: `handle` has passed `check`.
    explicit Connection(bridge::Handle* handle);
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    /// Whether `handle` is a world of that engine, from a crate of this version.
    static Result<void> check(const bridge::Handle* handle, std::string_view engine) noexcept;

    /// Safe on several threads at once. The first use of a type compares it with its binding.
    [[nodiscard]] ONTIC_INLINE ForeignColumn& column(const ForeignType& type) {
        ForeignColumn* first = bucket(*type.type).load(std::memory_order_acquire);
        return first != nullptr && first->type == &type ? *first : search(type);
    }

    /// The same for a type that is about to be stored, which the engine is told of if need be.
    [[nodiscard]] ONTIC_INLINE Result<const ForeignColumn*>
    column_to_store(const ForeignType& type) {
        ForeignColumn& found = column(type);
        if (!found.known()) [[unlikely]] {
            if (Result<void> declared = declare(found); !declared) return declared.error();
        }
        return &found;
    }

    /// Describes a component that has no typed code. Safe on several threads at once.
    [[nodiscard]] const ForeignType& foreign(const ComponentType& type);

    /// The first binding that hasn't matched.
    [[nodiscard]] Result<void> status() const;

    [[nodiscard]] ONTIC_INLINE std::byte* find(Entity entity, const ForeignColumn& of,
                                               bool writes) const noexcept {
        return of.known() ? api_->find(handle_, entity.bits(), of.stored.token, writes) : nullptr;
    }

    // These call the function of the same name in abi::Api.
    Result<void> spawn(abi::Spawn& job);
    Result<void> insert(Entity entity, const abi::Part& part, bool& taken);
    Result<void> remove(Entity entity, const ForeignColumn& of);
    Result<void> despawn(Entity entity);
    Result<void> set_parent(Entity child, Entity parent, std::size_t position);
    /// Calls `other_components`.
    void for_each_other(std::span<const std::uint64_t> known, const NameVisitor& visit) const;

    [[nodiscard]] const abi::Api& api() const noexcept { return *api_; }
    [[nodiscard]] bridge::Handle* handle() const noexcept { return handle_; }

    Context context;
    /// For a lent world, the backend that this is part of, until Rust releases it.
    std::shared_ptr<void> lent_backend;

private:
    struct Known;

    ONTIC_INLINE std::atomic<ForeignColumn*>& bucket(const TypeInfo& type) noexcept {
        return buckets_[type.signature % buckets_.size()];
    }
    ForeignColumn* find_column(const TypeInfo& type, abi::Form form) noexcept;
    ForeignColumn& search(const ForeignType& type);
    Result<void> declare(ForeignColumn& column);

    bridge::Handle* handle_;
    const abi::Api* api_;
    /// Lists that only grow, at the front, so that they are read without a lock.
    std::array<std::atomic<ForeignColumn*>, 256> buckets_ = {};
    std::unique_ptr<Known> known_;
};

} // namespace ontic::detail
