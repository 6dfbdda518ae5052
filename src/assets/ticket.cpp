#include <ontic/assets/loader.hpp>

namespace ontic::detail {

AssetRef AssetTicket::start(std::string_view path, void* loader, Ask ask) {
    AssetRef handle{path, AssetState::loading};
    if (handle.state() == AssetState::failed) return handle;
    const auto ticket = std::make_shared<AssetTicket>(handle.shared());
    if (Result<void> asked = ask(loader, ticket); !asked) ticket->fail(std::move(asked).error());
    const std::lock_guard lock{ticket->mutex_};
    ticket->answered_ = true;
    if (ticket->redirected_.slot() != nullptr) return std::move(ticket->redirected_);
    return handle;
}

AssetTicket::~AssetTicket() {
    if (handed_over_) return;
    if (slot_->state() == AssetState::loading)
        slot_->fail({ErrorCode::cancelled, "the loader dropped the request, or was destroyed"});
    slot_->announce();
}

void AssetTicket::finish(AssetContent content) {
    const std::shared_ptr<AssetSlot> slot = slot_; // a coroutine may destroy the request
    if (slot->offer(std::move(content))) slot->commit();
    slot->announce();
}

void AssetTicket::fail(Error cause) {
    const std::shared_ptr<AssetSlot> slot = slot_;
    slot->fail(std::move(cause));
    slot->announce();
}

void AssetTicket::hand_over() noexcept {
    const std::lock_guard lock{mutex_};
    handed_over_ = true;
}

bool AssetTicket::redirect(AssetRef& existing) noexcept {
    const std::lock_guard lock{mutex_};
    if (answered_) return false;
    std::swap(redirected_, existing);
    handed_over_ = true;
    return true;
}

} // namespace ontic::detail
