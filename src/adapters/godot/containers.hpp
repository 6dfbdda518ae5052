#pragma once

#include "variant.hpp"

#include <optional>

// Godot's typed and packed containers, which take only one type of item.

namespace ontic::detail::tscn {

/// Puts an unordered container's items in an order that depends on their values alone, and makes
/// a map's pairs a dictionary.
void sort_items(Variant& array, bool as_dictionary);

/// A dictionary as an array of pairs.
Variant pairs_of(const Variant& dictionary);

/// A packed array as a plain one; nothing if it is malformed. If `flat`, each number of a vector or
/// a colour is an item.
std::optional<Variant> unpacked(const Variant& packed, bool flat);

/// Gives an array or a dictionary the `type` of `model`, or packs an array as that is packed.
/// Items become what it takes. False if one of them can't, and `value` is then spoilt.
bool fit_container(Variant& value, const Variant& model, int format);

/// As one of the numbers of a Vector2, a Rect2i or their like. False if that can't hold it.
bool fit_part(Variant& value, std::string_view type, int format);

} // namespace ontic::detail::tscn
