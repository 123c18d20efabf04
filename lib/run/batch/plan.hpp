#pragma once

#include "io/encoding.hpp"
#include "render/selection.hpp"
#include "run/batch/name_template.hpp"
#include "run/batch/segment_layout.hpp"
#include "run/batch/variants.hpp"
#include "run/workers/worker_pool.hpp"
#include "scene/corrections.hpp"

namespace seedreel {

inline constexpr std::int64_t max_seeds = 100'000;

/// A shard is one of `count` runs that divide the work among them. `number` counts from 1.
struct Shard {
    std::int64_t number = 1;
    std::int64_t count = 1;

    /// Parses "K/N", which means shard K of N. Throws an InputError if the text is wrong.
    static Shard read(std::string_view text);
    /// Returns this shard's share of `items` items, as a range of indices that may be empty.
    [[nodiscard]] FrameRange part_of(std::int64_t items) const {
        return {items * (number - 1) / count, items * number / count};
    }
};

/// The flags of one run of `render`, which all its variants share.
struct RunOptions {
    /// The kinds of simulation that are available for loading scenes and the recipes of earlier outputs.
    Kinds kinds;
    /// The overrides of scene keys that `--set` and its shorthands, such as `--size`, give.
    std::vector<Override> overrides;
    /// The unparsed `--frames` and `--at`. A time may be in a scene's beats, so each variant parses them.
    FrameChoice frames;
    /// The unparsed `--segment` length. It may be in a scene's beats, so each variant parses it.
    std::optional<Value> segment;
    std::optional<NumberList> seeds;
    /// The pass and the path of each `-o` and each `--pass`. An `-o` has the colour pass.
    std::vector<std::pair<Pass, std::string>> outputs;
    bool raw = false;
    std::optional<Codec> codec;
    std::optional<int> crf;
    std::optional<std::size_t> preset;
    Path sheet;
    Path strip;
    Path manifest;
    Path depfile;
    /// The path of the `--table` file. It is empty if there is no table.
    Path table;
    std::optional<Shard> shard;
    bool resume = false;
    /// Whether to replace files that another recipe left, instead of refusing to resume. `resume` is then set
    /// too.
    bool update = false;
    /// Whether to render the variants that are right, even if others are wrong.
    bool keep_going = false;
    Resources resources;

    /// Returns the paths of the contact sheet, the strip, the manifest and the depfile, leaving out any that
    /// was not requested.
    [[nodiscard]] std::vector<Path> summaries() const;
};

/// A variant with its scene loaded.
struct LoadedVariant : Variant {
    Scene scene;
    /// The variant's index among the run's variants. It is also the index of its scene in the worker pool.
    std::size_t index = 0;
    /// How many variants the run has, including this one.
    std::size_t siblings = 1;
    /// The frames that `--frames` or `--at` chose. If neither was given, stills show the moment of the
    /// scene's `at` key, and other outputs show the whole timeline.
    std::optional<Selection> chosen_frames;
};

/// Grouping key: the outputs of one job that have equal keys are fed the same frames.
struct FrameSeries {
    bool is_poster = false;
    FrameType type;

    friend auto operator<=>(const FrameSeries&, const FrameSeries&) = default;
};

/// One output that an `-o` or `--pass` asks for. It stands for the files of all the seeds.
struct Output {
    /// The output's path as the user typed it, before placeholders are expanded.
    std::string argument;
    NameTemplate name;
    Encoding encoding;
    /// The frames that the complete output shows, over all shards.
    Selection selection;
    /// The positions in `selection` that this run makes. A shard makes only some of them.
    FrameRange range;
    /// Whether the output is a poster: a still of the scene's `at` moment, in a run whose other outputs show
    /// the timeline. A poster is rendered separately.
    bool is_poster = false;
    /// The corrections that change this output. They are looked for only in a run that may meet older files.
    Corrections corrections = {}; // NOLINT(readability-redundant-member-init): may be left out of literals

    [[nodiscard]] const OutputType& type() const { return *encoding.type; }
    [[nodiscard]] FrameSeries series() const {
        return {is_poster, {encoding.pass, encoding.format.interlace}};
    }
    [[nodiscard]] bool is_still() const {
        return type().storage == Storage::frame_files && !name.has_frame();
    }
    /// Returns the path of the file that holds the frame at `position`.
    [[nodiscard]] Path path(std::int64_t seed, std::int64_t position = 0) const {
        return name.path(seed, selection.frame(position));
    }
};

/// A plan holds one variant's checked outputs, and says which part of them this run makes.
struct Plan {
    /// Checks the variant's outputs, and throws an InputError if one is wrong. It reads folders but writes
    /// nothing. The options must outlive the plan.
    Plan(const RunOptions& run_options, LoadedVariant loaded, Diagnostics& warnings);

    const RunOptions& options;
    LoadedVariant variant;
    /// The index of the run's first variant that renders the same images as this one.
    std::size_t image_scene = variant.index;
    std::vector<Output> outputs;
    /// The frames that all outputs except posters show, over all shards.
    Selection selection;
    /// The positions in `selection` that this run makes. A shard makes only some of them.
    FrameRange range;
    /// The seeds that this run renders. Other shards' seeds are left out.
    std::vector<std::int64_t> seeds;
    /// The number of frames in one repetition. It is set only if the scene is a repeated loop and the
    /// selected frames are consecutive.
    std::optional<std::int64_t> repetition_frames;
    SegmentLayout segments;
    /// Whether this run makes its seeds' outputs completely. It is false when other shards make other parts
    /// of the same files.
    bool owns_outputs = true;

    /// Returns the seeds of all shards together: the `--seeds` list, or else the scene's one seed.
    [[nodiscard]] NumberList all_seeds() const {
        const std::int64_t scene_seed = variant.scene.settings.seed;
        return options.seeds.value_or(NumberList(scene_seed, scene_seed));
    }
    [[nodiscard]] int count(Storage storage) const;
    /// Returns how many frames this run's part of one seed's outputs needs, summed over the passes.
    [[nodiscard]] std::int64_t frames_per_seed() const;
};

} // namespace seedreel
