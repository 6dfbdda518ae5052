#include <ontic/core/entity.hpp>

#include <charconv>
#include <iterator>

namespace ontic::detail {

EntityText::EntityText(Entity entity) noexcept {
    const std::string_view start = entity ? "entity 0x" : "the null entity";
    char* end = text_ + start.copy(text_, start.size());
    if (entity) end = std::to_chars(end, std::end(text_), entity.bits(), 16).ptr;
    size_ = static_cast<std::size_t>(end - text_);
}

} // namespace ontic::detail
