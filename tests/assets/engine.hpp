#pragma once

#include <ontic/assets.hpp>

#include <cstddef>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

namespace test {

/// An asset system that calls back from its own `update`, and knows nothing of Ontic.
struct CallbackEngine {
    using Callback = std::function<void(const std::string* contents)>;

    void read(const std::string& path, Callback callback) {
        queue.emplace_back(path, std::move(callback));
    }
    void update(std::size_t most = 1000) {
        for (; most != 0 && !queue.empty(); --most) {
            const auto [path, callback] = std::move(queue.front());
            queue.pop_front();
            const auto found = files.find(path);
            callback(found != files.end() ? &found->second : nullptr);
        }
    }

    std::map<std::string, std::string> files = {
        {"hero.glb", "mesh"}, {"orc.glb", "big mesh"}, {"lines/hero.txt", "Hello"}};
    std::deque<std::pair<std::string, Callback>> queue;
};

struct MeshId {
    std::size_t size;
};

struct Dialogue {
    std::string text;
};

struct CallbackLoader {
    void load(const ontic::AssetRequest<ontic::Model, MeshId>& request) {
        engine.read(request.path(), [request](const std::string* contents) {
            if (contents == nullptr) return request.fail({ontic::ErrorCode::io, "no such mesh"});
            request.finish(MeshId{contents->size()});
        });
    }
    void load(const ontic::AssetRequest<Dialogue>& request) {
        engine.read(request.path(), [request](const std::string* contents) {
            request.finish(contents != nullptr ? std::make_shared<Dialogue>(Dialogue{*contents})
                                               : nullptr);
        });
    }

    CallbackEngine engine;
};

struct Hero {
    ontic::Asset<ontic::Model> model;
    ontic::Asset<Dialogue> lines;
    int health = 100;

    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"model">(ontic::asset<"hero.glb">),
                          ontic::field<"lines">(ontic::asset<"lines\\hero.txt">));
};

} // namespace test
