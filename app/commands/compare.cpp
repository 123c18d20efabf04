#include "batch/names.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "formats/png/png_writer.hpp"
#include "golden/comparison.hpp"
#include "system/pending_file.hpp"

namespace seedreel::app {
namespace {

Status run_compare(const Arguments& arguments) {
    const auto up_to = [&](const char* flag, std::int64_t most) {
        return arguments.read(flag, [most](const Value& value) { return read_integer(value, 0, most); })
            .value_or(0);
    };
    const Tolerance tolerance{static_cast<int>(up_to("--tolerance", 255)), up_to("--max-pixels", max_pixels)};
    const std::array<Path, 2> paths{arguments.text("EXPECTED"), arguments.text("ACTUAL")};
    const Path diff = arguments.text("--diff");
    if (!diff.empty()) {
        require_safe_output(diff, paths);
    }
    Picture expected;
    Picture actual;
    Diagnostics errors;
    attempt(errors, {}, [&] { expected = read_png(paths[0]); });
    attempt(errors, {}, [&] { actual = read_png(paths[1]); });
    throw_if_any(errors);

    const Comparison comparison = Comparison::of(expected, actual, tolerance);
    if (!diff.empty()) {
        write_file(diff, PngWriter(false).encode(difference_image(expected, actual, tolerance)));
    }
    if (arguments.has("--json")) {
        print(to_json(comparison.value()));
    }
    say(arguments, comparison.text());
    return comparison.passes() ? done : different;
}

} // namespace

Command compare_command() {
    const Options own{
        {"EXPECTED", "FILE", "A PNG"},
        {"ACTUAL", "FILE", "Another PNG"},
        {"--tolerance", "LEVELS", "By how much a channel may differ, 0 to 255; the default is 0"},
        {"--max-pixels", "N", "How many pixels may differ by more; the default is 0"},
        {"--diff", "FILE", "Writes a PNG that shows where they differ"}};
    return {"compare",
            "Compares two PNG images, whoever made them",
            own + report_flags(),
            {"seedreel compare a.png b.png",
             "seedreel compare a.png b.png --tolerance 2 --max-pixels 10 --diff diff.png"},
            run_compare};
}

} // namespace seedreel::app
