#include "placeholders.hpp"

#include "io/binary/packing.hpp"

#include <set>

namespace ontic::detail::io {

namespace {

template <class Stored>
std::shared_ptr<BuiltType> placeholder_as(TypeSort sort, std::string_view label) {
    auto type = std::make_shared<BuiltType>();
    static_cast<Lifetime&>(*type) = lifetime_of<
        Stored,
        Wanted{.construct = true, .copy = true, .move = true, .assign = true, .relocate = true}>;
    type->sort = sort;
    type->plain = false;
    // It is filled in later, so it is like no other.
    type->complete(label, sizeof(Stored), alignof(Stored),
                   TypeShape{}.add(reinterpret_cast<std::uintptr_t>(type.get())));
    return type;
}

/// It remembers the keys that are numbers, enums or texts, to notice one that is repeated.
struct CollectionPlaceholder {
    using SeenKeys = std::set<std::string>;

    static bool insert(void* /*value*/, void* /*from*/, void* /*mapped*/, const Type* /*built*/) {
        return true;
    }
    static bool insert_once(void* value, void* from, void* /*mapped*/, const Type* built) {
        const Type& key = built->key != nullptr ? built->key() : built->element();
        if (key.sort == TypeSort::text) return as<SeenKeys>(value).emplace(key.text(from)).second;
        if (key.sort != TypeSort::number && key.sort != TypeSort::enumeration) return true;
        return as<SeenKeys>(value).insert(std::to_string(load_bits(from, key.size()))).second;
    }
    static void clear(void* value, const Type* /*built*/) { as<SeenKeys>(value).clear(); }

    static std::shared_ptr<BuiltType> make(TypeSort sort, std::string_view label, bool keyed,
                                           bool unique) {
        auto type = placeholder_as<SeenKeys>(sort, label);
        type->keyed = keyed;
        type->insert = {unique ? &insert_once : &insert, type.get()};
        type->clear = {&clear, type.get()};
        type->walk = [](const void* /*value*/, const ItemVisitor& /*visit*/) {};
        return type;
    }
};

/// It does keep its value, since a file's shared objects are read where they stand.
struct PointerPlaceholder {
    using Pointer = std::shared_ptr<void>;

    static void* hold(void* value, ValueBuffer made, const Type& element) {
        struct Pointee {
            SharedType type;
            ValueBuffer value;
        };
        const auto held = std::make_shared<Pointee>(Pointee{keep_alive(element), std::move(made)});
        return (as<Pointer>(value) = Pointer{held, held->value.get()}).get();
    }
    static void* held(void* value, const Type* /*built*/) { return as<Pointer>(value).get(); }
    static void* engage(void* value, const Type* built) {
        return hold(value, ValueBuffer::with_default(built->element()), built->element());
    }
    static bool insert(void* value, void* from, void* /*mapped*/, const Type* built) {
        return hold(value, ValueBuffer::moved_from(built->element(), from), built->element()) !=
               nullptr;
    }
    static void clear(void* value, const Type* /*built*/) { as<Pointer>(value).reset(); }

    static std::shared_ptr<BuiltType> make(std::string_view label, bool shared) {
        auto type = placeholder_as<Pointer>(TypeSort::optional, label);
        type->indirect = true;
        type->held = {&held, type.get()};
        type->engage = {&engage, type.get()};
        type->insert = {&insert, type.get()};
        type->clear = {&clear, type.get()};
        if (!shared) return type;
        type->owner = [](const void* value) { return as<Pointer>(value); };
        type->share = [](void* value, const Pointer& object) { as<Pointer>(value) = object; };
        return type;
    }
};

/// Its value is its own Type, which `to_stand_in` has no other way to learn.
struct StandInPlaceholder {
    struct Value {
        const Type* type;
    };

    static void construct(void* place, std::size_t count, const Type* built) {
        std::uninitialized_fill_n(static_cast<Value*>(place), count, Value{built});
    }
    static void move(void* place, void* /*from*/, const Type* built) { construct(place, 1, built); }

    static std::shared_ptr<BuiltType> make(std::string_view label) {
        auto type = placeholder_as<Value>(TypeSort::stand_in, label);
        type->construct = {&construct, type.get()};
        type->move = type->assign = type->relocate = {&move, type.get()};
        type->to_stand_in = [](const void* value, void* place) {
            as<Value>(value).type->element().construct(place, 1);
        };
        type->from_stand_in = [](void* /*from*/, void* /*place*/) { return Result<void>{}; };
        return type;
    }
};

} // namespace

std::shared_ptr<BuiltType> make_placeholder(std::string_view word, std::string_view label) {
    if (word == "sequence" || word == "set")
        return CollectionPlaceholder::make(TypeSort::collection, label, word == "set",
                                           word == "set");
    if (word == "map" || word == "multimap")
        return CollectionPlaceholder::make(TypeSort::map, label, true, word == "map");
    if (word == "pointer" || word == "shared")
        return PointerPlaceholder::make(label, word == "shared");
    if (word == "saved_as") return StandInPlaceholder::make(label);
    if (word != "variant") return nullptr;
    auto type = placeholder_as<char>(TypeSort::variant, label);
    type->chosen = [](const void* /*value*/) { return ~std::size_t{0}; };
    return type;
}

void add_alternative(BuiltType& variant, std::string_view key, const Type& type) {
    TypeMember& part = variant.own_parts.emplace_back();
    part.naming.name = variant.keep(key);
    part.type = &type;
    part.choose = [](void* /*variant*/, void* /*from*/) {};
    variant.parts = variant.own_parts;
}

} // namespace ontic::detail::io
