// What printers_test.py looks at. It stops in `look`, and prints the variables of `main`.

#include <ontic/ontic.hpp>

#include <cstddef>
#include <cstring>
#include <optional>
#include <string>

struct Point {
    int x = 0;
    int y = 0;
};

/// Its move may throw, so a table boxes it.
struct Fragile {
    explicit Fragile(int start) : value(start) {}
    Fragile(const Fragile& other) : value(other.value) {} // NOLINT(modernize-use-equals-default)
    int value;
};

struct Core {
    int health = 0;
    static constexpr auto ontic_attributes = ontic::attributes(ontic::flatten);
};

struct Monster {
    Core core;
    Point at;
    std::string name;
    std::optional<int> damage;
    ontic::Entity target;
    Fragile fragile{0};
    int marks[2] = {};
    static constexpr auto ontic_attributes = ontic::attributes(ontic::field<"at">(ontic::split));
};

/// Room for a `T` whose constructor has not run.
template <class T>
struct Unbuilt {
    explicit Unbuilt(int fill) { std::memset(bytes, fill, sizeof bytes); }
    alignas(T) std::byte bytes[sizeof(T)];
    T* object = reinterpret_cast<T*>(bytes); // Sound: only the debugger follows it.
};

namespace {

void look() {}

template <class Family>
ontic::Table<Point, Family> points(int count) {
    ontic::Table<Point, Family> table;
    for (int i = 0; i != count; ++i) table.insert(Point{i, -i});
    return table;
}

} // namespace

int main() {
    [[maybe_unused]] const ontic::Entity null;
    [[maybe_unused]] const ontic::Entity zero = ontic::Entity::from_bits(0);

    ontic::Table<Monster> monsters{3};
    monsters.remove(monsters.insert(Monster{}));
    const ontic::Entity reborn =
        monsters.insert(Monster{{9}, {1, 2}, "orc", 5, {}, Fragile{7}, {3, 4}});
    monsters.insert(Monster{{8}, {5, 6}, "imp", std::nullopt, reborn, Fragile{1}, {0, 1}});
    [[maybe_unused]] const ontic::Table<Monster>& reference = monsters;

    using Points = ontic::Table<Point>;
    const Points empty;
    Points many = points<ontic::Dense>(5000);
    const auto hashed = points<ontic::Hashed>(2);
    auto fixed = points<ontic::Fixed<2>>(2);
    auto paged = points<ontic::Arena>(300);
    paged.erase_if<"x">([](int x) { return x != 1 && x != 299; });
    Points cleared = points<ontic::Dense>(2);
    cleared.clear();

    const ontic::Result<void> done;
    const ontic::Result<void> failed = ontic::Error{ontic::ErrorCode::io, "can't read \"é\""};
    const ontic::Result<int> number = 42;
    const ontic::Result<std::string> text =
        std::string{"a text that is too long to be kept inline"};
    const ontic::Result<Point> point = Point{1, 2};
    const ontic::Result<ontic::Entity> entity = reborn;
    const ontic::Result<ontic::Entity> refused = fixed.try_insert(Point{});
    const ontic::Error error{ontic::ErrorCode::busy, "later"};
    ontic::Error moved_from{ontic::ErrorCode::cycle, "taken"};
    const ontic::Error taker = std::move(moved_from);

    const Unbuilt<ontic::Result<void>> unbuilt_status{0xab};
    const Unbuilt<ontic::Result<int>> unbuilt_result{1};
    const Unbuilt<ontic::Error> unbuilt_error{0xab};
    const Unbuilt<Points> unbuilt_table{0xab};
    const Unbuilt<Points> plausible_table{1};
    const Unbuilt<ontic::Table<Point, ontic::Fixed<2>>> unbuilt_fixed{1};
    const Unbuilt<ontic::Table<Point, ontic::Arena>> unbuilt_paged{1};
    const Unbuilt<Points> zeroed_table{0};

    look();
}
