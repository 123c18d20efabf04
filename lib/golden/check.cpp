#include "golden/check.hpp"

#include "output/png_encoder.hpp"
#include "output/scratch.hpp"
#include "pipeline/sinks.hpp"

#include <fmt/core.h>

namespace seedreel {
namespace {

using Status = Outcome::Status;

/// What changed, in a word and in a sentence, by what the golden says of itself.
std::pair<std::string, std::string> diagnose(const PngNotes& golden, const PngNotes& actual) {
    std::string difference;
    Diagnostics unreadable;
    if (golden.state.empty() || !attempt(unreadable, {}, [&] {
            difference = first_difference(parse_record(golden.recipe, ""), parse_record(actual.recipe, ""));
        })) {
        return {"unknown", "the golden holds no recipe, so the cause is unknown"};
    }
    if (!difference.empty()) {
        return {"recipe",
                "the recipe changed: " +
                    replaced(replaced(difference, " there and ", " in the golden and "), " here", " now")};
    }
    if (golden.state != actual.state) {
        return {"motion", "the motion changed: the recipe is the same, but the simulation's state is not"};
    }
    return {"drawing", "only the drawing changed: the recipe and the simulation's state are the same"};
}

std::optional<PngFile> read_golden(Outcome& outcome) {
    if (std::error_code error; !std::filesystem::exists(outcome.golden, error)) {
        outcome.status = Status::missing;
        outcome.message = "the golden is missing; --update writes it";
        return std::nullopt;
    }
    try {
        return read_png(outcome.golden);
    } catch (const InputError& error) {
        outcome.status = Status::damaged;
        outcome.message = error.what();
        return std::nullopt;
    }
}

Outcome check_frame(const Suite& suite, std::size_t index, std::int64_t position, const CheckOptions& options,
                    Studio& studio) {
    const Case& own = suite.cases[index];
    const Fraction offset = own.frames.offset(position);
    const auto frame = studio.draw(own.scene, offset);
    const PngFile actual{frame->image, {}, png_notes(own.scene, offset, *frame)};
    const auto actual_file = [&] { return png_encoder(own.scene).encode(actual.image, actual.notes); };

    Outcome outcome;
    outcome.frame = own.frames.frame(position);
    outcome.golden = suite.golden_path(own, outcome.frame);
    const std::optional<PngFile> golden = read_golden(outcome);
    if (golden) {
        const Comparison comparison = Comparison::of(*golden, actual, own.tolerance);
        outcome.comparison = comparison;
        if (comparison.passes()) {
            return outcome;
        }
        const auto [changed, cause] = diagnose(golden->notes, actual.notes);
        outcome.status = Status::different;
        outcome.changed = changed;
        outcome.message = fmt::format("{}; {}", comparison.text(), cause);
    }
    outcome.command = fmt::format("{} {} -o actual.png", own.command, own.frames.flag_for(position));

    if (!options.report.empty()) {
        outcome.pictures = fmt::format("case{}-frame{}", index, outcome.frame);
        write_file(options.report / (outcome.pictures + "-actual.png"), actual_file());
        if (golden) {
            write_file(options.report / (outcome.pictures + "-expected.png"),
                       PngEncoder(true).encode(golden->image, golden->notes));
            write_file(options.report / (outcome.pictures + "-difference.png"),
                       PngEncoder(false).encode(difference_image(*golden, actual, own.tolerance)));
        }
    }
    if (options.update) {
        write_file(outcome.golden, actual_file());
        outcome.message = outcome.status == Status::missing ? "the golden is new" : outcome.message;
        outcome.status = Status::updated;
    }
    return outcome;
}

} // namespace

std::string_view Outcome::status_name() const {
    constexpr std::array names{"passed", "updated", "different", "missing", "damaged"};
    return names[static_cast<std::size_t>(status)];
}

std::string CaseResult::failures() const {
    std::string text;
    for (const Outcome& outcome : outcomes) {
        if (outcome.failed()) {
            text += fmt::format("  {}: {}\n  reproduce: {}\n", outcome.golden.string(), outcome.message,
                                outcome.command);
        }
    }
    return text;
}

std::vector<CaseResult> check_suite(const Suite& suite, const CheckOptions& options, const Mesa& mesa) {
    std::vector<CaseResult> results(suite.cases.size());
    const Case& largest = *std::ranges::max_element(
        suite.cases, {}, [](const Case& each) { return each.scene.settings.size.area(); });
    in_studios(mesa, results.size(), workers_that_fit(options.jobs, largest.scene.settings.size, 0),
               options.jobs, [&](std::size_t index, Studio& studio) {
                   results[index].name = suite.cases[index].name;
                   for (std::int64_t position = 0; position < suite.cases[index].frames.count(); ++position) {
                       results[index].outcomes.push_back(
                           check_frame(suite, index, position, options, studio));
                   }
               });
    return results;
}

} // namespace seedreel
