// One kind, loaded through an engine's callbacks and through EnTT's resource caches.

#include <ontic/assets.hpp>

#ifdef EXAMPLE_HAS_ENTT
#include <ontic/assets/entt.hpp>
#endif

#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace {

struct Script {
    std::string name;
};

struct Door {
    ontic::Asset<ontic::Model> model;
    ontic::Asset<Script> script;

    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"model">(ontic::asset<"door.mesh">),
                          ontic::field<"script">(ontic::asset<"door.lua">));
};

enum class MeshId : int { none };

/// An engine that knows nothing of Ontic. It ends one job a frame, and calls back.
class Engine {
public:
    void load_mesh(const std::string& path, const std::function<void(MeshId)>& done) {
        const MeshId mesh = path.ends_with(".mesh") ? MeshId{++meshes_} : MeshId::none;
        jobs_.emplace_back([=] { done(mesh); });
    }
    void load_script(const std::string& path,
                     const std::function<void(std::shared_ptr<Script>)>& done) {
        jobs_.emplace_back([=] { done(std::make_shared<Script>(Script{path})); });
    }
    void update() {
        if (jobs_.empty()) return;
        const std::function<void()> job = std::move(jobs_.back());
        jobs_.pop_back();
        job();
    }

private:
    int meshes_ = 0;
    std::vector<std::function<void()>> jobs_;
};

/// The whole adapter: a `load` for each asset type, with the engine's handle for it.
struct EngineLoader {
    Engine& engine;

    void load(const ontic::AssetRequest<ontic::Model, MeshId>& request) {
        engine.load_mesh(request.path(), [request](MeshId mesh) {
            if (mesh == MeshId::none) return request.fail({ontic::ErrorCode::io, "it is no mesh"});
            request.finish(mesh);
        });
    }
    void load(const ontic::AssetRequest<Script, std::shared_ptr<Script>>& request) {
        engine.load_script(request.path(), [request](std::shared_ptr<Script> script) {
            request.finish(std::move(script));
        });
    }
};
static_assert(ontic::AssetLoader<EngineLoader, ontic::Model, Script>);

bool through_callbacks() {
    Engine engine;
    EngineLoader loader{engine};
    ontic::Loading<Door> loading = ontic::load_with<Door>(loader);
    while (!loading.ready()) {
        engine.update();
        std::printf("callbacks: %zu of %zu\n", loading.progress().done, loading.progress().total);
    }
    const ontic::Result<Door> door = loading.wait();
    if (door) {
        std::printf("callbacks: mesh %d, script %s\n",
                    static_cast<int>(*door->model.handle<MeshId>()), door->script->name.c_str());
    }
    return door.has_value();
}

#ifdef EXAMPLE_HAS_ENTT

struct MakeModel {
    using result_type = std::shared_ptr<ontic::Model>;
    result_type operator()(const std::string& path) const {
        auto model = std::make_shared<ontic::Model>();
        model->meshes.push_back({path, {}});
        return model;
    }
};
struct MakeScript {
    using result_type = std::shared_ptr<Script>;
    result_type operator()(const std::string& path) const {
        return std::make_shared<Script>(Script{path});
    }
};

bool through_entt() {
    entt::resource_cache<ontic::Model, MakeModel> models;
    entt::resource_cache<Script, MakeScript> scripts;
    ontic::EnttLoader loader{models, scripts};
    const ontic::Result<Door> door = ontic::load_with<Door>(loader).wait();
    if (door) {
        std::printf("EnTT: mesh %s, script %s\n", door->model->meshes[0].name.c_str(),
                    scripts[entt::hashed_string{"door.lua"}]->name.c_str());
    }
    return door.has_value();
}

#endif

} // namespace

int main() {
    if (!through_callbacks()) return 1;
#ifdef EXAMPLE_HAS_ENTT
    if (!through_entt()) return 1;
#endif
}
