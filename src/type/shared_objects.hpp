#pragma once

#include "visit.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

namespace ontic::detail {

/// Numbers the objects that std::shared_ptrs lead to, as they are met. Whoever walks values takes
/// each object from this list in its turn, and never follows a pointer by recursion. So a diamond
/// is walked once, a ring ends, and a chain of any length fits the stack.
///
/// Two pointers share an object if they have one address and one type of element. The list is an
/// owner of each, so that none's address is used again.
class SharedObjects {
public:
    struct Object {
        std::shared_ptr<void> owner;
        const Type* type;
        std::size_t pointers = 0; ///< Those that `count` has met.
        bool writable = false;    ///< One of those isn't a pointer to const.
    };

    explicit SharedObjects(Parts parts = Parts::saved) noexcept : parts_(parts) {}
    SharedObjects(const SharedObjects&) = delete;
    SharedObjects& operator=(const SharedObjects&) = delete;
    ~SharedObjects() { clear(); }

    /// Lets go of the objects, the first first, so that the end of a chain doesn't recurse.
    void clear() noexcept;

    /// Whether a value of this type can hold a std::shared_ptr.
    [[nodiscard]] bool may_hold(const Type& type);

    /// Calls `visit` for each std::shared_ptr in the value that isn't null, and for
    /// none behind those.
    void for_each_pointer(const Type& type, const void* value, const PartVisitor& visit);

    /// The number of the pointer's object, which is added if it is new. Precondition: it has one.
    std::size_t number_of(const Type& pointer, const void* value);
    std::size_t add(std::shared_ptr<void> owner, const Type& type);
    /// Nothing if it hasn't been added.
    [[nodiscard]] std::optional<std::size_t> find(const Type& pointer, const void* value) const;
    [[nodiscard]] std::optional<std::size_t> find(const void* object,
                                                  std::uint64_t signature) const;

    /// Adds all that the value leads to, and counts its pointers and those in the new objects.
    /// The value stands for `times` that are alike.
    void count(const Type& type, const void* value, std::size_t times = 1);

    [[nodiscard]] std::size_t size() const noexcept { return objects_.size(); }
    /// Good until the next is added.
    [[nodiscard]] const Object& operator[](std::size_t number) const noexcept {
        return objects_[number];
    }

    /// If it is set, the items of an unordered container are met in the order of this, which is
    /// given each element or key.
    std::function<std::uint64_t(const Type& type, const void* item)> rank;

private:
    void for_each_ranked(const Type& type, const void* value, const PartVisitor& visit);

    struct Key {
        const void* address;
        std::uint64_t type; ///< Its signature, which is the same in every library.

        bool operator==(const Key&) const = default;
    };
    struct KeyHash {
        std::size_t operator()(const Key& key) const noexcept;
    };

    Parts parts_;
    std::vector<Object> objects_;
    std::unordered_map<Key, std::size_t, KeyHash> numbers_;
    std::unordered_map<const Type*, bool> holders_;
};

} // namespace ontic::detail
