#pragma once

#include "io/load/staged_entity.hpp"
#include "live.hpp"

namespace ontic::detail::io {

/// Does to a living entity what turns `before` into `after`, and leaves the rest of it as it is.
/// The patcher must outlive the undo.
class EntityEditor {
public:
    EntityEditor(const BoundBackend& target, Entity entity, StagedEntity before, StagedEntity after,
                 Patcher& patcher);
    EntityEditor(const EntityEditor&) = delete;
    EntityEditor& operator=(const EntityEditor&) = delete;
    ~EntityEditor() = default;

    /// Adds and changes components.
    Result<void> begin(Undo& undo);
    /// Erases components, and computes fields again.
    Result<void> finish(Undo& undo);

    [[nodiscard]] bool differs() const noexcept { return differs_; }
    /// Whether `finish` erases transient members that an undo can't bring back.
    [[nodiscard]] bool erases_for_good() const;

private:
    /// One component of a staged entity.
    struct Piece {
        std::size_t component;
        void* value;
        Install custom;
        bool compared; ///< The file gives it, or could.
        bool computed = false;
    };
    /// Without `before`, the whole value is new.
    struct ComponentEdit {
        const Piece* before;
        const Piece* after;
    };

    [[nodiscard]] std::vector<Piece> pieces_of(StagedEntity& staged) const;
    [[nodiscard]] Live live(std::size_t component) const noexcept {
        return {target_, patcher_, entity_, component};
    }
    Result<void> apply(std::span<const ComponentEdit> changes, Undo& undo) const;

    const BoundBackend* target_;
    Patcher* patcher_;
    Entity entity_;
    StagedEntity before_;
    StagedEntity after_;
    std::vector<Piece> olds_;
    std::vector<Piece> news_;
    std::vector<ComponentEdit> changes_;
    std::vector<ComponentEdit>
        stated_; ///< Computed values that the edit gives, which have the last word.
    std::vector<std::size_t> erased_;
    bool differs_ = false;
    bool inputs_differ_ = false;
};

} // namespace ontic::detail::io
