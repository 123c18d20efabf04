#include "console.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/watch.hpp"
#include "flags.hpp"
#include "kinds/registry.hpp"
#include "render_report.hpp"
#include "run/batch/run.hpp"
#include "scene/load.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace seedreel::app {
namespace {

std::pair<Pass, std::string> read_pass(const std::string& assignment) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos || equals + 1 == assignment.size()) {
        throw InputError(fmt::format("expected NAME=PATH, such as id=ids/, not {}", in_quotes(assignment)));
    }
    const std::size_t index =
        read_choice(assignment.substr(0, equals), {pass_names.begin() + 1, pass_names.end()});
    return {static_cast<Pass>(index + 1), assignment.substr(equals + 1)};
}

RunOptions options_from(const Arguments& arguments) {
    RunOptions options;
    options.overrides = overrides_from(arguments);
    options.frames = frames_from(arguments);
    options.segment = arguments.value("--segment");
    options.kinds = all_kinds();
    if (arguments.has("--seed") && arguments.has("--seeds")) {
        throw InputError("--seed and --seeds both choose seeds; give one of them");
    }
    options.seeds = arguments.read("--seeds", NumberList::read);
    for (const std::string& name : arguments.all("--out")) {
        options.outputs.emplace_back(Pass::color, name);
    }
    for (const std::string& assignment : arguments.all("--pass")) {
        options.outputs.push_back(located("--pass", [&] { return read_pass(assignment); }));
    }
    options.raw = arguments.has("--raw");
    options.codec = arguments.read("--codec", read_codec);
    options.crf = arguments.read(
        "--crf", [](const Value& value) { return static_cast<int>(read_integer(value, 0, 63)); });
    options.preset =
        arguments.read("--preset", [](const Value& value) { return read_choice(value, preset_names()); });
    options.sheet = arguments.text("--sheet");
    options.strip = arguments.text("--strip");
    options.manifest = arguments.text("--manifest");
    options.depfile = arguments.text("--depfile");
    if (options.depfile == "-") {
        throw InputError("--depfile", "name a file, such as video.mp4.d");
    }
    options.keep_going = arguments.has("--keep-going");
    if (options.keep_going && !arguments.has("--table") && !arguments.has("--vary")) {
        throw InputError("--keep-going",
                         "this flag skips the bad rows of a table; add --table FILE or --vary");
    }
    options.shard = shard_from(arguments);
    options.table = arguments.text("--table");
    options.update = arguments.has("--update");
    options.resume = arguments.has("--resume") || options.update;
    options.resources = resources_from(arguments);
    return options;
}

std::vector<Variant> variants_from(const Source& source, const Arguments& arguments, Diagnostics& warnings) {
    std::vector<Variant> variants(1);
    if (arguments.has("--table")) {
        Value document = source.document();
        Scene blank = blank_scene(document, overrides_from(arguments), all_kinds());
        Words names = arguments.all("--out");
        std::ranges::copy(arguments.all("--pass"), std::back_inserter(names));
        TableVariants table = read_table_variants(arguments.text("--table"), arguments.text("--encoding"),
                                                  flattened(blank.keys(blank.settings)), names, warnings,
                                                  blank.settings.columns, document);
        say(arguments,
            fmt::format("{}: {}; {}", arguments.text("--table"), counted(table.rows.size(), "row"),
                        table.keys.empty() ? "no column sets a key"
                                           : "the columns set these keys: " + joined(table.keys, ", ")));
        flush_warnings(warnings);
        variants = std::move(table.rows);
    } else if (arguments.has("--encoding")) {
        throw InputError("--encoding", "this is the encoding of a table; add --table FILE");
    }
    for (const std::string& assignment : arguments.all("--vary")) {
        variants = located("--vary", [&] { return varied(variants, assignment); });
    }
    return variants;
}

void print_joins(const Batch& batch) {
    const Plan& plan = batch.plans.front();
    for (const Output& output : plan.outputs) {
        if (output.type().storage == Storage::segments && !plan.owns_outputs) {
            print(output.path(plan.seeds.front()).string() + '\0');
        }
    }
}

Status render_once(const Arguments& arguments) {
    Diagnostics warnings;
    const Source source = Source::open(arguments.text("SCENE"));
    RunOptions options = options_from(arguments);
    const Batch batch(std::move(options), source, assets_from(arguments),
                      variants_from(source, arguments, warnings), warnings);
    const ProgressStyle style = progress_from(arguments);
    if (batch.plans.front().count(Storage::standard_output) > 0 && !arguments.has("--dry-run")) {
        if (isatty(STDOUT_FILENO) != 0) {
            throw InputError("-o -",
                             "standard output is a terminal; pipe it into a program or send it to a file");
        }
        if (arguments.has("--json")) {
            throw InputError("-o -",
                             "the frames and --json cannot share standard output; use --progress json");
        }
    }
    flush_warnings(warnings);
    print_diagnostics(batch.left_out, "error");
    const Status status = batch.left_out.empty() ? done : bad_input;
    if (arguments.has("--print-joins")) {
        try_encoders(batch);
        try_resuming(batch);
        print_joins(batch);
        return status;
    }

    // Mesa loads in a worker while libav loads here.
    WorkerPool workers = workers_for(batch);
    try_encoders(batch);
    if (arguments.has("--dry-run")) {
        try_resuming(batch);
        print_estimate(batch, workers, arguments.has("--json"));
        return status;
    }
    ProgressCounts counts;
    std::vector<Redone> redone;
    {
        const Progress progress(style, counts);
        redone = run_batch(batch, workers, counts, warnings);
    }
    flush_warnings(warnings);
    print_outcome(batch, workers, counts, redone, arguments);
    return status;
}

/// Throws an InputError if `--watch` is given with something that cannot be done again and again.
void require_repeatable(const Arguments& arguments) {
    if (arguments.text("SCENE") == "-" || arguments.text("--table") == "-") {
        throw InputError("--watch", "standard input can be read only once; name a file");
    }
    if (std::ranges::count(arguments.all("--out"), "-") > 0) {
        throw InputError(
            "--watch",
            "this flag replaces the outputs after each change, so they must be files and not -o -");
    }
    for (const char* flag : {"--dry-run", "--print-joins"}) {
        if (arguments.has(flag)) {
            throw InputError("--watch", fmt::format("{} draws nothing, so there is nothing to repeat", flag));
        }
    }
    // A file may be mended while it is watched, but a flag cannot be.
    require_an_output(options_from(arguments));
    progress_from(arguments);
}

Status run_render(const Arguments& arguments) {
    if (!arguments.has("--watch")) {
        return render_once(arguments);
    }
    require_repeatable(arguments);
    // Each render is forked from this process, and so finds Mesa already loaded.
    const Mesa mesa(resources_from(arguments).gl, 0);
    repeat_on_changes([&arguments] {
        restart_cost();
        try {
            render_once(arguments);
        } catch (const Interrupted&) {
            return;
        } catch (const std::exception& error) {
            report_failure(error, arguments.has("--json"));
        }
        say(arguments, "watching for changes; press Ctrl-C to stop");
    });
}

} // namespace

Command render_command() {
    const Options outputs{
        {"--out", "OUT",
         "frames/, 'f_{frame:04}.png', still.png, .jpg, .mp4, .webm, .mov, .mkv, .ts, .y4m, .gif, .wav, or - "
         "for YUV4MPEG2; may repeat",
         true, "-o"},
        {"--pass", "NAME=PATH",
         "Also writes a render pass: id as 16-bit PNG, or depth or normal as .exr (pipes and solid worms "
         "only); may repeat",
         true},
        {"--raw", "", "Makes -o - write raw RGBA frames"},
        {"--strip", "FILE",
         "Lays the frames out in one PNG, small and numbered; try it with --frames 0-299:30"},
        {"--depfile", "FILE", "Lists every file that the run read, as a rule for Make or Ninja"},
        {"--watch", "", "Renders again whenever an input file changes, until you stop it"}};
    const Options video{
        {"--crf", "N", "Quality, where lower is better; the default is 18, or 26 for VP9 and AV1"},
        {"--preset", "NAME", "The encoder's speed, from ultrafast to veryslow; the default is veryfast"},
        {"--codec", "NAME", "h264, h265, av1, vp9, prores or hap; the default follows the extension"},
        {"--segment", "TIME", "The length of each encoded segment of a video; the default is 10s"}};
    const Options batch{
        {"--seeds", "LIST", "Renders each of these seeds, such as 1-200; put {seed} in the output's name"},
        {"--table", "FILE",
         "Makes a job of each row of a CSV file, or of the built-in table awkward; columns set keys and fill "
         "{placeholders} in output names"},
        {"--encoding", "NAME", "The table's encoding, such as windows-1252; the default is UTF-8"},
        {"--vary", "KEY=A,B",
         "Makes one job for each value, which fills {KEY} in output names; repeat the flag for every "
         "combination",
         true},
        {"--keep-going", "", "Renders the good rows, lists the bad ones, and then ends with status 2"},
        {"--sheet", "FILE", "Writes a contact sheet of the seeds, rows or values, as PNG"},
        {"--manifest", "FILE", "Lists each output with its seed, recipe and hash, as JSON"}};
    const Options long_runs{
        {"--shard", "K/N", "Splits the rows, seeds, segments or frames into N shards, and renders shard K"},
        {"--print-joins", "",
         "Draws nothing, and lists the videos that will need `seedreel join` after the shards; each path "
         "ends with a NUL byte, for xargs -0"},
        {"--resume", "", "Keeps what an earlier run of this recipe finished"},
        {"--update", "", "Like --resume, but redoes the outputs whose recipe has changed"},
        {"--dry-run", "", "Prints the scene, the outputs and an estimate, and writes nothing"}};
    return {
        "render",
        "Draws frames to picture files, a video or standard output",
        scene_argument() + grouped("Outputs", outputs) + grouped("The scene", scene_flags()) +
            grouped("Which frames", frame_flags()) + grouped("Video", video) + grouped("Many jobs", batch) +
            grouped("Long runs", long_runs) +
            grouped("The machine and messages", jobs_flag() + gl_flag() + report_flags() + progress_flag()),
        {"seedreel render pipes -o pipes.mp4",
         "seedreel render worms --seed 7 --at 5s --size 4k -o still.png",
         "seedreel render platform --loop --duration 4s --size 480x270 --fps 25 -o loop.gif",
         "seedreel render worms --seeds 1-20 --at 5s --size 720p -o 'art/{seed:03}.png' --sheet sheet.png"},
        run_render};
}

} // namespace seedreel::app
