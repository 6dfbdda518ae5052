#pragma once

#include "document.hpp"

#include <cstddef>
#include <cstdint>
#include <unordered_map>

namespace ontic::detail::io {

/// Finds a document's prefabs, and works out what they expand to without expanding them.
class Prefabs {
public:
    /// Upper bounds, which stop growing long before they could overflow.
    struct Expansion {
        std::uint64_t entities = 0;
        std::uint64_t weight = 0; ///< Of what prefabs bring.
        std::size_t depth = 0;

        void add(const Expansion& other) noexcept;
    };

    explicit Prefabs(const Document& document);

    [[nodiscard]] const Document& document() const noexcept { return document_; }

    /// The prefab that a "prefab" key names, or null.
    [[nodiscard]] const Node* find(const Node& name) const noexcept {
        return index_.find(name.text());
    }

    /// Fails for a prefab that is unknown, contains itself or nests too deep.
    Result<Expansion> measure(const Node& entity, std::size_t depth = 0);
    Result<Expansion> measure_prefab(const Node& prefab, const Node& use, std::size_t depth = 0);

private:
    const Document& document_;
    MemberIndex index_;
    std::unordered_map<const Node*, std::optional<Expansion>> measured_; ///< Empty while under way.
};

} // namespace ontic::detail::io
