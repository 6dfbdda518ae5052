#include "visit.hpp"

#include "value_buffer.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <iterator>
#include <unordered_set>
#include <vector>

namespace ontic::detail {

namespace {

template <class Unsigned, class Signed>
std::uint64_t extended(const void* value, bool has_sign) noexcept {
    Unsigned bits = 0;
    std::memcpy(&bits, value, sizeof bits);
    return has_sign ? static_cast<std::uint64_t>(static_cast<Signed>(bits)) : bits;
}

bool shows_members(const Type& type, Parts parts) noexcept {
    return parts == Parts::stored && !type.members().empty();
}

} // namespace

void TypeData::for_each(const void* value, const ItemVisitor& visit) const {
    if (walk != nullptr) return walk(value, visit);
    const Elements all = elements(value);
    const std::size_t stride = element().size();
    for (std::size_t i = 0; i != all.count; ++i)
        visit(static_cast<const std::byte*>(all.first) + i * stride, nullptr);
}

std::size_t offset_in(const Type& whole, const TypeMember& member) {
    if (member.offset != TypeMember::no_offset) return member.offset;
    ValueBuffer sample{whole};
    // The function only takes addresses, unless it goes through a virtual base.
    whole.construct != nullptr ? sample.add_default()
                               : void(std::memset(sample.get(), 0, whole.size()));
    return reinterpret_cast<std::uintptr_t>(member.in(sample.get())) -
           reinterpret_cast<std::uintptr_t>(sample.get());
}

void visit_parts(const Type& type, const void* value, const PartVisitor& visit, Parts parts) {
    if (shows_members(type, parts)) {
        for (const TypeMember& member : type.members()) visit(member.type(), member.in(value));
        return;
    }
    switch (type.sort) {
    case TypeSort::record:
    case TypeSort::tuple:
        for (const TypeMember& part : type.parts) visit(part.type(), part.in(value));
        return;
    case TypeSort::array:
        for (std::size_t i = 0; i != type.length; ++i)
            visit(type.element(), static_cast<const std::byte*>(value) + i * type.element().size());
        return;
    case TypeSort::collection:
    case TypeSort::map:
        return type.for_each(value, [&](const void* item, const void* mapped) {
            if (mapped != nullptr) visit(type.key(), item);
            visit(type.element(), mapped != nullptr ? mapped : item);
        });
    case TypeSort::optional:
        // Sound: it only finds an address.
        if (const void* held = type.held(const_cast<void*>(value))) visit(type.element(), held);
        return;
    case TypeSort::variant:
        if (const std::size_t index = type.chosen(value); index < type.parts.size())
            visit(type.parts[index].type(), type.parts[index].in(value));
        return;
    case TypeSort::stand_in:
        return visit(type.element(), ValueBuffer::stand_in_for(type, value).get());
    default:
        return;
    }
}

bool reaches(const Type& type, const std::function<bool(const Type&)>& test, Parts parts,
             SharedPointers pointers) {
    std::unordered_set<const Type*> seen = {&type};
    std::vector<const Type*> waiting = {&type};
    const auto add = [&](TypeRef inner) {
        if (inner != nullptr && seen.insert(&inner()).second) waiting.push_back(&inner());
    };
    while (!waiting.empty()) {
        const Type& next = *waiting.back();
        waiting.pop_back();
        if (test(next)) return true;
        if (next.owner != nullptr && pointers == SharedPointers::not_followed) continue;
        const bool members = shows_members(next, parts);
        for (const TypeMember& part : members ? next.members() : next.parts) add(part.type);
        add(next.key);
        add(members ? nullptr : next.element);
    }
    return false;
}

namespace {

bool is_flattened(const Type& record, const TypeMember& member) {
    return !member.transient &&
           std::ranges::count(record.parts, member.name(), &TypeMember::name) == 0;
}

} // namespace

Absence why_absent(const Type& type, std::string_view name) {
    if (std::ranges::count(type.retired, name) != 0) return Absence::retired;
    for (const TypeMember& member : type.members()) {
        if (member.transient && member.name() == name) return Absence::transient;
        const Absence inside =
            is_flattened(type, member) ? why_absent(member.type(), name) : Absence::unknown;
        if (inside != Absence::unknown) return inside;
    }
    return Absence::unknown;
}

std::vector<std::string_view> retired_names(const Type& type) {
    std::vector<std::string_view> names(type.retired.begin(), type.retired.end());
    for (const TypeMember& member : type.members()) {
        if (is_flattened(type, member))
            std::ranges::copy(retired_names(member.type()), std::back_inserter(names));
    }
    return names;
}

std::vector<std::string_view> all_names(const Naming& naming) {
    std::vector<std::string_view> names = {naming.name};
    names.insert(names.end(), naming.former.begin(), naming.former.end());
    return names;
}

std::uint64_t widened_bits(const Type& type, const void* value) noexcept {
    const bool has_sign = type.number == Number::integer;
    switch (type.size()) {
    case 1:
        return extended<std::uint8_t, std::int8_t>(value, has_sign);
    case 2:
        return extended<std::uint16_t, std::int16_t>(value, has_sign);
    case 4:
        if (type.number == Number::real)
            return std::bit_cast<std::uint64_t>(static_cast<double>(as<float>(value)));
        return extended<std::uint32_t, std::int32_t>(value, has_sign);
    default:
        return extended<std::uint64_t, std::int64_t>(value, has_sign);
    }
}

} // namespace ontic::detail
