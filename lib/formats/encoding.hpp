#pragma once

#include "base/fraction.hpp"
#include "formats/output_types.hpp"
#include "image/image.hpp"
#include "image/pass.hpp"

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

    [[nodiscard]] bool has_codec() const { return !type->codecs.empty(); }
    /// Whether CRF and preset mean anything.
    [[nodiscard]] bool has_quality() const { return has_codec() && traits_of(codec).highest_crf > 0; }
    /// Throws an InputError for what the format cannot hold.
    void check() const;
    /// What the format holds only roughly, or players may refuse. Usually nothing.
    [[nodiscard]] Words caveats() const;
};

} // namespace seedreel
