#pragma once

#include <ontic/type/builder.hpp>
#include <ontic/type/type_of.hpp>

#include <optional>
#include <string>
#include <vector>

// C++ types, and the same types built at run time.

namespace twins {

enum class School : std::int8_t { dark = -1, fire, ice };

struct Spot {
    float x = 1, y = 2;
};

struct Mana {
    bool active = true;
    double points = 10;
    School school = School::ice;
    std::optional<Spot> source;
    ontic::Entity owner;
    int cache = 4;
    static constexpr auto ontic_attributes = ontic::attributes(
        ontic::field<"points">(ontic::was<"amount">), ontic::field<"cache">(ontic::transient));
};

struct Book {
    std::uint8_t pages = 0;
    std::string title = "a title that is too long to be stored inside";
    std::vector<Mana> spells;
    std::optional<std::string> author;
    std::vector<bool> read;
    std::vector<std::string> notes;
};

inline ontic::SharedType built_mana() {
    const Mana usual;
    const ontic::SharedType school =
        ontic::make_enum(
            {"School", {{"fire", 0}, {"dark", -1}, {"ice", 1}}, ontic::builtin_type("i8")})
            .value();
    const ontic::SharedType source = ontic::make_optional(ontic::type_of<Spot>()).value();
    return ontic::make_struct({"Mana",
                               {{"active", ontic::builtin_type("bool"), &usual.active},
                                {"points", ontic::builtin_type("f64"), &usual.points, {"amount"}},
                                {"school", school.get(), &usual.school},
                                {"source", source.get()},
                                {"owner", ontic::builtin_type("entity")},
                                {"cache", ontic::builtin_type("i32"), &usual.cache, {}, true}}})
        .value();
}

inline ontic::SharedType built_book() {
    const Book usual;
    const ontic::Type& text = *ontic::builtin_type("string");
    return ontic::make_struct({"Book",
                               {{"pages", ontic::builtin_type("u8")},
                                {"title", &text, &usual.title},
                                {"spells", ontic::make_list(*built_mana())->get()},
                                {"author", ontic::make_optional(text)->get()},
                                {"read", ontic::make_list(ontic::type_of<bool>())->get()},
                                {"notes", ontic::make_list(text)->get()}}})
        .value();
}

} // namespace twins
