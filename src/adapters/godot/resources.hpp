#pragma once

#include "document.hpp"

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace ontic::detail::tscn {

/// The resources that a save adds to a file.
class NewResources {
public:
    explicit NewResources(const Document& document);

    /// The reference for a call of `external` or `internal`, and any other value as it is. An
    /// internal one takes its other properties from the one that it `replaces`, if that is of its
    /// class.
    Variant resolve(const Variant& value, const Section* replaces);

    /// An id that no resource has.
    Variant new_id(std::string_view prefix, std::string_view suffix);

    std::vector<Section> externals;
    std::vector<Section> internals;

private:
    Style style_;
    std::unordered_map<std::string, Variant> known_; ///< By path, or by how an internal one prints.
    std::unordered_set<std::string> ids_;
    std::uint64_t last_ = 0;
};

} // namespace ontic::detail::tscn
