#pragma once

#include "output/name_template.hpp"
#include "output/video_settings.hpp"
#include "pipeline/selection.hpp"

namespace seedreel {

inline constexpr std::int64_t max_seeds = 100'000;

/// The `number`th of `count` runs that divide some work, from 1.
struct Shard {
    std::int64_t number = 1;
    std::int64_t count = 1;

    /// "K/N". Throws InputError.
    static Shard read(std::string_view text);
    /// Its share of `items`: a run of them, perhaps empty.
    [[nodiscard]] Stretch share(std::int64_t items) const {
        return {items * (number - 1) / count, items * number / count};
    }
};

/// What `render` was asked for.
struct Request {
    Scene scene;
    /// The file that the scene came from, if any.
    Path input;
    /// Without it, the scene's still or its whole timeline.
    std::optional<Selection> selection;
    std::optional<NumberList> seeds;
    Words outputs;
    bool raw = false;
    std::optional<Codec> codec;
    std::optional<int> crf;
    std::optional<std::size_t> preset;
    Fraction segment = 10;
    Path sheet;
    Path manifest;
    std::optional<Shard> shard;
    bool resume = false;
    int jobs = 1;
};

struct Output {
    enum class Type : std::uint8_t { png, video, gif, stream };

    Type type;
    /// As it was typed.
    std::string argument;
    NameTemplate name;
    /// For a video or a GIF.
    VideoSettings video;
};

/// A request that has been checked, and this run's share of it.
struct Plan {
    /// Throws InputError. It reads folders but writes nothing.
    Plan(Request asked, Diagnostics& warnings);

    Request request;
    std::vector<Output> outputs;
    Selection selection;
    /// This run's seeds, and its positions within each.
    std::vector<std::int64_t> seeds;
    Stretch stretch;
    std::int64_t segment_frames;
    /// False when other shards hold other parts of the same seed's outputs.
    bool owns_outputs = true;

    [[nodiscard]] int count(Output::Type type) const;
    [[nodiscard]] std::int64_t segment_count() const {
        return (selection.count() + segment_frames - 1) / segment_frames;
    }
    [[nodiscard]] Stretch segment(std::int64_t index) const {
        return {index * segment_frames, std::min((index + 1) * segment_frames, selection.count())};
    }
    /// The file that holds the frame at `position`.
    [[nodiscard]] Path path(const Output& output, std::int64_t seed, std::int64_t position = 0) const {
        return output.name.path(seed, selection.frame(position));
    }
};

/// Throws an InputError if two of the plan's files would have one name, or one would replace its input.
void require_distinct_names(const Plan& plan, const NumberList& all_seeds);

/// Throws an InputError if `output` is a folder, or is one of the `inputs`.
void require_safe_output(const Path& output, std::span<const Path> inputs);

/// In lower case, without the dot.
std::string extension_of(const Path& path);

} // namespace seedreel
