#include <ontic/io.hpp>
#include <ontic/ontic.hpp>

#include <variant>
#include <vector>

namespace saves {

using ontic::attributes;
using ontic::field;

template <class... Entry>
void load(ontic::World& world) {
    ontic::load(world, ontic::schema<Entry...>(), "level.json");
}

struct Pointing {
    const char* text = nullptr;
#ifdef FAULT_save_of_a_pointer // a save can't hold this type | const char*
#else
    static constexpr auto ontic_attributes = attributes(field<"text">(ontic::transient));
#endif
};

struct Made {
    explicit Made(int given) : value(given) {}
#ifdef FAULT_save_without_a_default // a load has to make a value of this type | Made
#else
    Made() = default;
#endif
    int value = 0;
    static constexpr auto ontic_attributes() {
        return attributes(ontic::members(ontic::member<"value">(&Made::value)));
    }
};
struct Making {
    std::vector<Made> all;
};

struct Aged {
    int value = 0;
#ifdef FAULT_upgrade_without_a_version // upgrade<N> is for an earlier version
    static constexpr auto ontic_attributes =
        attributes(field<"value">(ontic::upgrade<1>([](int old) { return old; })));
#else
    static constexpr auto ontic_attributes = attributes(
        field<"value">(ontic::version<2>, ontic::upgrade<1>([](int old) { return old; })));
#endif
};

struct Renamed {
    int value = 0;
#ifdef FAULT_was_on_no_member // names no member of this type | Renamed
    static constexpr auto ontic_attributes = attributes(field<"valeu">(ontic::was<"old">));
#else
    static constexpr auto ontic_attributes = attributes(field<"value">(ontic::was<"old">));
#endif
};

struct Route : std::vector<int> {
#ifdef FAULT_save_of_a_grown_container // a save would lose what this class adds | Route
    bool closed = false;
#endif
};

template <class Item>
struct Ring : std::vector<Item> {
    static constexpr auto ontic_attributes = attributes(ontic::name<"Ring">);
#ifdef FAULT_save_of_a_grown_template // a save would lose what this class adds | Ring
    int head = 0;
#endif
};

struct Order : std::variant<int, float> {
    using variant::variant;
#ifdef FAULT_save_of_a_grown_variant // a save would lose what this class adds | Order
    int priority = 0;
#endif
};

struct Unit {
    int health = 0;
    static constexpr auto ontic_attributes() {
        return attributes(ontic::members(ontic::member<"health">(&Unit::health)));
    }
};
struct Archer : Unit {
#ifdef FAULT_save_of_inherited_members // inherits its base's members(...) | Archer
    int arrows = 0;
#endif
};

struct Cached {
    int value = 0;
    int cache = 0;
    static constexpr auto ontic_attributes() {
#ifdef FAULT_save_of_unlisted_members // members(...) leaves out | rest_transient | Cached
        return attributes(ontic::members(ontic::member<"value">(&Cached::value)));
#else
        return attributes(ontic::members(ontic::member<"value">(&Cached::value)),
                          ontic::rest_transient);
#endif
    }
};

struct Code {
    int number = 0;
    static constexpr auto ontic_attributes() {
        return attributes(ontic::saved_as([](const Code& code) { return code.number; },
                                          [](int saved) { return Code{saved}; }));
    }
};
struct Password : Code {
    Password() = default;
    explicit Password(Code code) : Code(code) {}
#ifdef FAULT_save_of_an_inherited_stand_in // inherits its base's saved_as(...) | Password
    int tries = 0;
#endif
};

struct Retiring {
    int kept = 0;
#ifdef FAULT_retired_on_a_field // retired<"..."> can't stand on a field
    static constexpr auto ontic_attributes = attributes(field<"kept">(ontic::retired<"old">));
#else
    static constexpr auto ontic_attributes = attributes(ontic::retired<"old">);
#endif
};

enum class Item { first = 70'001 };
enum class Other { first };

} // namespace saves

template <>
inline constexpr auto ontic::attributes_of<saves::Item> = ontic::attributes(
#ifdef FAULT_enum_range_downwards // enum_range<Low, High> goes upwards | Item
    ontic::enum_range<70'010, 70'000>,
#endif
#ifdef FAULT_enumerator_of_another_enum // enumerator<...> starts with a value of the enum | Item
    ontic::enumerator<saves::Other::first>,
#endif
    ontic::enum_range<70'000, 70'010>);

namespace saves {

void use(ontic::World& world) {
    load<Pointing, Making, Aged, Renamed, Route, Ring<int>, Order, Archer, Cached, Password,
         Retiring, Item>(world);
}

} // namespace saves
