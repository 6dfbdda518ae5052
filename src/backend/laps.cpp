#include <ontic/backend/detail/laps.hpp>

namespace ontic::detail {

Laps::Laps() noexcept = default;

Laps::~Laps() {
    for (const Page* page : pages_) delete page;
}

void Laps::add_page(std::uint32_t slot) {
    if (slot / page_size >= pages_.size()) pages_.resize(slot / page_size + 1);
    pages_[slot / page_size] = new Page{};
}

} // namespace ontic::detail
