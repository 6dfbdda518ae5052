#pragma once

#include <ontic/backend/detail/value_set.hpp>
#include <ontic/core/detail/counted.hpp>
#include <ontic/core/entity.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

// What loads have found in saves and the schema didn't know, for the next save to write back.
//
// It lies beside the backend and not in it, so no query, order or hash depends on it, and spawning
// and destroying know nothing of it: a save passes over whatever belongs to the dead, and a later
// load lets go of that. Nothing here changes once it is made, so snapshots share it.
//
// Without its type, a value can't be upgraded, and a reference in it can't be told from a number.
// So it stays just as its file had it, along with what that file meant by it: its origin.

namespace ontic::detail {

struct UnknownFile;

struct UnknownPart {
    enum class Sort : std::uint8_t {
        inside, ///< It has `parts`, and the key says which member, element or component does.
        target, ///< The reference is null, and the key is the unknown entity that it led to.
        // For the rest, the key is where the file has a packed `{name: value}`.
        member,    ///< Or a kind's field, a resource or a share.
        element,   ///< Beyond the end of an array.
        component, ///< Of an entity.
        without,   ///< A field that the entity lacked.
        whole,     ///< An entity, or an item of "scopes".
    };

    /// The one of the `parts` that is `inside` with this key, or null.
    [[nodiscard]] const UnknownPart* find(std::uint64_t wanted) const noexcept {
        for (const UnknownPart& part : parts) {
            if (part.sort == Sort::inside && part.key == wanted) return &part;
        }
        return nullptr;
    }
    friend bool operator==(const UnknownPart& a, const UnknownPart& b) noexcept {
        return a.sort == b.sort && a.origin == b.origin && a.key == b.key && a.parts == b.parts;
    }

    Sort sort = Sort::inside;
    std::uint32_t origin = 0;
    std::uint64_t key = 0;
    const UnknownFile* file = nullptr;
    std::vector<UnknownPart> parts = {};
    std::uint32_t label = 0; ///< Of an element; see element_keys.hpp.
};

/// From one load.
struct UnknownFile {
    struct Origin {
        std::uint32_t format = 0;
        std::map<std::string, std::uint32_t> versions; ///< Those that aren't 1.
        /// Each number or text in the values that is an id too.
        std::unordered_map<std::string, Entity> targets;
    };
    /// An entity of the backend's that has unknown parts, or one of an unknown kind.
    struct Holder {
        Entity entity;
        UnknownPart part;     ///< Its key is the hash of its kind's name, unless it is `whole`.
        Entity ancestor = {}; ///< An unknown one is destroyed with this, its nearest known one.
    };
    /// Children in their order, where the parent or one of them is unknown.
    struct Family {
        Entity parent;
        std::vector<Entity> children;
    };
    /// Shares, and the entities that named their pool or archetype, each with where it was then.
    struct ScopeShares {
        UnknownPart part;
        std::vector<std::pair<Entity, OwnerId>> members;
    };
    /// What a std::shared_ptr leads to. It is `live` if a known value has led to it.
    struct Object {
        UnknownPart part;
        std::weak_ptr<void> live = {};
        std::uint64_t signature = 0;
    };

    std::uint32_t serial = 0;
    std::vector<std::byte> bytes;
    std::deque<std::string> key_texts;
    std::vector<std::string_view> keys;
    std::vector<Origin> origins; ///< The file's own, and then those that it lists.
    std::vector<Holder> holders;
    std::vector<Family> families;
    std::vector<ScopeShares> scopes;
    std::unordered_map<std::string, Object> named_objects; ///< Those that unknown values name.
    std::vector<Object> known_objects;                     ///< Those that have unknown parts.
    std::vector<Entity> loaded;                            ///< All the known entities.
    std::uint64_t first_unknown = 0; ///< A hash of the first unknown entity's id and kind.
};

/// An entity of an unknown kind has a handle that no backend gives out, so that ids, references
/// and links treat it like any other. That has the serial of its file, and its number there.
inline constexpr std::uint64_t unknown_entity_bits = 0xfe00'0000'8000'0000;
inline constexpr std::uint32_t highest_serial = 0xff'ffff;

[[nodiscard]] inline Entity unknown_entity(std::uint32_t serial, std::size_t number) noexcept {
    return Entity::from_bits(unknown_entity_bits | std::uint64_t{serial} << 32U | number);
}
[[nodiscard]] inline bool is_unknown(Entity entity) noexcept {
    return (entity.bits() & 0xff00'0000'c000'0000) == unknown_entity_bits;
}

/// By the name that a shared field is saved under, its names in the other kinds.
using FieldAliases = std::map<std::string, std::set<std::string>>;

struct UnknownData {
    struct Load {
        Counted<const UnknownFile> file;
        bool followed = false;     ///< Another save has been loaded since.
        bool ended = false;        ///< Only its known objects still count.
        FieldAliases aliases = {}; ///< Those of its unknown components.

        /// Whether all the entities that it came with have been destroyed.
        template <class Alive>
        [[nodiscard]] bool deserted(Alive alive) const {
            return !file->loaded.empty() && std::ranges::none_of(file->loaded, alive);
        }
    };
    struct Setting {
        Counted<const UnknownFile> file;
        UnknownPart part;
    };
    /// A share's owner, or `none` for a resource, and its name. An empty pool or archetype goes by
    /// a hash of what names it, and has no name.
    using SettingKey = std::pair<OwnerId, std::string>;

    /// Whether this is an unknown entity that still has a claim to its id.
    [[nodiscard]] bool holds(Entity entity) const noexcept {
        if (!is_unknown(entity)) return false;
        const auto load =
            loads.find(static_cast<std::uint32_t>(entity.bits() >> 32U) & highest_serial);
        return load != loads.end() && !load->second.ended;
    }

    std::map<std::uint32_t, Load> loads; ///< By their files' serials.
    std::map<SettingKey, Setting> settings;
    std::uint32_t last_serial = 0;
};

} // namespace ontic::detail
