#pragma once

#include "core/base/fraction.hpp"
#include "core/base/text.hpp"
#include "core/image/image.hpp"
#include "core/params/keys.hpp"

#include <cstdint>
#include <span>

namespace seedreel {

/// The video codecs, in the same order as the rows of `codecs()`.
enum class Codec : std::uint8_t { h264, h265, av1, vp9, prores, gif, hap };

/// The limits of a codec's highest level. Decoders may refuse a stream that exceeds them.
struct LevelLimits {
    /// The most pixels in one frame.
    double frame = 0;
    /// The most pixels in one second of video.
    double second = 0;
};

/// One row of the table that says what each codec can do.
struct CodecTraits {
    std::string name;
    /// libav's names for the codec's encoders, with the preferred one first.
    Words encoders;
    bool has_alpha = false;
    bool has_fields = false;
    int smallest_side = 1;
    /// A frame's width and height must be multiples of this number of pixels.
    int block_side = 1;
    /// The default CRF. Both it and `highest_crf` are 0 for a codec with no quality setting, and such a codec
    /// has no presets either.
    int usual_crf = 0;
    int highest_crf = 0;
    /// The limits of the codec's highest level. They are 0 for a codec that has no levels.
    LevelLimits top_level = {}; // NOLINT(readability-redundant-member-init): a row may leave it out
    /// About how many bytes an encoder holds for each pixel of a frame, as measured.
    int memory_per_pixel = 0;
};

std::span<const CodecTraits> codecs();
inline const CodecTraits& traits_of(Codec codec) { return codecs()[static_cast<std::size_t>(codec)]; }
Words codec_names();

/// Returns the names of x264's presets, fastest first. Other encoders map each to their nearest speed.
const Words& preset_names();

/// A video's primaries, transfer function and matrix, as the codes of ITU-T H.273 that libav and zimg use.
struct ColorTags {
    static constexpr int bt709 = 1;
    static constexpr int unspecified = 2;
    static constexpr int pq = 16;
    static constexpr int hlg = 18;

    int primaries = bt709;
    int transfer = bt709;
    int matrix = bt709;

    [[nodiscard]] bool is_hdr() const { return transfer == pq || transfer == hlg; }
    friend bool operator==(ColorTags, ColorTags) = default;
};

enum class ColorSystem : std::uint8_t { bt709, bt601_525, bt601_625, display_p3, bt2020, pq, hlg };
const Words& color_system_names();
ColorTags tags_of(ColorSystem system);

enum class Chroma : std::uint8_t { c420, c422, c444 };
enum class SampleRange : std::uint8_t { limited, full };
/// Whether a video is interlaced, and if so whether the even (top) or the odd (bottom) rows are drawn first.
enum class Interlace : std::uint8_t { progressive, top_first, bottom_first };
enum class Timing : std::uint8_t { constant, variable };

/// The scene's table [video], which says how frames are stored in a video. An empty optional means "auto",
/// and leaves the choice to the output.
struct VideoFormat {
    std::optional<Codec> codec;
    std::optional<int> depth;
    std::optional<Chroma> chroma;
    SampleRange range = SampleRange::limited;
    ColorSystem color = ColorSystem::bt709;
    /// The degrees clockwise by which a player must turn the stored picture.
    int rotate = 0;
    /// A stored pixel's width over its height.
    Fraction pixel_aspect = 1;
    Interlace interlace = Interlace::progressive;
    Timing timing = Timing::constant;
    std::optional<int> channels;

    Keys keys();
    /// Returns the field that reads and writes the whole table. Recipes omit the table if it has its
    /// defaults.
    Field field();

    /// Returns the rotation that takes a frame as it is shown to the frame as it is stored. It undoes
    /// `rotate`.
    [[nodiscard]] Orientation storing_turn() const;
    /// Returns the stored size of a frame that a player shows at the size `shown`. If the pixels are not
    /// square, the stored width is rounded to an even number.
    [[nodiscard]] Size stored_size(Size shown) const;

    friend bool operator==(const VideoFormat&, const VideoFormat&) = default;
};

/// Reads a codec's name, or an alias such as "hevc" or "libx264". Throws an InputError for any other value.
Codec read_codec(const Value& value);

/// Whether variable timing drops the frame at `position` from a video of `count` frames. It drops about a
/// fifth of the frames, in bursts that depend on the seed.
bool is_left_out(std::int64_t position, std::int64_t count, std::int64_t seed);

} // namespace seedreel
