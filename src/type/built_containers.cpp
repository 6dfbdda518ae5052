#include "built_type.hpp"
#include "visit.hpp"

#include <ontic/core/detail/guard.hpp>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

namespace ontic::detail {

namespace {

/// A list's value. Like a std::vector, it keeps its elements side by side on the heap.
struct BuiltList {
    std::byte* first = nullptr;
    std::size_t count = 0;
    std::size_t room = 0;

    static BuiltList with_room(const Type& element, std::size_t room) {
        if (room == 0) return {};
        void* memory = ::operator new(room * element.size(), std::align_val_t{element.alignment()});
        return {static_cast<std::byte*>(memory), 0, room};
    }
    [[nodiscard]] std::byte* at(const Type& element, std::size_t index) const noexcept {
        return first + index * element.size();
    }

    static void construct(void* place, std::size_t count, const Type* built) noexcept {
        for (std::size_t i = 0; i != count; ++i)
            ::new (static_cast<std::byte*>(place) + i * built->size()) BuiltList;
    }
    static void copy(void* place, const void* value, const Type* built) {
        const Type& element = built->element();
        const auto& other = as<BuiltList>(value);
        BuiltList made = with_room(element, other.count);
        Guard unfinished{[&] { destroy(&made, built); }};
        for (; made.count != other.count; ++made.count)
            element.copy(made.at(element, made.count), other.at(element, made.count));
        unfinished.dismiss();
        ::new (place) BuiltList(made);
    }
    static void move(void* place, void* from, const Type* /*built*/) noexcept {
        ::new (place) BuiltList(std::exchange(as<BuiltList>(from), {}));
    }
    static void assign(void* value, void* from, const Type* built) noexcept {
        BuiltList old = std::exchange(as<BuiltList>(value), std::exchange(as<BuiltList>(from), {}));
        destroy(&old, built);
    }
    static void destroy(void* value, const Type* built) noexcept {
        clear(value, built);
        ::operator delete(as<BuiltList>(value).first,
                          std::align_val_t{built->element().alignment()});
    }

    static Elements elements(const void* value, const Type* /*built*/) noexcept {
        return {as<BuiltList>(value).first, as<BuiltList>(value).count};
    }
    static void clear(void* value, const Type* built) noexcept {
        const Type& element = built->element();
        auto& list = as<BuiltList>(value);
        if (element.destroy == nullptr) list.count = 0;
        while (list.count != 0) element.destroy(list.at(element, --list.count));
    }
    static bool insert(void* value, void* from, void* /*mapped*/, const Type* built) {
        const Type& element = built->element();
        auto& list = as<BuiltList>(value);
        if (list.count == list.room) grow(list, built);
        element.move(list.at(element, list.count), from);
        ++list.count;
        return true;
    }
    /// An element whose move may throw is copied, if it can be, so that a failure loses nothing.
    static void grow(BuiltList& list, const Type* built) {
        const Type& element = built->element();
        BuiltList grown = with_room(element, std::max<std::size_t>(2 * list.room, 1));
        const Guard old{[&] { destroy(&grown, built); }};
        for (; grown.count != list.count; ++grown.count) {
            void* const to = grown.at(element, grown.count);
            void* const from = list.at(element, grown.count);
            element.relocate == nullptr&& element.copy != nullptr ? element.copy(to, from)
                                                                  : element.move(to, from);
        }
        std::swap(list, grown);
    }
};

/// An optional's value is its element, and after that a byte that says whether there is one.
struct BuiltOptional {
    static std::byte& flag(void* value, const Type* built) noexcept {
        return static_cast<std::byte*>(value)[built->element().size()];
    }
    static void* held(void* value, const Type* built) noexcept {
        return flag(value, built) != std::byte{0} ? value : nullptr;
    }
    static void clear(void* value, const Type* built) noexcept {
        const bool had = std::exchange(flag(value, built), std::byte{0}) != std::byte{0};
        if (had && built->element().destroy != nullptr) built->element().destroy(value);
    }
    static void* engage(void* value, const Type* built) {
        clear(value, built);
        built->element().construct(value, 1);
        flag(value, built) = std::byte{1};
        return value;
    }
    static bool insert(void* value, void* from, void* /*mapped*/, const Type* built) {
        clear(value, built);
        built->element().move(value, from);
        flag(value, built) = std::byte{1};
        return true;
    }

    static void construct(void* place, std::size_t count, const Type* built) noexcept {
        if (count != 0) std::memset(place, 0, count * built->size());
    }
    static void copy(void* place, const void* value, const Type* built) {
        construct(place, 1, built);
        // Sound: it is only read.
        if (held(const_cast<void*>(value), built) == nullptr) return;
        built->element().copy(place, value);
        flag(place, built) = std::byte{1};
    }
    static void move(void* place, void* from, const Type* built) {
        construct(place, 1, built);
        assign(place, from, built);
    }
    static void assign(void* value, void* from, const Type* built) {
        if (value == from) return;
        held(from, built) != nullptr ? void(insert(value, from, nullptr, built))
                                     : clear(value, built);
    }
    static void relocate(void* place, void* from, const Type* built) noexcept {
        move(place, from, built);
        clear(from, built);
    }
};

/// An array's functions do the same to each element.
struct BuiltArray {
    static void construct(void* place, std::size_t count, const Type* built) {
        built->element().construct(place, count * built->length);
    }
    static void destroy_first(void* value, const Type& element, std::size_t count) noexcept {
        while (element.destroy != nullptr && count != 0)
            element.destroy(static_cast<std::byte*>(value) + --count * element.size());
    }
    static void destroy(void* value, const Type* built) noexcept {
        destroy_first(value, built->element(), built->length);
    }
    /// If it `Builds` and one throws, it takes the earlier ones back.
    template <auto Function, class From, bool Builds>
    static void each(void* to, From* from, const Type* built) {
        const Type& element = built->element();
        std::size_t done = 0;
        Guard unfinished{[&] { destroy_first(to, element, Builds ? done : 0); }};
        for (; done != built->length; ++done) {
            using Byte = std::conditional_t<std::is_const_v<From>, const std::byte, std::byte>;
            auto* const source = static_cast<Byte*>(from);
            (element.*Function)(static_cast<std::byte*>(to) + done * element.size(),
                                source + done * element.size());
        }
        unfinished.dismiss();
    }
};

Result<std::shared_ptr<BuiltType>> container_of(const Type& element, std::string_view what) {
    if (const std::string_view cause = why_not_held(element, true, false); !cause.empty())
        return Error::join(ErrorCode::invalid_argument,
                           {what, " of ", shown_name(element), ": ", cause});
    auto type = std::make_shared<BuiltType>();
    type->element = type->use(element);
    return type;
}

} // namespace

} // namespace ontic::detail

namespace ontic {

Result<SharedType> make_list(const Type& element) {
    using detail::BuiltList;
    const auto made = detail::container_of(element, "a list");
    if (!made) return made.error();
    detail::BuiltType& type = **made;
    type.sort = Type::Sort::collection;
    type.indexed = type.nothrow_assign = true;
    type.construct = {&BuiltList::construct, &type};
    if (element.copy != nullptr) type.copy = {&BuiltList::copy, &type};
    type.move = type.relocate = {&BuiltList::move, &type};
    type.assign = {&BuiltList::assign, &type};
    type.destroy = {&BuiltList::destroy, &type};
    type.elements = {&BuiltList::elements, &type};
    type.clear = {&BuiltList::clear, &type};
    type.insert = {&BuiltList::insert, &type};
    const bool of_bools =
        element.sort == Type::Sort::number && element.number == detail::Number::boolean;
    const std::size_t size = of_bools ? sizeof(std::vector<bool>) : sizeof(std::vector<int>);
    return type.complete(std::string{"list<"}.append(detail::shown_name(element)) + ">",
                         std::max(size, sizeof(BuiltList)), alignof(BuiltList));
}

Result<SharedType> make_array(const Type& element, std::uint64_t length) {
    using detail::BuiltArray;
    const auto made = detail::container_of(element, "an array");
    if (!made) return made.error();
    if (length > detail::largest_built_type / element.size())
        return Error{ErrorCode::invalid_argument,
                     "an array's length is a whole number, and its size at most 16 MiB"};
    detail::BuiltType& type = **made;
    type.sort = Type::Sort::array;
    type.length = static_cast<std::size_t>(length);
    type.plain = element.plain;
    type.nothrow_assign = element.nothrow_assign;
    type.construct = {&BuiltArray::construct, &type};
    if (!type.plain) {
        if (element.copy != nullptr)
            type.copy = {&BuiltArray::each<&Type::copy, const void, true>, &type};
        if (element.relocate != nullptr)
            type.relocate = {&BuiltArray::each<&Type::relocate, void, true>, &type};
        type.move = {&BuiltArray::each<&Type::move, void, true>, &type};
        type.assign = {&BuiltArray::each<&Type::assign, void, false>, &type};
        type.destroy = {&BuiltArray::destroy, &type};
    }
    return type.complete(std::string{"array<"}.append(detail::shown_name(element)) + "," +
                             std::to_string(length) + ">",
                         std::max<std::size_t>(type.length, 1) * element.size(),
                         element.alignment());
}

Result<SharedType> make_optional(const Type& element) {
    using detail::BuiltOptional;
    const auto made = detail::container_of(element, "an optional");
    if (!made) return made.error();
    detail::BuiltType& type = **made;
    type.sort = Type::Sort::optional;
    type.plain = element.plain;
    type.construct = {&BuiltOptional::construct, &type};
    if (!type.plain) {
        if (element.copy != nullptr) type.copy = {&BuiltOptional::copy, &type};
        type.move = {&BuiltOptional::move, &type};
        type.assign = {&BuiltOptional::assign, &type};
        type.nothrow_assign = element.relocate != nullptr;
        if (type.nothrow_assign) type.relocate = {&BuiltOptional::relocate, &type};
        type.destroy = {&BuiltOptional::clear, &type};
    }
    type.held = {&BuiltOptional::held, &type};
    type.engage = {&BuiltOptional::engage, &type};
    type.clear = {&BuiltOptional::clear, &type};
    type.insert = {&BuiltOptional::insert, &type};
    return type.complete(std::string{"optional<"}.append(detail::shown_name(element)) + ">",
                         element.size() + element.alignment(), element.alignment());
}

} // namespace ontic
