#include <ontic/io.hpp>
#include <ontic/ontic.hpp>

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

void use(ontic::World& world) { load<Pointing, Making, Aged, Renamed, Route>(world); }

} // namespace saves
