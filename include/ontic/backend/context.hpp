#pragma once

#include <ontic/backend/skipped.hpp>
#include <ontic/core/guard.hpp>
#include <ontic/core/hash_table.hpp>
#include <ontic/core/meta.hpp>
#include <ontic/core/result.hpp>

#include <memory_resource>
#include <utility>

namespace ontic {

namespace detail {

/// At most one value of each type, each at an address that doesn't change unless it is
/// replaced and is not Overwritable.
class ResourceSet {
public:
    explicit ResourceSet(std::pmr::memory_resource* memory) noexcept;
    ResourceSet(ResourceSet&& other) noexcept;
    ResourceSet& operator=(ResourceSet&&) = delete;
    ~ResourceSet();

    template <class T>
    [[nodiscard]] T* find() const noexcept {
        auto* node = static_cast<Node*>(index_.find_type<T>());
        // Sound: the index holds a Holder<T> under T and nothing else.
        return node != nullptr ? std::addressof(static_cast<Holder<T>*>(node)->value) : nullptr;
    }

    template <class T>
    Result<void> set(T& value) {
        if constexpr (Overwritable<T>) {
            if (T* current = find<T>()) {
                detail::overwrite(*current, value);
                return {};
            }
        }
        return catch_bad_alloc([&] {
            index_.reserve_one();
            Allocator allocator{memory_};
            const auto destroy = [](Node* node, Allocator from) noexcept {
                from.delete_object(static_cast<Holder<T>*>(node));
            };
            adopt(*allocator.new_object<Holder<T>>(destroy, value), type_info_of<T>);
        });
    }

    /// Destroys the values, newest first. A destructor still finds the older ones.
    void clear() noexcept;

private:
    using Allocator = std::pmr::polymorphic_allocator<>;

    struct Node {
        void (*destroy)(Node*, Allocator) noexcept;
        Node* older = nullptr;
        const TypeInfo* type = nullptr;
    };
    template <class T>
    struct Holder : Node {
        Holder(decltype(Node::destroy) deleter, T& source)
            : Node{deleter}, value(std::move(source)) {}
        T value;
    };

    /// Lists `node`, and destroys the value that its type had.
    void adopt(Node& node, const TypeInfo& type);
    void unlist(Node& node) noexcept;

    HashTable index_;
    Node* newest_ = nullptr;
    std::pmr::memory_resource* memory_;
};

struct ContextAccess;

} // namespace detail

/// What Ontic keeps for a backend beside its entities: resources, and the log of skipped commands.
/// An adapter stores one for each backend and hands it out through `context`.
class Context {
public:
    Context() noexcept : Context(std::pmr::get_default_resource()) {}
    explicit Context(std::pmr::memory_resource* memory) noexcept;
    Context(Context&& other) noexcept;
    Context& operator=(Context&& other) noexcept;
    ~Context();

private:
    friend struct detail::ContextAccess;

    SkippedCommands skipped_;
    detail::ResourceSet resources_;
};

namespace detail {

struct ContextAccess {
    static ResourceSet& resources(Context& context) noexcept { return context.resources_; }
    static SkippedCommands& skipped(Context& context) noexcept { return context.skipped_; }
};

} // namespace detail

} // namespace ontic
