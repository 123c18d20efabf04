#pragma once

#include "core/base/fraction.hpp"
#include "core/image/image.hpp"
#include "core/image/pixel_types.hpp"
#include "io/output_types.hpp"
#include "io/video/video_format.hpp"

namespace seedreel {

/// All that decides an output's bytes, besides its frames.
struct Encoding {
    const OutputType* type = nullptr;
    Size size;
    Fraction rate;
    bool alpha = false;
    /// These three mean something only for a type that has codecs.
    Codec codec = Codec::h264;
    int crf = 0;
    /// Its index in `preset_names()`.
    std::size_t preset = 2;
    Pass pass = Pass::color;
    /// The scene's table [video], for a type that stores video; else the defaults.
    VideoFormat format = {}; // NOLINT(readability-redundant-member-init): may be left out of literals

    [[nodiscard]] bool has_codec() const { return !type->codecs.empty(); }
    /// Whether CRF and preset mean anything.
    [[nodiscard]] bool has_quality() const { return has_codec() && traits_of(codec).highest_crf > 0; }
    [[nodiscard]] bool is(Codec one) const { return has_codec() && codec == one; }
    /// GIF and HAP hold RGB, and the others YCbCr.
    [[nodiscard]] bool is_rgb() const { return is(Codec::gif) || is(Codec::hap); }
    /// What the format's "auto" comes to.
    [[nodiscard]] int depth() const {
        return format.depth.value_or(is(Codec::prores) || tags_of(format.color).is_hdr() ? 10 : 8);
    }
    [[nodiscard]] Chroma chroma() const {
        return format.chroma.value_or(is(Codec::prores) ? Chroma::c444 : Chroma::c420);
    }
    /// How many pixels share a sample of chroma, across and down.
    [[nodiscard]] Size chroma_block() const {
        return {chroma() == Chroma::c444 ? 1 : 2, chroma() == Chroma::c420 ? 2 : 1};
    }
    /// `size` is what a player shows.
    [[nodiscard]] Size stored_size() const { return format.stored_size(size); }
    /// The most frames by which its encoder ever delivers a packet after its place in the showing order.
    [[nodiscard]] int most_delay() const { return is(Codec::h264) || is(Codec::h265) ? 2 : 0; }

    /// Throws an InputError for what the format cannot hold.
    void check() const;
    /// What the format holds only roughly, or players may refuse. Usually nothing.
    [[nodiscard]] Words caveats() const;
};

} // namespace seedreel
