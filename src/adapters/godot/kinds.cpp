#include "kinds.hpp"

#include <algorithm>

namespace ontic::detail::tscn {

namespace {

/// In lower case, without spaces and underscores.
std::string folded(std::string_view name) {
    std::string letters;
    for (const char c : name) {
        if (c != ' ' && c != '_') letters += c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c;
    }
    return letters;
}

/// An edit adds, drops or changes a letter, or swaps two.
bool within_edits(std::string_view a, std::string_view b, int edits) {
    while (!a.empty() && !b.empty() && a[0] == b[0]) a.remove_prefix(1), b.remove_prefix(1);
    if (a.empty() || b.empty()) return std::cmp_less_equal(a.size() + b.size(), edits);
    if (edits-- == 0) return false;
    const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
    return within_edits(a.substr(1), b, edits) || within_edits(a, b.substr(1), edits) ||
           within_edits(a.substr(1), b.substr(1), edits) ||
           (swapped && within_edits(a.substr(2), b.substr(2), edits));
}

/// Ball and Wall, or Boss and Boss2, are more likely two kinds.
bool is_mistyped(std::string_view typed, std::string_view kind) {
    std::string a = folded(typed);
    std::string b = folded(kind);
    if (a == b) return true;
    if (a.empty() || b.empty() || a.substr(1) == b.substr(1)) return false;
    const bool near = within_edits(a, b, b.size() < 6 ? 1 : 2);
    for (std::string* name : {&a, &b})
        std::erase_if(*name, [](char c) { return c >= '0' && c <= '9'; });
    return near && a != b;
}

bool is_foreign(std::string_view key) noexcept {
    return key.starts_with("ontic_") && key != kinds_key && key != flat_key && key != solid_key &&
           std::ranges::count(marker_keys, key) == 0;
}

Result<void> check_keys(const Lineage::Layer& layer) {
    for (const Entry& entry : layer.node->section->properties) {
        std::string key = entry.key.starts_with("metadata/") ? entry.key.substr(9) : "";
        if (entry.key == "__meta__" && contains(entry.text, "ontic_")) {
            const Variant all = entry.value();
            for (std::size_t i = 0; i < all.items.size() && !is_foreign(key); i += 2)
                key = all.items[i].text;
        }
        if (is_foreign(key))
            return fault_at(layer.file->file, entry.line,
                            "in the node " + layer.node->name + ", " + key +
                                " is none of Ontic's keys; kinds are listed in ontic_kinds");
    }
    return {};
}

} // namespace

std::optional<std::vector<std::string>> kinds_of(const Lineage& node) {
    const std::optional<Variant> listed = node.metadata(kinds_key);
    if (!listed) return std::nullopt;
    if (listed->sort == Variant::Sort::string) return std::vector{listed->text};
    std::vector<std::string> names;
    for (const Variant& item : listed->items) {
        if (item.sort == Variant::Sort::string) names.push_back(item.text);
    }
    return names;
}

Result<void> check_kinds(const Lineage& node, std::span<const std::string_view> known) {
    for (const Lineage::Layer& layer : node.layers) {
        if (Result<void> good = layer.node != nullptr ? check_keys(layer) : Result<void>{}; !good)
            return good;
    }
    const std::optional<Variant> listed = node.metadata(kinds_key);
    if (!listed) return {};
    const auto fault = [&](const std::string& cause) {
        const std::string property = node.metadata_property(kinds_key);
        const Lineage::Layer& layer = *node.layer_of(property);
        return fault_at(layer.file->file, node.find(property)->line,
                        "in the node " + layer.node->name + ", " + cause);
    };
    const std::vector<std::string> names = kinds_of(node).value_or(std::vector<std::string>{});
    if (listed->sort != Variant::Sort::string && !listed->is_null() &&
        (listed->sort == Variant::Sort::word || listed->sort == Variant::Sort::dictionary ||
         names.size() != listed->items.size()))
        return fault("ontic_kinds should be an array of strings");
    for (const std::string& name : names) {
        if (std::ranges::count(known, name) != 0 ||
            node.layers.front().node->metadata.contains("<" + name)) // an earlier call has read it
            continue;
        for (const std::string_view kind : known) {
            if (std::ranges::count(names, kind) == 0 && is_mistyped(name, kind))
                return fault(
                    ("\"" + name + "\" is no kind that is being read; write \"").append(kind) +
                    "\", or pass the name to read_kinds if it is another kind's");
        }
    }
    return {};
}

} // namespace ontic::detail::tscn
