#include <ontic/backend/value_set.hpp>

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

ValueSet::ValueSet(std::pmr::memory_resource* memory) noexcept : index_(memory), memory_(memory) {}

ValueSet::ValueSet(ValueSet&& other) noexcept
    : index_(std::move(other.index_)), oldest_(std::exchange(other.oldest_, nullptr)),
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
    for (Node* node = after != nullptr ? after->newer : oldest_; node != nullptr;
         node = node->newer) {
        if (same_type(*node->type, type) && (scopes & only(scope_of(node->owner))) != 0)
            return node;
    }
    return nullptr;
}

void ValueSet::adopt(Node& node, const TypeInfo& type, OwnerId owner) {
    Node* replaced = find(type, owner);
    if (replaced != nullptr) unlist(*replaced);
    node.type = &type;
    node.owner = owner;
    node.older = std::exchange(newest_, &node);
    (node.older != nullptr ? node.older->newer : oldest_) = &node;
    index_.insert(hash_of(type, owner), &type, &node);
    ++version_;
    if (replaced != nullptr) replaced->destroy(replaced, Allocator{memory_});
}

void ValueSet::unlist(Node& node) noexcept {
    (node.older != nullptr ? node.older->newer : oldest_) = node.newer;
    (node.newer != nullptr ? node.newer->older : newest_) = node.older;
    index_.erase(hash_of(*node.type, node.owner), &node);
    ++version_;
}

void ValueSet::erase(Node& node) noexcept {
    unlist(node);
    node.destroy(&node, Allocator{memory_});
}

void ValueSet::clear() noexcept {
    while (newest_ != nullptr) erase(*newest_);
}

} // namespace ontic::detail
