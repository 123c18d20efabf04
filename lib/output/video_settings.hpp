#pragma once

#include "core/fraction.hpp"
#include "core/image.hpp"
#include "core/text.hpp"

namespace seedreel {

enum class Container : std::uint8_t { mp4, webm, mov, gif };
enum class Codec : std::uint8_t { h264, h265, av1, vp9, prores, gif };

/// In the order of the enumerations. A container's name is its extension.
const Words& container_names();
const Words& codec_names();
/// x264's, fastest first. Other encoders get their nearest speed.
const Words& preset_names();

/// All that decides a video's bytes, besides its frames.
struct VideoSettings {
    Container container = Container::mp4;
    Codec codec = Codec::h264;
    int crf = 18;
    /// Its place in `preset_names()`.
    std::size_t preset = 2;
    Size size;
    Fraction rate;
    bool alpha = false;

    /// With the container's usual codec, or `codec`, and that codec's usual CRF.
    static VideoSettings of(Container container, std::optional<Codec> codec);

    /// Whether CRF and preset mean anything to the codec.
    [[nodiscard]] bool has_quality() const { return codec != Codec::prores && codec != Codec::gif; }
    /// Whether its frames are 4:2:0 with no alpha.
    [[nodiscard]] bool is_plain_yuv() const {
        return codec != Codec::prores && codec != Codec::gif && !alpha;
    }
    /// Throws an InputError for what the format cannot hold.
    void check() const;
    /// What the format holds only roughly; usually empty.
    [[nodiscard]] std::string caveat() const;
};

/// Throws an InputError that gives the nearest sizes which `format` can hold.
void require_even(Size size, std::string_view format);
[[noreturn]] void refuse_alpha(std::string_view format);

} // namespace seedreel
