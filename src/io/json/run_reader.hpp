#pragma once

#include "io/binary/packing.hpp"
#include "json.hpp"
#include "scanner.hpp"

#include <map>
#include <tuple>

// Most of a saved game is runs of entities with the same keys. The parser reads the first of a run
// into nodes, with their lines, so whatever there is to say about the keys is said of that one. The
// rest are read here, straight into the columns of a Group, and the parser never sees them.

namespace ontic::detail::io {

/// The part of a text that is in memory, and how far it has been read.
struct TextWindow {
    /// Adds the next block, and unless `holds`, drops what has been read. False at the end.
    bool read_more();

    ReadBlock read = {}; ///< Empty if `text` has all of it.
    std::string text = {};
    std::size_t at = 0;
    std::size_t line = 1;
    /// That of the last character that was no line end. The parser reads one past a number.
    std::size_t token_line = 1;
    std::size_t offset = 0; ///< Of the next block.
    std::uint64_t digest = 0;
    bool holds = false;
    bool untidy = false; ///< The parser would misread it, without `tidy_json`.
};

class RunReader {
public:
    RunReader(Document& document, TextWindow& window, const ColumnHints& hints) noexcept
        : document_(document), window_(window), hints_(hints) {}

    /// The window is just past `model`, the last of the document's open items. If enough like it
    /// follow, reads them, and adds their group's item.
    void read_after(Node model);
    /// Gives the document the keys of the values that were packed.
    void finish();

private:
    /// A column as it grows.
    struct Growing {
        Column column;
        bool sparse = false;
        std::vector<std::byte> presence = {};
        std::vector<std::byte> values = {};
        std::size_t reached = 0;  ///< The bytes that are in use,
        std::size_t finished = 0; ///< and those of the rows that were read to their ends.
    };

    void plan(const Node& model);
    void add_column(Section section, const std::string_view* name, ColumnHint hint);
    /// It lasts until the next.
    std::optional<Node> any_value();
    bool read_row();
    bool read_cell(Growing& cell);
    void add_group();

    Document& document_;
    TextWindow& window_;
    const ColumnHints& hints_;
    std::map<std::tuple<std::string_view, Section, std::string_view>, ColumnHint> known_;
    Scanner scanner_;
    NodeBuilder scratch_;
    std::vector<std::byte> packed_;
    Packer packer_{packed_};
    std::vector<Node> common_;
    std::vector<Growing> columns_; ///< In the order of a row's keys.
    std::size_t rows_ = 0;
    std::size_t first_line_ = 0;
};

} // namespace ontic::detail::io
