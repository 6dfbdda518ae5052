#include <ontic/backend/context.hpp>

#include <memory>

namespace ontic {

void SkippedCommands::add(Entity entity, const Error& error) noexcept {
    ++total_;
    if (kept_.size() == capacity) return;
    // Without memory to keep it, it is still counted.
    static_cast<void>(detail::catch_all([&] { kept_.push_back({entity, error}); }));
}

void SkippedCommands::clear() noexcept {
    kept_.clear();
    total_ = 0;
}

Context::Context(std::pmr::memory_resource* memory) noexcept
    : components_(memory), resources_(memory), shares_(memory) {}
Context::Context(Context&& other) noexcept = default;
Context::~Context() = default;

Context& Context::operator=(Context&& other) noexcept {
    if (this != &other) {
        // The allocator goes with the resources, which assigning member by member would not do.
        Context taken{std::move(other)};
        std::destroy_at(this);
        std::construct_at(this, std::move(taken));
    }
    return *this;
}

} // namespace ontic
