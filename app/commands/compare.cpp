#include "batch/names.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "formats/png/png_writer.hpp"
#include "golden/folder_comparison.hpp"
#include "golden/video_comparison.hpp"
#include "render/frame_source.hpp"
#include "scene/built_in.hpp"
#include "system/pending_file.hpp"
#include "test_reports.hpp"

#include <fmt/format.h>

namespace seedreel::app {
namespace {

/// The expected one, and the actual one.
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
    const Tolerance tolerance{static_cast<int>(up_to("--tolerance", 255)), up_to("--max-pixels", max_pixels),
                              real_up_to("--min-psnr", 200), real_up_to("--min-ssim", 1)};
    if (tolerance.is_by_similarity() && (arguments.has("--tolerance") || arguments.has("--max-pixels"))) {
        throw InputError(
            "--min-psnr and --min-ssim take the place of --tolerance and --max-pixels; give one kind");
    }
    return tolerance;
}

Status compare_two_pictures(const Sides& paths, Tolerance tolerance, const Arguments& arguments) {
    const Path diff = arguments.text("--diff");
    if (!diff.empty()) {
        require_safe_output(diff, paths);
    }
    Picture expected;
    Picture actual;
    Diagnostics errors;
    attempt(errors, {}, [&] { expected = read_picture(paths[0]); });
    attempt(errors, {}, [&] { actual = read_picture(paths[1]); });
    throw_if_any(errors);
    const Comparison comparison = Comparison::measured(expected, actual, tolerance);
    if (!diff.empty()) {
        write_file(diff, PngWriter(false).encode(difference_image(expected, actual, tolerance)));
    }
    Report report{paths[1], comparison.text(), {{paths[1].filename()}}};
    if (!comparison.passes()) {
        report.tests.front().findings.push_back(
            {"different", comparison.text(), std::nullopt, paths[0], "", "case0", true});
        if (const Path folder = arguments.text("--report"); !folder.empty()) {
            write_report_pictures(folder / "case0", actual, &expected, tolerance);
        }
    }
    if (arguments.has("--json")) {
        print(to_json(comparison.value()));
    }
    return conclude(report, arguments);
}

Status compare_two_folders(const Sides& paths, Tolerance tolerance, const Arguments& arguments) {
    Diagnostics warnings;
    const SuiteResult result = compare_folders(paths[0], paths[1], tolerance, arguments.text("--report"),
                                               jobs_from(arguments), warnings);
    flush_warnings(warnings);
    Report report = report_of(result);
    Value json = json_report(result);
    if (const Similarity overall = overall_similarity(result); overall.is_measured()) {
        report.summary += "; overall " + Tolerance().text_of(overall);
        std::ranges::move(similarity_fields(overall), std::back_inserter(*json.as<Value::Table>()));
    }
    print_failures(report, 1);
    if (arguments.has("--json")) {
        print(to_json(json));
    }
    return conclude(report, arguments);
}

/// Calls `use` with each frame of a scene.
void draw_scene(const Path& name, const Arguments& arguments,
                const std::function<void(const FootageFrame&)>& use) {
    const Scene scene = load(Source::open(name), arguments);
    const Selection selection = selection_from(arguments, scene).value_or(Selection(scene));
    WorkerPool workers({scene}, resources_from(arguments), selection.count());
    FrameSource(workers).draw({0, scene.settings.seed, selection, {0, selection.count()}},
                              [&](const std::shared_ptr<const Frame>& frame) {
                                  FootageFrame own;
                                  own.picture.emplace(frame->image);
                                  own.time = selection.offset(frame->position).real();
                                  use(own);
                              });
}

/// `leader` is the side that is a scene, if one is. Each of its frames is paired with the other side's next.
Status compare_frames(const Sides& paths, std::size_t leader, Tolerance tolerance,
                      const Arguments& arguments) {
    const bool json = arguments.has("--json");
    bool has_begun = false;
    const auto separator = [&has_begun] {
        return std::exchange(has_begun, true) ? ",\n" : "{\"frames\": [\n";
    };
    VideoComparison comparison(tolerance, [&](const FrameMeasure& frame) {
        if (json) {
            print(fmt::format("{}{}", separator(), trimmed(to_json(frame.value()))));
        } else if (!arguments.has("--quiet")) {
            print(fmt::format("{} {:.3f} {:.6f}\n", frame.position, frame.similarity.psnr(),
                              frame.similarity.ssim()));
        }
    });
    // No decoder starts its threads before its first frame, so workers can still be forked after this.
    const auto follower = open_footage(paths[1 - leader], jobs_from(arguments));
    const auto pair_with = [&](const FootageFrame* own) {
        const auto other = follower->next();
        std::array<const FootageFrame*, 2> frames{};
        frames[leader] = own;
        frames[1 - leader] = other ? &*other : nullptr;
        comparison.add(frames[0], frames[1]);
        return other.has_value();
    };
    if (type_of_input(paths[leader]) == InputType::scene) {
        draw_scene(paths[leader], arguments, [&](const FootageFrame& frame) { pair_with(&frame); });
    } else {
        const auto footage = open_footage(paths[leader], jobs_from(arguments));
        while (const auto frame = footage->next()) {
            pair_with(&*frame);
        }
        comparison.add_damage(paths[leader], *footage);
    }
    while (pair_with(nullptr)) {
    }
    comparison.add_damage(paths[1 - leader], *follower);

    if (json) {
        print(fmt::format("{}\n], {}", has_begun ? "" : separator(), to_json(comparison.fields()).substr(1)));
    }
    const Report report = comparison.report(paths[1], arguments.text("--report"));
    print_failures(report, 10);
    return conclude(report, arguments);
}

Status run_compare(const Arguments& arguments) {
    const Tolerance tolerance = tolerance_from(arguments);
    const Sides paths{arguments.text("EXPECTED"), arguments.text("ACTUAL")};
    const std::array types{type_of_input(paths[0]), type_of_input(paths[1])};
    const auto count = [&types](InputType type) { return std::ranges::count(types, type); };
    const bool is_still = count(InputType::picture) > 0 && count(InputType::scene) == 0;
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
    prepare_report_files(arguments, paths);
    if (is_still) {
        return compare_two_pictures(paths, tolerance, arguments);
    }
    return count(InputType::folder) == 2
               ? compare_two_folders(paths, tolerance, arguments)
               : compare_frames(paths, types[1] == InputType::scene ? 1 : 0, tolerance, arguments);
}

} // namespace

Command compare_command() {
    const Options own{
        {"EXPECTED", "FILE", "A picture, a video, a folder of pictures, or a scene to draw"},
        {"ACTUAL", "FILE", "Another"},
        {"--tolerance", "LEVELS", "By how much a channel may differ, 0 to 255; the default is 0"},
        {"--max-pixels", "N", "How many pixels may differ by more; the default is 0"},
        {"--min-psnr", "DB", "In place of those two: the least PSNR that any frame may have"},
        {"--min-ssim", "N", "The same for SSIM, 0 to 1"},
        {"--diff", "FILE", "For two pictures: writes a PNG that shows where they differ"}};
    return {"compare",
            "Compares two pictures, videos or folders, whoever made them, or a video with a scene",
            own + test_report_flags() + jobs_flag() +
                grouped("For a scene", scene_flags() + frame_flags() + gl_flag()),
            {"seedreel compare a.png b.png --tolerance 2 --max-pixels 10 --diff diff.png",
             "seedreel render worms --duration 1s --size 640x360 -o worms.mp4",
             "seedreel compare worms worms.mp4 --duration 1s --size 640x360 --min-psnr 30 --report report"},
            run_compare,
            withdraw_test_reports};
}

} // namespace seedreel::app
