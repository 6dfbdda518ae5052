#include "core/headed_block.hpp"

#include <ontic/backend/detail/value_set.hpp>

#include <functional>
#include <thread>

namespace ontic::detail {

namespace {

/// For the world this is the signature alone, as `HashTable::find_type` expects.
std::uint64_t hash_of(const TypeInfo& type, OwnerId owner) noexcept {
    return type.signature + mix(static_cast<std::uint64_t>(owner));
}

} // namespace

void WriterLock::lock() noexcept {
    const std::size_t self = std::hash<std::thread::id>{}(std::this_thread::get_id()) | 1U;
    std::size_t holder = 0;
    while (!thread_.compare_exchange_strong(holder, self, std::memory_order_acquire) &&
           holder != self) {
        holder = 0;
        std::this_thread::yield();
    }
    ++depth_;
}

void WriterLock::unlock() noexcept {
    if (--depth_ == 0) thread_.store(0, std::memory_order_release);
}

ValueSet::ValueSet(std::pmr::memory_resource* memory) noexcept
    : lifetimes_(memory), index_(memory), oldest_of_type_(memory), memory_(memory) {}

ValueSet::ValueSet(ValueSet&& other) noexcept
    : lifetimes_(std::move(other.lifetimes_)), index_(std::move(other.index_)),
      oldest_of_type_(std::move(other.oldest_of_type_)),
      newest_(std::exchange(other.newest_, nullptr)), version_(other.version_),
      memory_(other.memory_) {}

ValueSet::~ValueSet() { clear(); }

ValueSet::Node* ValueSet::find(const TypeInfo& type, OwnerId owner) const noexcept {
    const HashTable::Entry* found =
        index_.find(hash_of(type, owner), [&](const HashTable::Entry& entry) {
            const auto* node = static_cast<const Node*>(entry.value);
            return node->owner == owner && same_type(*node->type, type);
        });
    return found != nullptr ? static_cast<Node*>(found->value) : nullptr;
}

ValueSet::Node* ValueSet::next(const TypeInfo& type, Scopes scopes,
                               const Node* after) const noexcept {
    Node* node = after != nullptr ? after->next_of_type
                                  : static_cast<Node*>(oldest_of_type_.find_type(type));
    while (node != nullptr && (scopes & only(scope_of(node->owner))) == 0)
        node = node->next_of_type;
    return node;
}

void ValueSet::reserve(std::size_t count) {
    if (count == 0) return;
    index_.reserve(count);
    oldest_of_type_.reserve(count);
}

void ValueSet::shrink_to_fit() {
    index_.shrink_to_fit();
    oldest_of_type_.shrink_to_fit();
}

ValueSet::Node& ValueSet::make_node(const Lifetime& lifetime, Builder build,
                                    std::pmr::memory_resource* memory) {
    const HeadedBlock<Node> block{lifetime};
    auto* bytes = static_cast<std::byte*>(memory->allocate(block.bytes, block.alignment));
    Guard unused{[&] { memory->deallocate(bytes, block.bytes, block.alignment); }};
    build(bytes + block.offset);
    unused.dismiss();
    Node& node = *::new (bytes) Node;
    node.value = bytes + block.offset;
    node.type = lifetime.identity;
    node.lifetime = &lifetime;
    node.built = keep_alive(lifetime);
    return node;
}

void ValueSet::free_node(Node& node, std::pmr::memory_resource* memory) noexcept {
    const HeadedBlock<Node> block{*node.lifetime};
    if (node.lifetime->destroy != nullptr) node.lifetime->destroy(node.value);
    node.~Node();
    memory->deallocate(&node, block.bytes, block.alignment);
}

Result<void> ValueSet::emplace(const Lifetime& lifetime, OwnerId owner, Builder build) {
    return catch_bad_alloc([&] {
        reserve(1);
        lifetimes_.reserve_one();
        Node& node = make_node(lifetime, build, memory_);
        // A type that was built at run time has only one, which may go with its last value.
        if (const void* first = lifetimes_.find_type(*lifetime.identity)) {
            node.lifetime = static_cast<const Lifetime*>(first);
        } else if (lifetime.built == nullptr) {
            // Sound: it is only read.
            lifetimes_.insert(node.type->signature, node.type, const_cast<Lifetime*>(&lifetime));
        }
        adopt(node, *node.lifetime->identity, owner);
    });
}

void ValueSet::adopt(Node& node, const TypeInfo& type, OwnerId owner) {
    Node* replaced = find(type, owner);
    if (replaced != nullptr) unlist(*replaced);
    node.type = &type;
    node.owner = owner;
    node.older = std::exchange(newest_, &node);
    if (node.older != nullptr) node.older->newer = &node;
    if (auto* oldest = static_cast<Node*>(oldest_of_type_.find_type(type))) {
        node.previous_of_type = std::exchange(oldest->previous_of_type, &node);
        node.previous_of_type->next_of_type = &node;
    } else {
        node.previous_of_type = &node;
        oldest_of_type_.insert(type.signature, &type, &node);
    }
    // `find_type` takes any entry with the type as its key for the one that it wants.
    index_.insert(hash_of(type, owner), owner == OwnerId::world ? &type : nullptr, &node);
    ++version_;
    if (replaced != nullptr) free_node(*replaced, memory_);
}

void ValueSet::unlist(Node& node) noexcept {
    auto* oldest = static_cast<Node*>(oldest_of_type_.find_type(*node.type));
    Node* const next = node.next_of_type;
    (next != nullptr ? next : oldest)->previous_of_type = node.previous_of_type;
    if (oldest != &node) {
        node.previous_of_type->next_of_type = next;
    } else {
        oldest_of_type_.erase(node.type->signature, &node);
        // This takes the room that was just freed.
        if (next != nullptr) oldest_of_type_.insert(next->type->signature, next->type, next);
    }
    if (node.older != nullptr) node.older->newer = node.newer;
    (node.newer != nullptr ? node.newer->older : newest_) = node.older;
    index_.erase(hash_of(*node.type, node.owner), &node);
    ++version_;
}

void ValueSet::erase(Node& node) noexcept {
    unlist(node);
    free_node(node, memory_);
}

void ValueSet::make_newest(Node& node) noexcept {
    unlist(node);
    node.newer = node.next_of_type = nullptr;
    adopt(node, *node.type, node.owner); // into the room that was just freed
}

void ValueSet::clear() noexcept {
    while (newest_ != nullptr) erase(*newest_);
}

} // namespace ontic::detail
