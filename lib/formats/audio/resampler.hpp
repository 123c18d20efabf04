#pragma once

#include "formats/audio/sound.hpp"
#include "formats/video/libav.hpp"

namespace seedreel {

/// Converts between two kinds of samples with libswresample. Channels have FFmpeg's usual layout for their
/// count.
inline av::ResamplerPointer make_resampler(SoundFormat from, AVSampleFormat from_type, SoundFormat to,
                                           AVSampleFormat to_type) {
    std::array<AVChannelLayout, 2> layouts{};
    av::av_channel_layout_default(layouts.data(), from.channels);
    av::av_channel_layout_default(&layouts[1], to.channels);
    SwrContext* context = nullptr;
    constexpr std::string_view failure = "cannot convert the sound";
    av::check(av::swr_alloc_set_opts2(&context, &layouts[1], to_type, to.rate, layouts.data(), from_type,
                                      from.rate, 0, nullptr),
              failure);
    av::ResamplerPointer resampler(context);
    // A mix of several channels must not clip.
    av::av_opt_set_int(context, "rematrix_maxval", 1, 0);
    av::check(av::swr_init(context), failure);
    return resampler;
}

/// Appends the result, as interleaved doubles. A null `input` gives what the resampler has held back.
inline void resample(SwrContext& resampler, const std::uint8_t** input, int count, int channels,
                     std::vector<double>& output) {
    const int room = av::swr_get_out_samples(&resampler, count);
    const std::size_t start = output.size();
    output.resize(start + static_cast<std::size_t>(room * channels));
    auto* target = reinterpret_cast<std::uint8_t*>(output.data() + start);
    const int made = av::swr_convert(&resampler, &target, room, input, count);
    av::check(made, "cannot convert the sound");
    output.resize(start + static_cast<std::size_t>(made * channels));
}

} // namespace seedreel
