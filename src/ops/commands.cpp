#include "reprieve.hpp"

#include <ontic/core/detail/guard.hpp>
#include <ontic/ops/commands.hpp>

#include <atomic>
#include <memory>

namespace ontic::detail {

namespace {

/// A number that no other batch has, so that a token can't be mistaken for a later batch's.
std::uint64_t new_batch() noexcept {
    static std::atomic<std::uint64_t> drawn{0};
    // Each shared library may have its own counter; its address keeps their numbers apart.
    const std::uint64_t start = mix(reinterpret_cast<std::uintptr_t>(&drawn));
    return (start + 2 * drawn.fetch_add(1, std::memory_order_relaxed)) | 1U;
}

/// The value of a `set_parent`.
struct NamedParent {
    Entity entity;
    const Change* spawn;
};

constexpr std::size_t stale_step = ~std::size_t{0};
constexpr ChangeType stale_command = {.step = stale_step};
constexpr ChangeType destroy_command = {.step = CommandList::destroy_step};
constexpr ChangeType set_parent_command = {.value = &queued_value<NamedParent>,
                                           .step = CommandList::set_parent_step};

/// Gives `entity` the handle that `spawn` has made, unless that is null.
Result<void> resolve_token(Entity& entity, const Change* spawn) noexcept {
    if (spawn == nullptr) return {};
    entity = spawn->entity;
    if (entity) return {};
    return Error{ErrorCode::dead_entity, "a command's token is that of a spawn that was skipped"};
}

struct CommandRun {
    void* backend;
    const CommandList::Step* steps;
    const CommandList::Waiting* waiting;
};

Result<void> run_command(void* context, const ChangeType& type, Change& command) {
    const CommandRun& run = *static_cast<const CommandRun*>(context);
    if (type.step == stale_step) {
        return Error{ErrorCode::invalid_argument,
                     "a command's spawn token is from another batch; a token lasts until apply"};
    }
    if (auto known = resolve_token(command.entity, command.spawn); !known) return known;
    Entity parent;
    void* value = command.value;
    if (type.step == CommandList::set_parent_step) {
        const auto* named = static_cast<const NamedParent*>(std::exchange(value, &parent));
        parent = named->entity;
        if (auto known = resolve_token(parent, named->spawn); !known) return known;
    }
    const auto step = [&] { return run.steps[type.step](run.backend, command.entity, value); };
    if (run.waiting == nullptr) return step();

    Reprieve& reprieve = run.waiting->reprieve;
    if (reprieve.holds_any()) {
        for (const Entity named : {command.entity, parent}) {
            if (Result<void> living = reprieve.check_not_condemned(named); !living) return living;
        }
    }
    if (type.step == CommandList::destroy_step && reprieve.holds_back(command.entity)) return {};
    Result<void> done = step();
    if (done || command.entity || done.error().code() != ErrorCode::out_of_capacity ||
        !reprieve.holds_any())
        return done;
    // A spawn needs the room that an earlier destroy was to make. Its kind hasn't been moved from.
    run.waiting->make_room(run.waiting->context);
    return step();
}

} // namespace

CommandList::CommandList(CommandList&& other) noexcept
    : skipped(std::exchange(other.skipped, {})), queue(std::move(other.queue), &skipped),
      batch_(std::exchange(other.batch_, 0)) {}

CommandList& CommandList::operator=(CommandList&& other) noexcept {
    if (this != &other) {
        std::destroy_at(this);
        std::construct_at(this, std::move(other));
    }
    return *this;
}

bool CommandList::is_stale(const Target& target) const noexcept {
    return target.is_token && (batch_ == 0 || target.token.batch_ != batch_);
}

SpawnToken CommandList::spawn(const ChangeType& type, void* kind) {
    SpawnToken token;
    token.spawn_ = &queue.append(type, {}, kind);
    if (batch_ == 0) batch_ = new_batch();
    token.batch_ = batch_;
    return token;
}

void CommandList::push(const ChangeType& type, const Target& target, void* value) {
    if (is_stale(target)) {
        queue.append(stale_command, {});
    } else {
        queue.append(type, target.entity, value).spawn = target.token.spawn_;
    }
}

void CommandList::destroy(const Target& target) { push(destroy_command, target); }

void CommandList::set_parent(const Target& child, const Target& parent) {
    NamedParent named = {parent.entity, parent.token.spawn_};
    push(is_stale(parent) ? stale_command : set_parent_command, child, &named);
}

Result<void> CommandList::apply(void* backend, const Step* steps, const Waiting* waiting) {
    if (queue.paused()) return {}; // the call that is under way goes on to whatever has been added
    const Guard end_batch{[this] { batch_ = 0; }};
    skipped.clear();
    CommandRun run = {backend, steps, waiting};
    return queue.apply(&run, &run_command);
}

void CommandList::clear() noexcept {
    queue.clear();
    if (!queue.paused()) batch_ = 0;
}

} // namespace ontic::detail
