#include "rust_layout.hpp"

#include <algorithm>
#include <utility>

namespace ontic::detail {

namespace {

/// Empty for any other type.
std::string_view rust_scalar(const Type& type) noexcept {
    if (type.sort == TypeSort::reference && !type.engine_id) return "EntityRef";
    if (!type.numeric || type.size() > 8) return {};
    if (type.number == Number::boolean) return "bool";
    if (type.number == Number::real) return type.size() == 4 ? "f32" : "f64";
    constexpr std::string_view names[][2] = {
        {"u8", "i8"}, {"u16", "i16"}, {"u32", "i32"}, {"u64", "i64"}};
    return names[type.size() == 8 ? 3 : type.size() / 2][type.number == Number::integer ? 1 : 0];
}

/// False if `repr(C)` can't lay a record's members out so, or they are `listed` and leave bytes
/// over, which may be members that aren't.
bool is_regular(const RustLayout& record, bool listed) noexcept {
    std::size_t end = 0;
    std::size_t filled = 0;
    for (const RustLayout& member : record.members) {
        if (member.offset < end || member.offset >= record.size ||
            member.offset % member.alignment != 0 || member.alignment > record.alignment)
            return false;
        end = member.offset + member.size;
        filled += member.size;
    }
    return end <= record.size && (!listed || filled == record.size);
}

RustLayout rust_layout_of(const Type& type) {
    RustLayout layout;
    layout.size = type.size();
    layout.alignment = type.alignment();
    layout.trivial = type.plain;
    layout.name = rust_scalar(type);
    if (!layout.name.empty()) {
        layout.sort = RustLayout::Sort::scalar;
    } else if (same_type(*type.identity, type_info_of<std::string>)) {
        layout.sort = RustLayout::Sort::text;
    } else if (type.sort == TypeSort::array && type.length != 0) {
        layout.sort = RustLayout::Sort::array;
        layout.members.push_back(rust_layout_of(type.element()));
    } else if ((type.sort == TypeSort::record || !type.members().empty()) && !type.counted) {
        layout.name = type.label;
        layout.type = type.identity;
        for (const TypeMember& member : type.members()) {
            if (member.type().empty) continue;
            RustLayout& added = layout.members.emplace_back(rust_layout_of(member.type()));
            added.field = member.identifier;
            added.offset = offset_in(type, member);
        }
        std::ranges::sort(layout.members, {}, &RustLayout::offset);
        if (is_regular(layout, type.listed)) {
            layout.sort = RustLayout::Sort::record;
        } else {
            layout.members.clear();
        }
    }
    return layout;
}

} // namespace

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

std::string bound_name(const ForeignType& type) {
    const std::string label{type.label};
    return type.origin == ForeignType::Origin::kind ? "Kind<" + label + ">" : label;
}

RustLayout cell_layout(const ForeignType& type) {
    RustLayout own = rust_layout_of(type.described());
    if (type.named || own.sort != RustLayout::Sort::record) {
        RustLayout whole = own;
        whole.sort = RustLayout::Sort::record;
        whole.type = nullptr; // as a member of another, it has no struct of its own
        own.field = "value";
        whole.members = {own};
        own = std::move(whole);
    }
    if (type.empty) own.size = 0;
    return own;
}

} // namespace ontic::detail
