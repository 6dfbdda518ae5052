#pragma once

#include <ontic/adapters/entt/version.hpp>
#include <ontic/assets/loader.hpp>
#include <ontic/core/detail/meta.hpp>

#include <entt/core/hashed_string.hpp>
#include <entt/resource/cache.hpp>

#include <string>
#include <type_traits>
#include <unordered_map>

namespace ontic {

/// An `AssetLoader` over EnTT's resource caches, one for each asset type, whose handles are
/// `entt::resource<T>`. A resource's id is the `entt::hashed_string` of its path, so the game's own
/// code shares it. One that is missing is loaded on the spot, by calling the cache's loader with
/// the path.
///
/// It refers to the caches and, like them, belongs to one thread.
template <class... Cache>
class EnttLoader {
public:
    template <class T>
    using Handle = entt::resource<T>;

    explicit EnttLoader(Cache&... caches) : caches_{{{&caches, {}}}...} {}

    template <class T>
        requires(std::is_same_v<T, typename Cache::value_type> || ...)
    void load(const AssetRequest<T, Handle<T>>& request) {
        auto& [cache, paths] =
            detail::at<detail::first_true<std::is_same_v<T, typename Cache::value_type>...>>(
                caches_);
        const std::string& path = request.path();
        const entt::id_type id = entt::hashed_string::value(path.data(), path.size());
        if (const auto known = paths.find(id);
            known != paths.end() && known->second != path && cache->contains(id)) {
            return request.fail(
                Error::join(ErrorCode::invalid_argument,
                            {"EnTT gives it the same id as \"", known->second, "\"; rename one"}));
        }
        using Loader = typename std::remove_reference_t<decltype(*cache)>::loader_type;
        Handle<T> resource;
        if constexpr (std::is_invocable_v<Loader&, const std::string&>) {
            resource = cache->load(id, path).first->second;
        } else {
            resource = cache->load(id, path.c_str()).first->second;
        }
        if (resource) {
            paths[id] = path;
        } else {
            cache->erase(id); // or the cache would answer for the file after it is repaired
        }
        request.finish(std::move(resource));
    }

private:
    template <class C>
    struct Known {
        C* cache;
        std::unordered_map<entt::id_type, std::string> paths;
    };

    detail::Pack<Known<Cache>...> caches_;
};

} // namespace ontic
