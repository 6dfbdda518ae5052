// Moving the entities that have one of 1,000 materials.

#include "../shares.hpp"
#include "../contenders.hpp"

namespace bench {

namespace {

constexpr std::uint32_t materials = 1000;
constexpr std::uint32_t searches = 20;

template <class Look, bool Filtered>
Round move_some(std::size_t /*count*/) {
    ontic::World world = sprites_with<Look>(materials);
    const double seconds = time_passes([&] {
        for (std::uint32_t wanted = 0; wanted != materials; wanted += materials / searches) {
            if constexpr (Filtered) {
                ontic::each(world, ontic::where(Material{wanted}),
                            [](Position& at, const Velocity& by) { advance(at, by); });
            } else {
                ontic::each(world, [wanted](Position& at, const Velocity& by, const Look& look) {
                    if (look.shader == wanted) advance(at, by);
                });
            }
        }
    });
    return {seconds / searches, digest(world)};
}

} // namespace

std::vector<Contender> share_contenders() {
    return {{"share_filter", "ontic", &move_some<Material, true>},
            {"share_filter", "scan", &move_some<Paint, false>},
            {"share_filter", "scan_pools", &move_some<Material, false>}};
}

} // namespace bench
