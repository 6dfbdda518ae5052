#include <ontic/core/guard.hpp>
#include <ontic/world/pool_store.hpp>

#include <algorithm>
#include <functional>
#include <utility>

namespace ontic::detail {

namespace {

using Allocator = std::pmr::polymorphic_allocator<>;

std::uint64_t slot_of(const StoredType& type, std::uint64_t hash) noexcept {
    return combine(type.order, hash);
}
std::uint64_t slot_of(OwnerId owner) noexcept { return mix(static_cast<std::uint64_t>(owner)); }

template <class Range, class Value>
std::uint64_t slot_of(const Archetype& archetype, const Range& key, Value value_in) noexcept {
    std::uint64_t hash = slot_of(owner_of(archetype.id));
    for (const auto& item : key)
        hash = combine(hash, reinterpret_cast<std::uintptr_t>(std::invoke(value_in, item)));
    return hash;
}

/// A SharedValue and its value, as one allocation.
struct Block {
    explicit Block(const ShareInfo& info) noexcept
        : alignment(std::max(info.alignment, alignof(SharedValue))),
          offset((sizeof(SharedValue) + alignment - 1) / alignment * alignment),
          bytes(offset + info.size) {}

    std::size_t alignment;
    std::size_t offset;
    std::size_t bytes;
};

} // namespace

SharedValue* Pool::value_of(const StoredType* type) const noexcept {
    for (const Membership& member : key) {
        if (member.value->type == type) return member.value;
    }
    return nullptr;
}

PoolStore::PoolStore(std::pmr::memory_resource* memory) noexcept
    : values_(memory), by_key_(memory), by_id_(memory), key_(memory), memory_(memory) {}

SharedValue* PoolStore::find(bool thorough, const StoredType& type, const void* value,
                             IdentityHash hash) const {
    const auto same = type.info.share->same;
    const HashTable::Entry* known =
        values_.find(slot_of(type, hash.state), [&](const HashTable::Entry& entry) {
            return entry.key == &type &&
                   same(static_cast<const SharedValue*>(entry.value)->data, value);
        });
    if (known != nullptr) return static_cast<SharedValue*>(known->value);
    if (hash.guessed &&
        (thorough || type.hash_misleads || type.value_count <= IdentityHash::checked_values)) {
        for (SharedValue* stored = type.newest_value; stored != nullptr; stored = stored->older) {
            if (same(stored->data, value)) return stored;
        }
    }
    return nullptr;
}

SharedValue& PoolStore::acquire(StoredType& type, void* value, IdentityHash hash) {
    SharedValue* stored = find(false, type, value, hash);
    if (stored == nullptr) {
        values_.reserve_one();
        const Block block{*type.info.share};
        auto* bytes = static_cast<std::byte*>(memory_->allocate(block.bytes, block.alignment));
        Guard unused{[&] { memory_->deallocate(bytes, block.bytes, block.alignment); }};
        type.info.share->construct(bytes + block.offset, value);
        unused.dismiss();
        stored = ::new (bytes) SharedValue{&type, bytes + block.offset, hash.state};
        stored->older = std::exchange(type.newest_value, stored);
        if (stored->older != nullptr) stored->older->newer = stored;
        ++type.value_count;
        values_.insert(slot_of(type, hash.state), &type, stored);
    }
    type.hash_misleads = type.hash_misleads || stored->hash != hash.state;
    ++stored->users;
    return *stored;
}

void PoolStore::release(SharedValue& value) noexcept {
    if (--value.users != 0) return;
    StoredType& type = *value.type;
    (value.newer != nullptr ? value.newer->older : type.newest_value) = value.older;
    if (value.older != nullptr) value.older->newer = value.newer;
    --type.value_count;
    values_.erase(slot_of(type, value.hash), &value);
    type.info.share->destroy(value.data);
    const Block block{*type.info.share};
    memory_->deallocate(&value, block.bytes, block.alignment);
}

Pool* PoolStore::find(OwnerId owner) const noexcept {
    const HashTable::Entry* known = by_id_.find(slot_of(owner));
    return known != nullptr ? static_cast<Pool*>(known->value) : nullptr;
}

Pool& PoolStore::with(Archetype& archetype, std::span<SharedValue* const> values) {
    key_.assign(values.begin(), values.end());
    return with_key(archetype);
}

Pool& PoolStore::like(const Pool& model, Archetype& archetype, const StoredType& type,
                      SharedValue* value) {
    if (model.key.empty() && value == nullptr) return archetype.plain;
    key_.assign(1, value);
    for (const Membership& member : model.key) {
        if (member.value->type != &type) key_.push_back(member.value);
    }
    return with_key(archetype);
}

Pool& PoolStore::with_key(Archetype& archetype) {
    std::erase(key_, nullptr);
    if (key_.empty()) return archetype.plain;
    std::ranges::sort(key_, {}, [](const SharedValue* value) { return value->type->order; });
    const std::uint64_t slot = slot_of(archetype, key_, std::identity{});
    const HashTable::Entry* known = by_key_.find(slot, [&](const HashTable::Entry& entry) {
        return entry.key == &archetype &&
               std::ranges::equal(static_cast<const Pool*>(entry.value)->key, key_, {},
                                  &Membership::value);
    });
    if (known != nullptr) return *static_cast<Pool*>(known->value);

    by_key_.reserve_one();
    by_id_.reserve_one();
    Pool fresh{archetype, PoolId{make_owner(OwnerSort::keyed_pool, pools_made_)}, memory_};
    fresh.key.reserve(key_.size());
    Pool& pool = *Allocator{memory_}.new_object<Pool>(std::move(fresh));
    ++pools_made_;
    for (SharedValue* value : key_) {
        Membership& member = pool.key.emplace_back(Membership{value, &pool, value->last, nullptr});
        (value->last != nullptr ? value->last->next : value->first) = &member;
        value->last = &member;
        ++value->users;
    }
    pool.previous = std::exchange(archetype.last_pool, &pool);
    pool.previous->next = &pool;
    by_key_.insert(slot, &archetype, &pool);
    by_id_.insert(slot_of(owner_of(pool.id)), nullptr, &pool);
    return pool;
}

void PoolStore::free(Pool& pool) noexcept {
    by_key_.erase(slot_of(*pool.archetype, pool.key, &Membership::value), &pool);
    by_id_.erase(slot_of(owner_of(pool.id)), &pool);
    pool.previous->next = pool.next;
    (pool.next != nullptr ? pool.next->previous : pool.archetype->last_pool) = pool.previous;
    for (const Membership& member : pool.key) {
        (member.previous != nullptr ? member.previous->next : member.value->first) = member.next;
        (member.next != nullptr ? member.next->previous : member.value->last) = member.previous;
    }
    // Only now, since a value's destructor may look at the World.
    for (const Membership& member : pool.key) release(*member.value);
    Allocator{memory_}.delete_object(&pool);
}

} // namespace ontic::detail
