#pragma once

#include <ontic/backend/scope.hpp>
#include <ontic/core/detail/guard.hpp>
#include <ontic/core/detail/hash_table.hpp>
#include <ontic/core/detail/meta.hpp>
#include <ontic/core/result.hpp>
#include <ontic/type/detail/lifetime.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <new>
#include <utility>

namespace ontic::detail {

/// Admits one thread at a time, any number of times over. Another waits by yielding.
class WriterLock {
public:
    void lock() noexcept;
    void unlock() noexcept;

private:
    std::atomic<std::size_t> thread_{0};
    std::size_t depth_ = 0;
};

/// At most one value of each type for each owner. Each is allocated by itself, and keeps its
/// address unless it is replaced and is not Overwritable.
class ValueSet {
public:
    struct Node {
        void* value = nullptr; ///< Aligned to at least a pointer's size.
        const TypeInfo* type = nullptr;
        const Lifetime* lifetime = nullptr;
        std::shared_ptr<const Type> built; ///< Keeps a type that was built at run time.
        OwnerId owner = OwnerId::world;
        Node* older = nullptr;
        Node* newer = nullptr;
        Node* previous_of_type = nullptr; ///< The oldest's is the newest.
        Node* next_of_type = nullptr;
        WriterLock writer;
    };

    /// Refers to a function, which must outlive it.
    class Builder {
    public:
        template <class F>
        Builder(const F& function) noexcept
            : function_(&function),
              call_([](const void* held, void* place) { as<F>(held)(place); }) {}
        void operator()(void* place) const { call_(function_, place); }

    private:
        const void* function_;
        void (*call_)(const void*, void*);
    };

    explicit ValueSet(std::pmr::memory_resource* memory) noexcept;
    ValueSet(ValueSet&& other) noexcept;
    ValueSet& operator=(ValueSet&&) = delete;
    ~ValueSet();

    template <class T>
    [[nodiscard]] T* find(OwnerId owner = OwnerId::world) const noexcept {
        const Node* node = owner == OwnerId::world ? static_cast<Node*>(index_.find_type<T>())
                                                   : find(type_info_of<T>, owner);
        return node != nullptr ? static_cast<T*>(node->value)
                               : nullptr; // Sound: it was listed under T.
    }
    [[nodiscard]] Node* find(const TypeInfo& type, OwnerId owner) const noexcept;

    /// The oldest value of this type in these scopes that is newer than `after`, which may be null.
    [[nodiscard]] Node* next(const TypeInfo& type, Scopes scopes, const Node* after) const noexcept;

    template <class T>
    Result<void> set(T& value, OwnerId owner = OwnerId::world) {
        if constexpr (Overwritable<T>) {
            if (T* current = find<T>(owner)) {
                detail::overwrite(*current, value);
                return {};
            }
        }
        return emplace<T>(owner, std::move(value));
    }

    /// Always makes a new value.
    template <class T, class... Argument>
    Result<void> emplace(OwnerId owner, Argument&&... arguments) {
        const auto build = [&](void* place) {
            ::new (place) T(std::forward<Argument>(arguments)...);
        };
        return emplace(lifetime_of<T>, owner, build);
    }
    /// The same for any type. `build` makes the value in raw memory.
    Result<void> emplace(const Lifetime& lifetime, OwnerId owner, Builder build);

    /// A value that no set lists. Throws what `build` or the allocator throws.
    static Node& make_node(const Lifetime& lifetime, Builder build,
                           std::pmr::memory_resource* memory);
    static void free_node(Node& node, std::pmr::memory_resource* memory) noexcept;

    /// Makes room to adopt this many more. Throws what the allocator throws.
    void reserve(std::size_t count);

    /// Lists `node`, and destroys the value that it replaces. Precondition: there is room.
    void adopt(Node& node, const TypeInfo& type, OwnerId owner);

    void erase(Node& node) noexcept;

    [[nodiscard]] Node* newest() const noexcept { return newest_; }
    void make_newest(Node& node) noexcept;

    /// Destroys the values, newest first. A destructor still finds the older ones.
    void clear() noexcept;

    /// Throws what the allocator throws.
    void shrink_to_fit();

    [[nodiscard]] bool empty() const noexcept { return newest_ == nullptr; }

    /// Grows whenever a value is made or destroyed.
    [[nodiscard]] std::uint64_t version() const noexcept { return version_; }

private:
    void unlist(Node& node) noexcept;

    /// For each type, the Lifetime from the first library to store it. Any other may be unloaded.
    HashTable lifetimes_;
    HashTable index_;
    HashTable oldest_of_type_;
    Node* newest_ = nullptr;
    std::uint64_t version_ = 0;
    std::pmr::memory_resource* memory_;
};

} // namespace ontic::detail
