#include "check/compare/comparison.hpp"
#include "check/compare/folder_comparison.hpp"
#include "check/compare/video_comparison.hpp"
#include "check/verify/alignment.hpp"
#include "check/verify/playlist/rung.hpp"
#include "console.hpp"
#include "core/system/pending_file.hpp"
#include "flags.hpp"
#include "io/image/png_writer.hpp"
#include "run/workers/frame_source.hpp"
#include "scene/source.hpp"
#include "test_reports.hpp"

#include <fmt/format.h>

namespace seedreel::app {
namespace {

/// The paths of the two inputs of `compare`: EXPECTED first, and ACTUAL second.
using Sides = std::array<Path, 2>;

enum class InputType : std::uint8_t { picture, folder, scene, video };

InputType type_of_input(const Path& path) {
    std::error_code error;
    if (std::filesystem::is_directory(path, error)) {
        return InputType::folder;
    }
    const bool is_file = std::filesystem::is_regular_file(path, error);
    if (extension_of(path) == "toml" || (!is_file && find_built_in(path.string()))) {
        return InputType::scene;
    }
    // Only a PNG may come through a pipe.
    const bool is_pipe = path == "-" || (!is_file && std::filesystem::exists(path, error));
    return is_pipe || extension_of(path) == "png" || looks_like_picture(start_of_file(path, 64))
               ? InputType::picture
               : InputType::video;
}

Tolerance tolerance_from(const Arguments& arguments) {
    const auto up_to = [&](const char* flag, std::int64_t most) {
        return arguments.read(flag, [most](const Value& value) { return read_integer(value, 0, most); })
            .value_or(0);
    };
    const auto real_up_to = [&](const char* flag, double most) {
        return arguments.read(flag, [most](const Value& value) { return read_real(value, 0, most); });
    };
    Tolerance tolerance{.levels = static_cast<int>(up_to("--tolerance", 255)),
                        .min_psnr = real_up_to("--min-psnr", 200),
                        .min_ssim = real_up_to("--min-ssim", 1)};
    if (const std::string most = arguments.text("--max-pixels"); most.ends_with('%')) {
        tolerance.max_percent = located(
            "--max-pixels", [&] { return read_real(trimmed(most.substr(0, most.size() - 1)), 0, 100); });
    } else {
        tolerance.max_pixels = up_to("--max-pixels", max_pixels);
    }
    tolerance.ignored = ignored_from(arguments);
    tolerance.allows_antialiasing = arguments.has("--antialiasing");
    if (tolerance.is_by_similarity() && tolerance.allows_antialiasing) {
        throw InputError("--antialiasing",
                         "this flag judges single pixels, so it cannot go with --min-psnr or --min-ssim");
    }
    if (tolerance.is_by_similarity() && (arguments.has("--tolerance") || arguments.has("--max-pixels"))) {
        throw InputError(
            "--min-psnr and --min-ssim take the place of --tolerance and --max-pixels; give one kind");
    }
    return tolerance;
}

Status compare_two_pictures(const Sides& paths, const Tolerance& tolerance, const Arguments& arguments) {
    const bool updates = arguments.has("--update");
    Picture expected;
    Picture actual;
    Diagnostics errors;
    Diagnostics mended;
    const bool has_expected =
        attempt(updates ? mended : errors, {}, [&] { expected = read_image(paths[0]); });
    attempt(errors, {}, [&] { actual = read_image(paths[1]); });
    throw_if_any(errors);
    const Comparison comparison = Comparison::measured(expected, actual, tolerance);
    if (arguments.has("--diff")) {
        write_file(arguments.text("--diff"),
                   PngWriter(false).encode(difference_image(expected, actual, tolerance)));
    }
    Report report{paths[1], has_expected ? comparison.text() : "the picture is new", {{paths[1].filename()}}};
    Value json = comparison.value();
    if (!comparison.passes()) {
        const auto pictures = illustrate(pictures_from(arguments), 0, std::nullopt, actual,
                                         has_expected ? &expected : nullptr, tolerance);
        report.tests.front().findings.push_back({updates ? "updated" : "different", report.summary,
                                                 std::nullopt, paths[0], "", pictures, !updates});
        if (updates) {
            Inputs({&paths[1], 1}).require_apart(paths[0]);
            copy_whole_file(paths[1], paths[0]);
            say(arguments, "updated " + paths[0].string());
            json["updated"] = true;
        }
    }
    if (arguments.has("--json")) {
        print(to_json(json));
    }
    return conclude(report, arguments);
}

Status compare_two_folders(const Sides& paths, const Tolerance& tolerance, const Arguments& arguments) {
    Diagnostics warnings;
    CaseResults result = compare_folders(paths[0], paths[1], tolerance, pictures_from(arguments),
                                         jobs_from(arguments), warnings);
    if (arguments.has("--update")) {
        update_expected(paths[0], paths[1], result, warnings);
    }
    flush_warnings(warnings);
    Report report = report_of(result, paths[1]);
    Value json = json_report(result);
    if (const Similarity overall = overall_similarity(result); overall.is_measured()) {
        report.summary += "; overall " + similarity_text(overall);
        std::ranges::move(similarity_fields(overall), std::back_inserter(*json.as<Value::Table>()));
    }
    print_failures(report, 1);
    for (const CaseResult& each : result) {
        if (each.outcomes.front().status == Outcome::Status::updated) {
            say(arguments, "updated " + each.outcomes.front().golden.string());
        }
    }
    if (arguments.has("--json")) {
        print(to_json(json));
    }
    return conclude(report, arguments);
}

/// Calls `use` with each frame of a scene.
void draw_scene(const Scene& scene, const Arguments& arguments,
                const std::function<void(const VideoFrame&)>& use) {
    const Selection selection = frames_from(arguments).of(scene).value_or(Selection(scene));
    WorkerPool workers({scene}, resources_from(arguments), selection.count());
    FrameSource(workers).run(RenderTask::for_all(0, scene.settings.seed, selection),
                             [&](const std::shared_ptr<const Frame>& frame, std::size_t) {
                                 VideoFrame rendered;
                                 rendered.picture.emplace(frame->image());
                                 rendered.time = selection.offset(frame->position).real();
                                 use(rendered);
                             });
}

/// Compares two inputs frame by frame. Each frame of `videos[leader]` is paired with the other input's next
/// frame, or by its stamp with `--align`. If one input is a scene, it must be the leader, and `scene` holds
/// it. `rung` is the index of the actual video among several, and is empty if there is only one.
Report compare_frames(const std::array<VideoSource, 2>& videos, std::size_t leader,
                      const std::optional<Scene>& scene, const Tolerance& tolerance,
                      const Arguments& arguments, std::optional<std::size_t> rung) {
    const Sides paths{videos[0].path, videos[1].path};
    const bool json = arguments.has("--json");
    JsonStream stream("frames");
    VideoComparison comparison(tolerance, [&](const FrameMeasure& frame) {
        if (json) {
            print(stream.item(frame.value()));
        } else if (!arguments.has("--quiet")) {
            const Similarity& similarity = frame.measures.similarity;
            print(fmt::format("{} {:.3f} {:.6f}\n", frame.position, similarity.psnr(), similarity.ssim()));
        }
    });

    // No decoder starts its threads before its first frame, so workers can still be forked after this.
    const auto follower = open_video_reader(videos[1 - leader], {jobs_from(arguments)});
    std::optional<StampAlignment> alignment;
    if (arguments.has("--align")) {
        alignment.emplace(*follower, comparison, paths);
    }
    const auto pair_with = [&](const VideoFrame* leading) {
        if (alignment) {
            alignment->add(leading);
            return false;
        }
        const auto other = follower->next();
        std::array<const VideoFrame*, 2> frames{};
        frames[leader] = leading;
        frames[1 - leader] = other ? &*other : nullptr;
        comparison.add(frames[0], frames[1]);
        return other.has_value();
    };
    if (scene) {
        draw_scene(*scene, arguments, [&](const VideoFrame& frame) { pair_with(&frame); });
    } else {
        const auto reader = open_video_reader(videos[leader], {jobs_from(arguments)});
        while (const auto frame = reader->next()) {
            pair_with(&*frame);
        }
        comparison.add_damage(paths[leader], *reader);
    }
    while (pair_with(nullptr)) {
    }
    comparison.add_damage(paths[1 - leader], *follower);

    if (json) {
        Value::Table fields = comparison.fields();
        if (rung) {
            fields.emplace_back("file", paths[1].string());
        }
        print(stream.end(fields));
    }
    for (const std::string& warning : comparison.warnings()) {
        print_diagnostics({{paths[1].string(), warning}}, "warning");
    }
    return comparison.report(paths[1], pictures_from(arguments), rung.value_or(0));
}

/// Compares the expected video with the actual one, or with each rung of its playlist.
Status compare_videos(const std::array<std::vector<Rung>, 2>& sides, std::size_t leader,
                      const std::optional<Scene>& scene, const Tolerance& tolerance,
                      const Arguments& arguments) {
    const auto compare_with = [&](const Rung& actual, std::optional<std::size_t> index) {
        return compare_frames({sides[0].front().video, actual.video}, leader, scene, tolerance, arguments,
                              index);
    };
    if (sides[1].size() == 1) {
        const Report report = compare_with(sides[1].front(), std::nullopt);
        print_failures(report, 10);
        return conclude(report, arguments);
    }
    CombinedReport all(arguments, "compare");
    for (std::size_t index = 0; index < sides[1].size(); ++index) {
        all.begin_file();
        if (!arguments.has("--json") && !arguments.has("--quiet")) {
            print(fmt::format("# {}\n", printable(sides[1][index].video.path.string())));
        }
        all.add(compare_with(sides[1][index], index));
    }
    return all.finish("rung");
}

/// Returns the type of both inputs for `--update`, which is picture or folder. EXPECTED may be missing.
/// Throws an InputError if the inputs cannot be updated.
InputType type_to_update(const Sides& paths) {
    std::error_code error;
    const auto type_of = [](const Path& path) {
        const InputType type = type_of_input(path);
        return type == InputType::video && is_picture_name(path) ? InputType::picture : type;
    };
    const InputType type = type_of(paths[1]);
    const bool is_new = !std::filesystem::exists(paths[0], error) && type_of(paths[0]) != InputType::scene;
    const bool is_new_folder = is_new && type == InputType::folder && !paths[0].has_extension();
    if (type == InputType::video || type == InputType::scene ||
        (type_of(paths[0]) != type && !is_new_folder)) {
        throw InputError("--update",
                         "this is for two pictures or two folders, and not for a video or a scene");
    }
    if (type == InputType::folder && (lies_in(paths[0], paths[1]) || lies_in(paths[1], paths[0]))) {
        throw InputError("--update", "one folder lies in the other, so an output would also be an input");
    }
    const auto format_of = [](const Path& path) {
        return replaced(replaced(extension_of(path), "jpeg", "jpg"), "tiff", "tif");
    };
    if (type == InputType::picture && (format_of(paths[0]) != format_of(paths[1]) ||
                                       std::filesystem::is_other(paths[1], error) || paths[1] == "-")) {
        throw InputError("--update",
                         "this flag copies a file, so both pictures must be plain files of one format");
    }
    return type;
}

bool is_too_long_for_a_video(const Path& still) {
    Size size;
    Diagnostics reported_later;
    attempt(reported_later, {}, [&] { size = read_image(still).image.size(); });
    return std::max(size.width, size.height) > max_side;
}

Status run_compare(const Arguments& arguments) {
    const Tolerance tolerance = tolerance_from(arguments);
    const Sides paths{arguments.text("EXPECTED"), arguments.text("ACTUAL")};
    std::array types{type_of_input(paths[0]), type_of_input(paths[1])};
    if (arguments.has("--update")) {
        types.fill(type_to_update(paths));
    }
    const auto count = [&types](InputType type) { return std::ranges::count(types, type); };
    // Two stills that are neither PNG nor JPEG are compared as two one-frame videos, unless a flag or their
    // size requires them to be compared as pictures.
    const bool are_stills = count(InputType::folder) == 0 && std::ranges::all_of(paths, is_picture_name);
    const bool is_still = count(InputType::scene) == 0 &&
                          (count(InputType::picture) > 0 ||
                           (are_stills && (arguments.has("--diff") || tolerance.allows_antialiasing ||
                                           std::ranges::any_of(paths, is_too_long_for_a_video))));
    if (count(InputType::scene) == 2) {
        throw InputError("both are scenes; render one of them, or compare their hashes");
    }
    for (const Option& option : scene_flags() + frame_flags()) {
        if (arguments.has(option.name) && count(InputType::scene) == 0) {
            throw InputError(option.name,
                             "this is for a scene, and neither input is a .toml file or a built-in name");
        }
    }
    if (arguments.has("--diff") && !is_still) {
        throw InputError("--diff",
                         "this is for two pictures; --report shows the differences of videos and folders");
    }
    if (tolerance.allows_antialiasing && !is_still &&
        (count(InputType::folder) < 2 || arguments.has("--align"))) {
        throw InputError("--antialiasing", "this is for two pictures, or two folders of pictures");
    }
    const std::size_t leader = types[1] == InputType::scene ? 1 : 0;
    if (arguments.has("--align") && (is_still || leader == 1)) {
        throw InputError("--align",
                         "this is for a stamped video, scene or folder of frames, and then a copy of it");
    }
    std::optional<Scene> scene;
    std::vector<Path> tested(paths.begin(), paths.end());
    if (count(InputType::scene) == 1) {
        scene = load(Source::open(paths[leader]), arguments);
        std::ranges::copy(scene->files, std::back_inserter(tested));
    }
    const std::array sides{rungs_at(paths[0]), rungs_at(paths[1])};
    if (sides[0].size() > 1) {
        throw InputError(
            paths[0].string(),
            "this playlist has several rungs; give it second, and the video that it was made from first");
    }
    for (const std::vector<Rung>& rungs : sides) {
        std::ranges::for_each(
            rungs, [&](const Rung& rung) { std::ranges::copy(rung.files(), std::back_inserter(tested)); });
    }
    prepare_reports(arguments, tested, arguments.text("--diff"));
    if (is_still) {
        return compare_two_pictures(paths, tolerance, arguments);
    }
    return count(InputType::folder) == 2 && !arguments.has("--align")
               ? compare_two_folders(paths, tolerance, arguments)
               : compare_videos(sides, leader, scene, tolerance, arguments);
}

} // namespace

Command compare_command() {
    const Options compare_options{
        {"EXPECTED", "FILE", "A picture, a video, a folder of pictures, or a scene to draw"},
        {"ACTUAL", "FILE",
         "What to compare with EXPECTED; for an HLS or DASH playlist, every rendition is compared"},
        {"--tolerance", "LEVELS", "By how much a channel may differ, 0 to 255; the default is 0"},
        {"--max-pixels", "N",
         "How many pixels may exceed --tolerance, as a count or a percentage such as 0.5%; the default is 0"},
        {"--min-psnr", "DB",
         "The lowest PSNR that any frame may have; replaces --tolerance and --max-pixels"},
        {"--min-ssim", "N",
         "The lowest SSIM that any frame may have, 0 to 1; replaces --tolerance and --max-pixels"},
        {"--antialiasing", "", "Passes pixels that differ only because an edge was smoothed differently"},
        {"--ignore", "X,Y,W,H", "Leaves this area out, in pixels from the top left; may repeat", true},
        {"--align", "", "Pairs frames by their stamps, and scales the second video to the first"},
        {"--update", "", "Copies ACTUAL's pictures over those of EXPECTED that fail or are missing"},
        {"--diff", "FILE", "For two pictures: writes a PNG that shows where they differ"}};
    return {"compare",
            "Compares two pictures, videos or folders from any program, or compares a video with a scene",
            compare_options + test_report_flags() + jobs_flag() +
                grouped("For a scene", scene_flags() + frame_flags() + gl_flag()),
            {"seedreel compare a.png b.png --tolerance 2 --max-pixels 10 --diff diff.png",
             "seedreel render worms --duration 1s --size 640x360 -o worms.mp4",
             "seedreel compare worms worms.mp4 --duration 1s --size 640x360 --min-psnr 30 --report report"},
            run_compare,
            withdraw_test_reports};
}

} // namespace seedreel::app
