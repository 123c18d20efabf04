#include "output/video_settings.hpp"

#include "core/error.hpp"

#include <fmt/core.h>

namespace seedreel {
namespace {

/// The usual one first.
std::vector<Codec> codecs_for(Container container) {
    switch (container) {
    case Container::mp4:
        return {Codec::h264, Codec::h265, Codec::av1};
    case Container::webm:
        return {Codec::vp9, Codec::av1};
    case Container::mov:
        return {Codec::prores, Codec::h264, Codec::h265};
    case Container::gif:
        break;
    }
    return {Codec::gif};
}

const std::string& name_of(Codec codec) { return codec_names()[static_cast<std::size_t>(codec)]; }

bool is_mpeg(Codec codec) { return codec == Codec::h264 || codec == Codec::h265; }

} // namespace

const Words& container_names() {
    static const Words names{"mp4", "webm", "mov", "gif"};
    return names;
}

const Words& codec_names() {
    static const Words names{"h264", "h265", "av1", "vp9", "prores", "gif"};
    return names;
}

const Words& preset_names() {
    static const Words names{"ultrafast", "superfast", "veryfast", "faster",  "fast",
                             "medium",    "slow",      "slower",   "veryslow"};
    return names;
}

VideoSettings VideoSettings::of(Container container, std::optional<Codec> codec) {
    VideoSettings settings;
    settings.container = container;
    settings.codec = container == Container::gif ? Codec::gif : codec.value_or(codecs_for(container).front());
    settings.crf = is_mpeg(settings.codec) ? 18 : 26;
    return settings;
}

void VideoSettings::check() const {
    const std::string& extension = container_names()[static_cast<std::size_t>(container)];
    const std::string format = fmt::format("{} in .{}", name_of(codec), extension);
    const auto codecs = codecs_for(container);
    if (std::ranges::find(codecs, codec) == codecs.end()) {
        Words names;
        std::ranges::transform(codecs, std::back_inserter(names), name_of);
        throw InputError(
            fmt::format(".{} cannot hold {}; its codecs are {}", extension, name_of(codec), one_of(names)));
    }
    if (alpha && (is_mpeg(codec) || codec == Codec::av1)) {
        refuse_alpha(format);
    }
    if (has_quality()) {
        require_even(size, format);
    }
    if (const int most = is_mpeg(codec) ? 51 : 63; has_quality() && (crf < 1 || crf > most)) {
        throw InputError(fmt::format(
            "--crf for {} is 1 to {}, not {}{}", name_of(codec), most, crf,
            crf == 0 ? "; 0 makes a lossless stream that many players refuse, so write PNG for exact frames"
                     : ""));
    }
    if (constexpr int smallest = 16; codec == Codec::h265 && size.short_side() < smallest) {
        throw InputError(fmt::format("h265 needs at least {0}x{0} pixels", smallest));
    }
    if (codec == Codec::gif && (rate > 50 || rate < Fraction(1, 600))) {
        throw InputError(
            fmt::format("GIF cannot hold {} fps: it counts delays in hundredths of a second, from 2 "
                        "(browsers slow down shorter ones) to 60000; use --fps 50, 25, 20 or 10",
                        rate.text()));
    }
}

std::string VideoSettings::caveat() const {
    const Fraction delay = 100 / rate;
    if (codec != Codec::gif || delay.is_whole()) {
        return {};
    }
    return fmt::format("GIF counts delays in hundredths of a second, so at {} fps they alternate between {} "
                       "and {}; --fps 50, 25, 20 or 10 plays evenly",
                       rate.text(), delay.floor(), delay.floor() + 1);
}

void require_even(Size size, std::string_view format) {
    if (size.width % 2 != 0 || size.height % 2 != 0) {
        const Size above{size.width + size.width % 2, size.height + size.height % 2};
        const Size below{size.width - size.width % 2, size.height - size.height % 2};
        throw InputError(fmt::format(
            "{} needs an even width and height, and {}x{} is odd; use {}{}x{}", format, size.width,
            size.height, below.area() > 0 ? fmt::format("{}x{} or ", below.width, below.height) : "",
            above.width, above.height));
    }
}

void refuse_alpha(std::string_view format) {
    throw InputError(fmt::format("{} has no alpha, and the background is transparent; write .png, .webm "
                                 "(vp9), .mov (prores), .gif or -o - --raw, or give a background",
                                 format));
}

} // namespace seedreel
