#include <ontic/backend/detail/open_copy.hpp>
#include <ontic/core/detail/hash_table.hpp>
#include <ontic/core/detail/mix.hpp>

#include <memory>
#include <memory_resource>
#include <utility>

namespace ontic::detail {

namespace {

std::uint64_t hash_of_key(const OpenCopy::Key& key) noexcept {
    return mix(key.entity.bits()) ^ key.type->signature;
}

bool same_key(const OpenCopy::Key& a, const OpenCopy::Key& b) noexcept {
    return a.entity == b.entity && a.backend == b.backend && same_type(*a.type, *b.type);
}

} // namespace

struct OpenCopy::Table {
    HashTable copies{std::pmr::get_default_resource()};
    std::size_t size = 0;
};

OpenCopy* OpenCopy::search(const Key& wanted) noexcept {
    for (OpenCopy* copy = registry.listed; copy != nullptr; copy = copy->next_) {
        if (same_key(copy->key, wanted)) return copy;
    }
    if (registry.table == nullptr) return nullptr;
    // Sound, twice: the table holds nothing else.
    const HashTable::Entry* found =
        registry.table->copies.find(hash_of_key(wanted), [&](const HashTable::Entry& entry) {
            return same_key(static_cast<OpenCopy*>(entry.value)->key, wanted);
        });
    return found != nullptr ? static_cast<OpenCopy*>(found->value) : nullptr;
}

void OpenCopy::make_lasting() {
    if (lasting_) return;
    auto fresh = registry_->table == nullptr ? std::make_unique<Table>() : nullptr;
    Table& table = fresh ? *fresh : *registry_->table;
    table.copies.reserve_one();
    table.copies.insert(hash_of_key(key), nullptr, this);
    ++table.size;
    if (fresh) registry_->table = fresh.release();
    unlist();
    lasting_ = true;
}

void OpenCopy::unlist() noexcept {
    OpenCopy** link = &registry_->listed;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
}

void OpenCopy::unregister() noexcept {
    if (!std::exchange(lasting_, false)) return unlist();
    registry_->table->copies.erase(hash_of_key(key), this);
    if (--registry_->table->size == 0) delete std::exchange(registry_->table, nullptr);
}

} // namespace ontic::detail
