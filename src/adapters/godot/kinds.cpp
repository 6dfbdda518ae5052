#include "kinds.hpp"

#include "core/messages.hpp"

#include <ontic/adapters/godot/adapter.hpp>

#include <algorithm>
#include <mutex>

namespace ontic::detail::tscn {

namespace {

/// In lower case, without spaces and underscores.
std::string folded(std::string_view name) {
    std::string letters;
    for (const char c : name) {
        if (c != ' ' && c != '_') letters += lower(c);
    }
    return letters;
}

/// Boss and Boss2 are two kinds. So are Ball and Wall, or Player and Planet, unless the node has
/// one of the kind's fields.
bool is_mistyped(std::string_view typed, const KnownKind& kind, const Lineage& node) {
    std::string a = folded(typed);
    std::string b = folded(kind.name);
    if (a == b) return true;
    const std::size_t edits = edits_between(a, b);
    if (a.empty() || b.empty() || edits > (b.size() < 6 ? 1U : 2U)) return false;
    const bool close = edits == 1 && a.substr(1) != b.substr(1);
    for (std::string* name : {&a, &b})
        std::erase_if(*name, [](char c) { return c >= '0' && c <= '9'; });
    return a != b && (close || std::ranges::any_of(kind.fields, [&](const Codec* field) {
                          return node.metadata(key_of(*field)).has_value();
                      }));
}

/// A list that allocates nothing, since it is made before `main` and as libraries are loaded.
struct ProgramKinds {
    std::mutex mutex;
    const ProgramKind* first = nullptr;
};

ProgramKinds& program_kinds() noexcept {
    static ProgramKinds kinds;
    return kinds;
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

ProgramKind::ProgramKind(std::string_view name) noexcept : name_(name) {
    const std::scoped_lock lock{program_kinds().mutex};
    // NOLINTNEXTLINE(cppcoreguidelines-prefer-member-initializer): it needs the lock
    next_ = std::exchange(program_kinds().first, this);
}

ProgramKind::~ProgramKind() {
    const std::scoped_lock lock{program_kinds().mutex};
    const ProgramKind** link = &program_kinds().first;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
}

bool ProgramKind::exists(std::string_view name) noexcept {
    const std::scoped_lock lock{program_kinds().mutex};
    const ProgramKind* kind = program_kinds().first;
    while (kind != nullptr && kind->name_ != name) kind = kind->next_;
    return kind != nullptr;
}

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

Result<void> check_kinds(const Lineage& node, std::span<const KnownKind> known) {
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
        if (std::ranges::count(known, name, &KnownKind::name) != 0) continue;
        for (const KnownKind& kind : known) {
            if (std::ranges::count(names, kind.name) == 0 && is_mistyped(name, kind, node) &&
                !ProgramKind::exists(name))
                return fault(
                    ("\"" + name + "\" is no kind that is being read; write \"").append(kind.name) +
                    "\", or pass the name to read_kinds if it is another kind's");
        }
    }
    return {};
}

} // namespace ontic::detail::tscn
