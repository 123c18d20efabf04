#include "formats/codecs.hpp"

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

} // namespace seedreel
