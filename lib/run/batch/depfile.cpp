#include "run/batch/depfile.hpp"

#include "core/system/input_log.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// Returns a path as one word of a rule, in the form that both Make and Ninja read.
std::string rule_word(const Path& path) {
    const std::string& text = path.native();
    if (text.find_first_of("\n\r\t;=|%\\") != std::string::npos) {
        throw InputError(
            "--depfile",
            fmt::format(R"(Make cannot name the file {}; rename it without ; = | % \ or a control character)",
                        in_quotes(text)));
    }
    return replaced(replaced(replaced(replaced(text, "$", "$$"), " ", "\\ "), "#", "\\#"), ":", "\\:");
}

/// Returns the path that stands for one job's output. For numbered frames, that is the folder which `-o`
/// names, or else the first frame.
Path target_of(const Output& output, std::int64_t seed) {
    const Path first = output.path(seed, output.name.has_frame() ? output.range.first : 0);
    const bool is_folder = output.name.has_frame() && output.argument.find("{frame") == std::string::npos;
    return is_folder ? first.parent_path() : first;
}

} // namespace

std::string depfile_text(const Batch& batch) {
    Words targets;
    for (const auto [plan, seed] : batch.jobs) {
        for (const Output& output : plan->outputs) {
            if (output.type().is_file() && output.range.count() > 0) {
                targets.push_back(rule_word(target_of(output, seed)));
            }
        }
    }
    // The depfile is the last of the summaries, and is a target only if nothing else is.
    const std::vector<Path> summaries = batch.options.summaries();
    std::transform(summaries.begin(), summaries.end() - 1, std::back_inserter(targets), rule_word);
    std::string rule = (targets.empty() ? rule_word(summaries.back()) : joined(targets, " ")) + ':';
    // An empty rule for each input lets Make go on after that file has been removed.
    std::string empty_rules;
    for (const auto& [path, state] : noted_inputs()) {
        if (state.exists) {
            rule += " \\\n  " + rule_word(path);
            empty_rules += rule_word(path) + ":\n";
        }
    }
    return rule + '\n' + empty_rules;
}

} // namespace seedreel
