#include "commands.hpp"

#include "io/binary/binary.hpp"
#include "io/binary/row_reader.hpp"
#include "io/document/wording.hpp"
#include "io/json/json.hpp"
#include "io/types/load_types.hpp"
#include "platform/files.hpp"

#include <ontic/world/world.hpp>

namespace ontic::tool {

Result<Save> Save::open(const std::filesystem::path& path, const SaveLimits& limits, bool expand) {
    Result<DocumentPointer> document = read_document(path, limits);
    if (!document) return document.error();
    const Result<void> read =
        expand ? expand_groups(**document)
               : for_each_entity(**document, [](const Node&) { return Result<void>{}; });
    if (!read) return read.error();
    Result<Outline> outline = outline_of(**document, limits);
    if (!outline) return outline.error();
    for (const Node& scope : items_of((*document)->root.find("scopes"))) {
        for (const Node& id : items_of(scope.find("entities"))) {
            if (!outline->ids.find(0, id))
                return (*document)->fault(id, joined({"no entity has the id ", described(id)}));
        }
    }
    return Save{std::move(*document), std::move(*outline)};
}

Result<Answer> check(const std::filesystem::path& path, const std::vector<std::string>& types,
                     const SaveLimits& limits) {
    ExportedTypes game;
    for (const std::string& file : types) {
        if (const Result<void> read = game.add(detail::path_from_text(file)); !read)
            return read.error();
    }
    Result<Save> save = Save::open(path, limits, false);
    if (!save) return save.error();
    // An instance's ids are checked by expanding it, so a prefab without any is expanded here.
    Prefabs prefabs{*save->document};
    NodeBuilder nodes;
    for (const Node& prefab : items_of(save->document->root.find("prefabs"))) {
        const Result<Outline> alone = outline_of(prefabs, instance_of(*prefab.key, nodes), limits);
        if (!alone) return alone.error();
    }

    nodes.add("ok", Node::of(true));
    nodes.add("entities", Node::of(std::uint64_t{save->outline.size}));
    nodes.add("notes", nodes.list(nodes.mark())); // scripts may read it, though every fault fails
    Answer answer;
    answer.text = joined({printable(save->document->name), ": sound, with ",
                          std::to_string(save->outline.size),
                          save->outline.size == 1 ? " entity\n" : " entities\n"});
    answer.json = json_line(nodes.object(0));
    if (types.empty()) return answer;
    World world;
    return check_strictly({world, game.schema()}, std::move(save->document), limits).transform([&] {
        return answer;
    });
}

Result<Answer> convert(const std::filesystem::path& from, const std::filesystem::path& to,
                       std::optional<SaveFormat> format, const SaveLimits& limits) {
    const SaveFormat wanted = format.value_or(format_for(to));
    const Result<Save> save = Save::open(from, limits, false);
    if (!save) return save.error();
    const Document& document = *save->document;
    std::string bytes;
    if (wanted == SaveFormat::json) {
        const Result<void> written =
            write_json(document.root, std::bind_front(for_each_entity, std::cref(document)),
                       [&](std::string_view block) -> Result<void> {
                           if (bytes.append(block).size() <= most_bytes(limits)) return {};
                           return too_many(detail::path_text(to), "bytes", most_bytes(limits));
                       });
        if (!written) return written.error();
    } else {
        bytes = document.format == wanted ? document.storage : as_text(write_binary(document));
    }
    // What can't be read back, such as a file beyond a limit, must not replace anything.
    if (const auto again =
            read_document(std::as_bytes(std::span{bytes}), detail::path_text(to), limits);
        !again)
        return again.error();
    if (const Result<void> written = detail::replace_file(to, bytes); !written)
        return written.error();

    NodeBuilder nodes;
    nodes.add("ok", Node::of(true));
    nodes.add("format", Node::view_of(name_of(wanted)));
    nodes.add("bytes", Node::of(std::uint64_t{bytes.size()}));
    return Answer{Exit::fine, {}, json_line(nodes.object(0))};
}

Answer failure(const Error& error) {
    const std::string message = printable(error.message()); // a file's name needn't be UTF-8
    NodeBuilder nodes;
    nodes.add("ok", Node::of(false));
    nodes.add("error", nodes.text(message));
    const Exit exit = error.code() == ErrorCode::io                 ? Exit::no_access
                      : error.code() == ErrorCode::invalid_argument ? Exit::usage
                                                                    : Exit::bad_file;
    return {exit, message + '\n', json_line(nodes.object(0))};
}

} // namespace ontic::tool
