#include "values.hpp"

#include "io/alternatives.hpp"
#include "io/binary/column_format.hpp"
#include "io/binary/packing.hpp"
#include "io/document/wording.hpp"
#include "io/enum_names.hpp"
#include "io/json/json.hpp"
#include "io/save/encoder.hpp"
#include "type/value_buffer.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>

namespace ontic::detail::inspection {

using Sort = Type::Sort;

std::size_t part_count(const Type& type) noexcept {
    if (type.sort == Sort::array) return is_text(type) ? 0 : type.length;
    return type.sort == Sort::record || type.sort == Sort::tuple ? type.parts.size() : 0;
}

const Type& part_type(const Type& type, std::size_t part) noexcept {
    return type.sort == Sort::array ? type.element() : type.parts[part].type();
}

std::string part_name(const Type& type, std::size_t part) {
    return type.sort == Sort::record ? std::string{type.parts[part].naming.name}
                                     : std::to_string(part);
}

void* part_in(const Type& type, std::size_t part, const void* value) noexcept {
    // Sound: it only finds an address, which is written to only if the whole may be.
    void* whole = const_cast<void*>(value);
    if (type.sort == Sort::optional) return type.held(whole);
    return type.sort == Sort::array ? static_cast<std::byte*>(whole) + part * type.element().size()
                                    : type.parts[part].in(whole);
}

Result<void> enter_part(MemberPath& path, std::string_view name) {
    const Type& type = path.end();
    const auto naming = [](const TypeMember& part) { return part.naming; };
    // A path could also go into a list, or to a transient member.
    const bool shown = type.sort == Sort::record ? index_named(type.parts, name, naming) != no_index
                                                 : part_count(type) != 0;
    if (shown && path.enter(name)) return {};
    return Error::join(ErrorCode::invalid_argument, {"there is no member ", io::in_quotes(name),
                                                     suggest_among(type.parts, name, naming)});
}

bool is_text(const Type& type) noexcept {
    return type.sort == Sort::text || (type.sort == Sort::array && type.element().character);
}

std::string_view text_in(const Type& type, const void* value) noexcept {
    if (type.sort == Sort::text) return type.text(value);
    const std::string_view all{static_cast<const char*>(value), type.length};
    return all.substr(0, all.find('\0'));
}

std::string enumerator_in(const Type& type, const void* value) {
    const std::uint64_t bits = io::load_bits(value, type.size());
    const std::string_view name = io::name_among(type.enumerators, bits);
    if (!name.empty() || type.enumerators.empty()) return std::string{name};
    io::NodeBuilder nodes;
    return std::string{io::EnumNames{type}.spell(nodes, bits).text()};
}

std::string tidy_number(std::string_view typed) {
    std::string number{typed};
    number.erase(number.find_last_not_of(' ') + 1).erase(0, number.find_first_not_of(' '));
    const std::string sign = number.starts_with('-') ? "-" : "";
    if (!sign.empty() || number.starts_with('+')) number.erase(0, 1);
    std::ranges::transform(number, number.begin(), io::lower);
    if (number == "nan") return sign + "NaN";
    if (number == "inf" || number == "infinity") return sign + "Infinity";
    if (number.size() > 1 && number.back() == '.') number += '0';
    if (number.starts_with('.')) number.insert(0, 1, '0');
    io::Document parsed;
    const bool is_number = number.find_first_of("0123456789") == 0 && io::read_json(number, parsed);
    return is_number ? sign + number : std::string{typed};
}

namespace {

class Speller {
public:
    Speller(const View& view, Spelling spelling) noexcept : view_(view), spelling_(spelling) {}

    void any(const Type& type, const void* value) {
        if (full()) return;
        if (depth_ == io::deepest) return void(out += "..."); // pointers may go round
        ++depth_;
        is_text(type) ? text(text_in(type, value)) : other(type, value);
        --depth_;
    }

    [[nodiscard]] bool full() const noexcept { return out.size() > spelling_.most; }

    std::string out;

private:
    void text(std::string_view characters) {
        std::string valid;
        while (!characters.empty() && valid.size() <= spelling_.most) {
            const std::size_t size = character_size(characters);
            valid += size != 0 ? characters.substr(0, size) : "\uFFFD";
            characters.remove_prefix(std::max<std::size_t>(size, 1));
        }
        out += printable(io::json_line(io::Node::view_of(valid)));
    }

    void number(const Type& type, const void* value) {
        const io::Node node =
            io::number_node(nodes_, type.number, type.size(), io::load_bits(value, type.size()));
        if (node.is_real() && spelling_.compact) {
            char digits[32];
            out.append(digits, std::to_chars(digits, std::end(digits), node.real,
                                             std::chars_format::general, 5)
                                   .ptr);
        } else {
            out +=
                node.is(io::Node::Sort::text) ? node.text() : std::string_view{io::json_line(node)};
        }
    }

    void parts(const Type& type, const void* value) {
        const bool named = type.sort == Sort::record && (!spelling_.compact || type.parts.empty());
        const std::string_view brackets = named ? "{}" : type.sort == Sort::array ? "[]" : "()";
        out += brackets[0];
        for (std::size_t i = 0; i != part_count(type) && !full(); ++i) {
            if (i != 0) out += ", ";
            if (named) out += printable(part_name(type, i)) += ": ";
            any(part_type(type, i), part_in(type, i, value));
        }
        if (!full()) out += brackets[1];
    }

    void items(const Type& type, const void* value) {
        const bool is_map = type.sort == Sort::map;
        out += is_map ? '{' : '[';
        bool first = true;
        type.for_each(value, [&](const void* item, const void* mapped) {
            if (full()) return;
            if (!std::exchange(first, false)) out += ", ";
            if (is_map) any(type.key(), item), out += ": ";
            any(type.element(), is_map ? mapped : item);
        });
        if (!full()) out += is_map ? '}' : ']';
    }

    void alternative(const Type& type, const void* value) {
        const std::size_t index = type.chosen(value);
        if (index >= type.parts.size()) return void(out += "valueless");
        out += printable(io::alternative_name(type, index)) += ' ';
        any(type.parts[index].type(), part_in(type, index, value));
    }

    void other(const Type& type, const void* value) {
        switch (view_.ids.sort_of(type)) {
        case Sort::number:
        case Sort::enumeration:
            if (const std::string name = enumerator_in(type, value); !name.empty())
                return void(out += printable(name));
            return number(type, value);
        case Sort::reference:
            if (view_.ids.is_foreign(type) && type.target(value))
                return void(out += "another engine's id");
            return void(out += handle_text(view_.target_of(type, value)));
        case Sort::optional:
            if (const void* held = part_in(type, 0, value)) return any(type.element(), held);
            return void(out += "none");
        case Sort::variant:
            return alternative(type, value);
        case Sort::collection:
        case Sort::map:
            return items(type, value);
        case Sort::stand_in:
            return any(type.element(), ValueBuffer::stand_in_for(type, value).get());
        default:
            return parts(type, value);
        }
    }

    const View& view_;
    Spelling spelling_;
    std::size_t depth_ = 0;
    io::NodeBuilder nodes_;
};

} // namespace

std::string spelt(const View& view, const Type& type, const void* value, Spelling spelling) {
    Speller speller{view, spelling};
    speller.any(type, value);
    if (speller.full()) speller.out += "...";
    return std::move(speller.out);
}

} // namespace ontic::detail::inspection
