#pragma once

#include "core/base/fraction.hpp"
#include "core/base/text.hpp"
#include "core/image/image.hpp"
#include "core/params/keys.hpp"

#include <cstdint>
#include <span>

namespace seedreel {

/// In the order of `codecs()`.
enum class Codec : std::uint8_t { h264, h265, av1, vp9, prores, gif, hap };

/// The most that a codec's highest level allows. Decoders may refuse a stream that is past it.
struct LevelLimits {
    /// Pixels in a frame, and in a second.
    double frame = 0;
    double second = 0;
};

/// One row of the table that says what each codec can do.
struct CodecTraits {
    std::string name;
    /// libav's names for its encoders, the better first.
    Words encoders;
    bool has_alpha = false;
    bool has_fields = false;
    int smallest_side = 1;
    /// The sides must be multiples of this.
    int block_side = 1;
    /// Both are 0 if it has no quality setting, and then it has no presets either.
    int usual_crf = 0;
    int highest_crf = 0;
    /// All 0 if it has no levels.
    LevelLimits top_level = {}; // NOLINT(readability-redundant-member-init): a row may leave it out
    /// About how many bytes an encoder holds for each pixel of a frame, as measured.
    int memory_per_pixel = 0;
};

std::span<const CodecTraits> codecs();
inline const CodecTraits& traits_of(Codec codec) { return codecs()[static_cast<std::size_t>(codec)]; }
Words codec_names();

/// x264's, fastest first. Other encoders get their nearest speed.
const Words& preset_names();

/// How a video's colours are to be read, by the numbers of ITU-T H.273, which libav and zimg both use.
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
/// Which rows of a frame are drawn first: all, the even ones, or the odd ones.
enum class Interlace : std::uint8_t { progressive, top_first, bottom_first };
enum class Timing : std::uint8_t { constant, variable };

/// The table [video]: how frames are stored in a video. Where a member is empty, the output chooses.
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
    /// It is left out of recipes while it has its defaults.
    Field field();

    /// From the picture that is shown to the one that is stored.
    [[nodiscard]] Orientation storing_turn() const;
    /// The stored picture's size. Its width is made even, if the pixel's shape changes it.
    [[nodiscard]] Size stored_size(Size shown) const;

    friend bool operator==(const VideoFormat&, const VideoFormat&) = default;
};

/// Takes libav's names too, such as "hevc" and "libx264". Throws InputError.
Codec read_codec(const Value& value);

/// With variable timing, whether a frame of a video of `count` is left out. About a fifth are, in bursts.
bool is_left_out(std::int64_t position, std::int64_t count, std::int64_t seed);

} // namespace seedreel
