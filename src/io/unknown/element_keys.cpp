#include "element_keys.hpp"

#include <ontic/core/detail/mix.hpp>

#include <algorithm>
#include <unordered_map>

namespace ontic::detail::io {

namespace {

struct ElementToPair {
    std::uint64_t key;
    std::uint32_t label;
    const UnknownPart* part = nullptr; ///< One that is present has none until it is paired.
    bool paired = false;
};

// Elements with one key can't be told apart, so they take their parts in order. If some of them are
// gone, there is no telling which, and the rest have parts only if all had the same.
void pair_by_key(std::span<ElementToPair> loaded, std::span<ElementToPair> present) {
    using Elements = std::vector<ElementToPair*>;
    std::unordered_map<std::uint64_t, std::pair<Elements, Elements>> by_key;
    for (ElementToPair& element : loaded) {
        if (!element.paired) by_key[element.key].first.push_back(&element);
    }
    for (ElementToPair& element : present) {
        const auto equals = element.paired ? by_key.end() : by_key.find(element.key);
        if (equals != by_key.end()) equals->second.second.push_back(&element);
    }
    for (const auto& entry : by_key) {
        const Elements& olds = entry.second.first;
        const Elements& news = entry.second.second;
        const auto differs = [&](const ElementToPair* old) {
            return old->part->parts != olds[0]->part->parts;
        };
        if (news.size() < olds.size() && std::ranges::any_of(olds, differs)) continue;
        for (std::size_t i = 0; i != std::min(olds.size(), news.size()); ++i) {
            news[i]->part = olds[i]->part;
            news[i]->paired = olds[i]->paired = true;
        }
    }
}

/// Gives each element that is left the key of its label and of the paired one that it follows.
void key_by_place(std::span<ElementToPair> elements) noexcept {
    std::uint64_t after = 0;
    for (ElementToPair& element : elements) {
        if (element.paired) {
            after = element.key;
        } else {
            element.key = combine(after, element.label);
        }
    }
}

} // namespace

ElementKeys::ElementKeys(EngineIds ids) : hasher_(ids) {
    hasher_.count_references_as([this](Entity target, std::uint64_t /*referrer*/) {
        const bool null = !target || is_dead_key(target);
        saw_null_ = saw_null_ || null;
        return null ? ~std::uint64_t{0} : target.bits();
    });
}

std::uint64_t ElementKeys::key_of(const Type& container, const void* item, const void* mapped) {
    if (mapped == nullptr) return hasher_.hash(container.element(), item, 0);
    saw_null_ = false;
    const std::uint64_t key = hasher_.hash(container.key(), item, 0);
    const bool unique = !container.repeats_keys && !saw_null_;
    return unique ? key : hasher_.hash(container.element(), mapped, key);
}

std::uint32_t ElementKeys::label_of(const Type& type, const void* value) {
    if (type.sort == TypeSort::optional) {
        // Sound: it only finds an address.
        const void* const held = type.held(const_cast<void*>(value));
        return held != nullptr ? label_of(type.element(), held) : 0;
    }
    if (type.sort == TypeSort::variant) {
        const std::size_t index = type.chosen(value);
        if (index >= type.parts.size()) return 0;
        return label_of(type.parts[index].type(), type.parts[index].in(value));
    }
    std::uint64_t label = 0;
    for (const TypeMember& part : type.parts) {
        if (part.type().sort == TypeSort::text || part.type().sort == TypeSort::enumeration)
            label = hasher_.hash(part.type(), part.in(value), label);
    }
    return static_cast<std::uint32_t>(label);
}

std::vector<const UnknownPart*> ElementKeys::match(const Type& container, const void* value,
                                                   const UnknownPart& unknown) {
    std::vector<ElementToPair> loaded;
    for (const UnknownPart& part : unknown.parts) {
        if (part.sort == UnknownPart::Sort::inside) loaded.push_back({part.key, part.label, &part});
    }
    const Type& element = container.element();
    std::vector<ElementToPair> present;
    const auto add = [&](const void* item, const void* mapped) {
        present.push_back(
            {key_of(container, item, mapped), mapped == nullptr ? label_of(element, item) : 0});
    };
    for (std::size_t i = 0; i != container.length; ++i)
        add(static_cast<const std::byte*>(value) + i * element.size(), nullptr);
    if (container.sort != TypeSort::array) container.for_each(value, add);

    pair_by_key(loaded, present);
    if (container.sort != TypeSort::map && !container.unordered) {
        key_by_place(loaded);
        key_by_place(present);
        pair_by_key(loaded, present);
    }
    std::vector<const UnknownPart*> matches(present.size());
    std::ranges::transform(present, matches.begin(), &ElementToPair::part);
    return matches;
}

} // namespace ontic::detail::io
