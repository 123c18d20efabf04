#pragma once

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/params/value.hpp"
#include "core/system/file_guards.hpp"

#include <map>

namespace seedreel::app {

enum Status : std::uint8_t { done = 0, different = 1, bad_input = 2, machine_failed = 3 };

/// A flag, or with no dashes a positional argument.
struct Option {
    std::string name;
    /// What its value is called in the help; empty for a switch.
    std::string value;
    std::string help;
    bool repeats = false;
    /// A one-letter form, such as "-o".
    std::string letter = {}; // NOLINT(readability-redundant-member-init): may be left out of literals

    /// Its heading in the help, if the command has headings.
    std::string group = {}; // NOLINT(readability-redundant-member-init): the same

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

/// What was typed for each option, as text and never empty. A switch has one value.
class Arguments {
public:
    explicit Arguments(std::map<std::string, Words> given) : given_(std::move(given)) {}

    [[nodiscard]] std::optional<Value> value(const std::string& name) const {
        return has(name) ? std::optional<Value>(text(name)) : std::nullopt;
    }
    [[nodiscard]] bool has(const std::string& name) const { return given_.contains(name); }
    [[nodiscard]] Words all(const std::string& name) const { return has(name) ? given_.at(name) : Words{}; }
    /// The last value, or empty.
    [[nodiscard]] std::string text(const std::string& name) const {
        return has(name) ? given_.at(name).back() : "";
    }

    /// The last value through a reader, whose errors then name the flag.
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
    /// Whole command lines.
    Words examples;
    Status (*run)(const Arguments&);
    /// Removes the reports that an earlier run left where this one is asked to write its own. It is called
    /// when the command fails, even for a wrong command line, with the flags and the inputs that can be made
    /// out.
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

/// Parses the command line and runs the command. Throws InputError.
Status run_command_line(const Words& words);

} // namespace seedreel::app
