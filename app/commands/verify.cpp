#include "check/verify/pipeline_inputs.hpp"
#include "check/verify/verdict_report.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "test_reports.hpp"

#include <fmt/format.h>

namespace seedreel::app {
namespace {

FrameRange read_trim(const Value& value) {
    const NumberList list = NumberList::read(value);
    if (list.last() - list[0] + 1 != list.size()) {
        throw InputError("a trim is one unbroken range of the source's frames, such as 30-149");
    }
    return {list[0], list.last() + 1};
}

double read_share(const Value& value) {
    const std::string text(trimmed(read_text(value)));
    if (!text.ends_with('%') && text != "0") {
        throw InputError(fmt::format("expected a percentage, such as 5%, not {}", in_quotes(text)));
    }
    return read_real(trimmed(text.substr(0, text.find('%'))), 0, 100) / 100;
}

ColorSystem read_assumed(const Value& value) {
    const std::string name = replaced(lowered(read_text(value)), ".", "");
    return static_cast<ColorSystem>(read_choice(name == "bt601" ? "bt601-525" : name, color_system_names()));
}

std::vector<AllowedRate> read_rates(const Value& value) {
    std::vector<AllowedRate> rates;
    const std::string text = lowered(read_text(value));
    // A rate such as 29,97 has a decimal comma, and is no list.
    if (Pattern(R"(\s*(23,97|23,98|23,976|29,97|47,95|59,94|119,88)\s*)").matches(text)) {
        throw InputError(
            fmt::format("write {} with a point; a comma separates the rates of a list", in_quotes(text)));
    }
    for (const std::string_view part : split(text, ',')) {
        const std::string word(trimmed(part));
        const bool is_multiple = word == "source" || word == "double";
        rates.push_back({is_multiple ? Fraction(word == "source" ? 1 : 2) : read_rate(word), is_multiple});
    }
    return rates;
}

Intent intent_from(const Arguments& arguments) {
    Intent intent;
    intent.frames = arguments.read("--frames", read_trim);
    intent.requires_sound = arguments.has("--require-sound");
    const auto read_seconds = [](const Value& value) { return read_time(value).real(); };
    intent.max_sound_offset = arguments.read("--max-offset", read_seconds);
    intent.max_freeze = arguments.read("--max-freeze", read_seconds);
    intent.max_dropped = arguments.read("--max-dropped", read_share);
    intent.ignored = ignored_from(arguments);
    if (!intent.ignored.empty() && !arguments.has("--source")) {
        throw InputError(
            "--ignore",
            "this flag leaves an area out of the comparison with the source, so it needs --source");
    }
    intent.loops = arguments.has("--loop");
    if (intent.loops && intent.frames) {
        throw InputError("--loop accepts any stretch of the source, so it cannot go with --frames");
    }
    for (const std::string& list : arguments.all("--allow")) {
        for (const std::string_view word : split(list, ',')) {
            const std::string name =
                replaced(replaced(lowered(trimmed(word)), "colour", "color"), "rotate", "flip");
            if (name == "rate" || name == "fps") {
                throw InputError("--allow", "to accept a new frame rate, give that rate, as in --fps 25");
            }
            intent.allowed.push_back(
                allowances()[located("--allow", [&] { return read_choice(name, allowances()); })]);
        }
    }
    return intent;
}

VerifyOptions verify_options_from(const Arguments& arguments) {
    VerifyOptions options{intent_from(arguments), {jobs_from(arguments)}};
    options.reading.track = static_cast<int>(
        arguments.read("--track", [](const Value& value) { return read_integer(value, 0, 1000); })
            .value_or(0));
    options.reading.assumed = arguments.read("--assume", read_assumed).value_or(ColorSystem::bt709);
    options.rates = arguments.read("--fps", read_rates).value_or(std::vector<AllowedRate>());
    options.keeps_pictures = arguments.has("--report");
    return options;
}

/// Judges the videos one after another, and holds only one verdict at a time.
class VerifyRun {
public:
    explicit VerifyRun(const Arguments& arguments)
        : arguments_(arguments), options_(verify_options_from(arguments)) {
        const Words files = arguments.all("FILE");
        std::vector<Path> tested(files.begin(), files.end());
        if (const Path source = arguments.text("--source"); arguments.has("--source")) {
            // A `--source` folder holds one source for each FILE, unless it is the frames of a single video.
            std::error_code error;
            const auto is_picture = [](const std::filesystem::directory_entry& entry) {
                return is_picture_name(entry.path());
            };
            const bool is_folder =
                std::filesystem::is_directory(source, error) &&
                (files.size() > 1 ||
                 std::ranges::none_of(std::filesystem::directory_iterator(source, error), is_picture));
            inputs_.emplace(source, is_folder, options_.reading.threads);
        }
        for (const Path file : files) {
            for (Rung& rung : rungs_at(file)) {
                std::ranges::copy(rung.files(), std::back_inserter(tested));
                videos_.emplace_back(file, std::move(rung));
            }
            if (inputs_) {
                tested.push_back(inputs_->file_for(file));
            }
            if (std::error_code error; !std::filesystem::exists(file, error)) {
                InputFile(file).read(1);
            }
        }
        if (inputs_ && !options_.intent.allows(FaultKind::missing)) {
            missing_ = inputs_->without_results(std::vector<Path>(files.begin(), files.end()));
        }
        prepare_reports(arguments, tested);
    }

    Status run() { return videos_.size() == 1 ? judge_one() : judge_several(); }

private:
    Verdict verdict_on(std::size_t index) {
        const auto& [file, rung] = videos_[index];
        const VideoSource& place = rung.video;
        options_.input = inputs_ ? &inputs_->verdict_for(file) : nullptr;
        Verdict verdict;
        try {
            verdict = verify_video(rung, options_);
            if (!verdict.source && verdict.fault_count == 0) {
                throw InputError(place.path.string(), no_stamp_text);
            }
        } catch (const InputError& error) {
            // When there are several videos, one that cannot be judged must not hide the others' results.
            if (videos_.size() == 1) {
                throw;
            }
            verdict.faults = {{verdict.frames > 0 ? FaultKind::unreadable : FaultKind::damaged,
                               {},
                               std::nullopt,
                               error.what()}};
            verdict.fault_count = 1;
        }
        if (verdict.video_tracks > 1 && !arguments_.has("--track")) {
            print_diagnostics(
                {{place.path.string(),
                  fmt::format(
                      "it has {} video tracks, and only track 0 was checked; choose another with --track 1",
                      verdict.video_tracks)}},
                "warning");
        }
        return verdict;
    }

    static Verdict verdict_without_result(const Fault& fault) {
        Verdict verdict;
        verdict.faults = {fault};
        verdict.fault_count = 1;
        verdict.skipped = frame_tests_skipped("no file was made from this source");
        return verdict;
    }

    Status judge_one() {
        Verdict verdict = verdict_on(0);
        for (const auto& [source, fault] : missing_) {
            verdict.faults.push_back(fault);
            ++verdict.fault_count;
        }
        const Report report =
            report_of(verdict, videos_.front().second.video.path, pictures_from(arguments_), 0);
        print_failures(report, 10);
        const Status status = conclude(report, arguments_);
        if (arguments_.has("--json")) {
            write_json(verdict, {}, print);
        }
        return status;
    }

    Status judge_several() {
        CombinedReport all(arguments_, "verify");
        const std::size_t count = videos_.size() + missing_.size();
        for (std::size_t index = 0; index < count; ++index) {
            const bool is_given = index < videos_.size();
            const Verdict verdict = is_given
                                        ? verdict_on(index)
                                        : verdict_without_result(missing_[index - videos_.size()].second);
            const std::string name =
                is_given ? videos_[index].second.video.path : missing_[index - videos_.size()].first;
            all.add(report_of(verdict, name, pictures_from(arguments_), index));
            all.begin_file();
            if (arguments_.has("--json")) {
                write_json(verdict, {{"file", name}}, print);
            }
        }
        return all.finish("video");
    }

    const Arguments& arguments_;
    VerifyOptions options_;
    std::optional<PipelineInputs> inputs_;
    /// The videos to judge, each with the command-line argument that named it.
    std::vector<std::pair<Path, Rung>> videos_;
    /// The sources that have no result, each with its fault.
    std::vector<std::pair<Path, Fault>> missing_;
};

Status run_verify(const Arguments& arguments) { return VerifyRun(arguments).run(); }

} // namespace

Command verify_command() {
    const Options verify_options{
        {"FILE", "FILE",
         "Videos, folders of frames, or HLS or DASH playlists, that were made from a render with --stamp",
         true},
        {"--source", "FILE",
         "The video that went into the pipeline, to compare whole pictures with; or a folder of such videos, "
         "each of which needs a FILE of the same name"},
        {"--ignore", "X,Y,W,H",
         "Leaves out an area of the source's picture, such as a watermark's; may repeat", true},
        {"--track", "N", "Which video track to check, counted from 0"},
        {"--assume", "COLOR", "How to read colours that have no tags, such as bt601; the default is bt709"},
        {"--fps", "LIST",
         "The frame rate that the pipeline should convert to, or several rates, such as source,double,15"},
        {"--frames", "FIRST-LAST", "The range of source frames that the pipeline should trim to"},
        {"--allow", "LIST", "Kinds of fault to accept, chosen from " + joined(allowances(), ", "), true},
        {"--max-offset", "TIME", "How far the sound may lead or lag; the default is 25ms"},
        {"--require-sound", "", "Makes it a fault to have no sound"}};
    const Options capture_options{
        {"--loop", "", "Accepts a source that repeats, and a recording that begins and ends anywhere"},
        {"--max-dropped", "SHARE",
         "The percentage of frames that may be dropped between the first and last frames shown, such as 5%"},
        {"--max-freeze", "TIME", "For how long one frame may be shown, such as 200ms"}};
    return {"verify",
            "Finds what a video pipeline did to a stamped render",
            verify_options + jobs_flag() + test_report_flags() + grouped("For live capture", capture_options),
            {"seedreel render worms --stamp --size 640x360 --duration 2s -o source.mp4",
             "seedreel verify source.mp4 --junit video.xml",
             "seedreel verify source.mp4 --allow trim,crop --report report"},
            run_verify,
            withdraw_test_reports};
}

} // namespace seedreel::app
