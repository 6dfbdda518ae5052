#include <ontic/ontic.hpp>

namespace tables {

struct Vec2 {
    float across, down;
};
struct Monster {
    Vec2 position;
    int health;
    std::optional<Vec2> goal;
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"position">(ontic::split));
};
struct Hero {
    Vec2 position;
    float health;
    int gold;
};
struct Part {
    Vec2 position;
};
struct Whole {
    Part part;
#ifdef FAULT_split_a_number // plain struct | "count"
    static constexpr auto ontic_attributes = ontic::attributes(ontic::field<"part">(ontic::flatten),
                                                               ontic::field<"count">(ontic::split));
#else
    static constexpr auto ontic_attributes =
        ontic::attributes(ontic::field<"part">(ontic::flatten));
#endif
    int count;
};
struct Place {
    const Vec2& position;
};
struct View {
    int& health;
};

void use(ontic::Table<Monster>& monsters, ontic::Table<Hero>& heroes,
         ontic::Table<Hero, ontic::Arena>& arena, ontic::Tables<Whole>& wholes, ontic::Entity id) {
#ifdef FAULT_view_would_dangle // Table::Ref
    static_cast<void>(ontic::query<Place, "const position">(monsters));
#else
    static_cast<void>(ontic::query<Place, "const position">(heroes));
#endif
#ifdef FAULT_path_misspelt // use one of the names | "helth" | "position" | "health" | "goal"
    static_cast<void>(ontic::query<"helth">(monsters));
#else
    static_cast<void>(ontic::query<"health">(monsters));
#endif
#ifdef FAULT_path_misspelt_member // use one of the names | "position.x" | "across" | "down"
    ontic::each<"position.x">(heroes, [](float) {});
#else
    ontic::each<"position.across">(heroes, [](float) {});
#endif
#ifdef FAULT_path_not_optional // no std::optional | "health?" | "goal"
    static_cast<void>(ontic::get<"health?">(monsters, id));
#else
    static_cast<void>(ontic::get<"goal?">(monsters, id));
#endif
#ifdef FAULT_path_needs_unwrap // in place of | "goal.down"
    static_cast<void>(ontic::query<"goal.down">(monsters));
#else
    static_cast<void>(ontic::query<"goal?.down">(monsters));
#endif
#ifdef FAULT_path_malformed // without a . | "goal?down"
    static_cast<void>(ontic::query<"goal?down">(monsters));
#else
    static_cast<void>(ontic::query<"const goal?.down">(monsters));
#endif
#ifdef FAULT_path_missing_from_one // use one of the names | "goal" | Hero | "gold"
    ontic::each_block<"goal">(monsters, heroes, [](auto) {});
#else
    ontic::each_block<"position.down">(monsters, heroes, [](auto) {});
#endif
#ifdef FAULT_path_const_table // through a const table | "health" | "gold"
    static_cast<void>(ontic::query<"const position", "health">(std::as_const(heroes)));
#else
    static_cast<void>(ontic::query<"const position", "const health">(std::as_const(heroes)));
#endif
#ifdef FAULT_path_overlap // overlap | "const position" | "position.down" | "goal"
    static_cast<void>(ontic::query<"health", "const position", "position.down">(monsters));
#else
    static_cast<void>(ontic::query<"const position", "const position.down">(monsters));
#endif
#ifdef FAULT_path_overlap_optional // overlap | "goal" | "goal?.down"
    static_cast<void>(ontic::query<"goal", "goal?.down">(monsters));
#else
    static_cast<void>(ontic::query<"goal?.across", "goal?.down">(monsters));
#endif
#ifdef FAULT_path_types_differ // different types
    static_cast<void>(ontic::query<"health">(monsters, heroes));
#else
    ontic::each<"health">(monsters, heroes, [](auto&) {});
#endif
#ifdef FAULT_path_view // one member for each
    static_cast<void>(ontic::query<View, "const health">(monsters));
#else
    static_cast<void>(ontic::query<View, "health">(monsters));
#endif
#ifdef FAULT_path_on_backend // query a backend by type
    static_cast<void>(ontic::query<"count">(wholes));
#else
    static_cast<void>(ontic::query<"count">(wholes.table<Whole>()));
#endif
#ifdef FAULT_column_of_members // side by side
    static_cast<void>(heroes.column<"position.down">());
#else
    static_cast<void>(monsters.column<"position.down">());
#endif
#ifdef FAULT_sort_stable // never move
    arena.sort_by<"gold">();
#else
    heroes.sort_by<"gold">();
    arena.clear();
#endif
#ifdef FAULT_spawn_unlisted_kind // list of kinds
    ontic::spawn_into(wholes, Part{});
#else
    ontic::update_in(wholes, id, Part{});
#endif
}

} // namespace tables
