#include "form.hpp"

#include "io/enum_names.hpp"
#include "io/json/json.hpp"
#include "io/load/decoder.hpp"
#include "io/save/encoder.hpp"
#include "values.hpp"

namespace ontic::detail::inspection {

namespace {

using Sort = Type::Sort;

constexpr std::size_t longest_group = 16; ///< Of elements. A longer array is edited as JSON.
constexpr std::size_t most_inputs = 256;
constexpr Spelling editable = {.most = 4096};

class FormWriter {
public:
    FormWriter(const View& view, JsonWriter& json) noexcept : view_(view), json_(json) {}

    void write(const Type& type, const void* value) {
        if (view_.ids.is_reference(type) && !view_.ids.is_foreign(type))
            return input("entity", handle_text(view_.target_of(type, value)));
        const std::size_t parts = part_count(type);
        const bool opens = type.sort == Sort::record || (parts != 0 && parts <= longest_group);
        if (opens && parts <= room_) return group(type, value);
        if (spelt(view_, type, value, editable).size() > editable.most)
            return fixed(type, value, "too large to edit");
        if (is_text(type)) {
            // An input box would lose line ends and bad bytes.
            const std::string_view text = text_in(type, value);
            return printable(text) == text ? input("text", text) : as_json(type, value);
        }
        if (type.sort != Sort::number && type.sort != Sort::enumeration)
            return as_json(type, value);
        if (type.enumerators.empty())
            return input(type.number == Number::boolean ? "bool" : "number",
                         spelt(view_, type, value, editable));
        input(io::EnumNames{type}.surely_flags() ? "flags" : "enum",
              spelt(view_, type, value, editable));
        const auto options = json_.key("options").list();
        for (const Enumerator& option : type.enumerators) {
            if (!option.former) json_.value(option.name);
        }
    }

private:
    void input(std::string_view sort, std::string_view text) {
        json_.member("input", sort);
        json_.member("text", text);
    }

    void fixed(const Type& type, const void* value, std::string_view reason) {
        input("fixed", spelt(view_, type, value, {.most = 200}));
        json_.member("reason", reason);
    }

    void as_json(const Type& type, const void* value) {
        io::NodeBuilder nodes;
        const Result<io::Node> node = io::Encoder{nodes, view_.ids}.encode(type, value);
        if (!node) return fixed(type, value, "has no JSON form");
        json_.member("input", "json");
        json_.key("text").lines(io::json_line(*node));
    }

    void group(const Type& type, const void* value) {
        room_ -= part_count(type);
        json_.member("input", "group");
        const auto parts = json_.key("parts").list();
        for (std::size_t i = 0; i != part_count(type); ++i) {
            const auto part = json_.object();
            json_.member("name", part_name(type, i));
            write(part_type(type, i), part_in(type, i, value));
        }
    }

    const View& view_;
    JsonWriter& json_;
    std::size_t room_ = most_inputs;
};

/// Makes what was typed the document's root.
Result<void> parse(const Attachment& game, const Type& type, const Request& request,
                   io::Document& document) {
    if ((request.find("json") != nullptr) == (request.find("text") != nullptr))
        return document.fault(0, {}, R"(give either a "text" or a "json")");
    if (request.find("json") != nullptr)
        return io::read_json(std::string{request.text("json")}, document);
    const std::string_view text = request.text("text");
    if (game.view.ids.is_reference(type)) {
        const Result<Entity> target = game.entity_or_null(text);
        if (!target) return document.fault(0, {}, target.error().message());
        document.root = *target ? io::Node::of(target->bits()) : io::Node{};
        return {};
    }
    if (is_text(type)) {
        document.root = io::Node::view_of(text);
        return {};
    }
    std::string json = type.sort == Sort::number ? tidy_number(text) : std::string{text};
    // What is no JSON may be an enum's value, or "Infinity".
    if (io::Document trial; !io::read_json(json, trial))
        json = io::json_line(io::Node::view_of(json));
    return io::read_json(std::move(json), document);
}

} // namespace

void write_form(const View& view, const Type& type, const void* value, JsonWriter& json) {
    FormWriter{view, json}.write(type, value);
}

Result<void> check_unchanged(EngineIds ids, const Type& type, const void* value,
                             std::string_view name, std::string_view was) {
    io::NodeBuilder nodes;
    const Result<io::Node> node = io::Encoder{nodes, ids}.encode(type, value);
    if (node && io::json_line(*node) == was) return {};
    return Error::join(ErrorCode::busy,
                       {name, ": the game changed it while you typed. Press Enter ",
                        "to replace the new value, or Escape to see it"});
}

Result<ValueBuffer> read_form(const Attachment& game, const Type& type, const std::string& name,
                              const Request& request) {
    io::Document document;
    document.name = name;
    if (const Result<void> parsed = parse(game, type, request, document); !parsed)
        return parsed.error();
    document.root.line = 0;
    io::Notes notes{name};
    io::Decoder decoder{document, {}, {}, game.target.ids()};
    decoder.notes = &notes;
    const io::Layer layer = {&document.root, 0};
    ValueBuffer value;
    if (!decoder.make(type, value, {&layer, 1})) return decoder.error();
    if (const LoadNote* loss = notes.first_loss()) return bad_request({loss->message});
    return value;
}

} // namespace ontic::detail::inspection
