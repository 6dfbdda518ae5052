#include "node_writer.hpp"

#include "merge.hpp"
#include "transforms.hpp"

#include <algorithm>
#include <set>

namespace ontic::detail::tscn {

namespace {

class NodeWriter final : NodeReferences {
public:
    NodeWriter(const State& state, const NodePlan& node_plan, const Planned& node,
               NewResources& resources, Relinker& relinker)
        : state_(state), style_(state.document.style), node_plan_(node_plan), node_(node),
          source_(node.source), resources_(resources), relinker_(relinker),
          section_(source_ != nullptr ? *source_->section : style_.section("node")) {}

    Result<Section> write() && {
        if (source_ != nullptr) {
            lineage_ = state_.lineage(source_->path);
            if (const Result<void> followed = relinker_.follow_node(node_, section_); !followed)
                refuse(followed.error().message());
        }
        followed_ = section_;
        write_heading();
        if (source_ == nullptr && (node_.object == nullptr || node_.is_part))
            set_metadata(node_.is_part ? part_key : root_key, Variant::boolean(true));
        if (source_ == nullptr && node_.is_part) check_part();
        if (node_.object != nullptr && !node_.is_part) write_placement();
        if (node_.object != nullptr) write_role();
        if (node_.object != nullptr && !node_.is_part) {
            write_notes();
            write_components();
        }
        if (old_metadata_ && old_metadata_->items.empty() && inherited("__meta__") == nullptr &&
            !lineage_.hides_metadata) {
            section_.properties.remove("__meta__");
        } else if (old_metadata_) {
            style_.set_property(section_, "__meta__", *old_metadata_);
        }
        if (!outcome_) return outcome_.error();
        return std::move(section_);
    }

private:
    [[nodiscard]] std::string path_to(Entity entity) const override {
        const Planned* target = node_plan_.find(entity);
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

    /// A property as the scene that the node is an instance of has it, or null.
    [[nodiscard]] const Entry* inherited(std::string_view key) const noexcept {
        return lineage_.find(key, 1);
    }

    /// The node's own, or else what it inherits.
    [[nodiscard]] std::optional<Variant> metadata(std::string_view key) const {
        if (source_ == nullptr || std::ranges::count(marker_keys, key) != 0 ||
            followed_.properties.find(lineage_.metadata_property(key)) != nullptr)
            return metadata_of(followed_, key, style_);
        return lineage_.metadata(key, 1);
    }

    /// With nothing, it removes the key.
    void set_metadata(std::string_view key, const std::optional<Variant>& value) {
        if (!value && !metadata(key)) return;
        const std::string property =
            style_.format == 2 ? "__meta__" : std::string{"metadata/"}.append(key);
        const bool is_marker = std::ranges::count(marker_keys, key) != 0;
        const Entry* base = is_marker && style_.format != 2 ? nullptr : inherited(property);
        const bool own = followed_.properties.find(property) != nullptr;
        if (base != nullptr && !own && contains(base->text, "Resource("))
            refuse("its " + property + " refers to another scene's resource; edit it there");
        if (style_.format != 2) {
            if (!value && base != nullptr)
                refuse("its " + property + " is another scene's; erase it there");
            value ? style_.set_property(section_, property, *value)
                  : section_.properties.remove(property);
            return;
        }
        if (!own && base == nullptr && lineage_.hides_metadata)
            refuse(
                std::string{"its new metadata would hide any that its own scene has, and "}.append(
                    lineage_.fault) +
                "; make that readable, or give the node its own __meta__ = {...} in the file");
        if (!old_metadata_) old_metadata_ = followed_.properties.value(property);
        if (!old_metadata_ && base != nullptr) { // the dictionary replaces the other scene's whole
            old_metadata_ = base->value();
            for (const std::string_view marker : marker_keys) old_metadata_->erase(marker);
        }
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
        } else if (source_ == nullptr || !before || state_.whole_path(*before) != above ||
                   (before->starts_with('%') && source_->parent != node_.parent->source)) {
            set_attribute("parent", above.empty() ? "." : above);
        }
        if (source_ != nullptr &&
            (source_->parent != (node_.parent != nullptr ? node_.parent->source : nullptr) ||
             source_->via != node_.via))
            section_.attributes.remove("parent_id_path");
    }

    /// Godot uses a body only with its shapes as children, and moves only what is under it.
    void check_part() {
        const bool hidden = node_.role == Role::collider && node_.parent->role > Role::collider;
        if (node_.role == Role::body || hidden)
            refuse("its parent's class leaves no place for a Body or a Collider; put that on an "
                   "entity of its own");
    }

    void write_placement() {
        const Properties now =
            transform_properties(transform_of(node_.object->data, node_.space), style_);
        const Properties none;
        const Properties read =
            source_ != nullptr ? transform_properties(source_->transform, style_) : none;
        if (same_properties(read, now)) return;
        for (const Property& property : now) is_writable(property.key, property.value, false);
        const Space space = source_ != nullptr ? source_->appearance.space : node_.space;
        const bool in_metadata = source_ != nullptr && source_->transform_in_metadata;
        if (const std::string_view key = space == Space::flat ? flat_key : solid_key;
            in_metadata && metadata_of(followed_, key, style_))
            set_metadata(key, std::nullopt);
        if (now.empty() || space != node_.space) remove_transform(section_, space, style_, none);
        if (!now.empty())
            write_transform(section_, node_.space, style_, source_ == nullptr || source_->typed,
                            space != node_.space || in_metadata ? none : read, now);
    }

    /// An instance has its class, and its parts, from its own scene.
    void check_foreign_roles() {
        const ObjectData& data = node_.object->data;
        if (source_->role_read &&
            (!NodeClasses::has_role(data, *node_.role) ||
             state_.classes.class_name(data, node_.role, node_.space) != lineage_.class_name()))
            refuse("another scene makes it a " + lineage_.class_name() + "; change that there");
        for (const BorrowedRole& borrowed : source_->borrowed) {
            Properties now;
            state_.classes.add_role(data, borrowed.role, borrowed.space, now);
            if (!same_properties(now, borrowed.properties))
                refuse("one of its components is a child node in another scene; change it there");
        }
    }

    void write_role() {
        if (source_ != nullptr && !source_->typed) check_foreign_roles();
        Properties now;
        if (node_.role) state_.classes.add_role(node_.object->data, *node_.role, node_.space, now);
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
                style_.set_property(section_, property.key,
                                    resources_.resolve(property.value, replaced(property.key)));
            }
        }
    }

    /// The resource that a property names, if its text is good in this file.
    [[nodiscard]] const Section* replaced(std::string_view key) const {
        const Section* resource = lineage_.resource(key);
        const auto refers = [](const Entry& entry) { return contains(entry.text, "Resource("); };
        return resource != nullptr && lineage_.layer_of(key)->file != &state_ &&
                       std::ranges::any_of(resource->properties, refers)
                   ? nullptr
                   : resource;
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
        const bool named = !title.empty() || ObjectAccess::named(node_.object->data);
        if (source_ == nullptr || title != source_->title || named != source_->named ||
            node_.name != source_->name) {
            Variant note{
                Variant::Sort::array, {}, {Variant::string(node_.name), Variant::string(title)}};
            if (named && title.empty()) note.items.push_back(Variant::boolean(true));
            set_metadata(name_key, title != node_.name ? std::optional{note} : std::nullopt);
        }
        const bool placed = NodeClasses::has_transform(node_.object->data, node_.space);
        if (source_ == nullptr || placed != source_->transform.has_value() ||
            node_.space != source_->appearance.space) {
            const bool implied =
                node_.space != Space::none && (source_ == nullptr || source_->class_known);
            set_metadata(unplaced_key,
                         implied && !placed ? std::optional{Variant::boolean(true)} : std::nullopt);
        }
    }

    [[nodiscard]] bool is_in_properties(const TypeInfo& type) const noexcept {
        return NodeClasses::is_role(type) ||
               (node_.space != Space::none && space_of(type) == node_.space);
    }

    [[nodiscard]] const std::string* as_read(std::string_view key) const {
        if (source_ == nullptr) return nullptr;
        const auto found = source_->metadata.find(key);
        return found != source_->metadata.end() ? &found->second : nullptr;
    }

    /// Follows the paths in a component as it was read, where the file has a NodePath for them. One
    /// that then names the same node as the component is no edit, and keeps its spelling.
    void follow_as_read(const Variant& file, Variant& read) const {
        read.source = {};
        if (read.is_call("NodePath")) {
            if (file.is_call("NodePath"))
                read.items = {Variant::string(relinker_.follow(node_, read.items.at(0).text))};
        } else if (read.sort == Variant::Sort::dictionary) {
            std::unordered_map<std::string_view, const Variant*> values;
            for (std::size_t i = 0; file.sort == read.sort && i != file.items.size(); i += 2)
                values[file.items[i].text] = &file.items[i + 1];
            for (std::size_t i = 0; i != read.items.size(); i += 2) {
                const auto found = values.find(read.items[i].text);
                if (found != values.end() && read.items[i].sort <= Variant::Sort::string)
                    follow_as_read(*found->second, read.items[i + 1]);
            }
        } else if (read.items.size() == file.items.size()) {
            for (std::size_t i = 0; i != read.items.size(); ++i)
                follow_as_read(file.items[i], read.items[i]);
        }
    }

    void write_value(const std::string& key, Variant encoded) {
        const std::string* before = as_read(key);
        const std::string text = style_.print(encoded);
        if (before != nullptr && *before == text) return;
        const std::optional<Variant> old = metadata(key);
        if (!old) return set_metadata(key, encoded);
        const Entry entry{{}, {}, before != nullptr && !before->empty() ? *before : "null"};
        Variant read = entry.value();
        if (contains(entry.text, "NodePath")) {
            follow_as_read(*old, read);
            if (style_.print(read) == text) return;
        }
        const Result<Variant> value = merged(*old, read, std::move(encoded), style_);
        if (value) return set_metadata(key, *value);
        refuse("its " + key + " has a value that doesn't fit the file's " +
               value.error().message() + "; change the value, or that type");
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
            std::string_view fault;
            Variant encoded = encode(codec, value.held.get(), *this, fault);
            if (!fault.empty())
                refuse(std::string{codec.name}.append(" holds ").append(fault) +
                       "; give that members(...), or erase the component");
            write_value(key, std::move(encoded));
        }
        std::vector<std::string> listed;
        if (source_ != nullptr) {
            listed = kinds_of(lineage_).value_or(listed);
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
        write_value(std::string{kinds_key}, std::move(array));
    }

    const State& state_;
    const Style& style_;
    const NodePlan& node_plan_;
    const Planned& node_;
    const Node* source_;
    NewResources& resources_;
    Relinker& relinker_;
    Lineage lineage_; ///< Empty for a new node.
    Section section_;
    Section followed_; ///< As in the file, but for its paths. Variants refer to it.
    std::optional<Variant> old_metadata_; ///< Format 2's one dictionary, once it is changed.
    Result<void> outcome_;
};

} // namespace

Result<Section> write_node(const State& state, const NodePlan& node_plan, const Planned& node,
                           NewResources& resources, Relinker& relinker) {
    return NodeWriter{state, node_plan, node, resources, relinker}.write();
}

} // namespace ontic::detail::tscn
