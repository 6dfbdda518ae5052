#pragma once

#include "io/document/node.hpp"

#include <ontic/type/type.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

// What a load makes of a file's "objects". The file doesn't say their types: each is read as the
// type of the std::shared_ptr that names it.

namespace ontic::detail::io {

/// A name, and the signature of the type that it is read as.
using ObjectKey = std::pair<std::string, std::uint64_t>;

/// The pointers to a file's objects.
struct ObjectUses {
    std::set<ObjectKey> keys;
    std::uint64_t digest = 0; ///< Of their names in order, and of the objects' nodes.
};

struct FileObject {
    ObjectKey key;
    const Type* type = nullptr;
    std::shared_ptr<void> owner = {};
    const Node* unread = nullptr; ///< Its node, until the decoder comes to that.
    bool made = false;            ///< By this load, which hasn't found it in the game.
};

/// The objects of a file that the game has been given, for as long as the game keeps them. A
/// prefab's instance shares them, and a hot reload edits them. Any thread may use it.
class LiveObjects {
public:
    [[nodiscard]] std::shared_ptr<void> find(const ObjectKey& key) const;
    [[nodiscard]] std::vector<FileObject> all() const;
    void remember(const FileObject& object);
    void clear() noexcept;

private:
    mutable std::mutex mutex_;
    std::map<ObjectKey, std::pair<const Type*, std::weak_ptr<void>>> objects_;
};

/// The objects that one pass over a file has come to.
class LoadedObjects {
public:
    LoadedObjects() = default;
    LoadedObjects(const LoadedObjects&) = delete;
    LoadedObjects& operator=(const LoadedObjects&) = delete;
    ~LoadedObjects() { discard(); }

    /// One that has been added, or else is alive; or null. It keeps its address until `discard`.
    [[nodiscard]] FileObject* find(const ObjectKey& key, const Type& type);
    [[nodiscard]] const FileObject* at(const void* address, const Type& type) const noexcept;
    FileObject& add(FileObject object);
    [[nodiscard]] const std::map<ObjectKey, FileObject>& all() const noexcept { return objects_; }

    /// Tells `live` of those that were made. Without memory, it forgets them.
    void publish() noexcept;
    /// Lets go of those that were made. Of these, any that only the others lead to are destroyed,
    /// also on a ring, and without a recursion along a chain.
    void discard_made() noexcept;
    /// The same, and lets go of the rest.
    void discard() noexcept;

    std::shared_ptr<LiveObjects> live;
    std::vector<FileObject*> waiting; ///< Those to be read, the last first. Some may have been.

private:
    std::map<ObjectKey, FileObject> objects_;
    std::unordered_multimap<const void*, const FileObject*> by_address_;
};

} // namespace ontic::detail::io
