#pragma once

#include "node_plan.hpp"
#include "paths.hpp"
#include "resources.hpp"

// Keeps each node path on its target when nodes have been renamed or moved.
//
// A path starts at a node that depends on where it is kept, and a resource doesn't say who uses it.
// So resources are reached from the nodes. If two nodes need different paths in one resource, the
// second is given a copy.

namespace ontic::detail::tscn {

class Relinker {
public:
    Relinker(const State& state, const NodePlan& node_plan, NewResources& resources);

    /// Follows the paths of a node that the file has, in a copy of its section, and in the
    /// resources that it uses. It fails if another file would have to change.
    Result<void> follow_node(const Planned& node, Section& section);

    /// For a connection or an editable instance. False if one of its nodes is gone.
    bool follow_section(Section& section) const;

    /// A path that the node had, as it is now spelt.
    [[nodiscard]] std::string follow(const Planned& node, std::string_view path) const;

    /// What stands in the place of a sub_resource, once the nodes have been followed; or null.
    [[nodiscard]] const std::vector<Section>* versions_of(const Section& resource) const;

    std::size_t copies = 0;

private:
    /// The whole path of the node at which paths start, in the file and in the plan.
    struct Origin {
        std::string before;
        std::string now;
    };
    using Start = std::optional<Origin>;

    /// The node whose resources are being followed.
    struct User {
        Start node;
        Start animated;
        Start replicated;
        bool is_instance = false;
        bool inherits = false; ///< What another scene gives it is being followed.
        std::unordered_map<const Section*, Variant> visited = {}; ///< With the id that it has now.
        std::size_t depth = 0;
        std::string fault = {};
    };

    struct Versions {
        std::vector<Section> sections;
        std::unordered_map<std::string, Variant> ids; ///< By the text of the properties.
    };

    [[nodiscard]] std::optional<std::string> moved(std::string_view path) const;
    [[nodiscard]] std::string follow(const Start& start, std::string_view path) const;
    [[nodiscard]] bool dangles(const Start& start, std::string_view path) const;
    [[nodiscard]] std::string spell(const Origin& start, const Route& route,
                                    std::string_view target) const;
    [[nodiscard]] Start advance(const Start& start, std::string_view path) const;
    [[nodiscard]] Start animated_by(const Start& node, const Lineage& lineage) const;
    [[nodiscard]] Start start_in(const Section& resource, std::string_view type, const Entry& entry,
                                 const User& user) const;
    void pin_defaults(const Lineage& lineage, const Start& node, Section& section) const;
    [[nodiscard]] User user_at(Origin place, const Lineage& lineage) const;
    std::string follow_property(const SceneFile& file, const Entry& entry, const Lineage& lineage,
                                User& user);
    void follow_inherited(const Lineage& lineage, User& user, Section* section);
    void follow_inner(const SceneFile& scene, const Origin& place, std::size_t depth,
                      std::string& fault);
    std::string follow_entry(const SceneFile& file, const Entry& entry, const Start& start,
                             User& user, bool in_strings);
    Variant follow_resource(const SceneFile& file, const Section& resource, User& user);

    const State& state_;
    const Style& style_;
    const NodePlan& node_plan_;
    NewResources& resources_;
    bool changed_ = false; ///< Some node has another path.
    std::size_t inner_nodes_ = 0;
    std::unordered_map<const Section*, Versions> versions_;
};

} // namespace ontic::detail::tscn
