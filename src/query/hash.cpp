#include <ontic/query/hash.hpp>

#include <algorithm>

namespace ontic::detail {

void ShallowHashes::add(Entity entity, std::uint64_t hash) { items_.push_back({entity, hash}); }

void ShallowHashes::seal() noexcept { std::ranges::sort(items_, {}, &Item::entity); }

std::uint64_t ShallowHashes::find(Entity entity) const noexcept {
    const auto found = std::ranges::lower_bound(items_, entity, {}, &Item::entity);
    return found != items_.end() && found->entity == entity ? found->hash : 0;
}

} // namespace ontic::detail
