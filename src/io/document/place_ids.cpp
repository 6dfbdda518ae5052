#include "place_ids.hpp"

#include "io/binary/row_reader.hpp"

#include <algorithm>

namespace ontic::detail::io {

const Column* id_column(const Group& group) noexcept {
    for (const Column& column : group.columns) {
        if (column.section == Section::entity && *column.name == "id") return &column;
    }
    return nullptr;
}

bool is_plain_numbers(const Column& column) noexcept {
    return column.presence.empty() &&
           (column.type->text() == "u32" || column.type->text() == "u64");
}

Result<std::shared_ptr<const PlaceIds>> PlaceIds::of(Document& document) {
    PlaceIds ids;
    auto group = document.groups.begin();
    for (const Node& item : items_of(document.root.find("entities"))) {
        const Column* column = item.is(Node::Sort::list) ? id_column(*group) : nullptr;
        if (column == nullptr) break;
        const std::size_t rows = (group++)->rows;
        Part part = {ids.size_, is_plain_numbers(*column) ? column : nullptr, {}};
        ColumnCursor cursor{document, *column, rows};
        while (part.numbers == nullptr && part.mixed.size() != rows) {
            const Result<Node> id = cursor.next(document.nodes);
            if (!id) return id.error();
            if (id->text().empty() && !id->whole())
                return document.malformed("a column of ids has something else");
            part.mixed.push_back(*id);
        }
        ids.parts_.push_back(std::move(part));
        ids.size_ += rows;
    }
    return ids.size_ != 0 ? std::make_shared<const PlaceIds>(std::move(ids))
                          : std::shared_ptr<const PlaceIds>{};
}

Node PlaceIds::at(std::size_t place) const noexcept {
    const Part& part = std::ranges::upper_bound(parts_, place, {}, &Part::first)[-1];
    return part.numbers != nullptr ? Node::of(number_at(*part.numbers, place - part.first))
                                   : part.mixed[place - part.first];
}

} // namespace ontic::detail::io
