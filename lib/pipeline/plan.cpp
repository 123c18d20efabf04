#include "pipeline/plan.hpp"

#include "pipeline/sheet.hpp"

#include <fmt/core.h>

namespace seedreel {
namespace {

using Type = Output::Type;

Output stream_output(const Request& request) {
    if (!request.raw) {
        if (request.scene.background() == transparent) {
            refuse_alpha("YUV4MPEG2");
        }
        require_even(request.scene.settings.size, "YUV4MPEG2");
    }
    return {Type::stream, "-", {"-", "", false}, {}};
}

Output video_output(const Request& request, const std::string& argument, Container container) {
    VideoSettings video = VideoSettings::of(container, request.codec);
    if (video.has_quality()) {
        video.crf = request.crf.value_or(video.crf);
        video.preset = request.preset.value_or(video.preset);
    }
    video.size = request.scene.settings.size;
    video.rate = request.scene.settings.fps;
    video.alpha = request.scene.background() == transparent;
    video.check();
    const NameTemplate name(argument, request.scene.name, false);
    if (name.has_frame()) {
        throw InputError("a video is one file, so its name cannot hold {frame}");
    }
    return {container == Container::gif ? Type::gif : Type::video, argument, name, video};
}

Output read_output(const Request& request, const std::string& argument) {
    if (argument == "-") {
        return stream_output(request);
    }
    const std::string extension = extension_of(argument);
    if (const auto found = std::ranges::find(container_names(), extension);
        found != container_names().end()) {
        return video_output(request, argument, static_cast<Container>(found - container_names().begin()));
    }
    if (extension == "png") {
        return {Type::png, argument, {argument, request.scene.name, true}, {}};
    }
    if (std::error_code error; !argument.ends_with('/') && !std::filesystem::is_directory(argument, error)) {
        throw InputError(fmt::format("the name does not say which format to write; end it in .png, .mp4, "
                                     ".webm, .mov or .gif, or in / for a folder of frames{}",
                                     extension == "tmj" ? "; a level comes from `seedreel export`" : ""));
    }
    const std::size_t digits =
        std::max<std::size_t>(std::to_string(request.scene.settings.frame_count() - 1).size(), 5);
    return {Type::png,
            argument,
            {fmt::format("{}{}{{frame:{}}}.png", argument, argument.ends_with('/') ? "" : "/", digits),
             request.scene.name, false},
            {}};
}

std::vector<Output> read_outputs(const Request& request) {
    if (request.outputs.empty() && request.sheet.empty()) {
        throw InputError("say where to write, such as -o video.mp4, -o frames/ or -o still.png --at 5s");
    }
    std::vector<Output> outputs;
    Diagnostics errors;
    for (const std::string& argument : request.outputs) {
        attempt(errors, argument == "-" ? "-o -" : argument,
                [&] { outputs.push_back(read_output(request, argument)); });
    }
    throw_if_any(errors);
    return outputs;
}

bool is_still(const Output& output) { return output.type == Type::png && !output.name.has_frame(); }

Selection choose_frames(const Request& request, const std::vector<Output>& outputs) {
    if (request.selection) {
        return *request.selection;
    }
    const auto& at = request.scene.settings.at;
    return at && (outputs.empty() || std::ranges::any_of(outputs, is_still)) ? Selection(request.scene, *at)
                                                                             : Selection(request.scene);
}

void check_output(const Plan& plan, const Output& output, std::int64_t seeds) {
    const Path path = output.argument;
    if (is_still(output) && plan.selection.count() > 1) {
        throw InputError(
            fmt::format("this names one picture, but there are {} frames; choose one with --at 5s or "
                        "--frames 0, or number them with -o {}",
                        plan.selection.count(),
                        shell_word((path.parent_path() / path.stem()).string() + "_{frame:04}.png")));
    }
    if (output.type == Type::stream && (seeds > 1 || plan.request.resume || plan.count(Type::stream) > 1)) {
        throw InputError("standard output takes one stream of one seed, and cannot be resumed");
    }
    if (seeds > 1 && !output.name.has_seed()) {
        throw InputError(fmt::format(
            "all {} seeds would collide on this name; put {{seed}} in it, as in -o 'art/{{seed:03}}.png'",
            seeds));
    }
    if (!plan.owns_outputs && (output.type == Type::gif || output.type == Type::stream)) {
        throw InputError(
            "this format cannot be made in shards; shard PNG frames, an .mp4, .webm or .mov, or many seeds");
    }
}

/// Expands the names of the sheet and the manifest, of which a run has one each.
void name_summaries(Request& request) {
    const Shard shard = request.shard.value_or(Shard{});
    const std::string manifest = request.manifest;
    if (manifest == "-") {
        throw InputError("--manifest", "name a file; --json prints a run's result");
    }
    if (!manifest.empty() && shard.count > 1 && manifest.find("{shard}") == std::string::npos) {
        throw InputError(
            "--manifest",
            "each shard lists its own outputs, so they would collide on this name; put {shard} in it");
    }
    for (Path* path : {&request.sheet, &request.manifest}) {
        *path = replaced(replaced(path->string(), "{shard}", std::to_string(shard.number)), "{scene}",
                         request.scene.name);
    }
}

void check_flags(const Plan& plan, Diagnostics& warnings) {
    const Request& request = plan.request;
    if (request.raw && plan.count(Type::stream) == 0) {
        throw InputError("--raw is the format of standard output; add -o -");
    }
    if (!request.sheet.empty()) {
        if (extension_of(request.sheet) != "png" || request.shard) {
            throw InputError("--sheet",
                             request.shard
                                 ? "a shard has only some of the seeds; make the sheet in a run of its own"
                                 : "a contact sheet's name must end in .png");
        }
        located("--sheet", [&] { return sheet_layout(plan.seeds.size(), request.scene.settings.size); });
    }
    const bool has_quality = std::ranges::any_of(plan.outputs, [](const Output& output) {
        return output.type == Type::video && output.video.has_quality();
    });
    if ((request.crf || request.preset) && !has_quality) {
        warnings.push_back({"", "--crf and --preset are ignored: no output is H.264, H.265, VP9 or AV1"});
    }
    if (request.codec && plan.count(Type::video) == 0) {
        warnings.push_back({"", "--codec is ignored: no output is .mp4, .webm or .mov"});
    }
    for (const Output& output : plan.outputs) {
        if (const std::string caveat = output.type == Type::gif ? output.video.caveat() : "";
            !caveat.empty()) {
            warnings.push_back({output.argument, caveat});
        }
    }
}

} // namespace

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

Plan::Plan(Request asked, Diagnostics& warnings)
    : request(std::move(asked)), outputs(read_outputs(request)), selection(choose_frames(request, outputs)),
      stretch{0, selection.count()},
      segment_frames(std::max<std::int64_t>((request.segment * request.scene.settings.fps).round(), 1)) {
    const std::int64_t own_seed = request.scene.settings.seed;
    const NumberList all_seeds = request.seeds.value_or(NumberList(own_seed, own_seed));
    if (all_seeds.size() > max_seeds) {
        throw InputError("--seeds", fmt::format("{} seeds are past the limit of {} in a run",
                                                all_seeds.size(), max_seeds));
    }
    located("--seeds", [&] { require_showable(request.scene.with_seed(all_seeds.last()), 0); });

    // A shard takes whole seeds if there are several, else whole segments if there is a video, else frames.
    Stretch seed_share{0, all_seeds.size()};
    if (request.shard && all_seeds.size() > 1) {
        seed_share = request.shard->share(all_seeds.size());
    } else if (request.shard) {
        owns_outputs = false;
        const Stretch segments = request.shard->share(segment_count());
        stretch = count(Type::video) > 0 ? Stretch{segment(segments.first).first,
                                                   std::min(segments.end * segment_frames, selection.count())}
                                         : request.shard->share(selection.count());
    }
    for (std::int64_t i = seed_share.first; i < seed_share.end; ++i) {
        seeds.push_back(all_seeds[i]);
    }

    for (const Output& output : outputs) {
        located(output.argument == "-" ? "-o -" : output.argument,
                [&] { check_output(*this, output, all_seeds.size()); });
    }
    name_summaries(request);
    check_flags(*this, warnings);
    require_distinct_names(*this, all_seeds);
}

int Plan::count(Output::Type type) const {
    return static_cast<int>(std::ranges::count(outputs, type, &Output::type));
}

std::string extension_of(const Path& path) {
    const std::string name = path.filename();
    const std::size_t dot = name.rfind('.');
    return dot == std::string::npos ? "" : lowered(name.substr(dot + 1));
}

} // namespace seedreel
