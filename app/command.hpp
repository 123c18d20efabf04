#pragma once

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/params/value.hpp"
#include "core/system/file_guards.hpp"

#include <map>

namespace seedreel::app {

enum Status : std::uint8_t { done = 0, different = 1, bad_input = 2, machine_failed = 3 };

/// One option of a command. It is a flag if its name begins with a dash, and otherwise a positional argument.
struct Option {
    std::string name;
    /// The name of the option's value in the help, such as "FILE". It is empty for a switch, which takes no
    /// value.
    std::string value;
    std::string help;
    bool repeats = false;
    /// The flag's one-letter form, such as "-o", if it has one.
    std::string letter = {}; // NOLINT(readability-redundant-member-init): may be left out of literals

    /// The heading under which the help lists the option, if the command's help has headings.
    std::string group = {}; // NOLINT(readability-redundant-member-init): may be left out of literals

    [[nodiscard]] bool is_positional() const { return !name.starts_with('-'); }
};

using Options = std::vector<Option>;

inline Options operator+(Options first, const Options& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

inline Options grouped(const std::string& heading, Options options) {
    for (Option& option : options) {
        option.group = heading;
    }
    return options;
}

/// The values that the user typed for each option of a command. Values are text, and are never empty. A
/// switch that was given has one value.
class Arguments {
public:
    explicit Arguments(std::map<std::string, Words> given) : given_(std::move(given)) {}

    [[nodiscard]] std::optional<Value> value(const std::string& name) const {
        return has(name) ? std::optional<Value>(text(name)) : std::nullopt;
    }
    [[nodiscard]] bool has(const std::string& name) const { return given_.contains(name); }
    [[nodiscard]] Words all(const std::string& name) const { return has(name) ? given_.at(name) : Words{}; }
    /// Returns the last value that was given for an option, or an empty string if the option was not given.
    [[nodiscard]] std::string text(const std::string& name) const {
        return has(name) ? given_.at(name).back() : "";
    }

    /// Parses an option's last value with `reader`, or returns nothing if the option was not given. An
    /// InputError from the reader is made to name the flag.
    template <class Read> [[nodiscard]] auto read(const std::string& name, Read reader) const {
        const auto parsed = [&] { return reader(Value(text(name))); };
        return has(name) ? std::optional(located(name, parsed)) : std::nullopt;
    }

private:
    std::map<std::string, Words> given_;
};

/// The one declaration of a command. The parser, `--help`, the man page and the completions come from it.
struct Command {
    std::string name;
    std::string summary;
    Options options;
    /// Complete example command lines, for the help and the man page.
    Words examples;
    Status (*run)(const Arguments&);
    /// An optional function that removes the reports which an earlier run left at the paths that this run was
    /// given. It is called when the command fails, even for a wrong command line, with whatever flags and
    /// inputs can be recognised.
    void (*withdraw_reports)(const Arguments&, const Inputs&) = nullptr;
};

const std::vector<Command>& all_commands();

Command render_command();
Command hash_command();
Command export_command();
Command check_command();
Command compare_command();
Command verify_command();
Command join_command();
Command list_command();
Command init_command();
Command validate_command();
Command schema_command();
Command info_command();
Command doctor_command();
Command generate_command();

/// Parses the command line, runs the command, and returns its exit status. Throws an InputError for wrong
/// input.
Status run_command_line(const Words& words);

} // namespace seedreel::app
