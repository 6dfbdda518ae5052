#include "commands.hpp"
#include "io/document/wording.hpp"
#include "platform/files.hpp"

#include <ontic/core/detail/guard.hpp>

#include <CLI/CLI.hpp>

#include <iostream>
#include <sstream>
#include <vector>

namespace {

using namespace ontic::tool;

struct Request {
    std::string first;
    std::string second;
    std::optional<std::string> id;
    std::string format;
    std::vector<std::string> types;
    bool json = false;
    ontic::SaveLimits limits;
};

CLI::App* add_command(CLI::App& app, const std::string& name, const std::string& purpose,
                      Request& request) {
    CLI::App* command = app.add_subcommand(name, purpose);
    command->add_flag("--json", request.json, "Answer in JSON, on one line, errors too");
    const auto limit = [&](const std::string& flag, std::size_t& value, const std::string& what) {
        command->add_option(flag, value, "Refuse a file with more " + what)
            ->capture_default_str()
            ->check(CLI::NonNegativeNumber.description(""))
            ->group("Limits");
    };
    limit("--max-bytes", request.limits.bytes, "bytes");
    limit("--max-entities", request.limits.entities, "entities");
    limit("--max-expansion", request.limits.expansion, "values in its expanded prefabs");
    return command;
}

void describe(CLI::App& app, Request& request) {
    app.set_version_flag("--version",
                         "ontic " ONTIC_TOOL_VERSION ", format " + std::to_string(format_version));
    app.add_flag("--json", request.json, "Answer in JSON, on one line, errors too");
    app.require_subcommand(0, 1);
    app.footer("Exit codes: 0 fine, 1 the saves differ, 2 wrong usage, 3 a save is faulty,\n"
               "4 a file can't be read or written.");

    CLI::App* command = add_command(app, "inspect", "Say what a save holds", request);
    command->add_option("file", request.first, "A save of either format")->required();
    command->add_option("--id", request.id, "Print the entity with this id");

    command = add_command(app, "check", "Check a save's syntax, checksum, ids, parents and prefabs",
                          request);
    command->add_option("file", request.first, "A save of either format")->required();
    command
        ->add_option("--types", request.types,
                     "Check its names and values against a types file. Give the game's export, and "
                     "then each mod's")
        ->allow_extra_args(false);
    command->add_flag("--strict")->description("Adds nothing: an unknown key always fails");

    command =
        add_command(app, "diff", "List what differs between two saves, of any formats", request);
    command->add_option("before", request.first, "A save")->required();
    command->add_option("after", request.second, "Another")->required();

    command = add_command(app, "convert", "Write a save again, as JSON or binary", request);
    command->add_option("from", request.first, "A save of either format")->required();
    command->add_option("to", request.second, "The new file; binary if it ends in .ontic")
        ->required();
    command->add_option("--format", request.format, "The format, whatever the file is called")
        ->check(CLI::IsMember({"json", "binary"}));
}

ontic::Result<Answer> run(const std::string& command, const Request& request) {
    const std::filesystem::path first = ontic::detail::path_from_text(request.first);
    const std::filesystem::path second = ontic::detail::path_from_text(request.second);
    if (command == "inspect") return inspect(first, request.id, request.limits);
    if (command == "check") return check(first, request.types, request.limits);
    if (command == "diff") return diff(first, second, request.limits);
    std::optional<ontic::SaveFormat> format;
    if (!request.format.empty())
        format = request.format == "json" ? ontic::SaveFormat::json : ontic::SaveFormat::binary;
    return convert(first, second, format, request.limits);
}

/// All that comes from a file reaches the terminal through this.
void print_lines(std::ostream& out, const std::string& text) {
    std::istringstream lines{text};
    for (std::string line; std::getline(lines, line);) out << printable(line) << '\n';
}

int answer_with(const ontic::Result<Answer>& outcome, bool json) {
    const Answer answer = outcome ? *outcome : failure(outcome.error());
    if (json) {
        print_lines(std::cout, answer.json);
    } else {
        print_lines(outcome ? std::cout : std::cerr << "ontic: ", answer.text);
    }
    return static_cast<int>(std::cout.flush() ? answer.exit : Exit::no_access);
}

/// The arguments are UTF-8.
int run_tool(int count, char** arguments) {
    CLI::App app{"Works on Ontic's saves, without the game.", "ontic"};
    Request request;
    describe(app, request);
    const auto misuse = [&](std::string_view cause) {
        const bool json = std::find(arguments, arguments + count, std::string_view{"--json"}) !=
                          arguments + count;
        return answer_with(
            ontic::Error::join(ontic::ErrorCode::invalid_argument, {cause, "; see ontic --help"}),
            json);
    };
    try {
        app.parse(count, arguments);
    } catch (const CLI::Success& asked) {
        return app.exit(asked);
    } catch (const CLI::ParseError& wrong) {
        return misuse(wrong.what());
    }
    if (app.get_subcommands().empty())
        return misuse("give a command: inspect, check, diff or convert");

    ontic::Result<Answer> outcome = Answer{};
    const ontic::Result<void> ran = ontic::detail::catch_all(
        [&] { outcome = run(app.get_subcommands()[0]->get_name(), request); });
    return answer_with(ran ? outcome : ran.error(), request.json);
}

} // namespace

#if defined(_WIN32)
// `main` would get its arguments in the code page, which can't spell every file's name.
int wmain(int count, wchar_t** wide) {
    std::vector<std::string> texts;
    for (int i = 0; i != count; ++i) texts.push_back(ontic::detail::path_text(wide[i]));
    std::vector<char*> arguments;
    for (std::string& text : texts) arguments.push_back(text.data());
    return run_tool(count, arguments.data());
}
#else
int main(int count, char** arguments) { return run_tool(count, arguments); }
#endif
