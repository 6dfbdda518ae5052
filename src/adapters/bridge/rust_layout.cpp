#include <ontic/adapters/bridge/foreign_type.hpp>

#include <algorithm>
#include <utility>

namespace ontic::detail {

std::string RustLayout::leaf_name() const {
    switch (sort) {
    case Sort::scalar:
        return std::string{name};
    case Sort::text:
        return "Text<" + std::to_string(size) + ">";
    case Sort::opaque:
        return "Opaque<" + std::to_string(size) + ">";
    case Sort::record:
        return {};
    case Sort::array:
        break;
    }
    const std::string element = members[0].leaf_name();
    if (element.empty()) return {};
    return std::string{"["}.append(element) + "; " + std::to_string(size / members[0].size) + "]";
}

void RustLayout::settle(bool listed) {
    std::ranges::sort(members, {}, &RustLayout::offset);
    std::size_t end = 0;
    std::size_t filled = 0;
    bool regular = true;
    for (const RustLayout& member : members) {
        regular = regular && member.offset >= end && member.offset < size &&
                  member.offset % member.alignment == 0 && member.alignment <= alignment;
        end = member.offset + member.size;
        filled += member.size;
    }
    if (regular && end <= size && (!listed || filled == size)) return;
    sort = Sort::opaque;
    members.clear();
}

std::string ForeignType::name() const {
    return origin == Origin::kind ? "Kind<" + std::string{label} + ">" : std::string{label};
}

RustLayout ForeignType::layout() const {
    RustLayout own = own_layout();
    if (own.sort != RustLayout::Sort::record) {
        RustLayout whole = own;
        whole.sort = RustLayout::Sort::record;
        whole.type = nullptr; // as a member of another, it has no struct of its own
        own.field = "value";
        whole.members = {own};
        own = std::move(whole);
    }
    if (empty) own.size = 0;
    return own;
}

} // namespace ontic::detail
