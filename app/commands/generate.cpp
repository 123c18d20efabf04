#include "command.hpp"
#include "console.hpp"
#include "core/params/units.hpp"
#include "scene/source.hpp"

#include <fmt/format.h>

namespace seedreel::app {
namespace {

std::string roff(std::string_view text) {
    return "\\&" + replaced(replaced(replaced(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
}

std::string man_page() {
    std::string page =
        ".TH SEEDREEL 1 \"\" \"seedreel " SEEDREEL_VERSION "\"\n"
        ".SH NAME\nseedreel \\- render seeded worms, pipes and platform scenes without a display\n"
        ".SH SYNOPSIS\n.B seedreel\n.I command\n.RI [ options ]\n.SH COMMANDS\n";
    for (const Command& command : all_commands()) {
        page += fmt::format(".SS {}\n{}.\n", command.name, roff(command.summary));
        for (const Option& option : command.options) {
            const std::string names =
                option.letter.empty() ? option.name : option.letter + ", " + option.name;
            page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", roff(names),
                                roff(option.is_positional() ? "" : option.value), roff(option.help));
        }
        page += fmt::format(".PP\n.EX\n{}\n.EE\n", roff(joined(command.examples, "\n")));
    }
    return page +
           ".SH EXIT STATUS\n.TP\n0\nDone.\n.TP\n1\nA comparison found a difference or a fault, or a golden "
           "is missing.\n.TP\n2\nThe arguments or an input file are wrong. Nothing was written, unless you "
           "gave \\-\\-keep\\-going, which still renders the good rows.\n.TP\n3\nThe machine failed: no GL, "
           "no encoder, no space or no permission.\n.TP\n128 + signal\nInterrupted.\n.SH SEE ALSO\nThe "
           "manual, in share/doc/seedreel under the installation prefix.\n";
}

/// The words that shell completion offers for one command, besides file names.
struct Vocabulary {
    Words flags{"--help"};
    std::string scenes;

    explicit Vocabulary(const Command& command) {
        for (const Option& option : command.options) {
            if (!option.is_positional()) {
                flags.push_back(option.name);
            } else if (option.value == "SCENE") {
                scenes = joined(built_in_names(), " ");
            }
        }
    }
};

std::string bash_completions() {
    std::string cases;
    Words names;
    for (const Command& command : all_commands()) {
        const Vocabulary words(command);
        names.push_back(command.name);
        cases += fmt::format("        {}) flags='{}' words='{}' ;;\n", command.name, joined(words.flags, " "),
                             words.scenes);
    }
    return fmt::format(R"(_seedreel() {{
    local current=${{COMP_WORDS[COMP_CWORD]}} flags='--help --version' words='{}'
    ((COMP_CWORD == 1)) || case ${{COMP_WORDS[1]}} in
{}    esac
    [[ $current == -* ]] && words=$flags
    [[ $current != -* && ${{COMP_WORDS[COMP_CWORD - 1]}} == -* ]] && words=
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    # Bash offers files by itself only when nothing else matches.
    if ((COMP_CWORD > 1 && ${{#COMPREPLY[@]}})) && [[ $current != -* ]]; then
        compopt -o filenames 2>/dev/null
        mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -f -- "$current")
    fi
}}
complete -o default -F _seedreel seedreel
)",
                       joined(names, " "), cases);
}

std::string zsh_completions() {
    std::string cases;
    Words described;
    for (const Command& command : all_commands()) {
        const Vocabulary words(command);
        described.push_back(shell_word(command.name + ':' + command.summary));
        cases += fmt::format("    {}) compadd -- {} {} ;;\n", command.name, joined(words.flags, " "),
                             words.scenes);
    }
    return fmt::format("#compdef seedreel\nlocal -a subcommands=({})\nif ((CURRENT == 2)); then\n    "
                       "_describe command subcommands\n    return\nfi\ncase $words[2] in\n{}esac\n_files\n",
                       joined(described, " "), cases);
}

std::string fish_completions() {
    std::string script;
    for (const Command& command : all_commands()) {
        const std::string within =
            fmt::format("complete -c seedreel -n '__fish_seen_subcommand_from {}'", command.name);
        script += fmt::format("complete -c seedreel -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                              shell_word(command.summary));
        script += fmt::format("{} -a '{}'\n", within, Vocabulary(command).scenes);
        for (const Option& option : command.options) {
            if (!option.is_positional()) {
                script += fmt::format("{} -l {}{} -d {}\n", within, option.name.substr(2),
                                      option.value.empty() ? "" : " -r", shell_word(option.help));
            }
        }
    }
    return script;
}

Status run_generate(const Arguments& arguments) {
    constexpr std::array writers{man_page, bash_completions, zsh_completions, fish_completions};
    print(writers[read_choice(arguments.text("WHAT"), {"man", "bash", "zsh", "fish"})]());
    return done;
}

} // namespace

Command generate_command() {
    return {"generate",
            "Prints the man page, or completions for a shell",
            {{"WHAT", "WHAT", "man, bash, zsh or fish"}},
            {"seedreel generate bash > seedreel.bash"},
            run_generate};
}

} // namespace seedreel::app
