#include "merge.hpp"

#include <unordered_map>

namespace ontic::detail::tscn {

namespace {

using Sort = Variant::Sort;

Variant merge_keys(Variant file, const Variant& read, Variant now, const Style& style) {
    for (std::size_t i = 0; i != now.items.size(); i += 2) {
        const std::string& key = now.items[i].text;
        Variant& value = now.items[i + 1];
        const Variant* before = read.find(key);
        if (before != nullptr && style.print(*before) == style.print(value)) continue;
        const Variant* old = file.find(key);
        file.set(key, old != nullptr ? merged(*old, before != nullptr ? *before : Variant{},
                                              std::move(value), style)
                                     : std::move(value));
    }
    return file;
}

/// A struct that was read from a Vector2 or its like stays one, if its members are such numbers.
Variant merge_arguments(Variant file, Variant now) {
    if (now.items.size() > 2 * file.items.size()) return now;
    for (std::size_t i = 1; i < now.items.size(); i += 2) {
        double number = 0;
        std::int64_t whole = 0;
        const bool fits = now.items[i].to(number) && now.items[i].text != "nan" &&
                          (!file.text.ends_with('i') || now.items[i].to(whole));
        if (!fits || file.items[i / 2].sort != Sort::word || file.text.ends_with("Resource"))
            return now;
        file.items[i / 2] = now.items[i];
    }
    file.source = {};
    return file;
}

/// Items are matched by place while their number is the same, and else where they are unchanged.
Variant merge_items(const Variant& file, const Variant& read, Variant now, const Style& style) {
    std::unordered_multimap<std::string, std::size_t> places;
    for (std::size_t i = 0; i != read.items.size(); ++i)
        places.emplace(style.print(read.items[i]), i);
    for (std::size_t i = 0; i != now.items.size(); ++i) {
        const std::string text = style.print(now.items[i]);
        const auto found = places.find(text);
        if (i < read.items.size() && text == style.print(read.items[i])) {
            now.items[i] = file.items[i];
        } else if (found != places.end()) {
            now.items[i] = file.items[found->second];
        } else if (now.items.size() == read.items.size()) {
            now.items[i] = merged(file.items[i], read.items[i], std::move(now.items[i]), style);
        }
    }
    return now;
}

} // namespace

Variant merged(const Variant& file, const Variant& read, Variant now, const Style& style) {
    if (now.unordered) return now;
    if (now.sort == Sort::dictionary && file.sort == Sort::dictionary)
        return merge_keys(file, read, std::move(now), style);
    if (now.sort == Sort::dictionary && file.sort == Sort::call)
        return merge_arguments(file, std::move(now));
    if (now.sort == Sort::array && file.sort == Sort::array && read.sort == Sort::array &&
        file.items.size() == read.items.size())
        return merge_items(file, read, std::move(now), style);
    return now;
}

} // namespace ontic::detail::tscn
