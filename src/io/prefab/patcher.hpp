#pragma once

#include "io/load/decoder.hpp"
#include "io/save/encoder.hpp"

#include <ontic/type/type.hpp>

#include <functional>
#include <unordered_map>
#include <vector>

// Transient members can't always be seen or moved. So they are kept by never replacing what can be
// edited: a value is changed leaf by leaf, and the items of a container are moved out, edited, and
// moved back in their new order.

namespace ontic::detail::io {

/// What a patch has displaced, and the way to put that back. It holds no address, so the value may
/// be moved meanwhile.
class Reversal {
public:
    using Step = std::function<void(void* value)>;

    void add(Step step) { steps_.push_back(std::move(step)); }
    void run(void* value) {
        for (; !steps_.empty(); steps_.pop_back()) steps_.back()(value);
    }

private:
    std::vector<Step> steps_;
};

/// Works on values that a running game holds. References stay the handles that they are.
class Patcher {
public:
    Patcher(const Document& document, EngineIds ids) : decoder_(document, Versions{}, {}, ids) {
        decoder_.recorded = &recorded_;
    }

    [[nodiscard]] EngineIds ids() const noexcept { return decoder_.ids; }

    /// Whether they would be saved alike.
    [[nodiscard]] bool same(const Type& type, const void* a, const void* b) const;
    /// Whether a value of this type may have transient members, at any depth.
    bool has_transients(const Type& type);

    /// Moves to `live` each leaf of `after` that differs from that of `before`, which may be `live`
    /// itself. A container is one leaf, but the items that stay keep their transient members.
    /// `reversal` is good also after a failure, for as long as this object lives.
    Result<void> patch(const Type& type, void* before, void* after, void* live, Reversal& reversal);

    /// What a value is now, for `restore`. It lasts as long as this object. A std::shared_ptr is
    /// recorded as the pointer that it is.
    Result<const Node*> record(const Type& type, const void* value);
    /// Makes that value again, in `box`.
    Result<void> restore(const Type& type, const Node& recorded, ValueBuffer& box);
    /// Changes `value` back to it.
    Result<void> revert(const Type& type, const Node& recorded, void* value);

    /// Gives the object at this address, if it is one of a file's "objects". A pointer to one is
    /// compared and replaced as a pointer: the object itself is patched once, by whoever set this.
    std::function<const FileObject*(const void* address, const Type& type)> file_object;
    /// Two of those that have one name are the same, even if they were made apart.
    bool same_by_name = false;

private:
    /// Finds a part of a value, or gives null if the value has no such part just now.
    using Locator = std::function<void*(void* whole)>;

    Result<void> patch_inside(const Type& part, const Locator& in, void* before, void* after,
                              void* live, Reversal& reversal);
    Result<void> patch_optional(const Type& type, void* before, void* after, void* live,
                                Reversal& reversal);
    Result<void> patch_stand_in(const Type& type, void* before, void* after, void* live,
                                Reversal& reversal);
    Result<void> patch_items(const Type& type, void* before, void* after, void* live,
                             Reversal& reversal);

    SharedObjects recorded_;
    bool reverting_ = false; ///< Every std::shared_ptr is then only a pointer.
    NodeBuilder records_;
    Decoder decoder_;
    std::unordered_map<const Type*, bool> transients_;
};

} // namespace ontic::detail::io
