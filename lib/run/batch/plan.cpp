#include "run/batch/plan.hpp"
#include "io/video/video_file.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// Returns the start of the flag that names an output of this pass, for messages: "-o " or "--pass id=".
std::string flag_of(Pass pass) {
    return pass == Pass::color ? "-o "
                               : fmt::format("--pass {}=", pass_names[static_cast<std::size_t>(pass)]);
}

std::string place_of(Pass pass, const std::string& argument) {
    return argument == "-" ? flag_of(pass) + argument : argument;
}

[[noreturn]] void refuse_extension(const std::string& extension) {
    Words known;
    for (const OutputType& type : output_types()) {
        if (type.is_file() && (type.holds(Pass::color) || !type.has_pictures())) {
            known.push_back('.' + type.name);
        }
    }
    throw InputError(fmt::format(
        "the name does not say which format to write; end it in {}, or in / for a folder of frames{}",
        replaced(one_of(known), "\"", ""),
        extension == "tmj" ? "; a level comes from `seedreel export`" : ""));
}

/// Parses the argument of an `-o` or `--pass`. Returns the output's type, and the template for its file
/// names.
std::pair<const OutputType*, NameTemplate> read_name(const RunOptions& options, const LoadedVariant& variant,
                                                     Pass pass, const std::string& argument) {
    const Scene& scene = variant.scene;
    const OutputType& usual =
        *std::ranges::find_if(output_types(), [pass](const OutputType& type) { return type.holds(pass); });
    std::error_code error;
    const bool is_folder = argument.ends_with('/') || std::filesystem::is_directory(argument, error);
    const OutputType* named = find_output_type(extension_of(argument));
    if (pass != Pass::color) {
        const std::string_view name = pass_names[static_cast<std::size_t>(pass)];
        if (scene.sequence) {
            throw InputError("an edit has no passes; render them from each shot's own scene");
        }
        if (pass != Pass::id && scene.model->depth() != Depth::solid) {
            throw InputError(
                fmt::format("a scene of {} is flat, so it has no {} pass", scene.kind->name, name));
        }
        if (named != nullptr ? !named->holds(pass) : !is_folder) {
            throw InputError(
                fmt::format("the {} pass is written as .{}; end the name in that, or in / for a folder", name,
                            usual.name));
        }
    } else if (named != nullptr && named->has_pictures() && !named->holds(pass)) {
        throw InputError("this format is for --pass depth=PATH and --pass normal=PATH");
    }
    if (argument == "-") {
        return {find_output_type(options.raw ? "RGBA" : "YUV4MPEG2"), {"-", "", false}};
    }
    if (named != nullptr) {
        const bool has_many_files = named->storage == Storage::frame_files;
        const NameTemplate name(argument, scene.name, has_many_files, variant.placeholders);
        if (name.has_frame() && !has_many_files) {
            throw InputError("a video is one file, so its name cannot hold {frame}");
        }
        return {named, name};
    }
    if (!is_folder) {
        refuse_extension(extension_of(argument));
    }
    const std::size_t digits =
        std::max<std::size_t>(std::to_string(scene.settings.frame_count() - 1).size(), 5);
    return {
        &usual,
        {fmt::format("{}{}{{frame:{}}}.{}", argument, argument.ends_with('/') ? "" : "/", digits, usual.name),
         scene.name, false, variant.placeholders}};
}

Encoding encoding_for(const RunOptions& options, const Scene& scene, const OutputType& type, Pass pass) {
    Encoding encoding{&type, scene.settings.size, scene.settings.fps, scene.is_transparent()};
    encoding.pass = pass;
    encoding.format = type.is_video_or_sound() ? scene.settings.video : VideoFormat();
    if (encoding.has_codec()) {
        encoding.codec = type.codecs.size() > 1
                             ? options.codec.value_or(encoding.format.codec.value_or(type.codecs.front()))
                             : type.codecs.front();
        encoding.crf = release_1::crf_of_codecs_without_one;
    }
    if (encoding.has_quality()) {
        encoding.crf = options.crf.value_or(traits_of(encoding.codec).usual_crf);
        encoding.preset = options.preset.value_or(encoding.preset);
    }
    encoding.check();
    return encoding;
}

std::vector<Output> read_outputs(const RunOptions& options, const LoadedVariant& variant) {
    std::vector<Output> outputs;
    Diagnostics errors;
    for (const auto& entry : options.outputs) {
        const std::string& argument = entry.second;
        attempt(errors, place_of(entry.first, argument), [&] {
            const auto [type, name] = read_name(options, variant, entry.first, argument);
            outputs.push_back({argument,
                               name,
                               encoding_for(options, variant.scene, *type, entry.first),
                               Selection(variant.scene),
                               {}});
        });
    }
    throw_if_any(errors);
    return outputs;
}

bool shows_only_stills(const RunOptions& options, const std::vector<Output>& outputs) {
    return options.strip.empty() && std::ranges::all_of(outputs, &Output::is_still);
}

Selection choose_frames(const RunOptions& options, const LoadedVariant& variant,
                        const std::vector<Output>& outputs) {
    const Selection timeline(variant.scene);
    return variant.chosen_frames.value_or(
        shows_only_stills(options, outputs) ? Selection::still_or(variant.scene, timeline) : timeline);
}

std::optional<std::int64_t> repetition_length(const Settings& settings, const Selection& selection) {
    return settings.is_repeated() && selection.unbroken_from()
               ? std::optional((settings.duration * settings.fps).round())
               : std::nullopt;
}

SegmentLayout segments_for(const RunOptions& options, const Scene& scene, std::int64_t frame_count,
                           std::optional<std::int64_t> repetition) {
    const Fraction seconds =
        located("--segment", [&] { return read_duration(in_beats_of(scene, options.segment.value_or(10))); });
    const Fraction& fps = scene.settings.fps;
    return SegmentLayout::choose(frame_count, std::max<std::int64_t>((seconds * fps).round(), 1), repetition,
                                 (fps * 2).round());
}

void check_output(const Plan& plan, const Output& output, std::int64_t seeds) {
    const Path path = output.argument;
    const bool has_timeline = !std::ranges::all_of(plan.outputs, &Output::is_still);
    if (output.is_still() && output.selection.count() > 1 && has_timeline && !plan.variant.chosen_frames) {
        throw InputError(fmt::format(
            "this file can hold only one frame, but the render has {} frames; for a poster beside "
            "the other outputs, choose its moment with --set at=5s",
            output.selection.count()));
    }
    if (output.is_still() && output.selection.count() > 1) {
        throw InputError(fmt::format(
            "this file can hold only one frame, but the render has {} frames; choose one with --at 5s or "
            "--frames 0, or number them with {}{}",
            output.selection.count(), flag_of(output.encoding.pass),
            shell_word((path.parent_path() / path.stem()).string() + "_{frame:04}." + output.type().name)));
    }
    if (!output.type().is_file() && (seeds > 1 || plan.variant.siblings > 1 || plan.options.resume ||
                                     plan.count(Storage::standard_output) > 1)) {
        throw InputError("standard output takes one stream of one seed, and cannot be resumed");
    }
    if (seeds > 1 && !output.name.has_seed()) {
        throw InputError(fmt::format(
            "all {} seeds would collide on this name; put {{seed}} in it, as in {}'art/{{seed:03}}.{}'",
            seeds, flag_of(output.encoding.pass), output.type().name));
    }
    if (const Settings& settings = plan.variant.scene.settings;
        !output.type().has_pictures() &&
        ((settings.audio.empty() && !settings.stamp) || !output.selection.unbroken_from())) {
        throw InputError(
            "there is no sound to write; it needs --audio or --stamp, and one unbroken range of frames");
    }
    if (!plan.owns_outputs && !output.type().is_divisible()) {
        throw InputError("this format cannot be made in shards; shard PNG frames, an .mp4, .webm, .mov or "
                         ".mkv, or many seeds");
    }
}

/// Returns a warning if the output will lack the scene's sound or end in silence, and otherwise an empty
/// string.
std::string doubt_about_sound(const Settings& settings, const Output& output) {
    if (!settings.sound || output.type().storage == Storage::frame_files) {
        return {};
    }
    if (output.type().sound_encoder.empty()) {
        return settings.reactions.empty() ? "this format holds no sound; write .mp4, .webm or .mov to hear it"
                                          : "";
    }
    const auto first = output.selection.unbroken_from();
    if (!first) {
        return "this video gets no sound, since its frames are not one unbroken range";
    }
    const Fraction sound_length = settings.sound->length - settings.sound_edit.start;
    const Fraction silence = (*first + output.selection.count()) / settings.fps - sound_length;
    return silence > Fraction(1, 2) && !settings.sound_edit.loop
               ? fmt::format("the sound ends after {:.1f} s, and is followed by {:.1f} s of silence; "
                             "--duration audio ends the video with it, and sound.loop plays it again",
                             sound_length.real(), silence.real())
               : "";
}

void add_warnings(const Plan& plan, Diagnostics& warnings) {
    const RunOptions& options = plan.options;
    const auto any_output = [&plan](auto holds) { return std::ranges::any_of(plan.outputs, holds); };
    if ((options.crf || options.preset) &&
        !any_output([](const Output& each) { return each.encoding.has_quality(); })) {
        warnings.push_back({"", "--crf and --preset are ignored: no output is H.264, H.265, VP9 or AV1"});
    }
    if (options.codec && !any_output([](const Output& each) { return each.type().codecs.size() > 1; })) {
        warnings.push_back({"", "--codec is ignored: no output is .mp4, .webm, .mov, .mkv or .ts"});
    }
    for (const Output& output : plan.outputs) {
        for (const std::string& caveat : output.encoding.caveats()) {
            warnings.push_back({output.argument, caveat});
        }
        // A format without sound needs no warning if the run also writes the sound to a separate file.
        const bool has_sound_file =
            plan.count(Storage::sound_file) > 0 && output.type().sound_encoder.empty();
        if (const std::string doubt = doubt_about_sound(plan.variant.scene.settings, output);
            !doubt.empty() && !has_sound_file) {
            warnings.push_back({place_of(output.encoding.pass, output.argument), doubt});
        }
        if (output.encoding.has_codec() && plan.variant.chosen_frames && output.selection.count() == 1 &&
            any_output(std::mem_fn(&Output::is_still))) {
            warnings.push_back(
                {output.argument,
                 "this video gets one frame; for a poster beside a whole video, use --set at=TIME"});
        }
        if (output.name.has_bare_percent() && output.selection.count() == 1 && !plan.seeds.empty()) {
            warnings.push_back(
                {output.argument, fmt::format("%d stands for the frame's number, so this still is named {}",
                                              in_quotes(output.path(plan.seeds.front()).string()))});
        }
    }
}

} // namespace

std::vector<Path> RunOptions::summaries() const {
    std::vector<Path> paths{sheet, strip, manifest, depfile};
    std::erase(paths, Path());
    return paths;
}

Shard Shard::read(std::string_view text) {
    constexpr std::int64_t most_shards = 1'000'000;
    const auto parts = split(text, '/');
    if (parts.size() != 2) {
        throw InputError(
            fmt::format("expected K/N, such as 1/4 for the first of four, not {}", in_quotes(text)));
    }
    const std::int64_t count = read_integer(parts[1], 1, most_shards);
    return {read_integer(parts[0], 1, count), count};
}

Plan::Plan(const RunOptions& run_options, LoadedVariant loaded, Diagnostics& warnings)
    : options(run_options), variant(std::move(loaded)), outputs(read_outputs(options, variant)),
      selection(choose_frames(options, variant, outputs)), range{0, selection.count()},
      repetition_frames(repetition_length(variant.scene.settings, selection)),
      segments(segments_for(options, variant.scene, selection.count(), repetition_frames)) {
    const NumberList every_seed = all_seeds();
    if (every_seed.size() > max_seeds) {
        throw InputError("--seeds", fmt::format("{} seeds are past the limit of {} in a run",
                                                every_seed.size(), max_seeds));
    }
    located("--seeds", [&] { require_showable(variant.scene.with_seed(every_seed.last()), 0); });

    // If the run has several seeds or variants, a shard takes whole jobs. Otherwise it takes whole segments
    // if there is a video, and single frames if there is not.
    const Shard shard = options.shard.value_or(Shard{});
    const std::int64_t jobs = every_seed.size() * static_cast<std::int64_t>(variant.siblings);
    const std::int64_t earlier_jobs = every_seed.size() * static_cast<std::int64_t>(variant.index);
    owns_outputs = !options.shard || jobs > 1;
    const FrameRange shard_jobs = owns_outputs ? shard.part_of(jobs) : FrameRange{0, 1};
    for (std::int64_t i = std::max<std::int64_t>(shard_jobs.first - earlier_jobs, 0);
         i < std::min(shard_jobs.end - earlier_jobs, every_seed.size()); ++i) {
        seeds.push_back(every_seed[i]);
    }
    if (!owns_outputs) {
        const FrameRange indices = shard.part_of(segments.count());
        range = count(Storage::segments) > 0 ? FrameRange{segments.frames_of(indices.first).first,
                                                          segments.frames_of(indices.end).first}
                                             : shard.part_of(selection.count());
    }

    const bool has_timeline = !shows_only_stills(options, outputs);
    for (Output& output : outputs) {
        output.is_poster =
            output.is_still() && has_timeline && !variant.chosen_frames && variant.scene.settings.at;
        output.selection = output.is_poster ? Selection::still_or(variant.scene, selection) : selection;
        output.range = output.is_poster ? (owns_outputs ? Shard{} : shard).part_of(1) : range;
        located(place_of(output.encoding.pass, output.argument),
                [&] { check_output(*this, output, every_seed.size()); });
        if (options.resume || (!owns_outputs && output.type().storage == Storage::segments)) {
            output.corrections = Corrections(variant.scene, output.encoding);
        }
    }
    if (options.raw && count(Storage::standard_output) == 0) {
        throw InputError("--raw is the format of standard output; add -o -");
    }
    add_warnings(*this, warnings);
}

int Plan::count(Storage storage) const {
    return static_cast<int>(
        std::ranges::count(outputs, storage, [](const Output& each) { return each.type().storage; }));
}

std::int64_t Plan::frames_per_seed() const {
    std::map<FrameSeries, std::int64_t> counts;
    for (const Output& output : outputs) {
        std::int64_t& frames = counts[output.series()];
        frames = output.type().has_pictures() ? output.range.count() : frames;
    }
    std::int64_t sum = outputs.empty() ? range.count() : 0;
    for (const auto& [series, count] : counts) {
        sum += count;
    }
    return sum;
}

} // namespace seedreel
