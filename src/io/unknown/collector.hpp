#pragma once

#include "backend/unknown_data.hpp"
#include "element_keys.hpp"
#include "io/binary/packing.hpp"

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace ontic::detail::io {

class Decoder;
struct Document;

/// Gathers the unknown parts that a decoder comes to. They pile up, and whoever has read a member,
/// an element or a component nests those since its `mark` under a key.
class UnknownCollector {
public:
    using Sort = UnknownPart::Sort;

    UnknownCollector(UnknownFile& file, const Document& document, Decoder& decoder);

    [[nodiscard]] std::size_t mark() const noexcept { return open_.size(); }
    void add(Sort sort, std::string_view name, const Node& value);
    void add_target(Entity target) { open_.push_back({Sort::target, 0, target.bits()}); }
    /// An entity of an unknown kind, or a blank one, whose name is empty.
    void add_entity(const Node& entity);

    void nest(std::size_t mark, std::uint64_t key);
    /// Call for each element of a container, before it is moved, and then `close_elements`.
    void nest_element(std::size_t mark, const Type& container, const void* item,
                      const void* mapped = nullptr);
    void close_elements(std::size_t mark);
    /// All since the last call, as the parts of one.
    [[nodiscard]] UnknownPart take(std::uint64_t key = 0);

    /// Call last. Adds the objects that the values lead to.
    void finish();

    /// As `UnknownFile::first_unknown`, for each.
    std::unordered_set<std::uint64_t> entities;

private:
    void nest_always(std::size_t mark, std::uint64_t key);
    /// Notes the ids and the objects that the value may name.
    void survey(const Node& value, std::size_t origin);
    void note_id(const Node& id, std::size_t origin);

    UnknownFile& file_;
    Decoder& decoder_;
    Packer packer_;
    ElementKeys element_keys_;
    MemberIndex objects_;
    NodeBuilder nodes_;
    std::vector<UnknownPart> open_;
    std::vector<const Node*> waiting_; ///< Objects.
    /// Equal values are stored once, and so their parts are equal too.
    std::unordered_map<std::string, std::size_t> offsets_;
};

} // namespace ontic::detail::io
