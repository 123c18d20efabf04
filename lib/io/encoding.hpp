#pragma once

#include "core/base/fraction.hpp"
#include "core/image/image.hpp"
#include "core/image/pixel_types.hpp"
#include "io/output_types.hpp"
#include "io/video/video_format.hpp"

namespace seedreel {

/// All the settings that decide an output's bytes, apart from the frames themselves.
struct Encoding {
    const OutputType* type = nullptr;
    Size size;
    Fraction rate;
    bool alpha = false;
    /// `codec`, `crf` and `preset` are used only if the output type has codecs.
    Codec codec = Codec::h264;
    int crf = 0;
    /// The encoder's speed preset, as an index into `preset_names()`.
    std::size_t preset = 2;
    Pass pass = Pass::color;
    /// The scene's table [video] if the output type stores video or sound, and the default format otherwise.
    VideoFormat format = {}; // NOLINT(readability-redundant-member-init): may be left out of literals

    [[nodiscard]] bool has_codec() const { return !type->codecs.empty(); }
    /// Whether the output's codec has a CRF and presets.
    [[nodiscard]] bool has_quality() const { return has_codec() && traits_of(codec).highest_crf > 0; }
    [[nodiscard]] bool is(Codec one) const { return has_codec() && codec == one; }
    /// Whether the codec stores RGB, as GIF and HAP do. The other codecs store YCbCr.
    [[nodiscard]] bool is_rgb() const { return is(Codec::gif) || is(Codec::hap); }
    /// Returns the bits in each sample. For "auto", that is 10 for ProRes or HDR, and 8 otherwise.
    [[nodiscard]] int depth() const {
        return format.depth.value_or(is(Codec::prores) || tags_of(format.color).is_hdr() ? 10 : 8);
    }
    [[nodiscard]] Chroma chroma() const {
        return format.chroma.value_or(is(Codec::prores) ? Chroma::c444 : Chroma::c420);
    }
    /// Returns the width and height of the block of pixels that shares one chroma sample.
    [[nodiscard]] Size chroma_block() const {
        return {chroma() == Chroma::c444 ? 1 : 2, chroma() == Chroma::c420 ? 2 : 1};
    }
    /// Returns the size of the frames in the file. It differs from `size`, which is what a player shows, if
    /// the video is rotated or its pixels are not square.
    [[nodiscard]] Size stored_size() const { return format.stored_size(size); }
    /// Returns the codec's largest reordering delay: the most frames by which a packet can come later in
    /// decoding order than in presentation order.
    [[nodiscard]] int most_delay() const { return is(Codec::h264) || is(Codec::h265) ? 2 : 0; }

    /// Throws an InputError if the output type or the codec cannot hold these settings.
    void check() const;
    /// Returns a warning for each setting that the file holds only roughly, or that players may refuse.
    [[nodiscard]] Words caveats() const;
};

} // namespace seedreel
