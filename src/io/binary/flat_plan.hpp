#pragma once

#include "io/load/decoder.hpp"
#include "io/save/encoder.hpp"

#include <ontic/type/type.hpp>

#include <cstddef>
#include <optional>
#include <vector>

namespace ontic::detail::io {

/// Copies values of a fixed size between memory and a column, many at a time and without nodes.
/// A column has their leaves side by side: no padding, and no transient member.
class FlatPlan {
public:
    /// Nothing for a type of no fixed size, or one that has another version in the save.
    static std::optional<FlatPlan> of(const Type& type, const Versions& versions, EngineIds ids,
                                      NodeBuilder& nodes);

    /// The column's type, which lives as long as the nodes that the plan was made with.
    [[nodiscard]] const Node& format() const noexcept { return format_; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    /// Whether a column's bytes are the values' own.
    [[nodiscard]] bool verbatim() const noexcept {
        return pieces_.size() == 1 && size_ == value_size_ && pieces_[0].reference == nullptr;
    }

    /// Appends `count` values that lie side by side.
    void write(const void* values, std::size_t count, std::vector<std::byte>& column,
               const Encoder::Numbering& numbering) const;

    /// Whether each boolean is 0 or 1, and each reference null or below `ids`. Tells of the latter.
    [[nodiscard]] bool check(Bytes column, std::size_t ids, bool& met_reference) const noexcept;

    /// Whether a column holds an enum's value that a load has to note, as one beyond the search.
    [[nodiscard]] bool has_unsearched(Bytes column) const;

    /// The values lie `stride` apart. Precondition: the column has been checked.
    void read(const std::byte* column, std::size_t count, void* values, std::size_t stride,
              const Decoder& decoder) const;

private:
    struct Piece {
        std::size_t in_value;
        std::size_t in_column;
        std::size_t size;
        const Type* reference; ///< Null for bytes that are copied as they are.
    };
    struct Enum {
        std::size_t in_column;
        const Type* type;
    };
    struct Builder;

    Node format_;
    EngineIds ids_;
    std::size_t size_ = 0;
    std::size_t value_size_ = 0;
    std::vector<Piece> pieces_;
    std::vector<std::size_t> booleans_; ///< In the column.
    std::vector<Enum> enums_;           ///< Those that may have names which aren't known.
};

} // namespace ontic::detail::io
