#include <ontic/ontic.hpp>

#include <atomic>
#include <memory>

namespace shares {

using ontic::At;
using ontic::attributes;
using ontic::Scope;

struct Position {
    float x;
};
struct Material {
    int shader;
    static constexpr auto ontic_attributes = attributes(ontic::share);
};
struct Texture {
    std::unique_ptr<int> pixels;
    static constexpr auto ontic_attributes = attributes(ontic::share);
};
struct Gravity {
    float pull;
    static constexpr auto ontic_attributes = attributes(ontic::global_share<ontic::linear>);
};
struct Tally {
    std::atomic<int> count;
#ifdef FAULT_global_share_without_writing // ontic::quantum
    static constexpr auto ontic_attributes = attributes(ontic::global_share<>);
#else
    static constexpr auto ontic_attributes = attributes(ontic::global_share<ontic::quantum>);
#endif
};
class Sealed {
public:
    static constexpr auto ontic_attributes = attributes(ontic::share);
#ifdef FAULT_share_without_equality // operator==
    [[nodiscard]] int secret() const { return secret_; }
#else
    bool operator==(const Sealed&) const = default;
#endif

private:
    friend struct std::hash<Sealed>;

    int secret_ = 0;
};

} // namespace shares

#ifdef FAULT_share_without_hash // specialise std::hash
#else
template <>
struct std::hash<shares::Sealed> {
    std::size_t operator()(const shares::Sealed& value) const {
        return std::hash<int>{}(value.secret_);
    }
};
#endif

namespace shares {

struct Partial {
    int listed = 0;
#ifdef FAULT_share_with_unlisted_member // leaves out some
    int unlisted = 0;
#endif
    static constexpr auto ontic_attributes() {
        return attributes(ontic::share, ontic::members(ontic::member<"listed">(&Partial::listed)));
    }
};

struct Tile {
    Position position;
#ifdef FAULT_global_share_as_field // can't be a kind's field | "surface"
    Gravity surface;
#else
    Material surface;
#endif
};
struct Marked {
    Position position;
#ifdef FAULT_share_on_a_field_of_own_type // by_name | "position"
    static constexpr auto ontic_attributes = attributes(ontic::field<"position">(ontic::share));
#else
    static constexpr auto ontic_attributes =
        attributes(ontic::field<"position">(ontic::share, ontic::by_name));
#endif
};
struct Stone {
    Position position;
    Material material;
};

void use(ontic::World& world, ontic::Tables<Stone>& tables, ontic::Entity entity) {
    world.spawn(Tile{});
    world.spawn(Marked{});
    world.set(entity, Sealed{});
    world.set(entity, Partial{});
#ifdef FAULT_global_share_on_entity // use set_share
    world.set(entity, Gravity{});
#else
    world.set_share(Gravity{});
#endif
#ifdef FAULT_set_share_of_a_component // not a share
    world.set_share(Position{});
#else
    world.set_share(Material{});
#endif
#ifdef FAULT_set_immovable_share // emplace_share
    world.set_share(Tally{});
#else
    world.emplace_share<Tally>();
#endif
#ifdef FAULT_global_share_written_beside // read-only beside
    ontic::each(world, [](Position&, Gravity&) {});
#else
    ontic::each(world, [](Position&, const Gravity&) {});
#endif
#ifdef FAULT_two_global_shares_written // read-only beside
    ontic::each(world, [](Tally&, const Gravity&) {});
#else
    ontic::each(world, [](Tally&) {});
#endif
#ifdef FAULT_fallback_written // set_share
    ontic::each(world, [](At<Scope::pool, Material>) {});
#else
    ontic::each(world, [](At<Scope::entity, Material>) {});
#endif
#ifdef FAULT_uncopyable_share_written // can't be copied
    ontic::each(world, [](Texture&) {});
#else
    ontic::each(world, [](const Texture&) {});
#endif
#ifdef FAULT_global_share_at_entity // can't be on an entity
    ontic::each(world, [](Position&, At<Scope::entity, const Gravity>) {});
#else
    ontic::each(world, [](Position&, At<Scope::pool, const Gravity>) {});
#endif
#ifdef FAULT_scope_that_backend_lacks // only a World
    ontic::each(tables, [](Position&, At<Scope::pool, const Gravity>) {});
#else
    ontic::each(tables, [](Position&, At<Scope::world, const Gravity>) {});
#endif
#ifdef FAULT_pool_share_without_pools // only a World
    ontic::set_share(tables, ontic::PoolId{}, Gravity{});
#else
    ontic::set_share(tables, Gravity{});
#endif
#ifdef FAULT_share_as_span // const S&
    ontic::each_block(world, [](std::span<const Material>) {});
#else
    ontic::each_block(world, [](const Material&) {});
#endif
#ifdef FAULT_where_on_a_component // not a share
    ontic::each(world, ontic::where(Position{}), [](ontic::Entity) {});
#else
    ontic::each(world, ontic::where(Material{}), [](ontic::Entity) {});
#endif
#ifdef FAULT_batch_beside_a_component // list other components
    ontic::each_batch(world, [](const Position&, ontic::Batch<>) {});
#else
    ontic::each_batch(world, [](const Material&, ontic::Batch<>) {});
#endif
}

} // namespace shares
