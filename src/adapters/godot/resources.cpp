#include "resources.hpp"

#include "components.hpp"

namespace ontic::detail::tscn {

NewResources::NewResources(const Document& document) : style_(document.style) {
    for (const Section& section : document.sections) {
        if (!section.tag.ends_with("_resource")) continue;
        const std::optional<Variant> id = section.attributes.value("id");
        if (id) ids_.insert(id->text);
        if (const std::optional<std::string> path = section.attributes.text("path");
            path && section.tag == "ext_resource")
            known_.emplace(*path, Variant::call("ExtResource", {*id}));
    }
}

Variant NewResources::new_id(std::string_view prefix, std::string_view suffix) {
    Variant id;
    do {
        id = style_.format == 2
                 ? Variant::integer(++last_)
                 : Variant::string(
                       std::string{prefix}.append(std::to_string(++last_)).append(suffix));
    } while (ids_.contains(id.text));
    return id;
}

Variant NewResources::resolve(const Variant& value, const Section* replaces) {
    const bool is_external = value.is_call(external);
    if (!is_external && !value.is_call(internal)) return value;
    if (is_external ||
        (replaces != nullptr && replaces->attributes.text("type") != value.items[0].text))
        replaces = nullptr;
    const std::string origin =
        replaces != nullptr ? std::to_string(reinterpret_cast<std::uintptr_t>(replaces)) : "";
    const auto [place, is_new] =
        known_.try_emplace(is_external ? value.items[1].text : '\0' + style_.print(value) + origin);
    if (!is_new) return place->second;

    const Variant& type = value.items[0];
    const Variant id = is_external ? new_id("", "_ontic") : new_id(type.text + "_", "");
    Section section = style_.section(is_external ? "ext_resource" : "sub_resource");
    style_.set_attribute(section, "type", type);
    if (is_external) style_.set_attribute(section, "path", value.items[1]);
    style_.set_attribute(section, "id", id);
    if (replaces != nullptr) section.properties = replaces->properties;
    if (!is_external) style_.set_property(section, value.items[1].text, value.items[2]);
    (is_external ? externals : internals).push_back(std::move(section));
    return place->second = Variant::call(is_external ? "ExtResource" : "SubResource", {id});
}

} // namespace ontic::detail::tscn
