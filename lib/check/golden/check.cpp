#include "check/golden/check.hpp"

#include "check/compare/comparison.hpp"
#include "core/image/metrics.hpp"
#include "core/system/pending_file.hpp"
#include "io/image/png_writer.hpp"
#include "render/frame_metadata.hpp"
#include "run/workers/frame_source.hpp"
#include "scene/recipe.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

using Status = Outcome::Status;

/// Works out why a frame differs from its golden, from the recipe and the state hash that each stores.
/// Returns the cause as one word and as a sentence.
std::pair<std::string, std::string> diagnose(const FrameMetadata& golden, const FrameMetadata& actual,
                                             Kinds kinds) {
    std::string difference;
    Diagnostics unreadable;
    if (golden.state.empty() || !attempt(unreadable, {}, [&] {
            difference = differences_text(
                recipe_differences(parse_recipe(golden.recipe, ""), parse_recipe(actual.recipe, ""), kinds),
                "in the golden", "now");
        })) {
        return {"unknown", "the golden holds no recipe, so the cause is unknown"};
    }
    if (!difference.empty()) {
        return {"recipe", "the recipe changed: " + difference};
    }
    if (golden.state != actual.state) {
        return {"motion", "the motion changed: the recipe is the same, but the simulation's state is not"};
    }
    return {"drawing", "only the drawing changed: the recipe and the simulation's state are the same"};
}

std::optional<Picture> read_golden(Outcome& outcome) {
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

/// Returns whether the golden has exactly the bytes that `--update` would write, as most do. This is a
/// shortcut: encoding a PNG takes a third of the time that decoding it does.
bool is_up_to_date(const Path& golden, ImageView image, const FrameMetadata& metadata, PngWriter& writer) {
    constexpr std::size_t before_recipe = 128;
    if (start_of_file(golden, before_recipe + metadata.recipe.size()).find(metadata.recipe) ==
        std::string::npos) {
        return false;
    }
    const std::string file = writer.encode(image, metadata);
    return start_of_file(golden, file.size() + 1) == file;
}

/// A suite's golden paths, grouped by the file that each resolves to. With links, several paths can share a
/// file.
using GoldensByFile = std::map<Path, std::vector<Path>>;

GoldensByFile goldens_by_file(const Suite& suite) {
    GoldensByFile files;
    for (const Case& each : suite.cases) {
        for (std::int64_t position = 0; position < each.frames.count(); ++position) {
            const Path golden = suite.golden_path(each, each.frames.frame(position));
            files[resolved(golden)].push_back(golden);
        }
    }
    return files;
}

/// Replaces a golden that has failed, unless another golden is the same file.
void update_golden(Outcome& outcome, std::string_view png, const GoldensByFile& files) {
    for (const Path& other : files.at(resolved(outcome.golden))) {
        if (other != outcome.golden) {
            outcome.message += "; " + linked_goldens_message(other);
            return;
        }
    }
    write_file(outcome.golden, png);
    outcome.message = outcome.status == Status::missing ? "the golden is new" : outcome.message;
    outcome.status = Status::updated;
}

Outcome check_frame(const Suite& suite, std::size_t index, const Frame& frame, const CheckOptions& options,
                    const GoldensByFile& files, PngWriter& writer) {
    const std::int64_t position = frame.position;
    const Case& test_case = suite.cases[index];
    const Fraction offset = test_case.frames.offset(position);
    const FrameMetadata metadata = metadata_of(test_case.scene, offset, frame);

    Outcome outcome;
    outcome.frame = test_case.frames.frame(position);
    outcome.golden = suite.golden_path(test_case, *outcome.frame);
    if (is_all_but_empty(test_case.scene.background_at(test_case.scene.settings.time_at(offset)),
                         frame.image())) {
        outcome.warning = "this golden is all but empty, so it tests little; choose a later frame";
    }
    if (is_up_to_date(outcome.golden, frame.image(), metadata, writer)) {
        outcome.comparison =
            Comparison::of_sizes(frame.image().size(), frame.image().size(), test_case.tolerance);
        return outcome;
    }
    const Picture actual{Image(frame.image()), metadata};
    const std::optional<Picture> golden = read_golden(outcome);
    if (golden) {
        const Comparison comparison = Comparison::of(*golden, actual, test_case.tolerance);
        outcome.comparison = comparison;
        if (comparison.passes()) {
            return outcome;
        }
        const auto [changed, cause] = diagnose(golden->metadata, actual.metadata, options.kinds);
        outcome.status = Status::different;
        outcome.changed = changed;
        outcome.cause = cause;
        outcome.golden_revision = golden->metadata.revision;
        outcome.message = fmt::format("{}; {}", comparison.text(), cause);
    }
    outcome.command =
        fmt::format("{} {} -o actual.png", test_case.command, test_case.frames.flag_for(position));

    outcome.pictures = illustrate(options.pictures, index, outcome.frame, actual, golden ? &*golden : nullptr,
                                  test_case.tolerance);
    if (options.update) {
        update_golden(outcome, writer.encode(actual.image, actual.metadata), files);
    }
    return outcome;
}

/// Adds the reason to each failure of a golden that an earlier version drew wrongly.
void blame_corrections(const Scene& scene, std::vector<Outcome>& outcomes) {
    std::optional<Corrections> corrections;
    for (Outcome& outcome : outcomes) {
        if ((outcome.changed == "motion" || outcome.changed == "drawing") &&
            outcome.golden_revision < current_revision) {
            const std::string reason = (corrections ? *corrections : corrections.emplace(scene, Encoding()))
                                           .reason_against(outcome.golden_revision);
            outcome.message +=
                reason.empty()
                    ? ""
                    : fmt::format("; the golden is out of date: {}, which is now corrected", reason);
        }
    }
}

} // namespace

WorkerPool workers_for(const Suite& suite, Resources resources) {
    std::vector<Scene> scenes;
    std::int64_t frames = 0;
    for (const Case& each : suite.cases) {
        scenes.push_back(each.scene);
        frames += each.frames.count();
    }
    return {std::move(scenes), resources, frames};
}

CaseResults check_suite(const Suite& suite, const CheckOptions& options, WorkerPool& pool) {
    CaseResults results(suite.cases.size());
    const GoldensByFile files = options.update ? goldens_by_file(suite) : GoldensByFile();
    pool.for_each(results.size(), pool.cores(), [&](std::size_t index, FrameSource& source) {
        const Case& test_case = suite.cases[index];
        results[index].name = test_case.name;
        PngWriter writer(test_case.scene.is_transparent(), test_case.scene.artwork());
        source.run(RenderTask::for_all(index, test_case.scene.settings.seed, test_case.frames),
                   [&](const std::shared_ptr<const Frame>& frame, std::size_t) {
                       results[index].outcomes.push_back(
                           check_frame(suite, index, *frame, options, files, writer));
                   });
    });
    for (std::size_t i = 0; i < results.size(); ++i) {
        blame_corrections(suite.cases[i].scene, results[i].outcomes);
    }
    return results;
}

} // namespace seedreel
