#pragma once

#include "base/text.hpp"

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

} // namespace seedreel
