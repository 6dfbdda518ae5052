#include "node_writer.hpp"

#include "merge.hpp"

#include <algorithm>
#include <set>

namespace ontic::detail::tscn {

namespace {

class NodeWriter final : References {
public:
    NodeWriter(const State& state, const Outline& outline, const Planned& node,
               NewResources& resources)
        : state_(state), style_(state.document.style), outline_(outline), node_(node),
          source_(node.source), resources_(resources),
          section_(source_ != nullptr ? *source_->section : style_.section("node")) {}

    Result<Section> write() && {
        if (source_ != nullptr) follow_node_paths();
        followed_ = section_;
        write_heading();
        if (source_ == nullptr && (node_.object == nullptr || node_.is_part))
            set_metadata(node_.is_part ? part_key : root_key, Variant::boolean(true));
        if (source_ == nullptr && node_.is_part) check_part();
        if (node_.object != nullptr) write_properties();
        if (node_.object != nullptr && !node_.is_part) {
            write_notes();
            write_components();
        }
        if (old_metadata_) {
            if (old_metadata_->items.empty()) section_.properties.remove("__meta__");
            if (!old_metadata_->items.empty())
                style_.set_property(section_, "__meta__", *old_metadata_);
        }
        if (!outcome_) return outcome_.error();
        return std::move(section_);
    }

private:
    [[nodiscard]] std::string path_to(Entity entity) const override {
        const Planned* target = outline_.find(entity);
        return target != nullptr ? relative_path(node_.path(), target->path()) : "";
    }
    [[nodiscard]] Entity entity_at(std::string_view /*path*/) const override { return {}; }

    void refuse(const std::string& cause) {
        const std::string path = node_.path();
        if (outcome_)
            outcome_ =
                Error::join(ErrorCode::unsupported, {"the node ", path.empty() ? node_.name : path,
                                                     " can't be saved: ", cause});
    }

    [[nodiscard]] std::optional<Variant> metadata(std::string_view key) const {
        return metadata_of(followed_, key, style_);
    }

    /// With nothing, it removes the key.
    void set_metadata(std::string_view key, const std::optional<Variant>& value) {
        if (!value && !metadata(key)) return;
        if (style_.format != 2) {
            const std::string property = std::string{"metadata/"}.append(key);
            value ? style_.set_property(section_, property, *value)
                  : section_.properties.remove(property);
            return;
        }
        if (!old_metadata_) old_metadata_ = followed_.properties.value("__meta__");
        if (!old_metadata_ || old_metadata_->sort != Variant::Sort::dictionary)
            old_metadata_ = Variant{Variant::Sort::dictionary};
        value ? old_metadata_->set(key, *value) : old_metadata_->erase(key);
    }

    void set_attribute(std::string_view key, std::string_view text) {
        if (section_.attributes.text(key) != text)
            style_.set_attribute(section_, key, {Variant::Sort::string, std::string{text}});
    }

    void write_heading() {
        if (node_.depth > deepest_node) refuse("nodes nest more than 1024 deep");
        set_attribute("name", node_.name);
        if (!node_.class_name.empty()) set_attribute("type", node_.class_name);
        const std::string above = node_.parent_path();
        const std::optional<std::string> before = section_.attributes.text("parent");
        if (node_.parent == nullptr) {
            section_.attributes.remove("parent");
        } else if (!before || follow_path("", *before) != above) {
            set_attribute("parent", above.empty() ? "." : above);
        }
        if (source_ != nullptr &&
            source_->parent != (node_.parent != nullptr ? node_.parent->source : nullptr)) {
            for (const std::string_view stale : {"index", "parent_id_path"})
                section_.attributes.remove(stale);
        }
    }

    /// Keeps each NodePath on its target when either end has moved.
    void follow_node_paths() {
        for (Entry& entry : section_.properties) {
            if (!contains(entry.text, "NodePath")) continue;
            std::string text;
            std::string_view rest = entry.text;
            follow_within(entry.value(), rest, text);
            entry.text = text.append(rest);
        }
    }

    /// Moves text from `rest` to `done` as far as the last path in `value` that it has to change.
    void follow_within(const Variant& value, std::string_view& rest, std::string& done) const {
        for (const Variant& item : value.items) follow_within(item, rest, done);
        if (!value.is_call("NodePath") || value.items.size() != 1 ||
            value.items[0].sort != Variant::Sort::string)
            return;
        const std::string_view written = value.items[0].text;
        const std::string_view to_node = written.substr(0, written.find(':'));
        const std::optional<std::string> before = follow_path(source_->path, to_node);
        const std::optional<std::string> now =
            before ? moved_path(state_, outline_, *before) : std::nullopt;
        if (!now || follow_path(node_.path(), to_node) == now) return;
        const std::string_view old = value.items[0].source;
        const auto kept = static_cast<std::size_t>(old.data() - rest.data());
        done.append(rest.substr(0, kept));
        done += style_.print(
            {Variant::Sort::string,
             relative_path(node_.path(), *now).append(written.substr(to_node.size()))});
        rest.remove_prefix(kept + old.size());
    }

    /// Godot uses a body only with its shapes as children, and moves only what is under it.
    void check_part() {
        const bool hidden = node_.role == Role::collider && node_.parent->role > Role::collider;
        if (node_.role == Role::body || hidden)
            refuse("its parent's class leaves no place for a Body or a Collider; put that on an "
                   "entity of its own");
    }

    void write_properties() {
        const ObjectData& data = node_.object->data;
        Properties now;
        if (!node_.is_part) state_.classes.add_transform(data, node_.space, now);
        if (node_.role) state_.classes.add_role(data, *node_.role, node_.space, now);
        const Properties none;
        const Properties& before = source_ != nullptr ? source_->properties : none;
        for (const Property& old : before) {
            if (std::ranges::count(now, old.key, &Property::key) == 0)
                section_.properties.remove(old.key);
        }
        for (const Property& property : now) {
            const auto old = std::ranges::find(before, property.key, &Property::key);
            if (old != before.end() && style_.print(old->value) == style_.print(property.value))
                continue;
            if (property.is_default &&
                (source_ == nullptr || source_->typed)) { // an instance has other defaults
                section_.properties.remove(property.key);
            } else if (is_writable(property.key, property.value, false)) {
                const Section* replaced =
                    state_.classes.resource(followed_.properties.value(property.key));
                style_.set_property(section_, property.key,
                                    resources_.resolve(property.value, replaced));
            }
        }
    }

    bool is_writable(std::string_view key, const Variant& value, bool in_call) {
        if (value.sort == Variant::Sort::array)
            refuse(std::string{"its "}.append(key) + " has a path that is not UTF-8");
        if (value.sort == Variant::Sort::word && value.text == "nan" && in_call &&
            style_.format == 2)
            refuse(std::string{"its "}.append(key) + " has a NaN, which Godot 3 can't read there");
        for (const Variant& item : value.items) is_writable(key, item, true);
        return outcome_.has_value();
    }

    /// What it takes to read the entity back as it is, where the node alone wouldn't say.
    void write_notes() {
        const std::string& title = node_.object->name;
        if (source_ == nullptr || title != source_->title || node_.name != source_->name) {
            const Variant note{
                Variant::Sort::array, {}, {Variant::string(node_.name), Variant::string(title)}};
            set_metadata(name_key, title != node_.name ? std::optional{note} : std::nullopt);
        }
        const bool placed = NodeClasses::has_transform(node_.object->data, node_.space);
        if (source_ == nullptr || placed != source_->placed ||
            node_.space != source_->appearance.space) {
            const bool implied =
                node_.space != Space::none && (source_ == nullptr || source_->typed);
            set_metadata(unplaced_key,
                         implied && !placed ? std::optional{Variant::boolean(true)} : std::nullopt);
        }
    }

    [[nodiscard]] bool is_in_properties(const TypeInfo& type) const noexcept {
        return NodeClasses::is_role(type) ||
               (node_.space == Space::flat && same_type(type, type_info_of<godot::Transform2D>)) ||
               (node_.space == Space::solid && same_type(type, type_info_of<godot::Transform3D>));
    }

    [[nodiscard]] const std::string* as_read(std::string_view key) const {
        if (source_ == nullptr) return nullptr;
        const auto found = source_->metadata.find(key);
        return found != source_->metadata.end() ? &found->second : nullptr;
    }

    void write_components() {
        std::set<std::string, std::less<>> present;
        std::vector<std::string> kinds;
        bool kinds_differ = false;
        for (const ObjectAccess::Value& value : ObjectAccess::values(node_.object->data)) {
            if (is_in_properties(*value.type)) continue;
            const Codec& codec = state_.codec(*value.type);
            const std::string key = key_of(codec);
            if (!present.insert(key).second)
                refuse(std::string{"two of its components are named "}.append(codec.name) +
                       "; give one a name<>");
            if (codec.is_kind_tag) {
                kinds.emplace_back(codec.name);
                kinds_differ = kinds_differ || as_read(key) == nullptr || as_read(key)->empty();
                continue;
            }
            Encoder encoder{*this};
            Variant encoded = codec.encode(encoder, value.held.get());
            if (!encoder.fault.empty())
                refuse(std::string{codec.name}.append(" holds ").append(encoder.fault) +
                       "; give that members(...), or erase the component");
            const std::string* before = as_read(key);
            if (before != nullptr && *before == style_.print(encoded)) continue;
            const Entry read{{}, {}, before != nullptr && !before->empty() ? *before : "null"};
            const std::optional<Variant> old = metadata(key);
            set_metadata(key, old ? merged(*old, read.value(), std::move(encoded), style_)
                                  : std::move(encoded));
        }
        std::vector<std::string> listed;
        if (source_ != nullptr) {
            listed = kinds_of(*source_->section, style_).value_or(listed);
            for (const auto& [key, text] : source_->metadata) {
                if (present.contains(key)) continue;
                if (key[0] != '<') set_metadata(key, std::nullopt);
                if (key[0] == '<')
                    kinds_differ =
                        std::erase(listed, key.substr(1)) != 0 || !text.empty() || kinds_differ;
            }
        }
        if (kinds_differ) write_kinds(std::move(listed), kinds);
    }

    void write_kinds(std::vector<std::string> listed, const std::vector<std::string>& kinds) {
        for (const std::string& kind : kinds) {
            if (std::ranges::count(listed, kind) == 0) listed.push_back(kind);
        }
        Variant array{Variant::Sort::array};
        for (std::string& kind : listed)
            array.items.push_back({Variant::Sort::string, std::move(kind)});
        set_metadata(kinds_key, array);
    }

    const State& state_;
    const Style& style_;
    const Outline& outline_;
    const Planned& node_;
    const Node* source_;
    NewResources& resources_;
    Section section_;
    Section followed_; ///< As in the file, but for its paths. Variants refer to it.
    std::optional<Variant> old_metadata_; ///< Format 2's one dictionary, once it is changed.
    Result<void> outcome_;
};

} // namespace

std::optional<std::string> moved_path(const State& state, const Outline& outline,
                                      std::string_view path) {
    const Place place = state.locate(path);
    const Planned* node = outline.find(place.node);
    if (node == nullptr) return std::nullopt;
    std::string now = node->path();
    return now.append(now.empty() || place.rest.empty() ? "" : "/").append(place.rest);
}

Result<Section> write_node(const State& state, const Outline& outline, const Planned& node,
                           NewResources& resources) {
    return NodeWriter{state, outline, node, resources}.write();
}

} // namespace ontic::detail::tscn
