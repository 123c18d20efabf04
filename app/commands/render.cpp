#include "batch/destination.hpp"
#include "batch/estimate.hpp"
#include "batch/run.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "kinds/registry.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace seedreel::app {
namespace {

Codec read_codec(const Value& value) {
    const std::map<std::string, std::string> aliases{{"hevc", "h265"}, {"x265", "h265"}, {"libx265", "h265"},
                                                     {"avc", "h264"},  {"x264", "h264"}, {"libx264", "h264"}};
    const std::string word = replaced(lowered(read_text(value)), ".", "");
    return static_cast<Codec>(read_choice(aliases.contains(word) ? aliases.at(word) : word, codec_names()));
}

Request request_from(const Arguments& arguments) {
    const Source source = Source::open(arguments.text("SCENE"));
    Request request;
    request.scene = load(source, arguments);
    request.kinds = all_kinds();
    request.selection = selection_from(arguments, request.scene);
    if (arguments.has("--seed") && arguments.has("--seeds")) {
        throw InputError("--seed and --seeds both choose seeds; give one of them");
    }
    request.seeds = arguments.read("--seeds", NumberList::read);
    request.outputs = arguments.all("--out");
    request.raw = arguments.has("--raw");
    request.codec = arguments.read("--codec", read_codec);
    request.crf = arguments.read(
        "--crf", [](const Value& value) { return static_cast<int>(read_integer(value, 0, 63)); });
    request.preset =
        arguments.read("--preset", [](const Value& value) { return read_choice(value, preset_names()); });
    request.segment =
        arguments
            .read("--segment",
                  [&](const Value& value) { return read_duration(with_beat(value, request.scene)); })
            .value_or(request.segment);
    request.sheet = arguments.text("--sheet");
    request.strip = arguments.text("--strip");
    request.manifest = arguments.text("--manifest");
    request.shard =
        arguments.read("--shard", [](const Value& value) { return Shard::read(read_text(value)); });
    request.resume = arguments.has("--resume");
    request.resources = resources_from(arguments);
    return request;
}

/// What one `-o` comes to: its first and last file, and how many there are.
struct Files {
    Files(const Plan& plan, const Output& output) {
        if (plan.seeds.empty() || output.range.count() == 0) {
            return;
        }
        const auto earliest = Destination::of(plan, output, plan.seeds.front());
        first = earliest->file(0);
        last = Destination::of(plan, output, plan.seeds.back())->file(earliest->file_count() - 1);
        count = std::ssize(plan.seeds) * earliest->file_count();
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

Value outputs_value(const Plan& plan) {
    Value::List outputs;
    for (const Output& output : plan.outputs) {
        const Files files(plan, output);
        outputs.emplace_back(Value::Table{{"output", output.argument},
                                          {"files", files.count},
                                          {"first", files.first},
                                          {"last", files.last}});
    }
    return outputs;
}

void dry_run(const Plan& plan, WorkerPool& workers, bool json) {
    const Estimate guess = estimate(plan, workers);
    const std::int64_t frames = plan.frames_per_seed() * std::ssize(plan.seeds);
    const Value recipe = plan.request.scene.recipe();
    if (json) {
        Value outputs = outputs_value(plan);
        for (std::size_t i = 0; i < plan.outputs.size(); ++i) {
            (*outputs.as<Value::List>())[i]["estimated_bytes"] = floor_to_long(guess.bytes[i]);
        }
        print(to_json(Value::Table{{"scene", recipe},
                                   {"seed_text", std::to_string(plan.request.scene.settings.seed)},
                                   {"frames", frames},
                                   {"seeds", plan.seeds.size()},
                                   {"outputs", outputs},
                                   {"estimated_seconds", guess.seconds}}));
        return;
    }
    std::string text = fmt::format("{}\n# frames: {}, from {}\n", to_toml_file(recipe), frames,
                                   counted(plan.seeds.size(), "seed"));
    for (std::size_t i = 0; i < plan.outputs.size(); ++i) {
        text += fmt::format("# output: {}, about {}\n", printable(Files(plan, plan.outputs[i]).text()),
                            bytes_text(guess.bytes[i]));
    }
    print(fmt::format("{}# time: about {}\n", text, seconds_text(guess.seconds)));
}

void print_joins(const Plan& plan) {
    for (const Output& output : plan.outputs) {
        if (output.type().storage == Storage::segments && !plan.owns_outputs) {
            print(output.path(plan.seeds.front()).string() + '\0');
        }
    }
}

void report(const Plan& plan, const WorkerPool& workers, const ProgressCounts& counts,
            const Arguments& arguments) {
    if (arguments.has("--json")) {
        print(to_json(Value::Table{{"frames", counts.drawn.load()},
                                   {"kept", counts.kept.load()},
                                   {"seeds", plan.seeds.size()},
                                   {"outputs", outputs_value(plan)},
                                   {"cost", cost_so_far(&workers)}}));
    }
    Words names;
    for (const Output& output : plan.outputs) {
        names.push_back(Files(plan, output).text());
    }
    std::ranges::copy(plan.request.summaries(), std::back_inserter(names));
    const std::string drew =
        plan.outputs.empty()
            ? ""
            : fmt::format("{} drawn{}, ", counted(static_cast<std::size_t>(counts.drawn), "frame"),
                          counts.kept > 0 ? fmt::format(", {} kept", counts.kept.load()) : "");
    say(arguments, fmt::format("wrote {}: {}{}", joined(names, ", "), drew, seconds_text(seconds_so_far())));
}

Status run_render(const Arguments& arguments) {
    Diagnostics warnings;
    const Plan plan(request_from(arguments), warnings);
    const ProgressStyle style = progress_from(arguments);
    if (plan.count(Storage::standard_output) > 0 && !arguments.has("--dry-run")) {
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
    if (arguments.has("--print-joins")) {
        try_encoders(plan);
        try_resuming(plan);
        print_joins(plan);
        return done;
    }
    // Mesa loads in a worker while libav loads here.
    WorkerPool workers = workers_for(plan);
    try_encoders(plan);
    if (arguments.has("--dry-run")) {
        try_resuming(plan);
        dry_run(plan, workers, arguments.has("--json"));
        return done;
    }
    ProgressCounts counts;
    {
        const Progress progress(style, counts);
        run_plan(plan, workers, counts, warnings);
    }
    flush_warnings(warnings);
    report(plan, workers, counts, arguments);
    return done;
}

} // namespace

Command render_command() {
    const Options outputs{
        {"--out", "OUT",
         "frames/, 'f_{frame:04}.png', still.png, .mp4, .webm, .mov, .gif, or - for YUV4MPEG2; may repeat",
         true, "-o"},
        {"--raw", "", "Makes -o - bare RGBA"},
        {"--strip", "FILE",
         "Lays the frames out in one PNG, small and numbered; try it with --frames 0-299:30"}};
    const Options video{
        {"--crf", "N", "Quality, where lower is better; the default is 18, or 26 for VP9 and AV1"},
        {"--preset", "NAME", "The encoder's speed, from ultrafast to veryslow; the default is veryfast"},
        {"--codec", "NAME", "h264, h265, av1, vp9 or prores; the default follows the extension"},
        {"--segment", "TIME", "The length of the parts that a video is encoded in; the default is 10s"}};
    const Options batch{
        {"--seeds", "LIST", "Renders each of these seeds, such as 1-200; put {seed} in the output's name"},
        {"--sheet", "FILE", "Writes a contact sheet of the seeds, as PNG"},
        {"--manifest", "FILE", "Lists each output with its seed, recipe and hash, as JSON"},
        {"--shard", "K/N", "Does the Kth of N shares of the seeds, segments or frames"},
        {"--print-joins", "",
         "Draws nothing, and prints each video that shards would leave to join, followed by a NUL"},
        {"--resume", "", "Keeps what an earlier run of this recipe finished"},
        {"--dry-run", "", "Prints the scene, the outputs and an estimate, and writes nothing"}};
    return {
        "render",
        "Draws frames to PNG files, a video or standard output",
        scene_argument() + outputs + scene_flags() + frame_flags() + video + batch + jobs_flag() +
            report_flags() + progress_flag() + gl_flag(),
        {"seedreel render pipes -o pipes.mp4",
         "seedreel render worms --seed 7 --at 5s --size 4k -o still.png",
         "seedreel render platform --loop --duration 4s --size 480x270 --fps 25 -o loop.gif",
         "seedreel render worms --seeds 1-20 --at 5s --size 720p -o 'art/{seed:03}.png' --sheet sheet.png"},
        run_render};
}

} // namespace seedreel::app
