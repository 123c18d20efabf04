#include "command.hpp"
#include "console.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace seedreel::app {
namespace {

CLI::Option* declare(CLI::App& parser, const Option& option) {
    const std::string names = option.letter.empty() ? option.name : option.letter + ',' + option.name;
    if (option.value.empty()) {
        return parser.add_flag(names)->description(option.help)->disable_flag_override();
    }
    // Every value stays text: CLI11 would read 0100 as 64, and -1 as a very large number.
    CLI::Option* declared = parser.add_option(names)
                                ->description(option.help)
                                ->option_text(option.is_positional() ? " " : option.value);
    if (option.is_positional()) {
        return declared->required()->expected(1, option.repeats ? -1 : 1)->allow_extra_args(option.repeats);
    }
    return declared->expected(1)->allow_extra_args(false)->take_all();
}

Words names_of_commands() {
    Words names;
    std::ranges::transform(all_commands(), std::back_inserter(names), &Command::name);
    return names;
}

/// Throws an InputError for an unknown command, an unknown flag or an empty `--flag=`. CLI11 would accept
/// these mistakes silently, or report them without suggesting a fix.
void check_words(const Words& words) {
    const auto command = std::ranges::find(all_commands(), words.front(), &Command::name);
    if (command == all_commands().end()) {
        if (words.front().starts_with('-')) {
            return;
        }
        throw InputError(fmt::format("unknown command {}{}", in_quotes(words.front()),
                                     suggestion(words.front(), names_of_commands(),
                                                "; the commands are " + joined(names_of_commands(), ", "))));
    }
    Words flags{"--help"};
    for (const Option& option : command->options) {
        flags.push_back(option.name);
    }
    for (const std::string& word : words) {
        if (word == "--") {
            return;
        }
        const std::string flag = word.substr(0, word.find('='));
        if (word.starts_with("--") && std::ranges::count(flags, flag) == 0) {
            throw InputError(fmt::format(
                "{} has no flag {}{}", command->name, in_quotes(flag),
                suggestion(flag, flags, fmt::format("; see `seedreel {} --help`", command->name))));
        }
        // After an empty `--flag=`, CLI11 would take the next word as the flag's value.
        if (word.starts_with("--") && word == flag + '=') {
            throw InputError(flag, "the value is empty");
        }
    }
}

Arguments collect(const Command& command, const CLI::App& parser) {
    std::map<std::string, Words> given;
    for (const Option& option : command.options) {
        const Words& values = parser.get_option(option.name)->results();
        for (const std::string& value : values) {
            if (value.empty() || (value.starts_with("--") && !option.is_positional())) {
                throw InputError(option.name, value.empty() ? "the value is empty"
                                                            : fmt::format("the value is missing before {}",
                                                                          in_quotes(value)));
            }
            given[option.name].push_back(value);
        }
    }
    return Arguments(std::move(given));
}

/// Returns the help text and examples of the command that was named, or of the whole program if none was. The
/// examples are not a CLI11 footer, since newer versions of CLI11 rewrap a footer's lines.
std::string help_of(const CLI::App& parser) {
    Words examples{"seedreel render pipes -o pipes.mp4", "seedreel render --help"};
    for (const Command& command : all_commands()) {
        if (parser.got_subcommand(command.name)) {
            examples = command.examples;
        }
    }
    return fmt::format("{}\n\nExamples:\n  {}\n", trimmed(parser.help()), joined(examples, "\n  "));
}

void withdraw_reports(const Words& words) {
    const auto command = std::ranges::find(all_commands(), words.front(), &Command::name);
    if (command == all_commands().end() || command->withdraw_reports == nullptr) {
        return;
    }
    std::map<std::string, Words> given;
    for (auto word = words.begin(); word != words.end() && *word != "--"; ++word) {
        const std::size_t equals = word->find('=');
        if (word->starts_with("--") && (equals != std::string::npos || word + 1 != words.end())) {
            given[word->substr(0, equals)].push_back(equals != std::string::npos ? word->substr(equals + 1)
                                                                                 : word[1]);
        }
    }
    command->withdraw_reports(Arguments(std::move(given)),
                              Inputs(std::vector<Path>(words.begin(), words.end())));
}

Status parse_and_run(const Words& words) {
    CLI::App parser("Renders seeded worms, pipes and platform scenes to PNG and video, with the same pixels "
                    "on every machine.",
                    "seedreel");
    parser.set_version_flag("--version", "seedreel " SEEDREEL_VERSION);
    parser.require_subcommand(0, 1);
    for (const Command& command : all_commands()) {
        CLI::App& subcommand = *parser.add_subcommand(command.name, command.summary);
        for (const Option& option : command.options) {
            CLI::Option* declared = declare(subcommand, option);
            if (!option.group.empty()) {
                declared->group(option.group);
            }
        }
    }
    if (words.empty()) {
        print_message(help_of(parser));
        return bad_input;
    }
    check_words(words);
    try {
        parser.parse(Words(words.rbegin(), words.rend()));
    } catch (const CLI::CallForVersion& version) {
        print(fmt::format("{}\n", version.what()));
        return done;
    } catch (const CLI::Success&) {
        print(help_of(parser));
        return done;
    } catch (const CLI::ParseError& error) {
        throw InputError(fmt::format("{}; see `seedreel {}--help`", error.what(),
                                     words.front().starts_with('-') ? "" : words.front() + ' '));
    }
    for (const Command& command : all_commands()) {
        if (parser.got_subcommand(command.name)) {
            return command.run(collect(command, *parser.get_subcommand(command.name)));
        }
    }
    throw InputError("name a command; see `seedreel --help`");
}

} // namespace

const std::vector<Command>& all_commands() {
    static const std::vector<Command> commands{
        render_command(), hash_command(), export_command(), check_command(),   compare_command(),
        verify_command(), join_command(), list_command(),   init_command(),    validate_command(),
        schema_command(), info_command(), doctor_command(), generate_command()};
    return commands;
}

Status run_command_line(const Words& words) {
    try {
        return parse_and_run(words);
    } catch (...) {
        if (!words.empty()) {
            withdraw_reports(words);
        }
        throw;
    }
}

} // namespace seedreel::app
