#include <ontic/backend/context.hpp>

#include <memory>

namespace ontic {

void SkippedCommands::add(Entity entity, const Error& error) noexcept {
    ++total_;
    if (kept_.size() == capacity) return;
    // Without memory to keep it, it is still counted.
    static_cast<void>(detail::catch_all([&] { kept_.push_back({entity, error}); }));
}

void SkippedCommands::clear() noexcept {
    kept_.clear();
    total_ = 0;
}

namespace detail {

ResourceSet::ResourceSet(std::pmr::memory_resource* memory) noexcept
    : index_(memory), memory_(memory) {}

ResourceSet::ResourceSet(ResourceSet&& other) noexcept
    : index_(std::move(other.index_)), newest_(std::exchange(other.newest_, nullptr)),
      memory_(other.memory_) {}

ResourceSet::~ResourceSet() { clear(); }

void ResourceSet::adopt(Node& node, const TypeInfo& type) {
    Node* replaced = static_cast<Node*>(index_.find_type(type));
    if (replaced != nullptr) unlist(*replaced);
    node.type = &type;
    node.older = std::exchange(newest_, &node);
    index_.insert(type.signature, &type, &node);
    if (replaced != nullptr) replaced->destroy(replaced, Allocator{memory_});
}

void ResourceSet::unlist(Node& node) noexcept {
    Node** link = &newest_;
    while (*link != &node) link = &(*link)->older;
    *link = node.older;
    HashTable::Entry* entry = index_.find(
        node.type->signature, [&](const HashTable::Entry& held) { return held.value == &node; });
    if (entry != nullptr) index_.erase(*entry);
}

void ResourceSet::clear() noexcept {
    while (Node* node = newest_) {
        unlist(*node);
        node->destroy(node, Allocator{memory_});
    }
}

} // namespace detail

Context::Context(std::pmr::memory_resource* memory) noexcept : resources_(memory) {}
Context::Context(Context&& other) noexcept = default;
Context::~Context() = default;

Context& Context::operator=(Context&& other) noexcept {
    if (this != &other) {
        // The allocator goes with the resources, which assigning member by member would not do.
        Context taken{std::move(other)};
        std::destroy_at(this);
        std::construct_at(this, std::move(taken));
    }
    return *this;
}

} // namespace ontic
