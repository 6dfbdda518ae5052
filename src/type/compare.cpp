#include "compare.hpp"

#include "shared_objects.hpp"
#include "value_buffer.hpp"

#include <ontic/type/detail/equality.hpp>
#include <ontic/type/detail/value_hash.hpp>

#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

namespace ontic::detail {

namespace {

/// Compares two values part by part. A subclass says what counts.
class Comparer {
public:
    Comparer() = default;
    Comparer(const Comparer&) = delete;
    Comparer& operator=(const Comparer&) = delete;

protected:
    ~Comparer() = default;

    /// For each value that is met. It calls `same_parts` where it has no rule of its own.
    virtual bool same(const Type& type, const void* a, const void* b) = 0;
    /// Helps to pair the items of unordered containers.
    virtual std::uint64_t hash(const Type& type, const void* value) = 0;
    /// Whether values that are the same may have had different hashes.
    [[nodiscard]] virtual bool may_miss() const noexcept { return false; }

    bool same_members(std::span<const TypeMember> members, const void* a, const void* b) {
        return std::ranges::all_of(members, [&](const TypeMember& member) {
            return same(member.type(), member.in(a), member.in(b));
        });
    }

    bool same_parts(const Type& type, const void* a, const void* b) {
        switch (type.sort) {
        case TypeSort::text:
            return type.text(a) == type.text(b);
        case TypeSort::record:
        case TypeSort::tuple:
            return same_members(type.parts, a, b);
        case TypeSort::variant: {
            const std::size_t index = type.chosen(a);
            return index == type.chosen(b) &&
                   (index >= type.parts.size() || same_members(type.parts.subspan(index, 1), a, b));
        }
        case TypeSort::optional: {
            // Sound: it only finds addresses.
            const void* const x = type.held(const_cast<void*>(a));
            const void* const y = type.held(const_cast<void*>(b));
            return x == nullptr || y == nullptr ? x == y : same(type.element(), x, y);
        }
        case TypeSort::array:
            return same_elements(type.element(), a, b, type.length);
        case TypeSort::collection:
        case TypeSort::map:
            return same_items(type, a, b);
        case TypeSort::stand_in:
            return same(type.element(), ValueBuffer::stand_in_for(type, a).get(),
                        ValueBuffer::stand_in_for(type, b).get());
        default:
            return type.plain && std::memcmp(a, b, type.size()) == 0;
        }
    }

private:
    struct Item {
        const void* first;
        const void* mapped;
        std::uint64_t hash = 0;
        bool paired = false;
    };

    bool same_elements(const Type& element, const void* a, const void* b, std::size_t count) {
        for (std::size_t at = 0; at != count * element.size(); at += element.size()) {
            if (!same(element, static_cast<const std::byte*>(a) + at,
                      static_cast<const std::byte*>(b) + at))
                return false;
        }
        return true;
    }

    bool same_items(const Type& type, const void* a, const void* b) {
        if (type.walk == nullptr) {
            const Elements x = type.elements(a);
            const Elements y = type.elements(b);
            return x.count == y.count && same_elements(type.element(), x.first, y.first, x.count);
        }
        const Type& first = type.sort == TypeSort::map ? type.key() : type.element();
        // A walk may show each element in a temporary, unless they are keys or can be written.
        const bool copies = !type.keyed && !type.indexed && first.copy != nullptr;
        std::vector<ValueBuffer> kept;
        std::vector<Item> items;
        type.for_each(a, [&](const void* item, const void* mapped) {
            if (copies) item = kept.emplace_back(ValueBuffer::copy_of(first, item)).get();
            items.push_back({item, mapped, type.unordered ? hash(first, item) : 0});
        });
        if (type.unordered) std::ranges::sort(items, {}, &Item::hash);

        std::size_t paired = 0;
        bool alike = true;
        type.for_each(b, [&](const void* item, const void* mapped) {
            const auto pair = [&](Item& other) {
                if (other.paired || !same(first, other.first, item)) return false;
                return other.paired =
                           mapped == nullptr || same(type.element(), other.mapped, mapped);
            };
            alike = alike && paired++ != items.size();
            if (!alike) return;
            if (!type.unordered) return void(alike = pair(items[paired - 1]));
            const auto near = std::ranges::equal_range(items, hash(first, item), {}, &Item::hash);
            alike =
                std::ranges::any_of(near, pair) || (may_miss() && std::ranges::any_of(items, pair));
        });
        return alike && paired == items.size();
    }
};

class SavedComparer final : Comparer {
public:
    SavedComparer(EngineIds ids, const ObjectTest& objects) noexcept
        : ids_(ids), objects_(objects) {}

    bool run(const Type& type, const void* a, const void* b) {
        bool alike = same(type, a, b);
        for (std::size_t next = 0; alike && next != left_.size(); ++next)
            alike = next < right_.size() && left_[next].type == right_[next].type &&
                    same(*left_[next].type, left_[next].owner.get(), right_[next].owner.get());
        return alike;
    }

private:
    bool same(const Type& type, const void* a, const void* b) override {
        if (ids_.is_reference(type) && !ids_.is_foreign(type))
            return ids_.target(type, a) == ids_.target(type, b);
        if (type.owner == nullptr) return same_parts(type, a, b);
        // Sound: it only finds addresses.
        const void* const x = type.held(const_cast<void*>(a));
        const void* const y = type.held(const_cast<void*>(b));
        if (x == nullptr || y == nullptr) return x == y;
        if (const auto known = objects_ ? objects_(type.element(), x, y) : std::nullopt)
            return *known;
        // Where the sharing is the same, both sides meet their objects in the same order.
        const std::size_t number = left_.number_of(type, a);
        return number == right_.number_of(type, b) && left_.size() == right_.size();
    }

    std::uint64_t hash(const Type& type, const void* value) override {
        if (!hasher_) {
            hasher_.emplace(ids_).count_references_as(
                [](Entity target, std::uint64_t) { return target.bits(); });
        }
        return hasher_->hash(type, value, 0);
    }

    EngineIds ids_;
    const ObjectTest& objects_;
    SharedObjects left_;
    SharedObjects right_;
    std::optional<ValueHasher> hasher_;
};

const OwnComparison* own_for(const TypeComparison& comparison, const Type& type) noexcept {
    for (const OwnComparison& own : comparison.own) {
        if (same_type(*own.type, *type.identity)) return &own;
    }
    return nullptr;
}

/// A class whose members only some compilers see goes by its own `==` alone, if it has one.
bool goes_by_members(const Type& type, const OwnComparison* own) noexcept {
    return (!type.members().empty() || type.sort == TypeSort::record) &&
           (!type.counted || own == nullptr || own->equal == nullptr);
}

void add_identity(IdentityHash& hash, const TypeComparison& comparison, const Type& given,
                  const void* value) {
    const OwnComparison* const own = own_for(comparison, given);
    const Type& type = own != nullptr && own->whole != nullptr ? own->whole() : given;
    const auto add = [&](std::uint64_t bits) { hash.state = combine(hash.state, bits); };
    const auto add_part = [&](const Type& part, const void* inner) {
        add_identity(hash, comparison, part, inner);
    };
    if (own != nullptr) hash.guess = std::max(hash.guess, own->guess);
    if (own != nullptr && own->hash != nullptr) return add(own->hash(value));
    if (type.numeric && own == nullptr) {
        const std::uint64_t bits = widened_bits(type, value);
        // An == around it may ignore the sign of 0.
        return add(type.number == Number::real && bits << 1U == 0 ? 0 : bits);
    }
    if (type.sort == TypeSort::reference && !type.engine_id) return add(as<Entity>(value).bits());
    if (type.sort == TypeSort::text) return add(std::hash<std::string_view>{}(type.text(value)));
    if (type.sort == TypeSort::variant) add(type.chosen(value));
    // The == of one of the game's containers may ignore their order.
    const bool is_container = type.sort == TypeSort::collection || type.sort == TypeSort::map;
    if (is_container && (type.unordered || own != nullptr)) {
        const std::uint64_t before = hash.state;
        std::uint64_t sum = 0;
        type.for_each(value, [&](const void* item, const void* mapped) {
            hash.state = 0;
            if (mapped != nullptr) add_part(type.key(), item);
            add_part(type.element(), mapped != nullptr ? mapped : item);
            sum += hash.state;
        });
        hash.state = combine(before, sum);
    } else if (!type.members().empty()) {
        for (const TypeMember& member : type.members()) add_part(member.type(), member.in(value));
    } else {
        visit_parts(type, value, add_part);
        add(0);
    }
}

/// See equality.hpp.
class IdentityComparer final : Comparer {
public:
    explicit IdentityComparer(const TypeComparison& comparison) noexcept
        : comparison_(comparison) {}

    bool same(const Type& given, const void* a, const void* b) override {
        const OwnComparison* const own = own_for(comparison_, given);
        const Type& type = own != nullptr && own->whole != nullptr ? own->whole() : given;
        const auto same_bytes = [&] { return type.plain && std::memcmp(a, b, type.size()) == 0; };
        const bool by_members = goes_by_members(type, own);
        if (own != nullptr && own->equal != nullptr) {
            if (own->equal(a, b)) return true;
            // A defaulted == fails on a NaN, even against the value itself.
            if (!by_members) return own->equal != &never_equal && same_bytes();
            if (own->equal(a, a)) return false;
        }
        if (by_members) return same_members(type.members(), a, b);
        return type.numeric ? same_bytes() : same_parts(type, a, b);
    }

private:
    std::uint64_t hash(const Type& type, const void* value) override {
        IdentityHash made;
        add_identity(made, comparison_, type, value);
        guessed_ = guessed_ || made.guess != Guess::none;
        return made.state;
    }
    [[nodiscard]] bool may_miss() const noexcept override { return guessed_; }

    const TypeComparison& comparison_;
    bool guessed_ = false;
};

} // namespace

bool never_equal(const void* /*a*/, const void* /*b*/) noexcept { return false; }

bool same_value(const TypeComparison& comparison, const void* a, const void* b) {
    return IdentityComparer{comparison}.same(comparison.type(), a, b);
}

void IdentityHash::add(const TypeComparison& comparison, const void* value) {
    add_identity(*this, comparison, comparison.type(), value);
}

bool saved_alike(const Type& type, const void* a, const void* b, EngineIds ids,
                 const ObjectTest& objects) {
    return SavedComparer{ids, objects}.run(type, a, b);
}

} // namespace ontic::detail
