#pragma once

#include <ontic/core/detail/config.hpp>
#include <ontic/core/detail/type_info.hpp>
#include <ontic/core/entity.hpp>

#include <cstddef>

namespace ontic::detail {

/// The copy that stands for an entity's component, which has no address, while queries refer to it.
/// A thread has at most one for each, which its queries share and its reads and writes go to. So
/// none of them overwrites another's work with a stale value.
///
/// Those of the rows being visited are few, and are kept in a list. One that is to last longer
/// moves to a hash table.
class OpenCopy {
public:
    struct Key {
        const void* backend = nullptr;
        const TypeInfo* type = nullptr;
        Entity entity;
    };

    OpenCopy() noexcept = default;
    OpenCopy(const OpenCopy&) = delete;
    OpenCopy& operator=(const OpenCopy&) = delete;
    virtual ~OpenCopy() = default;

    /// This thread's, or null.
    [[nodiscard]] ONTIC_INLINE static OpenCopy* find(const Key& wanted) noexcept {
        const Registry& open = registry;
        return open.listed == nullptr && open.table == nullptr ? nullptr : search(wanted);
    }

    /// Begins with one user.
    ONTIC_INLINE void open(const Key& own, void* held, bool writes) noexcept {
        key = own;
        value = held;
        written = writes;
        write_back = nullptr;
        users_ = 1;
        registry_ = &registry;
        next_ = registry_->listed;
        registry_->listed = this;
    }

    ONTIC_INLINE void add_user() noexcept { ++users_; }

    /// Throws `std::bad_alloc`.
    void make_lasting();

    /// True if that was the last user, and the value has been written back.
    ONTIC_INLINE bool remove_user() noexcept {
        if (--users_ != 0) return false;
        if (registry_->listed == this) {
            registry_->listed = next_;
        } else {
            unregister();
        }
        if (write_back != nullptr) write_back(*this);
        finish();
        return true;
    }

    Key key;
    void* value = nullptr;
    bool written = false; ///< It is going to be written back, so it alone need be kept up to date.
    /// From a user that writes to a copy which was made only to be read.
    void (*write_back)(OpenCopy& copy) noexcept = nullptr;

private:
    struct Table;
    struct Registry {
        OpenCopy* listed;
        Table* table; ///< Null while it would be empty.
    };

    /// Writes the value back, if that is what it was made for, and destroys it.
    virtual void finish() noexcept = 0;

    static OpenCopy* search(const Key& wanted) noexcept;
    void unlist() noexcept;
    void unregister() noexcept;

    ONTIC_PER_PROCESS static inline constinit thread_local Registry registry = {};

    Registry* registry_ = nullptr;
    OpenCopy* next_ = nullptr;
    std::size_t users_ = 0;
    bool lasting_ = false;
};

} // namespace ontic::detail
