#pragma once

#include "document.hpp"
#include "io/binary/packing.hpp"

#include <cstddef>
#include <optional>
#include <vector>

namespace ontic::detail::io {

/// A reference in a column of fixed size is a place among the file's entities. This gives the id
/// at each place, for the groups that a binary file starts with and that have a column of ids.
class PlaceIds {
public:
    /// Null if there are no such groups. It refers to the document.
    static Result<std::shared_ptr<const PlaceIds>> of(Document& document);

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    /// Precondition: `place < size()`.
    [[nodiscard]] Node at(std::size_t place) const noexcept;

private:
    struct Part {
        std::size_t first;
        const Column* numbers;   ///< Null unless they are plain numbers,
        std::vector<Node> mixed; ///< and then these are the ids.
    };

    std::vector<Part> parts_;
    std::size_t size_ = 0;
};

/// The group's column of ids, or null.
[[nodiscard]] const Column* id_column(const Group& group) noexcept;

/// Whether it has an unsigned number in each row, which `number_at` then gives.
[[nodiscard]] bool is_plain_numbers(const Column& column) noexcept;
[[nodiscard]] inline std::uint64_t number_at(const Column& column, std::size_t row) noexcept {
    return column.format.size() == 4 ? load_bits(&column.values[4 * row], 4)
                                     : load_bits(&column.values[8 * row], 8);
}

} // namespace ontic::detail::io
