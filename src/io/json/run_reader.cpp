#include "run_reader.hpp"

#include "io/binary/binary_frame.hpp"
#include "io/binary/row_reader.hpp"

#include <algorithm>

namespace ontic::detail::io {

namespace {

/// A shorter run isn't worth a group. A longer one is cut, to keep the growing columns small.
constexpr std::size_t shortest_run = 8;
constexpr std::size_t longest_run = 16384;

constexpr std::string_view no_key = "\xff"; ///< It is no UTF-8, so no text equals it.
constexpr std::string_view link_keys[] = {"id", "parent", "order"};

/// Reads a value of a format that has only numbers, and moves `to` past its bytes.
bool read_flat(Scanner& scanner, const ColumnFormat& format, std::byte*& to) {
    if (format.sort() == ColumnFormat::Sort::number) {
        const std::optional<Node> number = scanner.scalar();
        return number && format.store(*number, std::exchange(to, to + format.size()));
    }
    const bool is_record = format.sort() == ColumnFormat::Sort::record;
    if (!scanner.take(is_record ? '{' : '[')) return false;
    const std::byte* const end = to + format.size();
    for (std::size_t i = 0; to != end; ++i) {
        const ColumnFormat& part = format.part(i);
        if ((i != 0 && !scanner.take(',')) || (is_record && !scanner.key(*part.key())) ||
            !read_flat(scanner, part, to))
            return false;
    }
    return scanner.take(is_record ? '}' : ']');
}

} // namespace

bool TextWindow::read_more() {
    if (!read) return false;
    if (!holds) text.erase(0, std::exchange(at, 0));
    const std::size_t count = read(offset, text);
    const std::string_view block = std::string_view{text}.substr(text.size() - count);
    offset += count;
    digest = digest_of(block, digest);
    if (count < block_bytes) read = {};
    untidy = untidy || block.find('\0') != std::string_view::npos;
    for (std::size_t next = 0; (next = block.find('\r', next) + 1) != 0 && next != count;)
        untidy = untidy || block[next] != '\n';
    return count != 0;
}

void RunReader::add_column(Section section, const std::string_view* name, ColumnHint hint) {
    static const Node any = Node::view_of(any_name);
    std::optional<ColumnFormat> format =
        hint.format != nullptr ? ColumnFormat::from(*hint.format) : std::nullopt;
    // A name or an id needs more than the file's bytes to become a number.
    if (format && !format->has_only_numbers()) format.reset();
    const Node* const type = format ? hint.format : &any;
    columns_.push_back(
        {{section, name, type, std::move(format).value_or(ColumnFormat{}), {}, {}}, hint.optional});
}

void RunReader::plan(const Node& model) {
    static const Node u32 = Node::view_of(number_name(Number::natural, 4));
    common_.clear();
    columns_.clear();
    for (const std::string_view key : {"kind", "without"}) {
        if (const Node* value = model.find(key)) common_.push_back(*value);
    }
    const Node* const id = model.find("id");
    const bool small = id != nullptr && id->is(Node::Sort::natural) && id->bits >> 32U == 0;
    add_column(Section::entity, &link_keys[0], {small ? &u32 : nullptr});
    add_column(Section::entity, &link_keys[1], {nullptr, true});
    add_column(Section::entity, &link_keys[2], {&u32, true});
    const std::string_view kind = model.find("kind") != nullptr ? common_[0].text() : "";
    for (const Section section : {Section::fields, Section::components}) {
        for (const Node& value : items_of(model.find(section_key(section)))) {
            if (value.key == nullptr) break;
            const auto [known, first] = known_.try_emplace({kind, section, *value.key});
            if (first) known->second = hints_(kind, section, *value.key);
            add_column(section, value.key, known->second);
        }
    }
}

std::optional<Node> RunReader::any_value() {
    scratch_.clear();
    return scanner_.value(scratch_, field_depth);
}

bool RunReader::read_cell(Growing& cell) {
    std::vector<std::byte>& values = cell.values;
    if (cell.sparse) {
        if (cell.column.section != Section::entity && scanner_.peek() == 'n')
            return scanner_.take("null");
        cell.presence.resize(rows_ / 8 + 1);
        cell.presence.back() |= std::byte{1} << rows_ % 8;
    }
    if (const ColumnFormat& format = cell.column.format; !format.is_any()) {
        if (values.size() < cell.finished + format.size())
            values.resize(2 * (cell.finished + format.size()));
        std::byte* to = values.data() + cell.finished;
        cell.reached = cell.finished + format.size();
        return read_flat(scanner_, format, to);
    }
    const std::optional<Node> value = any_value();
    if (!value) return false;
    packed_.swap(values);
    // Reading a sparse column wraps its values again.
    const bool wrapped = cell.sparse && cell.column.section != Section::entity;
    packer_.pack(wrapped ? *unwrap_present(&*value) : *value);
    packed_.swap(values);
    cell.reached = values.size();
    return true;
}

bool RunReader::read_row() {
    Scanner& in = scanner_;
    auto cell = columns_.begin();
    if (!in.take(',') || !in.take('{')) return false;
    if (rows_ == 0) first_line_ = in.line;
    if (!in.key(link_keys[0]) || !read_cell(*cell++)) return false;
    for (const Node& common : common_) {
        if (!in.take(',') || !in.key(*common.key)) return false;
        if (common.is(Node::Sort::text)) {
            if (in.text() != common.text()) return false;
        } else if (const std::optional<Node> value = any_value();
                   !value || !identical(*value, common)) {
            return false;
        }
    }
    // Each further key is read once, and then compared with those that may come next.
    const auto next_key = [&] { return in.take(',') ? in.text().value_or("") : no_key; };
    std::string_view key = next_key();
    for (; cell != columns_.end() && cell->column.section == Section::entity; ++cell) {
        if (key != *cell->column.name) continue;
        if (!in.take(':') || !read_cell(*cell)) return false;
        key = next_key();
    }
    for (; cell != columns_.end(); key = next_key()) {
        const Section section = cell->column.section;
        if (key != section_key(section) || !in.take(':')) return false;
        for (char mark = '{'; cell != columns_.end() && cell->column.section == section; ++cell) {
            if (!in.take(std::exchange(mark, ',')) || !in.key(*cell->column.name) ||
                !read_cell(*cell))
                return false;
        }
        if (!in.take('}')) return false;
    }
    return key == no_key && in.take('}');
}

void RunReader::read_after(Node model) {
    plan(model);
    if (window_.text.size() - window_.at < block_bytes) window_.read_more();
    const std::size_t start = window_.at;
    const std::size_t start_line = window_.line;
    for (rows_ = 0; rows_ != longest_run; ++rows_) {
        // An entity that is longer than a block may be cut off, and is then left to the parser.
        window_.holds = rows_ < shortest_run;
        if (window_.text.size() - window_.at < block_bytes) window_.read_more();
        scanner_.at = &window_.text[window_.at];
        scanner_.line = window_.line;
        if (!read_row()) break;
        window_.at = static_cast<std::size_t>(scanner_.at - window_.text.data());
        window_.line = scanner_.line;
        for (Growing& cell : columns_) cell.finished = cell.reached;
    }
    window_.holds = false;
    if (rows_ >= shortest_run) return add_group();
    window_.at = start;
    window_.line = start_line;
}

void RunReader::add_group() {
    NodeBuilder& nodes = document_.nodes;
    const auto keep = [&](Bytes bytes) {
        return std::as_bytes(std::span{nodes.text(as_text(bytes)).text()});
    };
    const std::size_t item = nodes.mark();
    nodes.add(Node::of(std::uint64_t{rows_}));
    nodes.add(Node::of(false));
    for (const Node& common : common_) nodes.add(common, common.key);
    nodes.add(nodes.object(item + 2));
    nodes.add(nodes.list(item));
    Group group = {rows_, false, &nodes.since(item)[0].children[2], {}, first_line_};
    for (Growing& cell : columns_) {
        if (cell.column.section == Section::entity && cell.finished == 0) continue;
        cell.presence.resize(cell.sparse ? (rows_ + 7) / 8 : 0);
        cell.column.presence = keep(cell.presence);
        cell.column.values = keep(Bytes{cell.values}.first(cell.finished));
        group.columns.push_back(std::move(cell.column));
    }
    document_.groups.push_back(std::move(group));
}

void RunReader::finish() {
    for (const std::string& key : packer_.keys())
        document_.keys.push_back(document_.nodes.text(key).text());
}

} // namespace ontic::detail::io
