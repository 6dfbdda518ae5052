#include "core/messages.hpp"
#include "paths.hpp"
#include "state.hpp"
#include "transforms.hpp"
#include "type/value_buffer.hpp"

#include <ontic/adapters/godot/reader.hpp>

#include <algorithm>
#include <mutex>

// From a node's metadata to components and kinds. Every node is tried before any is changed.

namespace ontic {

namespace detail::tscn {

namespace {

/// A kind that is about to be read.
struct KnownKind {
    std::string_view name;
    std::span<const ReadComponent* const> fields;
};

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
    return a != b && (close || std::ranges::any_of(kind.fields, [&](const ReadComponent* field) {
                          return node.metadata(key_of(*field->codec)).has_value();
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

Error metadata_fault(const Lineage& node, std::string_view key, const std::string& cause) {
    const std::string property = node.metadata_property(key);
    const Lineage::Layer& layer = *node.layer_of(property);
    return fault_at(layer.file->file, node.find(property)->line,
                    "in the node " + layer.node->name + ", " + cause);
}

/// Fails if the node's kinds, or the key that they are under, seem to be mistyped.
Result<void> check_kinds(const Lineage& node, std::span<const KnownKind> known) {
    for (const Lineage::Layer& layer : node.layers) {
        if (Result<void> good = layer.node != nullptr ? check_keys(layer) : Result<void>{}; !good)
            return good;
    }
    const std::optional<Variant> listed = node.metadata(kinds_key);
    if (!listed) return {};
    const auto fault = [&](const std::string& cause) {
        return metadata_fault(node, kinds_key, cause);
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

class NodeReader final : NodeReferences {
public:
    /// In a `trial`, nothing is changed.
    NodeReader(godot::Scene& scene, const State& state, Node& node, bool trial)
        : scene_(scene), state_(state), node_(node), lineage_(state.lineage(node.path)),
          trial_(trial) {}

    Result<void> read_alone(const ReadComponent& component) {
        return read(component, ValueBuffer::with_default(component.type->lifetime()).get(), false);
    }

    Result<void> read_as(const ReadKind& kind) {
        const std::optional<bool> listed = lists(*kind.tag);
        if (listed ? !*listed : !has_required(kind)) return {};
        const ValueBuffer defaults = ValueBuffer::with_default(kind.type->type());
        partial_ = false;
        for (std::size_t i = 0; i != kind.components.size(); ++i) {
            const KindField& field = kind.type->fields[i];
            void* const given = field.value(defaults.get());
            Result<void> done = given != nullptr
                                    ? read(*kind.components[i], given, is_required(field))
                                    : read_alone(*kind.components[i]);
            if (!done) return done;
        }
        return trial_ ? Result<void>{} : kind.adopt(scene_, node_.entity, partial_);
    }

    /// Notes how the object's values from this one on would be written, so that they count as read.
    void note_values(SceneObject& object, std::size_t first, bool was_named) {
        const std::vector<ObjectAccess::Value>& values = ObjectAccess::values(object.data);
        node_.named = node_.named || (!was_named && ObjectAccess::named(object.data));
        for (std::size_t i = first; i < values.size(); ++i) {
            if (NodeClasses::is_role(*values[i].type) ||
                note_transform(object.data, *values[i].type))
                continue;
            const Codec& codec = state_.codec(*values[i].type);
            std::string_view unwritten;
            node_.metadata.emplace(
                key_of(codec), codec.is_kind_tag
                                   ? "read"
                                   : state_.document.style.print(
                                         encode(codec, values[i].held.get(), *this, unwritten)));
        }
    }

private:
    static bool is_required(const KindField& field) noexcept {
        return !field.optional && !field.lazy && !field.computed;
    }

    /// Gives the entity `value`, with the node's metadata read onto it; without any, only if
    /// `needed`.
    Result<void> read(const ReadComponent& component, void* value, bool needed) {
        const Codec& codec = *component.codec;
        if (component.has(&scene_, node_.entity, *component.type)) return {};
        const std::optional<Variant> found = metadata(codec);
        if ((!found || component.stored != codec.type) &&
            is_unknown_transform(state_, node_, *component.stored)) {
            partial_ = partial_ || needed;
            return {};
        }
        // Every node has a name, so one that is missing was saved empty.
        if (same_type(*codec.type, type_info_of<ObjectName>)) as<ObjectName>(value) = {};
        if (found) {
            bool present = true;
            if (codec.is_tag && found->to(present) && !present) return {};
            const std::string cause = decode(codec, *found, value, *this);
            if (!cause.empty())
                return metadata_fault(lineage_, key_of(codec), key_of(codec) + cause);
        }
        if (trial_ || !(found || needed)) return {};
        return component.put(&scene_, node_.entity, *component.type, value);
    }

    /// A transform that is unknown counts if the node surely has one, or has a field's metadata.
    [[nodiscard]] bool has_required(const ReadKind& kind) const {
        bool any = false;
        bool unknown = false;
        bool noted = false;
        for (std::size_t i = 0; i != kind.components.size(); ++i) {
            const ReadComponent& component = *kind.components[i];
            if (!is_required(kind.type->fields[i]) || kind.type->fields[i].custom) continue;
            any = true;
            if (metadata(*component.codec)) {
                noted = true;
            } else if (!component.has(&scene_, node_.entity, *component.type)) {
                if (!is_unknown_transform(state_, node_, *component.stored)) return false;
                unknown = true;
            }
        }
        return any && (!unknown || noted || node_.appearance.space != Space::none);
    }

    /// That for a component, unless it has been read or erased already.
    [[nodiscard]] std::optional<Variant> metadata(const Codec& codec) const {
        const std::string key = key_of(codec);
        if (node_.metadata.contains(key) || NodeClasses::is_role(*codec.type)) return std::nullopt;
        const Space space = space_of(*codec.type);
        if (space != Space::none && space == node_.appearance.space &&
            (!node_.transform_in_metadata || node_.transform))
            return std::nullopt;
        return lineage_.metadata(key);
    }

    /// Whether the node says that it is of this kind; nothing if it names none.
    [[nodiscard]] std::optional<bool> lists(const Codec& kind_tag) const {
        if (node_.metadata.contains(key_of(kind_tag))) return false; // it has been read, or erased
        const auto kinds = kinds_of(lineage_);
        return kinds ? std::optional{std::ranges::count(*kinds, kind_tag.name) != 0} : std::nullopt;
    }

    [[nodiscard]] std::string path_to(Entity target) const override {
        const Node* found = state_.node_of(target);
        return found != nullptr ? relative_path(node_.path, found->path) : "";
    }

    [[nodiscard]] Entity entity_at(std::string_view path) const override {
        const std::optional<Route> route = trace(state_, node_.path, path);
        if (!route || !route->beyond.empty()) return {};
        const auto found = state_.by_path.find(route->target);
        return found != state_.by_path.end() ? found->second->entity : Entity{};
    }

    bool note_transform(const ObjectData& data, const TypeInfo& type) {
        if (!node_.transform_in_metadata || node_.transform ||
            space_of(type) != node_.appearance.space)
            return false;
        node_.transform = transform_of(data, node_.appearance.space);
        return true;
    }

    godot::Scene& scene_;
    const State& state_;
    Node& node_;
    Lineage lineage_;
    bool trial_;
    bool partial_ = false; ///< The kind that is being read goes without its transform.
};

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

} // namespace detail::tscn

namespace godot {

using namespace detail::tscn;

Result<void> Scene::read(std::initializer_list<const ReadComponent*> components,
                         std::initializer_list<const ReadKind*> kinds,
                         std::initializer_list<std::string_view> other_kinds) {
    std::vector<KnownKind> known;
    for (const std::string_view name : other_kinds) known.push_back({name, {}});
    for (const ReadKind* kind : kinds) {
        for (const ComponentType* tag : kind->type->tags)
            known.push_back({tag->naming.name, kind->components});
    }
    for (const Node& node : state_->nodes) {
        if (components.size() != 0 || state_->objects.object(node.entity) == nullptr) continue;
        if (Result<void> spelt = check_kinds(state_->lineage(node.path), known); !spelt)
            return spelt;
    }
    if (detail::Deferral<Scene>::active(*this))
        return Error{ErrorCode::busy, "a scene can't be read while a query runs on it"};
    for (const bool trial : {true, false}) {
        for (Node& node : state_->nodes) {
            SceneObject* object = state_->objects.object(node.entity);
            if (object == nullptr) continue;
            NodeReader reader{*this, *state_, node, trial};
            for (std::size_t i = 0; i != components.size() + kinds.size(); ++i) {
                const std::size_t before = detail::ObjectAccess::values(object->data).size();
                const bool was_named = detail::ObjectAccess::named(object->data);
                const Result<void> done = components.size() != 0
                                              ? reader.read_alone(*components.begin()[i])
                                              : reader.read_as(*kinds.begin()[i]);
                reader.note_values(*object, before, was_named);
                if (!done) return done;
            }
        }
    }
    return {};
}

std::vector<Unread> Scene::unread() const {
    std::vector<Unread> all;
    for (const Node& node : state_->nodes) {
        const SceneObject* object = state_->objects.object(node.entity);
        if (object == nullptr) continue;
        if (!node.transform_fault.empty() && object->data.find<Transform2D>() == nullptr &&
            object->data.find<Transform3D>() == nullptr)
            all.push_back({node.entity, unknown_transform(*state_, node)});
        const auto kinds = kinds_of(state_->lineage(node.path));
        for (const std::string& kind : kinds.value_or(std::vector<std::string>{})) {
            if (!node.metadata.contains("<" + kind))
                all.push_back({node.entity, fault_at(state_->file, node.section->line,
                                                     "the node " + node.name + " is a \"" + kind +
                                                         "\", which hasn't been read")});
        }
    }
    return all;
}

} // namespace godot

} // namespace ontic
