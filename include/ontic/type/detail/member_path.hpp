#pragma once

#include <ontic/type/type.hpp>

#include <cstddef>
#include <string_view>
#include <vector>

namespace ontic::detail {

/// The way from a value to one inside it. It is prepared once, and is good for as long as the Type
/// is. Through structs and arrays it costs one addition, however deep it goes.
class MemberPath {
public:
    explicit MemberPath(const Type& root) noexcept : end_(&root) {}

    /// From text such as "position.x", "items.2.count" or "items[2].count"; "" is the root. It goes
    /// through the optionals and pointers on the way, and doesn't open one at the end. The error
    /// names the step that is wrong.
    static Result<MemberPath> parse(const Type& root, std::string_view text);

    /// Goes into the member that has this name or once had it, which may be transient, or into the
    /// element of an array, a tuple or a list that has this index. False if there is none.
    bool enter(std::string_view name);
    /// Goes into what optionals and pointers hold, for as long as it ends at one.
    void unwrap();

    [[nodiscard]] const Type& end() const noexcept { return *end_; }
    /// False if it leads through a pointer or an optional whose value is const.
    [[nodiscard]] bool writable() const noexcept { return writable_; }
    /// Whether `follow` only adds `offset()`.
    [[nodiscard]] bool is_offset() const noexcept { return steps_.empty(); }
    [[nodiscard]] std::size_t offset() const noexcept { return offset_; }

    /// Null if an optional on the way is empty, or a list too short. What it gives may be written
    /// only if the root may be.
    [[nodiscard]] ONTIC_INLINE void* follow(const void* root) const {
        void* const value = const_cast<void*>(root); // Sound: it only finds an address.
        return is_offset() ? static_cast<std::byte*>(value) + offset_ : follow_steps(value);
    }

private:
    /// What takes more than an addition.
    struct Step {
        std::size_t offset; ///< Added first.
        const Type* from;
        const TypeMember* member; ///< Null for an optional or a list.
        std::size_t index;
    };

    void enter_member(const TypeMember& member);
    void add_step(const TypeMember* member, std::size_t index);
    [[nodiscard]] void* follow_steps(void* value) const;

    std::vector<Step> steps_;
    std::size_t offset_ = 0; ///< Added last.
    const Type* end_;
    bool writable_ = true;
};

} // namespace ontic::detail
