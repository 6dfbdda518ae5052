#include "rust_layout.hpp"

#include <ontic/adapters/bridge/mirrors.hpp>
#include <ontic/core/detail/guard.hpp>

#include <algorithm>
#include <deque>
#include <utility>

namespace ontic::detail {

namespace {

bool is_alphanumeric(char c) noexcept {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
           static_cast<unsigned char>(c) >= 0x80;
}

bool is_listed(std::string_view words, std::string_view word) {
    return contains(words, std::string{" "}.append(word).append(" "));
}

/// "max_health" gives "MaxHealth", and "Vec<float>" gives "VecFloat".
std::string type_identifier(std::string_view name) {
    std::string result;
    bool starts = true;
    for (const char c : name) {
        if (std::exchange(starts, !is_alphanumeric(c)) && c >= 'a' && c <= 'z') {
            result += static_cast<char>(c - 'a' + 'A');
        } else if (!starts) {
            result += c;
        }
    }
    if (result.empty() || (result[0] >= '0' && result[0] <= '9') || result == "Self")
        result.insert(0, 1, 'T');
    return result;
}

std::string rust_string(std::string_view text) {
    std::string result = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') result += '\\';
        result += c;
    }
    return result + '"';
}

/// Rust's keywords that C++ lets a field be called.
std::string field_identifier(std::string_view name) {
    constexpr std::string_view raw =
        " abstract as async await become box dyn final fn gen impl in let loop macro match mod move"
        " mut override priv pub ref trait type typeof unsafe unsized use where yield ";
    if (is_listed(raw, name)) return "r#" + std::string{name};
    std::string result{name};
    std::ranges::replace_if(result, [](char c) { return !is_alphanumeric(c); }, '_');
    if (is_listed(" _ crate self Self super ", result)) result += '_';
    if (result.empty() || (result[0] >= '0' && result[0] <= '9')) result.insert(0, "field_");
    return result;
}

/// What Rust can copy, and so make, by itself.
bool is_transparent(const RustLayout& layout) {
    return layout.sort != RustLayout::Sort::opaque && layout.sort != RustLayout::Sort::text &&
           std::ranges::all_of(layout.members, is_transparent);
}

std::size_t alignment_in_rust(const RustLayout& layout) {
    if (layout.sort == RustLayout::Sort::array) return alignment_in_rust(layout.members[0]);
    return layout.sort == RustLayout::Sort::opaque || layout.sort == RustLayout::Sort::text
               ? 1
               : layout.alignment;
}

std::size_t round_up(std::size_t size, std::size_t alignment) noexcept {
    return (size + alignment - 1) / alignment * alignment;
}

class MirrorWriter {
public:
    explicit MirrorWriter(RustDialect dialect)
        : crate_("::" + std::string{dialect.crate} + "::"), derives_(dialect.derives_component) {}

    void add(const ForeignType& type) {
        const std::string name = bound_name(type);
        const auto known = std::ranges::find(bound_, name, &Bound::name);
        if (known != bound_.end()) {
            if (!same_type(*known->type->type, *type.type) && type.form != abi::Form::converted)
                clash(name);
            return;
        }
        if (name.starts_with("bevy::")) return; // The crate binds these itself.

        const RustLayout layout = cell_layout(type);
        for (const RustLayout& member : layout.members) type_of(member);
        std::string identifier = type_identifier(type.label);
        if (type.origin == ForeignType::Origin::kind) identifier += "Kind";
        if (type.origin == ForeignType::Origin::field && named(identifier) != nullptr)
            identifier += "Component";
        if (type.form == abi::Form::boxed) {
            const std::string fields = record(layout, identifier).name;
            Item& wrapper = declare(identifier, nullptr);
            wrapper.component = true;
            wrapper.cloner = "clone_boxed";
            wrapper.text = "#[repr(transparent)]\npub struct " + identifier + "(pub " + crate_ +
                           "Boxed<" + identifier + ">);\n" + crate_ + "boxed_mirror!(" +
                           identifier + "(" + fields + "));\n";
        } else {
            Item& item = record(layout, identifier);
            item.component = true;
            if (!item.copies) item.cloner = "clone_plain";
            identifier = item.name;
        }
        bound_.push_back({name, identifier, &type});
    }

    [[nodiscard]] Result<std::string> finish() const {
        if (!fault_) return fault_.error();
        std::string source =
            "// Mirrors of C++ components, written by Ontic. Change those, and not this.\n";
        for (const Item& item : items_) {
            source += "\n#[allow(dead_code, missing_docs, non_snake_case, "
                      "clippy::upper_case_acronyms)]\n#[derive(";
            if (item.component && derives_) source += crate_ + "Component, ";
            source += item.copies ? "Clone, Copy, Debug)]\n" : "Debug)]\n";
            if (derives_ && !item.cloner.empty()) {
                source.append("#[component(clone_behavior = Custom(").append(crate_);
                source.append(item.cloner).append("::<Self>))]\n");
            }
            source += item.text;
        }
        source += "\n/// Binds each mirror to its C++ component.\npub fn bindings() -> " + crate_ +
                  "Bindings {\n    " + crate_ + "Bindings::new()\n";
        for (const Bound& bound : bound_)
            source +=
                "        .bind::<" + bound.identifier + ">(" + rust_string(bound.name) + ")\n";
        return source + "}\n";
    }

private:
    struct Item {
        std::string name;
        const TypeInfo* type = nullptr;
        std::string text;
        bool copies = false;
        bool component = false;
        std::string_view cloner = {}; ///< The crate's function, where `Clone` doesn't serve.
    };
    struct Bound {
        std::string name;
        std::string identifier;
        const ForeignType* type;
    };

    void clash(std::string_view name) {
        if (!fault_) return;
        fault_ = Error::join(ErrorCode::type_conflict,
                             {"two types would be called ", name, " in Rust; give one a name<>"});
    }

    Item* named(std::string_view name) {
        const auto found = std::ranges::find(items_, name, &Item::name);
        return found != items_.end() ? &*found : nullptr;
    }

    Item& declare(const std::string& name, const TypeInfo* type) {
        if (named(name) != nullptr) clash(name);
        return items_.emplace_back(Item{name, type, {}});
    }

    std::string type_of(const RustLayout& layout) {
        if (layout.sort == RustLayout::Sort::record)
            return record(layout, type_identifier(layout.name)).name;
        if (layout.sort == RustLayout::Sort::array) {
            const RustLayout& element = layout.members[0];
            return std::string{"["}.append(type_of(element)) + "; " +
                   std::to_string(layout.size / element.size) + "]";
        }
        const bool built_in = layout.sort == RustLayout::Sort::scalar && layout.name != "EntityRef";
        return built_in ? layout.leaf_name() : crate_ + layout.leaf_name();
    }

    /// The struct for a record, which is written if it is new.
    Item& record(const RustLayout& layout, std::string name) {
        // An empty type has no size as a component, and one byte in an array.
        const TypeInfo* type = layout.size != 0 ? layout.type : nullptr;
        for (Item& item : items_) {
            if (type != nullptr && item.type != nullptr && same_type(*item.type, *type))
                return item;
        }
        if (!layout.trivial) name += "Fields";
        std::string fields;
        std::string listed;
        std::size_t end = 0;
        std::size_t alignment = 1;
        const auto add_field = [&](const std::string& identifier, const std::string& of) {
            fields += "    pub " + identifier + ": " + of + ",\n";
            listed += (listed.empty() ? " " : ", ") + identifier;
        };
        const auto pad = [&](std::size_t aligned_to, std::size_t offset) {
            if (round_up(end, aligned_to) == offset) return;
            add_field("_padding_" + std::to_string(end),
                      crate_ + "Padding<" + std::to_string(offset - end) + ">");
        };
        for (const RustLayout& member : layout.members) {
            pad(alignment_in_rust(member), member.offset);
            std::string identifier = field_identifier(member.field);
            while (identifier != member.field &&
                   std::ranges::count(layout.members, identifier, &RustLayout::field) != 0)
                identifier += '_';
            add_field(identifier, type_of(member));
            if (identifier != member.field) listed += " as " + rust_string(member.field);
            end = member.offset + member.size;
            alignment = std::max(alignment, alignment_in_rust(member));
        }
        pad(layout.alignment, layout.size);

        Item& item = declare(name, type);
        item.copies = layout.trivial && is_transparent(layout);
        item.text = alignment < layout.alignment && layout.size != 0
                        ? "#[repr(C, align(" + std::to_string(layout.alignment) + "))]\n"
                        : "#[repr(C)]\n";
        item.text += "pub struct " + name + (fields.empty() ? ";\n" : " {\n" + fields + "}\n");
        item.text +=
            crate_ + "mirror!(" + name + " {" + listed + (listed.empty() ? "});\n" : " });\n");
        return item;
    }

    std::string crate_;
    bool derives_;
    std::deque<Item> items_;
    std::vector<Bound> bound_;
    Result<void> fault_;
};

} // namespace

Result<std::string> write_mirrors(std::span<const ForeignType* const> types, RustDialect dialect) {
    MirrorWriter writer{dialect};
    // Fields come last, because theirs are the names that give way.
    for (const bool fields : {false, true}) {
        for (const ForeignType* type : types) {
            if ((type->origin == ForeignType::Origin::field) == fields) writer.add(*type);
        }
    }
    return writer.finish();
}

} // namespace ontic::detail
