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

/// The `number`th of `count` runs that divide some work, from 1.
struct Shard {
    std::int64_t number = 1;
    std::int64_t count = 1;

    /// "K/N". Throws InputError.
    static Shard read(std::string_view text);
    /// Its part of `items`: a run of them, perhaps empty.
    [[nodiscard]] FrameRange part_of(std::int64_t items) const {
        return {items * (number - 1) / count, items * number / count};
    }
};

/// The flags of one run of `render`, which all its variants share.
struct RunOptions {
    /// For loading scenes, and the recipes of earlier outputs.
    Kinds kinds;
    /// `--set` and its shorthands.
    std::vector<Override> overrides;
    /// These two may be given in a scene's beats, so each variant reads them.
    FrameChoice frames;
    std::optional<Value> segment;
    std::optional<NumberList> seeds;
    /// Each `-o`, and each path of a `--pass`.
    std::vector<std::pair<Pass, std::string>> outputs;
    bool raw = false;
    std::optional<Codec> codec;
    std::optional<int> crf;
    std::optional<std::size_t> preset;
    Path sheet;
    Path strip;
    Path manifest;
    /// The table, if there is one.
    Path table;
    std::optional<Shard> shard;
    bool resume = false;
    /// With `resume`: replaces what another recipe left, instead of refusing.
    bool update = false;
    Resources resources;

    /// The files that sum up the whole run, of those that were asked for.
    [[nodiscard]] std::vector<Path> summaries() const;
};

/// A variant with its scene loaded.
struct LoadedVariant : Variant {
    Scene scene;
    /// Its place among the run's variants, which is also its scene's among the workers' scenes, and their
    /// count.
    std::size_t index = 0;
    std::size_t siblings = 1;
    /// Without it, stills show the scene's `at`, and the other outputs its whole timeline.
    std::optional<Selection> chosen_frames;
};

/// Grouping key: the outputs of one job that have equal keys are fed the same frames.
struct FrameSeries {
    bool is_poster = false;
    FrameType type;

    friend auto operator<=>(const FrameSeries&, const FrameSeries&) = default;
};

/// One `-o`, for all the seeds.
struct Output {
    /// As it was typed.
    std::string argument;
    NameTemplate name;
    Encoding encoding;
    /// The frames that it shows, and this run's part of them.
    Selection selection;
    FrameRange range;
    /// A still at the scene's `at`, beside outputs that show the timeline. It is drawn by itself.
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
    /// The file that holds the frame at `position`.
    [[nodiscard]] Path path(std::int64_t seed, std::int64_t position = 0) const {
        return name.path(seed, selection.frame(position));
    }
};

/// One variant's outputs, checked, and this run's part of them.
struct Plan {
    /// Throws InputError. It reads folders but writes nothing. The options must outlive it.
    Plan(const RunOptions& run_options, LoadedVariant loaded, Diagnostics& warnings);

    const RunOptions& options;
    LoadedVariant variant;
    /// The index of the run's first variant that has the same pictures.
    std::size_t image_scene = variant.index;
    std::vector<Output> outputs;
    /// What all outputs but posters show, and this run's part of that.
    Selection selection;
    FrameRange range;
    /// This run's.
    std::vector<std::int64_t> seeds;
    /// For a repeated loop whose frames follow each other, how many are in a lap.
    std::optional<std::int64_t> repetition_frames;
    SegmentLayout segments;
    /// False when other shards make other parts of the same seed's outputs.
    bool owns_outputs = true;

    /// Of all shards.
    [[nodiscard]] NumberList all_seeds() const {
        const std::int64_t own = variant.scene.settings.seed;
        return options.seeds.value_or(NumberList(own, own));
    }
    [[nodiscard]] int count(Storage storage) const;
    /// How many frames one seed's outputs need, in all passes.
    [[nodiscard]] std::int64_t frames_per_seed() const;
};

} // namespace seedreel
