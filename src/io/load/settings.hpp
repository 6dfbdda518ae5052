#pragma once

#include "decoder.hpp"
#include "undo.hpp"

#include <vector>

// What a save has beside its entities: resources, and shares above the entity.

namespace ontic::detail::io {

struct Setting {
    const SingleType* type;
    bool is_resource;
    OwnerId owner;
    const Node* node;
};

/// That of an item of "scopes".
[[nodiscard]] inline Scope scope_in(const Node& entry) noexcept {
    return entry.find("scope")->text() == "pool" ? Scope::pool : Scope::archetype;
}

class Settings {
public:
    explicit Settings(const BoundBackend& target) noexcept : target_(target) {}
    Settings(const Settings&) = delete;
    Settings& operator=(const Settings&) = delete;
    ~Settings();

    /// Finds the document's settings. With `locate` that includes their pools and archetypes, for
    /// which the entities must be there; without, each scope's are listed once, for no owner.
    bool gather(const Document& document, Decoder& decoder, bool locate);

    /// Makes the empty pool that an item of "scopes" names, ahead of `gather`.
    bool make_early(const Node& scope, Decoder& decoder);

    /// Notes where loaded entities have come to share a place that they didn't share when saved.
    void note_mergers(const Document& document, const References& references, Notes& notes) const;

    /// Whether the schema says nothing of this resource or share, not even that it isn't saved.
    [[nodiscard]] bool is_unknown(std::string_view name, bool is_resource) const;

    bool read(const Setting& setting, Decoder& decoder, ValueBuffer& box) const;
    /// The backend's value, or null.
    [[nodiscard]] void* find(const Setting& setting) const;
    /// Adds or replaces.
    Result<void> store(const Setting& setting, Decoder& decoder, Undo& undo) const;

    std::vector<Setting> list;

private:
    bool gather_values(const Node* values, bool is_resource, const std::vector<OwnerId>& owners,
                       Decoder& decoder);
    bool find_owners(const Node& scope, Decoder& decoder, bool locate,
                     std::vector<OwnerId>& owners);
    bool make_place(const Node& scope, Decoder& decoder, bool locate, std::vector<OwnerId>& owners);

    const BoundBackend& target_;
    const Document* document_ = nullptr; ///< That of `list`.
    std::vector<OwnerId> pinned_;
};

} // namespace ontic::detail::io
