#include "decoder.hpp"
#include "io/binary/packing.hpp"
#include "io/document/wording.hpp"
#include "io/enum_names.hpp"
#include "type/built_type.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

namespace ontic::detail::io {

namespace {

constexpr std::string_view how_to_join = R"(flags are joined by |, as in "a|b")";

std::string no_such_value(const Type& type, std::string_view name) {
    if (name.find_first_of(",+&; ") != std::string_view::npos)
        return joined({"there is no value ", in_quotes(name), "; ", how_to_join});
    Suggestion suggestion{name};
    for (const Enumerator& known : type.enumerators) {
        if (!known.former) suggestion.consider(known.name);
    }
    const std::string near = suggestion.text();
    std::string cause = joined({"there is no value ", in_quotes(name), near});
    if (type.naming.name.empty()) return cause;
    if (type.built != nullptr) {
        if (BuiltType::of(type.built).exported) return cause;
        return joined({cause, near.empty() ? "; if" : " If",
                       R"( it is an earlier name of one, give that value "was": )", in_quotes(name),
                       R"(; if it is gone for good, give the enum "$retired": )", in_quotes(name)});
    }
    return joined({cause, near.empty() ? "; if" : " If",
                   " it is a second or an earlier name of one, give the enum the attribute ",
                   "ontic::enumerator<", type.naming.name, "::value, ", in_quotes(name),
                   ">; if it is gone for good, ontic::retired<", in_quotes(name), ">",
                   type.all_names_known
                       ? ""
                       : "; if saves don't find it by themselves, ontic::enum_range<Low, High>"});
}

} // namespace

const Enumerator* Decoder::enumerator_named(const Type& type, std::string_view name) {
    auto& by_name = enumerators_[&type];
    if (by_name.empty()) {
        for (const Enumerator& known : type.enumerators) {
            const Enumerator*& entry = by_name[known.name];
            if (entry == nullptr || (entry->former && !known.former)) entry = &known;
        }
    }
    const auto found = by_name.find(name);
    return found != by_name.end() ? found->second : nullptr;
}

bool Decoder::enumerator(const Type& type, void* value, const Node& node) {
    if (!node.is(Node::Sort::text)) {
        const bool numeric = node.is_whole() || node.is_real() || type.number == Number::boolean;
        if (node.is(Node::Sort::list))
            return fail(node, joined({"expected a name in quotes, found a list; ", how_to_join}));
        if (!numeric && !type.enumerators.empty()) return expected("a name in quotes", node);
        if (!number(type, value, node)) return false;
        const std::uint64_t bits = load_bits(value, type.size());
        note_number(type, bits, bits, node);
        return true;
    }
    const std::string_view text = node.text();
    std::uint64_t named = 0;
    std::uint64_t rest = 0;
    bool single = true;
    bool whole = true;
    for (std::size_t at = 0, end = 0; end != text.size() || at == 0; at = end + 1) {
        end = std::min(text.find('|', at), text.size());
        const std::string_view word = trimmed(text.substr(at, end - at));
        if (const Enumerator* known = enumerator_named(type, word)) {
            named |= known->bits;
            single = single && std::has_single_bit(known->bits);
            continue;
        }
        if (why_absent(type, word) == Absence::retired) {
            whole = false;
            continue;
        }
        // A number in quotes stands only among flags.
        std::optional<Node> bits = end - at != text.size() ? integer_in(word) : std::nullopt;
        if (!bits) return fail(node, no_such_value(type, word));
        bits->line = node.line;
        if (!number(type, value, *bits)) return false;
        rest |= load_bits(value, type.size());
    }
    if (whole && text.find('|') != std::string_view::npos &&
        !check_joined(type, named | rest, single, node))
        return false;
    store_bits(value, named | rest, type.size());
    if (rest != 0) note_number(type, named | rest, rest, node);
    return true;
}

bool Decoder::check_joined(const Type& type, std::uint64_t bits, bool single, const Node& at) {
    const EnumNames& names = enums_.try_emplace(&type, type).first->second;
    if (names.surely_flags() || type.plain_number) return true;
    NodeBuilder nodes;
    const Node today = names.spell(nodes, bits);
    if (single && today.text().find('|') != std::string_view::npos) return true;
    // It may have been saved when the enum had fewer names.
    if (single && versions.stated()) {
        note(Notes::Cause::numbered, at,
             [&] { return joined({described(at), " makes up ", described(today), " today"}); });
        return true;
    }
    return fail(at, joined({described(at), " joins several values, and ", type.naming.name,
                            " isn't an enum of flags; write one name"}));
}

// A person who writes a number means it, and format 1 has numbers for values that have names.
void Decoder::note_number(const Type& type, std::uint64_t whole, std::uint64_t bits,
                          const Node& at) {
    if (notes == nullptr || type.plain_number || !versions.stated() || versions.format() == 1)
        return;
    const EnumNames& names = enums_.try_emplace(&type, type).first->second;
    NodeBuilder nodes;
    const Node today = names.spell(nodes, bits);
    if (today.is(Node::Sort::text)) {
        note(Notes::Cause::numbered, at, [&] {
            return joined({described(at),
                           " was saved with a number that had no name, and that "
                           "number means ",
                           described(today), " today"});
        });
    } else if (!was_searched(type, whole)) {
        note(Notes::Cause::numbered, at, [&] {
            return joined({described(at),
                           " was saved with a number beyond the search for names, "
                           "so its meaning changes if ",
                           type.naming.name,
                           " is renumbered; give that the attribute ontic::enum_range<Low, High>, "
                           "or ontic::plain_number if its numbers keep their meaning"});
        });
    }
}

} // namespace ontic::detail::io
