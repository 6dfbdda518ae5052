#include "document.hpp"

#include <algorithm>

namespace ontic::detail::tscn {

namespace {

void print_string(std::string_view text, std::string& out) {
    out += '"';
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        if (const std::size_t known = std::string_view{"\"\\\n\r\t"}.find(c);
            known != std::string_view::npos) {
            out += {'\\', "\"\\nrt"[known]};
        } else if (byte < 0x20) {
            out += {'\\', 'u', '0', '0', "01"[byte / 16], "0123456789abcdef"[byte % 16]};
        } else {
            out += c;
        }
    }
    out += '"';
}

void print_value(const Variant& value, const Style& style, std::string& out) {
    if (!value.source.empty()) return void(out += value.source);
    const bool wrapped = value.type.ends_with(']');
    out.append(value.type).append(wrapped ? "(" : "");
    if (value.sort == Variant::Sort::string) {
        print_string(value.text, out);
    } else if (value.sort == Variant::Sort::word) {
        // Godot 3.2 has no word for minus infinity, and takes none in a vector.
        const bool spelt_out = style.format == 2 && value.text.starts_with("inf");
        out += !spelt_out ? value.text : value.text == "inf" ? "1e999" : "-1e999";
    } else if (value.sort == Variant::Sort::dictionary) {
        out += '{';
        for (std::size_t i = 0; i != value.items.size(); ++i) {
            out += i % 2 != 0 ? ": " : i != 0 ? "," : "";
            if (i % 2 == 0) out += style.newline;
            print_value(value.items[i], style, out);
        }
        out.append(value.items.empty() ? "" : style.newline) += '}';
    } else {
        const bool calls = value.sort == Variant::Sort::call;
        const std::string_view margin = style.format == 2 && value.text != "NodePath" ? " " : "";
        out.append(calls ? value.text + "(" : "[") += margin;
        for (const Variant& item : value.items) {
            if (&item != value.items.data()) out += ", ";
            print_value(item, style, out);
        }
        out.append(margin) += calls ? ')' : ']';
    }
    if (wrapped) out += ')';
}

void set_entry(Entries& entries, std::string_view key, std::string before, std::string text) {
    // As in Godot, the last of two with one key counts.
    if (auto* known = const_cast<Entry*>(entries.find(key))) { // Sound: the list is not const.
        known->text = std::move(text);
    } else {
        entries.push_back({std::string{key}, std::move(before), std::move(text)});
    }
}

} // namespace

const Entry* Entries::find(std::string_view key) const noexcept {
    const auto found = std::ranges::find(rbegin(), rend(), key, &Entry::key);
    return found != rend() ? &*found : nullptr;
}

std::optional<Variant> Entries::value(std::string_view key) const {
    const Entry* found = find(key);
    return found != nullptr ? std::optional{found->value()} : std::nullopt;
}

std::optional<std::string> Entries::text(std::string_view key) const {
    const Entry* entry = find(key);
    if (entry == nullptr) return std::nullopt;
    if (entry->text.starts_with('"') && entry->text.find('\\') == std::string::npos)
        return entry->text.substr(1, entry->text.size() - 2);
    Variant found = entry->value();
    if (found.sort > Variant::Sort::string) return std::nullopt;
    return std::move(found.text);
}

void Entries::remove(std::string_view key) {
    std::erase_if(*this, [&](const Entry& entry) { return entry.key == key; });
}

std::string Style::print(const Variant& value) const {
    std::string out;
    print_value(value, *this, out);
    return out;
}

Section Style::section(std::string_view tag) const {
    return {std::string{tag}, std::string{newline}.append(newline).append("[").append(tag)};
}

void Style::set_attribute(Section& section, std::string_view key, const Variant& value) const {
    set_entry(section.attributes, key, std::string{" "}.append(key).append("="), print(value));
}

void Style::set_property(Section& section, std::string_view key, const Variant& value) const {
    set_entry(section.properties, key, std::string{newline}.append(key).append(" = "),
              print(value));
}

std::string Document::text() const {
    std::string out;
    bool in_comment = false;
    // What followed something else on its line may have been moved behind a comment.
    const auto begin = [&](std::string_view piece) {
        if (in_comment && !piece.starts_with('\n') && !piece.starts_with('\r'))
            out += style.newline;
        out += piece;
    };
    for (const Section& section : sections) {
        begin(section.opening);
        for (const Entry& entry : section.attributes) out.append(entry.before).append(entry.text);
        out += section.closing;
        in_comment = section.closing.find(';', section.closing.find_last_of("\r\n") + 1) !=
                     std::string::npos;
        for (const Entry& entry : section.properties) {
            begin(entry.before);
            out.append(entry.text).append(entry.after);
            in_comment = entry.after.find(';') != std::string::npos;
        }
    }
    return out + ending;
}

Error fault_at(std::string_view file, std::size_t line, std::string_view cause) noexcept {
    return Error::join(ErrorCode::invalid_argument, {file, ":", std::to_string(line), ": ", cause});
}

} // namespace ontic::detail::tscn
