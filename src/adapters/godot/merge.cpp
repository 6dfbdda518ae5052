#include "merge.hpp"

#include "containers.hpp"

#include <algorithm>
#include <unordered_map>

namespace ontic::detail::tscn {

namespace {

using Sort = Variant::Sort;

/// The same for a key in a file and for what is written of it, such as a Vector2i and its struct.
std::string identity_of(const Variant& key) {
    if (std::int64_t whole = 0; key.sort == Sort::word && key.to(whole))
        return std::to_string(whole);
    if (double real = 0; key.to(real)) return Variant::real(real).text;
    if (key.sort <= Sort::string) return key.text;
    std::string parts;
    const bool named = key.sort == Sort::dictionary;
    for (std::size_t i = named ? 1 : 0; i < key.items.size(); i += named ? 2 : 1)
        parts.append(identity_of(key.items[i])) += '\0';
    return parts;
}

/// Where each key of a dictionary is, or each item of an array.
std::unordered_map<std::string, std::size_t> places_in(const Variant& container) {
    std::unordered_map<std::string, std::size_t> places;
    const std::size_t step = container.sort == Sort::dictionary ? 2 : 1;
    for (std::size_t i = 0; i < container.items.size(); i += step)
        places[identity_of(container.items[i])] = i;
    return places;
}

/// A struct that was read from a Vector2 or its like stays one, if its members are such numbers.
Variant merge_arguments(Variant file, Variant now, int format, std::string& fault) {
    const bool named = now.sort == Sort::dictionary;
    const std::size_t count = now.items.size() / (named ? 2 : 1);
    if (named ? count > file.items.size() : count != file.items.size()) return now;
    for (std::size_t i = 0; i != count; ++i) {
        const Variant& member = now.items[named ? 2 * i + 1 : i];
        double number = 0;
        if (!member.to(number) || member.text == "nan" || file.items[i].sort != Sort::word ||
            file.text.ends_with("Resource"))
            return now;
        file.items[i] = member;
        if (!fit_part(file.items[i], file.text, format) && fault.empty()) fault = file.text;
    }
    file.source = {};
    return file;
}

class Merger {
public:
    explicit Merger(const Style& style) noexcept : style_(style) {}

    Variant merge(const Variant& file, const Variant& read, Variant now) {
        if (file.is_packed() && (now.sort == Sort::array || now.sort == Sort::string)) {
            const bool flat = !now.items.empty() && now.items[0].sort == Sort::word;
            const Variant items = unpacked(file, flat).value_or(Variant{});
            return fitted(merge(items, read, std::move(now)), file);
        }
        if (file.sort == Sort::call && !now.unordered &&
            (now.sort == Sort::dictionary || now.sort == Sort::array))
            return merge_arguments(file, std::move(now), style_.format, fault);
        if (now.sort != file.sort || now.sort == Sort::word || now.sort == Sort::call) return now;
        if (now.sort == Sort::dictionary) {
            now = now.unordered ? merge_map(file, read, std::move(now))
                                : merge_struct(file, read, std::move(now));
        } else if (now.sort == Sort::array) {
            now = now.unordered ? merge_set(file, std::move(now))
                                : merge_items(file, read, std::move(now));
        }
        return fitted(std::move(now), file);
    }

    std::string fault;

private:
    Variant fitted(Variant value, const Variant& model) {
        if (!fit_container(value, model, style_.format) && fault.empty())
            fault = model.is_packed() ? model.text : model.type;
        return value;
    }

    /// A new item takes the form of the last one that its container had, `back` from the end.
    Variant added(const Variant& container, std::size_t back, Variant now) {
        if (container.items.size() < back) return now;
        return shaped(container.items[container.items.size() - back], std::move(now));
    }

    Variant shaped(const Variant& model, Variant now) {
        const bool is_struct = now.sort == Sort::dictionary && !now.unordered;
        if (is_struct && model.sort == Sort::call && now.items.size() != 2 * model.items.size())
            return now;
        if (!is_struct || model.sort != Sort::dictionary) return merge(model, {}, std::move(now));
        for (std::size_t i = 0; i != now.items.size(); i += 2) {
            if (const Variant* member = model.find(now.items[i].text))
                now.items[i + 1] = shaped(*member, std::move(now.items[i + 1]));
        }
        return fitted(std::move(now), model);
    }

    Variant merge_member(const Variant& file, const Variant* read, Variant now) {
        if (read == nullptr) return merge(file, {}, std::move(now));
        return style_.print(*read) == style_.print(now) ? file : merge(file, *read, std::move(now));
    }

    Variant merge_struct(Variant file, const Variant& read, Variant now) {
        for (std::size_t i = 0; i != now.items.size(); i += 2) {
            const std::string& key = now.items[i].text;
            Variant& value = now.items[i + 1];
            const Variant* before = read.find(key);
            if (before != nullptr && style_.print(*before) == style_.print(value)) continue;
            const Variant* old = file.find(key);
            file.set(key, old != nullptr ? merge_member(*old, before, std::move(value))
                                         : std::move(value));
        }
        return file;
    }

    /// The file's keys keep their order, and new ones go last.
    Variant merge_map(const Variant& file, const Variant& read, Variant now) {
        const auto as_read = places_in(read.sort == Sort::dictionary ? read : Variant{});
        const auto places = places_in(now);
        std::vector<bool> placed(now.items.size());
        Variant map{Sort::dictionary};
        for (std::size_t i = 0; i != file.items.size(); i += 2) {
            const std::string key = identity_of(file.items[i]);
            const auto found = places.find(key);
            if (found == places.end() || placed[found->second]) continue;
            placed[found->second] = true;
            const auto before = as_read.find(key);
            map.items.push_back(file.items[i]);
            map.items.push_back(
                merge_member(file.items[i + 1],
                             before != as_read.end() ? &read.items[before->second + 1] : nullptr,
                             std::move(now.items[found->second + 1])));
        }
        for (std::size_t i = 0; i != now.items.size(); i += 2) {
            if (placed[i]) continue;
            map.items.push_back(added(file, 2, std::move(now.items[i])));
            map.items.push_back(added(file, 1, std::move(now.items[i + 1])));
        }
        return map;
    }

    Variant merge_set(const Variant& file, Variant now) {
        const auto places = places_in(file);
        for (Variant& item : now.items) {
            const auto found = places.find(identity_of(item));
            item = found != places.end() ? merge(file.items[found->second], {}, std::move(item))
                                         : added(file, 1, std::move(item));
        }
        return now;
    }

    /// Which of the items as read each one now is, or `fresh`. None is taken twice, since two that
    /// read alike may differ in the file.
    [[nodiscard]] std::vector<std::size_t> unchanged_items(const Variant& read, const Variant& now,
                                                           std::vector<bool>& taken) const {
        std::vector<std::size_t> origins(now.items.size(), fresh);
        std::unordered_map<std::string, std::vector<std::size_t>> places;
        for (std::size_t i = taken.size(); i-- != 0;) {
            std::string text = style_.print(read.items[i]);
            taken[i] = i < origins.size() && text == style_.print(now.items[i]);
            if (taken[i]) origins[i] = i;
            if (!taken[i]) places[std::move(text)].push_back(i);
        }
        for (std::size_t i = 0; i != origins.size() && !places.empty(); ++i) {
            const auto found =
                origins[i] == fresh ? places.find(style_.print(now.items[i])) : places.end();
            if (found == places.end() || found->second.empty()) continue;
            origins[i] = found->second.back();
            taken[origins[i]] = true;
            found->second.pop_back();
        }
        return origins;
    }

    /// Of the items as read from `first` up to one that is taken, the one that shares the most
    /// members with `item`; or `fresh`.
    [[nodiscard]] std::size_t likest(const Variant& read, const Variant& item, std::size_t first,
                                     const std::vector<bool>& taken) const {
        constexpr std::size_t farthest = 64;
        const std::size_t step = item.sort == Sort::dictionary ? 2 : 1;
        std::size_t best = fresh;
        std::size_t most = 0;
        for (std::size_t i = first; i < std::min(taken.size(), first + farthest) && !taken[i];
             ++i) {
            const std::vector<Variant>& members = read.items[i].items;
            std::size_t shared = 0;
            for (std::size_t k = step - 1; k < std::min(members.size(), item.items.size());
                 k += step)
                shared += style_.print(members[k]) == style_.print(item.items[k]) ? 1U : 0U;
            if (shared > most) most = shared, best = i;
        }
        return best;
    }

    /// Items are matched where they are unchanged. An edited one is matched by its place if their
    /// number is the same, and else by the members that it has kept.
    Variant merge_items(const Variant& file, const Variant& read, Variant now) {
        const bool known = read.sort == Sort::array && read.items.size() == file.items.size();
        std::vector<bool> taken(known ? read.items.size() : 0);
        const std::vector<std::size_t> origins = unchanged_items(read, now, taken);
        std::size_t next = 0;
        for (std::size_t i = 0; i != now.items.size(); ++i) {
            Variant& item = now.items[i];
            if (origins[i] != fresh) {
                item = file.items[origins[i]];
                next = origins[i] + 1;
                continue;
            }
            const bool in_place = now.items.size() == taken.size() && !taken[i];
            if (const std::size_t origin = in_place ? i : likest(read, item, next, taken);
                origin != fresh) {
                item = merge(file.items[origin], read.items[origin], std::move(item));
                taken[origin] = true;
                next = origin + 1;
            } else {
                item = added(file, 1, std::move(item));
            }
        }
        return now;
    }

    static constexpr std::size_t fresh = ~std::size_t{0};

    const Style& style_;
};

} // namespace

Result<Variant> merged(const Variant& file, const Variant& read, Variant now, const Style& style) {
    Merger merger{style};
    Variant value = merger.merge(file, read, std::move(now));
    if (!merger.fault.empty()) return Error{ErrorCode::unsupported, merger.fault};
    return value;
}

} // namespace ontic::detail::tscn
