#pragma once

#include <ontic/core/detail/hash_table.hpp>
#include <ontic/type/detail/equality.hpp>
#include <ontic/world/detail/layout.hpp>

#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

namespace ontic::detail {

/// The distinct values of a World's entity shares, and the pools that they are the keys of. Making
/// or freeing either takes constant time, however many there are.
///
/// The members that make something throw what the allocator or the user's code throws, and then
/// have made nothing. All but the lookups run the user's code, so the lock must be held.
class PoolStore {
public:
    explicit PoolStore(std::pmr::memory_resource* memory) noexcept;

    /// The stored value that is the same as `value`, or null. A guessed hash may be trusted.
    [[nodiscard]] SharedValue* find(const StoredType& type, const void* value,
                                    IdentityHash hash) const;

    /// Counts one more user of that value, and moves from `value` if it is the first.
    SharedValue& acquire(StoredType& type, void* value, IdentityHash hash);
    void release(SharedValue& value) noexcept;

    /// The pool with a key that has this id, or null.
    [[nodiscard]] Pool* find(OwnerId owner) const noexcept;

    /// The archetype's pool for these values, in any order; nulls are passed over.
    Pool& with(Archetype& archetype, std::span<SharedValue* const> values);

    /// The archetype's pool for the key of `model`, but with `value`, or nothing, for `type`.
    Pool& like(const Pool& model, Archetype& archetype, const StoredType& type, SharedValue* value);

    /// Precondition: it has a key, and no chunks.
    void free(Pool& pool) noexcept;

    void shrink_to_fit();

    // The rest is for restoring. It goes by identity, since values that are the same may differ.

    [[nodiscard]] SharedValue* find(const ValueId& id) const noexcept;
    /// Counts one more user of that very value, which is made again from `copy` if it is gone.
    SharedValue& acquire(const ValueId& id, const Lifetime& lifetime, const void* copy);
    static void make_newest(SharedValue& value) noexcept;

    /// Lets another pool have this one's id. This and the next pass over a pool without a key.
    void take_id(Pool& pool) noexcept;
    /// Lists it last everywhere, and under the id that it has now. Precondition: `take_id`.
    void make_newest(Pool& pool) noexcept;

    /// The number in the next pool's id.
    [[nodiscard]] std::uint64_t made() const noexcept { return pools_made_; }
    void set_made(std::uint64_t count) noexcept { pools_made_ = count; }

private:
    template <class Construct>
    SharedValue& make(const ValueId& id, Construct&& construct);
    Pool& with_key(Archetype& archetype);

    HashTable values_;
    HashTable by_key_;
    HashTable by_id_;
    std::pmr::vector<SharedValue*> key_; ///< The one being looked for.
    std::uint64_t pools_made_ = 0;
    std::uint64_t values_made_ = 0;
    std::pmr::memory_resource* memory_;
};

} // namespace ontic::detail
