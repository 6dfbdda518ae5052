#include <ontic/core/detail/guard.hpp>
#include <ontic/ops/commands.hpp>
#include <ontic/ops/detail/reprieve.hpp>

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

} // namespace

CommandList::CommandList(CommandList&& other) noexcept
    : buffer_(std::move(other.buffer_)), skipped_(std::exchange(other.skipped_, {})),
      size_(std::exchange(other.size_, 0)), batch_(std::exchange(other.batch_, 0)) {}

CommandList& CommandList::operator=(CommandList&& other) noexcept {
    if (this != &other) {
        std::destroy_at(this);
        std::construct_at(this, std::move(other));
    }
    return *this;
}

CommandList::Header CommandList::header_for(std::size_t step, const Target& target) const noexcept {
    Header header;
    header.entity = target.entity;
    header.step = static_cast<std::uint32_t>(step);
    if (target.is_token) {
        header.stale = batch_ == 0 || target.token.batch_ != batch_;
        if (!header.stale) header.spawn = static_cast<const Header*>(target.token.command_);
    }
    return header;
}

SpawnToken CommandList::token(Header& spawn) noexcept {
    if (batch_ == 0) batch_ = new_batch();
    SpawnToken token;
    token.command_ = &spawn;
    token.batch_ = batch_;
    return token;
}

Result<Entity> CommandList::entity_of(const Header& named) noexcept {
    if (named.stale) {
        return Error{ErrorCode::invalid_argument,
                     "a command's spawn token is from another batch; a token lasts until apply"};
    }
    if (named.spawn == nullptr) return named.entity;
    if (!named.spawn->entity)
        return Error{ErrorCode::dead_entity,
                     "a command's token is that of a spawn that was skipped"};
    return named.spawn->entity;
}

Result<void> CommandList::run(Header& command, void* backend, const Step* steps,
                              const Waiting* waiting) {
    if (command.stale || command.spawn != nullptr) {
        const Result<Entity> entity = entity_of(command);
        if (!entity) return entity.error();
        command.entity = *entity;
    }
    const auto step = [&] { return steps[command.step](backend, command.entity, command.payload); };
    if (waiting == nullptr) return step();

    Reprieve& reprieve = waiting->reprieve;
    if (reprieve.holds_any()) {
        Result<void> living = reprieve.check_not_condemned(command.entity);
        if (living && command.step == set_parent_step) {
            const Result<Entity> parent = entity_of(*static_cast<Header*>(command.payload));
            living = reprieve.check_not_condemned(parent.value_or(Entity{}));
        }
        if (!living) return living;
    }
    if (command.step == destroy_step && reprieve.holds_back(command.entity)) return {};
    Result<void> done = step();
    if (done || command.entity || done.error().code() != ErrorCode::out_of_capacity ||
        !reprieve.holds_any())
        return done;
    // A spawn needs the room that an earlier destroy was to make. Its kind hasn't been moved from.
    waiting->make_room(waiting->context);
    return step();
}

Result<void> CommandList::apply(void* backend, const Step* steps, const Waiting* waiting) {
    if (applying_) return {}; // the call that is under way goes on to whatever has been added
    applying_ = true;
    const Guard finish{[this] {
        applying_ = false;
        clear();
    }};
    skipped_.clear();
    Result<void> outcome;
    for (CommandBuffer::Command* next = buffer_.first(); next != nullptr; next = next->next) {
        auto& command = static_cast<Header&>(*next); // Sound: `push` makes nothing else.
        if (command.payload == nullptr) continue;
        running_ = &command;
        const Result<void> done = run(command, backend, steps, waiting);
        CommandBuffer::drop(command);
        if (done) continue;
        skipped_.add(command.entity, done.error());
        if (outcome) outcome = done;
    }
    return outcome;
}

void CommandList::clear() noexcept {
    size_ = 0;
    if (applying_) { // called from inside a command, whose own payload is still in use
        for (auto* next = running_->next; next != nullptr; next = next->next)
            CommandBuffer::drop(*next);
        return;
    }
    buffer_.reset();
    batch_ = 0;
}

} // namespace ontic::detail
