// Hierarchy: places in the world are worked out from the top of a tree down.

#include <ontic/ontic.hpp>

#include <complex>
#include <cstdio>

namespace {

/// A place and a turn in the plane.
struct Pose {
    std::complex<float> offset;
    std::complex<float> turn = 1;
};

struct Part {
    const char* name;
    Pose local;
    Pose global = {};
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"local">(ontic::by_name), ontic::field<"global">(ontic::by_name));
};
using Name = ontic::Field<Part, "name">;
using Local = ontic::Field<Part, "local">;
using Global = ontic::Field<Part, "global">;

void propagate(auto& backend) {
    ontic::each(backend, ontic::parent_first,
                [&](Global& global, const Local& local, const ontic::Parent* parent) {
                    const Global* above =
                        parent != nullptr ? ontic::find<Global>(backend, parent->entity) : nullptr;
                    const Pose base = above != nullptr ? above->value : Pose{};
                    global.value = {base.offset + base.turn * local.value.offset,
                                    base.turn * local.value.turn};
                });
}

} // namespace

int main() {
    ontic::World world;
    const std::complex<float> quarter_turn{0, 1};
    const ontic::Entity muzzle = world.spawn(Part{"muzzle", {{3, 0}}});
    const ontic::Entity turret = world.spawn(Part{"turret", {{1, 0}, quarter_turn}});
    const ontic::Entity tank = world.spawn(Part{"tank", {{10, 5}}});
    ontic::set_parent(world, muzzle, turret).value();
    ontic::set_parent(world, turret, tank).value();

    propagate(world);
    ontic::each(world, ontic::parent_first, [](const Name& name, const Global& at) {
        std::printf("%s at %g, %g\n", name.value, at.value.offset.real(), at.value.offset.imag());
    });

    world.destroy(tank).value();
    std::printf("%zu parts outlive the tank\n", world.size());
}
