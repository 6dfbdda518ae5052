#include "core/headed_block.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/world/detail/pool_store.hpp>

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
    std::uint64_t hash = mix(reinterpret_cast<std::uintptr_t>(&archetype));
    for (const auto& item : key)
        hash = combine(hash, reinterpret_cast<std::uintptr_t>(std::invoke(value_in, item)));
    return hash;
}

using ValueBlock = HeadedBlock<SharedValue>;

void link(SharedValue& value) noexcept {
    value.newer = nullptr;
    value.older = std::exchange(value.type->newest_value, &value);
    if (value.older != nullptr) value.older->newer = &value;
}

void unlink(SharedValue& value) noexcept {
    (value.newer != nullptr ? value.newer->older : value.type->newest_value) = value.older;
    if (value.older != nullptr) value.older->newer = value.newer;
}

/// Lists a pool last in its archetype, and with each of its values.
void link(Pool& pool) noexcept {
    for (Membership& member : pool.key) {
        member.next = nullptr;
        member.previous = std::exchange(member.value->last, &member);
        (member.previous != nullptr ? member.previous->next : member.value->first) = &member;
    }
    pool.next = nullptr;
    pool.previous = std::exchange(pool.archetype->last_pool, &pool);
    pool.previous->next = &pool;
}

void unlink(Pool& pool) noexcept {
    pool.previous->next = pool.next;
    (pool.next != nullptr ? pool.next->previous : pool.archetype->last_pool) = pool.previous;
    for (const Membership& member : pool.key) {
        (member.previous != nullptr ? member.previous->next : member.value->first) = member.next;
        (member.next != nullptr ? member.next->previous : member.value->last) = member.previous;
    }
}

} // namespace

SharedValue* Pool::value_of(const StoredType* type) const noexcept {
    for (const Membership& member : key) {
        if (member.value->type == type) return member.value;
    }
    return nullptr;
}

PoolStore::PoolStore(std::pmr::memory_resource* memory) noexcept
    : values_(memory), by_key_(memory), by_id_(memory), key_(memory), memory_(memory) {}

SharedValue* PoolStore::find(const StoredType& type, const void* value, IdentityHash hash) const {
    const auto same = type.info.same;
    const HashTable::Entry* known =
        values_.find(slot_of(type, hash.state), [&](const HashTable::Entry& entry) {
            return entry.key == &type &&
                   same(static_cast<const SharedValue*>(entry.value)->data, value);
        });
    if (known != nullptr) return static_cast<SharedValue*>(known->value);
    std::size_t left = hash.checks(type.value_count, type.hash_misleads);
    for (SharedValue* stored = type.newest_value; stored != nullptr && left != 0;
         stored = stored->older, --left) {
        if (same(stored->data, value)) return stored;
    }
    return nullptr;
}

SharedValue* PoolStore::find(const ValueId& id) const noexcept {
    const HashTable::Entry* known =
        values_.find(slot_of(*id.type, id.hash), [&](const HashTable::Entry& entry) {
            return static_cast<const SharedValue*>(entry.value)->serial == id.serial;
        });
    return known != nullptr ? static_cast<SharedValue*>(known->value) : nullptr;
}

template <class Construct>
SharedValue& PoolStore::make(const ValueId& id, Construct&& construct) {
    values_.reserve_one();
    const ValueBlock block{*id.type->info.lifetime};
    auto* bytes = static_cast<std::byte*>(memory_->allocate(block.bytes, block.alignment));
    Guard unused{[&] { memory_->deallocate(bytes, block.bytes, block.alignment); }};
    construct(bytes + block.offset);
    unused.dismiss();
    auto* made = ::new (bytes) SharedValue{id.type, bytes + block.offset, id.hash, id.serial};
    link(*made);
    ++id.type->value_count;
    values_.insert(slot_of(*id.type, id.hash), id.type, made);
    return *made;
}

SharedValue& PoolStore::acquire(const ValueId& id, const Lifetime& lifetime, const void* copy) {
    SharedValue* stored = find(id);
    if (stored == nullptr) stored = &make(id, [&](void* place) { lifetime.copy(place, copy); });
    ++stored->users;
    return *stored;
}

SharedValue& PoolStore::acquire(StoredType& type, void* value, IdentityHash hash) {
    SharedValue* stored = find(type, value, hash);
    if (stored == nullptr) {
        stored = &make({&type, hash.state, values_made_++},
                       [&](void* place) { type.info.lifetime->move(place, value); });
    }
    type.hash_misleads = type.hash_misleads || stored->hash != hash.state;
    ++stored->users;
    return *stored;
}

void PoolStore::release(SharedValue& value) noexcept {
    if (--value.users != 0) return;
    StoredType& type = *value.type;
    unlink(value);
    --type.value_count;
    values_.erase(slot_of(type, value.hash), &value);
    if (type.info.lifetime->destroy != nullptr) type.info.lifetime->destroy(value.data);
    const ValueBlock block{*type.info.lifetime};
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
        pool.key.push_back({value, &pool, nullptr, nullptr});
        ++value->users;
    }
    link(pool);
    by_key_.insert(slot, &archetype, &pool);
    by_id_.insert(slot_of(owner_of(pool.id)), nullptr, &pool);
    return pool;
}

void PoolStore::free(Pool& pool) noexcept {
    by_key_.erase(slot_of(*pool.archetype, pool.key, &Membership::value), &pool);
    take_id(pool);
    unlink(pool);
    // Only now, since a value's destructor may look at the World.
    for (const Membership& member : pool.key) release(*member.value);
    Allocator{memory_}.delete_object(&pool);
}

void PoolStore::shrink_to_fit() {
    for (HashTable* table : {&values_, &by_key_, &by_id_}) table->shrink_to_fit();
}

void PoolStore::make_newest(SharedValue& value) noexcept {
    unlink(value);
    link(value);
}

void PoolStore::take_id(Pool& pool) noexcept {
    if (!pool.key.empty()) by_id_.erase(slot_of(owner_of(pool.id)), &pool);
}

void PoolStore::make_newest(Pool& pool) noexcept {
    if (pool.key.empty()) return;
    unlink(pool);
    link(pool);
    by_id_.insert(slot_of(owner_of(pool.id)), nullptr, &pool); // into the room that it had
}

} // namespace ontic::detail
