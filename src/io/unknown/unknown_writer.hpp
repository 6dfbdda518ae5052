#pragma once

#include "io/save/entity_ids.hpp"
#include "io/save/object_table.hpp"
#include "unknown_entities.hpp"

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

namespace ontic::detail::io {

/// Makes the nodes of a save's unknown data. A value stands as it did in its own file, if it means
/// the same in this one. If the format, a version or an id in it differs, it names its origin.
class UnknownWriter {
public:
    UnknownWriter(const BoundBackend& source, const UnknownEntities& unknown,
                  SavedEntities& saved_entities, const EntityIds& ids,
                  ObjectTable& objects) noexcept
        : source_(source), unknown_(unknown), saved_entities_(saved_entities), ids_(ids),
          objects_(objects) {}

    /// Call first, once the objects are counted. Finds the origins, objects and kinds that are
    /// needed, since a file lists those ahead of its entities.
    void survey();
    void equip(Encoder& encoder);

    // Each of these adds to what is open in `nodes`.
    void add_origins(NodeBuilder& nodes) const;
    void add_objects(NodeBuilder& nodes);
    /// The resources or the world's shares, but for the names that are there since `mark`.
    void add_settings(OwnerId owner, std::size_t mark, NodeBuilder& nodes);
    void add_scopes(NodeBuilder& nodes);
    /// The kind and the values of an entity of an unknown kind.
    void add_entity(Entity entity, NodeBuilder& nodes);

    /// What is unknown inside a known resource or share, or null.
    [[nodiscard]] const UnknownPart* inside(OwnerId owner, std::string_view name) const;
    /// Calls `visit` for each unknown field or component of a row, whose key is its name.
    void for_each_value(const UnknownPart* own, const EntityGroup& group, Section section,
                        NodeBuilder& nodes, const std::function<void(const Node&)>& visit);

    std::set<std::string> kinds;

private:
    struct Source {
        const UnknownFile* file;
        const UnknownFile::Origin* origin;
        bool current;                             ///< It has today's format and versions.
        std::map<std::string, Node> renamed = {}; ///< The ids that are others now, or null.
        std::optional<std::uint64_t> number = {}; ///< Among this save's "origins".
    };

    Source& source_of(const UnknownFile& file, std::size_t origin);
    Node number_of(Source& source);
    void survey(const UnknownPart& part, NodeBuilder& scratch);

    Node value_of(const UnknownPart& part, NodeBuilder& nodes);
    Node wrapped(const Node& value, Source& source, NodeBuilder& nodes, bool always = false);
    /// With this save's names for objects and origins. Tells if it has an id that was renamed.
    Node rewritten(const Node& value, Source& source, NodeBuilder& nodes, bool& stale);
    Node name_of(const UnknownFile::Object& object, NodeBuilder& nodes);
    void add_scope(const UnknownPart& part, NodeBuilder& nodes);

    const BoundBackend& source_;
    const UnknownEntities& unknown_;
    SavedEntities& saved_entities_;
    const EntityIds& ids_;
    ObjectTable& objects_;
    std::map<const UnknownFile::Origin*, Source> sources_;
    std::vector<const Source*> listed_;
    std::vector<const UnknownFile::Object*> named_;
    std::unordered_map<const UnknownFile::Object*, std::size_t> numbers_; ///< Among those.
    std::unordered_map<std::size_t, const UnknownPart*> known_objects_;   ///< By their numbers.
};

} // namespace ontic::detail::io
