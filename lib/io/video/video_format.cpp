#include "io/video/video_format.hpp"

#include "core/base/math.hpp"
#include "core/base/random.hpp"
#include "core/params/fields.hpp"

#include <fmt/format.h>
#include <map>

namespace seedreel {

std::span<const CodecTraits> codecs() {
    // Every standard's top level holds 8192x4352 pixels.
    constexpr double top_frame = 8192 * 4352;
    // clang-format off
    static const std::vector<CodecTraits> all{
        {.name = "h264", .encoders = {"libx264"}, .has_fields = true, .usual_crf = 18, .highest_crf = 51,
         .top_level = {top_frame, 120 * top_frame}, .memory_per_pixel = 130},
        {.name = "h265", .encoders = {"libx265"}, .smallest_side = 16, .usual_crf = 18,
         .highest_crf = 51, .top_level = {top_frame, 120 * top_frame}, .memory_per_pixel = 200},
        {.name = "av1", .encoders = {"libsvtav1", "libaom-av1"}, .usual_crf = 26,
         .highest_crf = 63, .top_level = {top_frame, 120 * top_frame}, .memory_per_pixel = 280},
        {.name = "vp9", .encoders = {"libvpx-vp9"}, .has_alpha = true, .usual_crf = 26,
         .highest_crf = 63, .top_level = {top_frame, 132 * top_frame}, .memory_per_pixel = 200},
        {.name = "prores", .encoders = {"prores_ks"}, .has_alpha = true, .has_fields = true, .memory_per_pixel = 60},
        {.name = "gif", .encoders = {"gif"}, .has_alpha = true, .memory_per_pixel = 30},
        {.name = "hap", .encoders = {"hap"}, .has_alpha = true, .block_side = 4, .memory_per_pixel = 20},
    };
    // clang-format on
    return all;
}

Words codec_names() {
    Words names;
    for (const CodecTraits& codec : codecs()) {
        names.push_back(codec.name);
    }
    return names;
}

const Words& preset_names() {
    static const Words names{"ultrafast", "superfast", "veryfast", "faster",  "fast",
                             "medium",    "slow",      "slower",   "veryslow"};
    return names;
}

namespace {

Field codec_field(Codec& codec) {
    Field field = field::choice(codec, codec_names());
    field.read = [&codec](const Value& value) { codec = read_codec(value); };
    return field;
}

/// Returns a field for an integer that must be one of the `allowed` values.
Field among(int& member, const std::vector<int>& allowed) {
    Words names;
    for (const int each : allowed) {
        names.push_back(std::to_string(each));
    }
    Field field = field::integer(member, allowed.front(), allowed.back());
    field.range = replaced(one_of(names), "\"", "");
    field.read = [&member, allowed, range = field.range](const Value& value) {
        const std::int64_t number = read_integer(value, INT32_MIN, INT32_MAX);
        if (std::ranges::count(allowed, number) == 0) {
            throw InputError(fmt::format("expected {}, not {}", range, number));
        }
        member = static_cast<int>(number);
    };
    return field;
}

Field aspect_field(Fraction& aspect) {
    return {
        R"(a ratio from 1/4 to 4, such as "4/3")", Value::Table{{"type", Value::List{"string", "number"}}},
        [&aspect](const Value& value) {
            const auto* text = value.as<std::string>();
            Diagnostics ignored;
            // Codecs store each term in 16 bits.
            if (!attempt(ignored, {},
                         [&] {
                             aspect = read_rate(text != nullptr ? Value(replaced(*text, ":", "/")) : value);
                         }) ||
                aspect > 4 || aspect < Fraction(1, 4) ||
                std::max(aspect.numerator(), aspect.denominator()) > UINT16_MAX) {
                throw InputError(fmt::format(
                    R"(expected a ratio from 1/4 to 4, such as "4/3", with terms up to 65535, not {})",
                    shown(value)));
            }
        },
        [&aspect] { return aspect.text(); }};
}

} // namespace

const Words& color_system_names() {
    static const Words names{"bt709", "bt601-525", "bt601-625", "display-p3", "bt2020", "pq", "hlg"};
    return names;
}

ColorTags tags_of(ColorSystem system) {
    // Display P3 has BT.709's transfer function here, as it has in phones' videos.
    constexpr std::array<ColorTags, 7> all{
        {{}, {6, 6, 6}, {5, 6, 5}, {12, 1, 1}, {9, 14, 9}, {9, ColorTags::pq, 9}, {9, ColorTags::hlg, 9}}};
    return all[static_cast<std::size_t>(system)];
}

Keys VideoFormat::keys() {
    const auto one_of_numbers = [](const std::vector<int>& allowed) {
        return [allowed](int& member) { return among(member, allowed); };
    };
    const auto chroma_field = [](Chroma& member) {
        return field::choice(member, {"4:2:0", "4:2:2", "4:4:4"});
    };
    Keys all{
        {"codec", field::automatic(codec, codec_field),
         "The video codec; --codec overrides this key, and auto follows the file's extension"},
        {"depth", field::automatic(depth, one_of_numbers({8, 10})),
         "The bit depth; auto is 10 for HDR and ProRes, and otherwise 8"},
        {"chroma", field::automatic(chroma, chroma_field),
         "The chroma subsampling; auto is 4:4:4 for ProRes, and otherwise 4:2:0"},
        {"range", field::choice(range, {"limited", "full"}),
         "Whether 8-bit luma runs from 16 to 235, or from 0 to 255"},
        {"color", field::choice(color, color_system_names()),
         "The colour space that the video is converted to and tagged with"},
        {"rotate", among(rotate, {0, 90, 180, 270}),
         "The degrees clockwise by which a player must turn the stored picture"},
        {"pixel_aspect", aspect_field(pixel_aspect), "A stored pixel's width over its height"},
        {"interlace", field::choice(interlace, {"none", "tff", "bff"}),
         "Stores two fields, the top or the bottom one first; the second is drawn half a frame later"},
        {"timing", field::choice(timing, {"constant", "variable"}),
         "The frame timing; variable drops frames in a seeded pattern, as a screen recorder does"},
        {"channels", field::automatic(channels, one_of_numbers({1, 2, 6})),
         "The sound's channels; auto is the track's own, up to 2"},
    };
    for (Key& key : all) {
        key.field.why_fixed = "it is one value for the whole video";
    }
    return all;
}

Field VideoFormat::field() {
    return field::omitted_when(field::table("video", [this] { return keys(); }),
                               [this] { return *this == VideoFormat(); });
}

Orientation VideoFormat::storing_turn() const {
    return {rotate == 90 || rotate == 180, rotate >= 180, rotate % 180 != 0};
}

Size VideoFormat::stored_size(Size shown) const {
    Size size = storing_turn().of(shown);
    if (pixel_aspect != 1) {
        size.width = 2 * std::max(static_cast<int>((size.width / pixel_aspect / 2).round()), 1);
    }
    return size;
}

Codec read_codec(const Value& value) {
    const std::map<std::string, std::string> aliases{{"hevc", "h265"}, {"x265", "h265"}, {"libx265", "h265"},
                                                     {"avc", "h264"},  {"x264", "h264"}, {"libx264", "h264"}};
    const std::string word = replaced(lowered(read_text(value)), ".", "");
    return static_cast<Codec>(read_choice(aliases.contains(word) ? aliases.at(word) : word, codec_names()));
}

bool is_left_out(std::int64_t position, std::int64_t count, std::int64_t seed) {
    // The frames at either end stay, so that the video keeps its length in every container.
    constexpr std::int64_t kept_at_ends = 3;
    constexpr int stretch = 6;
    constexpr std::int64_t timing_stream = -25;
    if (position < kept_at_ends || position >= count - kept_at_ends) {
        return false;
    }
    Random random = Random(static_cast<std::uint64_t>(seed)).fork(timing_stream).fork(position / stretch);
    // The second group of six frames always has a gap, so that even a short video has one.
    const bool has_gap = random.chance(0.45) || position / stretch == 1;
    return has_gap && position % stretch > 0 && position % stretch <= 1 + random.below(4);
}

} // namespace seedreel
