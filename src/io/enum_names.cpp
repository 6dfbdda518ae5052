#include "enum_names.hpp"

#include "io/binary/column_format.hpp"
#include "io/json/json.hpp"

#include <algorithm>
#include <bit>

namespace ontic::detail::io {

namespace {

/// A flag's name is copied for each value, so a small file mustn't make it long.
constexpr std::size_t longest_flag = 128;

} // namespace

std::string_view name_among(std::span<const Enumerator> names, std::uint64_t bits) noexcept {
    for (auto known = std::ranges::lower_bound(names, bits, {}, &Enumerator::bits);
         known != names.end() && known->bits == bits; ++known) {
        if (!known->former) return known->name;
    }
    return {};
}

bool was_searched(const Type& type, std::uint64_t bits) noexcept {
    const std::uint64_t all = ~std::uint64_t{0} >> (64 - 8 * type.size());
    return type.all_names_known || bits <= highest_tried || all - bits < negatives_tried ||
           (type.in_range != nullptr && type.in_range(bits));
}

EnumNames::EnumNames(std::vector<Enumerator> names, Number number, std::size_t size)
    : names_(std::move(names)), number_(number), size_(size) {
    std::erase_if(names_, [](const Enumerator& known) { return known.former; });
    find_flags();
}

EnumNames::EnumNames(const Type& type)
    : EnumNames({type.enumerators.begin(),
                 type.plain_number ? type.enumerators.begin() : type.enumerators.end()},
                type.number, type.size()) {}

// Nothing says that an enum is one of flags. A power of two that stands alone shows it, and names
// for all of 1 to 7 show that it counts. Any other, such as {none, read, write}, is taken for flags
// only where they make up the whole value.
void EnumNames::find_flags() {
    const auto named = [&](std::uint64_t bits) { return !name_among(names_, bits).empty(); };
    std::uint64_t taken = 0;
    const auto add = [&](const Enumerator& known) {
        if (known.bits == 0 || (known.bits & taken) != 0 || known.name.size() > longest_flag)
            return;
        flags_.push_back(known);
        taken |= known.bits;
    };
    bool alone = false;
    for (const Enumerator& known : names_) {
        if (!std::has_single_bit(known.bits)) continue;
        add(known);
        alone = alone || (known.bits >= 4 && !named(known.bits - 1) && !named(known.bits + 1));
    }
    bool counts = true;
    for (std::uint64_t bits = 1; bits != 8; ++bits) counts = counts && named(bits);
    surely_flags_ = alone && flags_.size() > 1;
    if (surely_flags_) {
        std::ranges::for_each(names_, add);
    } else if (counts) {
        flags_.clear();
    }
}

std::uint64_t EnumNames::left_over(std::uint64_t bits) const noexcept {
    for (const Enumerator& flag : flags_) {
        if ((bits & flag.bits) == flag.bits) bits &= ~flag.bits;
    }
    return bits;
}

bool EnumNames::cover(std::uint64_t bits) const noexcept {
    return !name_among(names_, bits).empty() || (bits != 0 && left_over(bits) == 0);
}

Node EnumNames::spell(NodeBuilder& nodes, std::uint64_t bits) const {
    if (const std::string_view name = name_among(names_, bits); !name.empty())
        return Node::view_of(name);
    const std::uint64_t rest = left_over(bits);
    if (rest == bits || (rest != 0 && !surely_flags_))
        return number_node(nodes, number_, size_, bits);
    std::string text;
    for (const Enumerator& flag : flags_) {
        if ((bits & flag.bits) == flag.bits) (text += flag.name) += '|';
    }
    if (rest != 0) return nodes.text(text + json_line(number_node(nodes, number_, size_, rest)));
    text.pop_back();
    return nodes.text(text);
}

} // namespace ontic::detail::io
