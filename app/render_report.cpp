#include "render_report.hpp"

#include "console.hpp"
#include "core/params/value.hpp"
#include "flags.hpp"
#include "run/batch/destination.hpp"
#include "run/batch/estimate.hpp"

#include <array>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace seedreel::app {
namespace {

constexpr std::string_view clear_line = "\r\x1b[K";

bool can_draw_bar() {
    const char* terminal = std::getenv("TERM");
    return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::size_t terminal_width() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace

Progress::Progress(ProgressStyle style, const ProgressCounts& counts)
    : style_(style == ProgressStyle::automatic && !can_draw_bar() ? ProgressStyle::plain : style),
      counts_(counts) {
    if (style_ == ProgressStyle::none) {
        return;
    }
    constexpr std::array milliseconds_by_style{100, 3000, 1000};
    const std::chrono::milliseconds interval(milliseconds_by_style[static_cast<std::size_t>(style_)]);
    thread_ = std::thread([this, interval] {
        std::unique_lock lock(mutex_);
        while (!ending_.wait_for(lock, interval, [this] { return has_ended_; })) {
            show();
        }
    });
}

Progress::~Progress() {
    {
        const std::scoped_lock lock(mutex_);
        has_ended_ = true;
    }
    ending_.notify_one();
    if (thread_.joinable()) {
        thread_.join();
    }
    if (style_ == ProgressStyle::automatic) {
        print_terminal_codes(clear_line);
    } else if (style_ == ProgressStyle::json) {
        show();
    }
}

void Progress::show() const {
    const std::int64_t drawn = counts_.drawn;
    const std::int64_t total = counts_.total;
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    const double rate = static_cast<double>(drawn) / seconds;
    const double drawing_left = drawn > 0 ? static_cast<double>(total - drawn) / rate : 0;
    const double left = std::max(drawing_left + counts_.join.seconds_left(), counts_.sound.seconds_left());
    if (style_ == ProgressStyle::json) {
        print_message(
            to_json(Value::Table{{"done", drawn}, {"total", total}, {"fps", rate}, {"seconds_left", left}}));
        return;
    }
    std::string line = drawn > 0 ? fmt::format("{}/{} frames, {:.1f} fps, ", drawn, total, rate) : "";
    line += counts_.sound.is_under_way() ? fmt::format("sound {}%, ", counts_.sound.percent()) : "";
    line += counts_.join.is_under_way() ? fmt::format("joining {}%, ", counts_.join.percent()) : "";
    if (line.empty()) {
        return;
    }
    line += seconds_text(left) + " left";
    if (style_ == ProgressStyle::plain) {
        print_message(line + '\n');
        return;
    }
    constexpr std::int64_t cells = 28;
    line = fmt::format("[{:<{}}] {}",
                       std::string(static_cast<std::size_t>(total > 0 ? cells * drawn / total : cells), '#'),
                       cells, line);
    print_terminal_codes(fmt::format("{}{}", clear_line, line.substr(0, terminal_width() - 1)));
}

namespace {

/// The files that one `-o` makes over all of a run's jobs: the first, the last, and how many there are.
struct Files {
    Files(const Batch& batch, std::size_t index) {
        for (const Plan& plan : batch.plans) {
            const Output& output = plan.outputs[index];
            if (plan.seeds.empty() || output.range.count() == 0) {
                continue;
            }
            const auto earliest = Destination::of(plan, output, plan.seeds.front());
            first = count == 0 ? earliest->file(0).string() : first;
            last = Destination::of(plan, output, plan.seeds.back())->file(earliest->file_count() - 1);
            count += std::ssize(plan.seeds) * earliest->file_count();
        }
    }

    [[nodiscard]] std::string text() const {
        if (count > 1) {
            return fmt::format("{} to {} ({} files)", first, last, count);
        }
        return count == 0 ? "nothing, since this shard has no share"
                          : (first == "-" ? "standard output" : first);
    }

    std::string first;
    std::string last;
    std::int64_t count = 0;
};

std::vector<Files> files_of(const Batch& batch) {
    std::vector<Files> all;
    while (all.size() < batch.plans.front().outputs.size()) {
        all.emplace_back(batch, all.size());
    }
    return all;
}

Value::List outputs_value(const Batch& batch) {
    Value::List outputs;
    for (const Files& files : files_of(batch)) {
        outputs.emplace_back(Value::Table{{"output", batch.plans.front().outputs[outputs.size()].argument},
                                          {"files", files.count},
                                          {"first", files.first},
                                          {"last", files.last}});
    }
    return outputs;
}

/// Prints the list of each job's chapters, and returns them all for the JSON output.
Value::List report_chapters(const Batch& batch, const Arguments& arguments) {
    Value::List items;
    for (const Plan& plan : batch.plans) {
        const auto first = plan.selection.unbroken_from();
        const bool has_sound = std::ranges::any_of(
            plan.outputs, [](const Output& output) { return !output.type().sound_encoder.empty(); });
        const auto chapters = first && has_sound
                                  ? plan.variant.scene.settings.chapters(*first, plan.selection.count())
                                  : std::vector<Chapter>();
        if (!chapters.empty() && batch.plans.size() > 1) {
            say(arguments, plan.variant.where + ':');
        }
        for (const auto& [start, end, title] : chapters) {
            say(arguments, clock_text(start.floor()) + ' ' + title);
            items.emplace_back(Value::Table{{"title", title},
                                            {"start", start.real()},
                                            {"end", end.real()},
                                            {"row", plan.variant.index + 1}});
        }
    }
    return items;
}

std::string work_text(const ProgressCounts& counts) {
    std::string text = counted(static_cast<std::size_t>(counts.drawn), "frame") + " drawn";
    text += counts.pictures < counts.drawn
                ? fmt::format(" (the scene was rendered only {}, and reused)",
                              counted(static_cast<std::size_t>(counts.pictures), "time"))
                : "";
    text += counts.copied > 0 ? fmt::format(", {} copied", counts.copied.load()) : "";
    return text + (counts.kept > 0 ? fmt::format(", {} kept", counts.kept.load()) : "");
}

} // namespace

void print_estimate(const Batch& batch, WorkerPool& workers, bool json) {
    const Estimate guess = estimate(batch, workers);
    const Scene& scene = batch.scene();
    if (json) {
        Value::List outputs = outputs_value(batch);
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            outputs[i]["estimated_bytes"] = floor_to_long(guess.bytes[i]);
        }
        print(to_json(Value::Table{{"scene", scene.recipe()},
                                   {"seed_text", std::to_string(scene.settings.seed)},
                                   {"frames", batch.frame_count()},
                                   {"kept", guess.kept},
                                   {"copied", guess.copied},
                                   {"pictures", guess.pictures},
                                   {"seeds", batch.jobs.size()},
                                   {"rows", batch.plans.size()},
                                   {"outputs", outputs},
                                   {"errors", diagnostics_value(batch.left_out)},
                                   {"estimated_seconds", guess.seconds}}));
        return;
    }
    std::string text =
        fmt::format("{}\n# frames: {}, from {}\n", to_toml_file(scene.recipe()), batch.frame_count(),
                    counted(batch.jobs.size(), batch.plans.size() > 1 ? "job" : "seed"));
    if (batch.options.resume) {
        text += fmt::format("# kept: {} of them, which leaves {} to draw\n", guess.kept,
                            batch.frame_count() - guess.kept);
    }
    if (guess.pictures < batch.frame_count() - guess.kept && !batch.plans.front().outputs.empty()) {
        text += fmt::format("# shared: {} to draw; {} to copy\n",
                            counted(static_cast<std::size_t>(guess.pictures), "picture"),
                            counted(static_cast<std::size_t>(guess.copied), "frame"));
    }
    for (auto bytes = guess.bytes.begin(); const Files& files : files_of(batch)) {
        text += fmt::format("# output: {}, about {}\n", printable(files.text()), bytes_text(*bytes++));
    }
    print(fmt::format("{}# time: about {}\n", text, seconds_text(guess.seconds)));
}

void print_outcome(const Batch& batch, const WorkerPool& workers, const ProgressCounts& counts,
                   std::span<const Redone> redone, const Arguments& arguments) {
    Value::List redone_items;
    for (const auto& [path, cause, is_correction, is_new] : redone) {
        // --resume is meant to finish what is missing, so it names only what a correction made it redo.
        if (!batch.options.update && !is_correction) {
            continue;
        }
        if (!is_new) {
            redone_items.emplace_back(Value::Table{{"path", path.string()}, {"cause", cause}});
        }
        if (!cause.empty()) {
            say(arguments, fmt::format("redid {}, {} {}", path.string(),
                                       is_correction ? "since" : "whose recipe changed:", cause));
        } else if (counts.kept > 0) {
            // On a first run everything is new, which needs no list.
            say(arguments, "made " + path.string());
        }
    }
    const Value::List chapters = report_chapters(batch, arguments);
    if (arguments.has("--json")) {
        print(to_json(Value::Table{{"frames", counts.drawn + counts.copied},
                                   {"kept", counts.kept.load()},
                                   {"copied", counts.copied.load()},
                                   {"pictures", counts.pictures.load()},
                                   {"redone", redone_items},
                                   {"chapters", chapters},
                                   {"seeds", batch.jobs.size()},
                                   {"rows", batch.plans.size()},
                                   {"outputs", outputs_value(batch)},
                                   {"errors", diagnostics_value(batch.left_out)},
                                   {"cost", cost_so_far(&workers)}}));
    }
    Words names;
    std::ranges::transform(files_of(batch), std::back_inserter(names), &Files::text);
    const std::string drew = names.empty() ? "" : work_text(counts) + ", ";
    std::ranges::copy(batch.options.summaries(), std::back_inserter(names));
    say(arguments,
        fmt::format("{} {}: {}took {}",
                    counts.kept == 0 ? "wrote"
                                     : (counts.drawn + counts.copied == 0 ? "kept" : "brought up to date"),
                    joined(names, ", "), drew, seconds_text(seconds_so_far())));
    if (const std::size_t rows = batch.plans.front().variant.siblings; batch.plans.size() < rows) {
        say(arguments, fmt::format("left out {} of {}, for the errors above", rows - batch.plans.size(),
                                   counted(rows, "row")));
    }
}

} // namespace seedreel::app
