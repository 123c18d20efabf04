#include "io/encoding.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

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

void check_codec(const Encoding& encoding) {
    const CodecTraits& codec = traits_of(encoding.codec);
    if (std::ranges::count(encoding.type->codecs, encoding.codec) == 0) {
        Words names;
        for (const Codec each : encoding.type->codecs) {
            names.push_back(traits_of(each).name);
        }
        throw InputError(fmt::format(".{} cannot hold {}; its codecs are {}", encoding.type->name, codec.name,
                                     one_of(names)));
    }
    if (encoding.has_quality() && (encoding.crf < 1 || encoding.crf > codec.highest_crf)) {
        throw InputError(fmt::format(
            "--crf for {} is 1 to {}, not {}{}", codec.name, codec.highest_crf, encoding.crf,
            encoding.crf == 0
                ? "; 0 makes a lossless stream that many players refuse, so write PNG for exact frames"
                : ""));
    }
    if (encoding.stored_size().short_side() < codec.smallest_side) {
        throw InputError(fmt::format("{0} needs at least {1}x{1} pixels", codec.name, codec.smallest_side));
    }
    if (const auto [width, height] = encoding.size;
        width % codec.block_side + height % codec.block_side > 0) {
        const auto rounded = [&codec](int side) {
            return (side + codec.block_side - 1) / codec.block_side * codec.block_side;
        };
        throw InputError(fmt::format("{} needs sides that are multiples of {}; use {}x{}", codec.name,
                                     codec.block_side, rounded(width), rounded(height)));
    }
    if (encoding.codec == Codec::gif && (encoding.rate > 50 || encoding.rate < Fraction(1, 600))) {
        throw InputError(
            fmt::format("GIF cannot hold {} fps: it counts delays in hundredths of a second, from 2 "
                        "(browsers slow down shorter ones) to 60000; use --fps 50, 25, 20 or 10",
                        encoding.rate.text()));
    }
}

/// Returns the end of an error message that names a setting in the table [video] which the output cannot
/// hold, and what to use instead. Returns an empty string if the output can hold all the settings.
std::string obstacle_to_format(const Encoding& encoding) {
    const VideoFormat& format = encoding.format;
    const OutputType& type = *encoding.type;
    VideoFormat picture_keys = format;
    picture_keys.codec.reset();
    picture_keys.channels.reset();
    const bool has_fields = format.interlace != Interlace::progressive;
    const bool is_usual_yuv = encoding.depth() == 8 && encoding.chroma() == Chroma::c420;
    const std::array<std::pair<bool, const char*>, 10> rules{{
        {encoding.is_rgb() && picture_keys != VideoFormat(),
         "video's keys for the picture, since it is plain RGB; use another codec"},
        {format.rotate != 0 && !type.is_quicktime(), "video.rotate; write .mp4 or .mov"},
        {type.is_y4m && tags_of(format.color).is_hdr(),
         "HDR, since it has no tags; write .mp4, .mov, .mkv or .ts"},
        {type.is_y4m && format.timing == Timing::variable,
         "variable timing, since it has no timestamps; write .mp4 or .mkv"},
        {encoding.is(Codec::prores) && (encoding.depth() == 8 || encoding.chroma() == Chroma::c420),
         "8 bits or 4:2:0; leave video.depth and video.chroma out, or use h264"},
        {encoding.is(Codec::prores) && format.range == SampleRange::full, "full range; use h264"},
        {encoding.alpha &&
             (encoding.is(Codec::vp9) ? !is_usual_yuv
                                      : encoding.is(Codec::prores) && encoding.chroma() != Chroma::c444),
         "alpha with this video.depth, video.chroma or video.color; use prores in 4:4:4"},
        {has_fields && encoding.has_codec() && !traits_of(encoding.codec).has_fields,
         "video.interlace; use h264, prores or .y4m"},
        {has_fields && format.rotate != 0,
         "video.interlace with video.rotate, since the fields would be columns or change places"},
        {has_fields && encoding.size.height % (2 * encoding.chroma_block().height) != 0,
         "fields at this height; use a multiple of 4"},
    }};
    const auto* broken = std::ranges::find(rules, true, &std::pair<bool, const char*>::first);
    return broken != rules.end() ? broken->second : "";
}

} // namespace

void Encoding::check() const {
    if (!type->has_pictures()) {
        return;
    }
    if (has_codec()) {
        check_codec(*this);
    }
    const std::string name =
        has_codec() ? fmt::format("{} in .{}", traits_of(codec).name, type->name) : type->name;
    if (alpha && !(has_codec() ? traits_of(codec).has_alpha : type->has_alpha)) {
        throw InputError(fmt::format("{} has no alpha, and the background is transparent; write .png, .webm "
                                     "(vp9), .mov (prores), .gif or -o - --raw, or give a background",
                                     name));
    }
    if (const std::string obstacle = obstacle_to_format(*this); !obstacle.empty()) {
        throw InputError(fmt::format("{} cannot hold {}", name, obstacle));
    }
    if (stored_size().width > max_side) {
        throw InputError(
            fmt::format("with this video.pixel_aspect, the stored width is past the limit of {}", max_side));
    }
    if (const Size stored = stored_size();
        type->is_video_or_sound() && !is_rgb() &&
        stored.width % chroma_block().width + stored.height % chroma_block().height > 0) {
        require_even(size, name);
    }
}

Words Encoding::caveats() const {
    Words found;
    if (const Fraction shown = stored_size().width * format.pixel_aspect;
        type->has_pictures() && shown.round() != format.storing_turn().of(size).width) {
        found.push_back(
            fmt::format("the stored width is rounded to {}, so a player shows that side as {} pixels",
                        stored_size().width, shown.round()));
    }
    if (!has_codec()) {
        return found;
    }
    if (const Fraction delay = 100 / rate; codec == Codec::gif && !delay.is_whole()) {
        found.push_back(
            fmt::format("GIF counts delays in hundredths of a second, so at {} fps they alternate "
                        "between {} and {}; --fps 50, 25, 20 or 10 plays evenly",
                        rate.text(), delay.floor(), delay.floor() + 1));
    }
    // Encoders pad a frame to whole blocks.
    const auto pixels =
        static_cast<double>(Size{(size.width + 15) / 16 * 16, (size.height + 15) / 16 * 16}.area());
    if (const LevelLimits& top = traits_of(codec).top_level;
        top.frame > 0 && (pixels > top.frame || rate.times(pixels) > top.second)) {
        found.push_back(
            fmt::format("{}x{} at {} fps is past every level of {}, so many players will refuse it; "
                        "the highest level holds about 8192x4352 at 120 fps",
                        size.width, size.height, rate.text(), traits_of(codec).name));
    }
    return found;
}

} // namespace seedreel
