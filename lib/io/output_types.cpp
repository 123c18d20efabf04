#include "io/output_types.hpp"

#include "io/image/exr.hpp"
#include "io/image/jpeg.hpp"
#include "io/image/png_writer.hpp"
#include "io/video/raw_encoders.hpp"
#include "io/video/video_encoder.hpp"

namespace seedreel {

std::span<const OutputType> output_types() {
    using enum Codec;
    // Each container has its index at the front, so that a player can start before it has the whole file.
    const std::pair<std::string, std::string> quicktime{"movflags",
                                                        "+faststart+use_metadata_tags+write_colr"};
    // clang-format off
    static const std::vector<OutputType> types{
        {.name = "png", .storage = Storage::frame_files, .make_encoder = make_png_encoder, .has_alpha = true,
         .passes = {Pass::color, Pass::id}, .with_recipe = png_with_recipe},
        {.name = "jpg", .storage = Storage::frame_files, .make_encoder = make_jpeg_encoder,
         .with_recipe = jpeg_with_recipe},
        {.name = "exr", .storage = Storage::frame_files, .make_encoder = make_exr_encoder, .has_alpha = true,
         .passes = {Pass::depth, Pass::normal}},
        {.name = "mp4", .storage = Storage::segments, .make_encoder = make_video_encoder,
         .codecs = {h264, h265, av1}, .sound_encoder = "aac", .muxer = "mp4", .muxer_options = {quicktime}},
        {.name = "webm", .storage = Storage::segments, .make_encoder = make_video_encoder,
         .codecs = {vp9, av1}, .sound_encoder = "libopus", .muxer = "webm", .muxer_options = {{"cues_to_front", "1"}}},
        {.name = "mov", .storage = Storage::segments, .make_encoder = make_video_encoder,
         .codecs = {prores, h264, h265, hap}, .sound_encoder = "pcm_s24le", .muxer = "mov",
         .muxer_options = {quicktime}},
        {.name = "mkv", .storage = Storage::segments, .make_encoder = make_video_encoder,
         .codecs = {h264, h265, av1, vp9, prores}, .sound_encoder = "libopus", .muxer = "matroska",
         .muxer_options = {{"cues_to_front", "1"}}},
        {.name = "ts", .storage = Storage::single_file, .make_encoder = make_video_encoder,
         .codecs = {h264, h265}, .sound_encoder = "aac", .muxer = "mpegts"},
        {.name = "y4m", .storage = Storage::single_file, .make_encoder = make_y4m_encoder, .is_y4m = true},
        {.name = "wav", .storage = Storage::sound_file, .make_encoder = nullptr, .passes = {},
         .sound_encoder = "pcm_s16le", .muxer = "wav"},
        {.name = "gif", .storage = Storage::single_file, .make_encoder = make_video_encoder,
         .codecs = {gif}, .muxer = "gif", .preview_frames = 24},
        {.name = "YUV4MPEG2", .storage = Storage::standard_output, .make_encoder = make_y4m_encoder,
         .is_y4m = true},
        {.name = "RGBA", .storage = Storage::standard_output, .make_encoder = make_rgba_encoder, .has_alpha = true},
    };
    // clang-format on
    return types;
}

const OutputType* find_output_type(std::string_view name) {
    const auto found = std::ranges::find(output_types(), name == "jpeg" ? "jpg" : name, &OutputType::name);
    return found != output_types().end() ? &*found : nullptr;
}

} // namespace seedreel
