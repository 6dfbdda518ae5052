#include <ontic/assets.hpp>
#include <ontic/ontic.hpp>

#include <vector>

namespace assets {

struct Script;

struct Pictures {
    void load(const ontic::AssetRequest<ontic::Image, int>& request) { request.finish(1); }
};

struct Poster {
    ontic::Asset<ontic::Image> picture;
#ifdef FAULT_loader_lacks_a_type // lacks one of the asset types | Poster | jingle | Audio
    ontic::Asset<ontic::Audio> jingle;
#endif
#ifdef FAULT_loader_lacks_a_nested_type // lacks one of the asset types | Poster | scripts | Script
    std::vector<ontic::Asset<Script>> scripts;
#endif
    int width = 0;

    static constexpr auto ontic_attributes = ontic::attributes(
#ifdef FAULT_asset_on_another_type // stands on an ontic::Asset<T> field | Poster
        ontic::field<"width">(ontic::asset<"poster.png">)
#else
        ontic::field<"picture">(ontic::asset<"poster.png">)
#endif
    );
};

struct Radio {
    ontic::Asset<ontic::Audio> song;
};

void load(ontic::World& world, ontic::Entity entity, [[maybe_unused]] ontic::FileLoader& files) {
    Pictures pictures;
    static_cast<void>(ontic::load_with<Poster>(pictures));

#ifdef FAULT_loader_lacks_a_saved_type // lacks one of the asset types | Radio | Audio
    static_cast<void>(ontic::load_assets(world, ontic::schema<Radio>(), pictures));
#else
    static_cast<void>(ontic::load_assets(world, ontic::schema<Radio>(), files));
#endif

#ifdef FAULT_file_without_decoder // specialise ontic::AssetDecoder | Script
    static_cast<void>(ontic::load_asset<Script>(files, "intro.lua"));
#else
    static_cast<void>(ontic::load_asset<ontic::Image>(files, "intro.png"));
#endif

#ifdef FAULT_bare_asset // is not a component by itself | Asset
    ontic::set(world, entity, ontic::Asset<ontic::Image>{});
#else
    ontic::set(world, entity, ontic::Field<Poster, "picture">{});
#endif
}

} // namespace assets
