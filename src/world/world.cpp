#include <ontic/world/world.hpp>

#include <memory>

namespace ontic {

static_assert(
    detail::adapter_check::check_adapter<Adapter<World>, World>() &&
    detail::adapter_check::Supports<Adapter<World>, World, detail::adapter_check::Sample>);

namespace {

Error busy(std::string_view operation) noexcept {
    return detail::explain({operation},
                           {ErrorCode::busy, "it would move the rows of a running query"});
}

} // namespace

World::World(std::pmr::memory_resource* memory, detail::HandleLimits limits) noexcept
    : storage_(memory != nullptr ? memory : std::pmr::get_default_resource(), limits) {
    storage_.world = this;
}

World::World(World&& other) noexcept : storage_(std::move(other.storage_)) {
    storage_.world = this;
}
World::~World() = default;

World& World::operator=(World&& other) noexcept {
    if (this != &other) {
        detail::Storage taken{std::move(other.storage_)};
        std::destroy_at(&storage_);
        std::construct_at(&storage_, std::move(taken));
        storage_.world = this;
    }
    return *this;
}

Entity World::create() {
    if (!storage_.lock.held()) return Adapter<World>::spawn(*this).value_or(Entity{});
    static constexpr detail::ChangeType type = {
        .apply =
            [](void* held, Entity entity, void*) {
                World& world = *static_cast<World*>(held);
                Result<void> placed = Adapter<World>::fill(world, entity);
                if (!placed) Adapter<World>::abandon_id(world, entity);
                return placed;
            },
        .action = {"create"},
        .effect = detail::Effect::spawns};
    return detail::queue_spawn(*this, storage_.reserve_handle(), type, nullptr).value_or(Entity{});
}

Result<void> World::disable(Entity entity) { return set(entity, Disabled{}); }
Result<void> World::enable(Entity entity) { return erase<Disabled>(entity); }
bool World::enabled(Entity entity) const noexcept {
    return alive(entity) && !has<Disabled>(entity);
}

Result<void> Adapter<World>::destroy_parent(World& world, Entity entity) {
    return detail::destroy_tree(world, entity);
}

void detail::Storage::unlist(Entity child) const noexcept {
    if (world != nullptr) Tree{*world}.unlist(child);
}

Result<void> World::reserve(const detail::SpawnLayout* layout, std::size_t count) {
    if (storage_.lock.held()) return busy("reserve");
    const detail::ChangeQueue::Hold hold{storage_.lock};
    return detail::explained(
        {"reserve"}, layout == nullptr ? storage_.index.reserve(count) : detail::as_result([&] {
            auto site = storage_.prepare_spawn(*layout, count, count);
            if (site) (*site)->pool->archetype->reserved = true;
            return site;
        }));
}

Result<void> World::shrink_to_fit() {
    if (storage_.lock.held()) return busy("shrink_to_fit");
    return detail::explained({"shrink_to_fit"}, storage_.shrink_to_fit());
}

} // namespace ontic
