#pragma once

#include "io/audio/sound.hpp"
#include "io/video/libav.hpp"

namespace seedreel {

inline SoundFormat sound_format_of(const AVFrame& frame) {
    const AVChannelLayout& layout = frame.ch_layout;
    const bool names_speakers = layout.nb_channels > 2 && layout.order == AV_CHANNEL_ORDER_NATIVE;
    return {frame.sample_rate, layout.nb_channels, names_speakers ? layout.u.mask : 0};
}

inline AVChannelLayout layout_of(SoundFormat format) {
    AVChannelLayout layout{};
    av::av_channel_layout_default(&layout, format.channels);
    if (format.speakers != 0) {
        av::av_channel_layout_from_mask(&layout, format.speakers);
    }
    return layout;
}

/// Returns a libswresample context that converts sound from one rate, channel layout and sample type to
/// another.
inline av::ResamplerPointer make_resampler(SoundFormat from, AVSampleFormat from_type, SoundFormat to,
                                           AVSampleFormat to_type) {
    std::array layouts{layout_of(from), layout_of(to)};
    SwrContext* context = nullptr;
    constexpr std::string_view failure = "cannot convert the sound";
    av::check(av::swr_alloc_set_opts2(&context, &layouts[1], to_type, to.rate, layouts.data(), from_type,
                                      from.rate, 0, nullptr),
              failure);
    av::ResamplerPointer resampler(context);
    // A mix of several channels must not clip.
    av::av_opt_set_int(context, "rematrix_maxval", 1, 0);
    const int status = av::swr_init(context);
    if (status < 0 && from.speakers != 0) {
        // libswresample cannot mix an asymmetric set of speakers, so assume the default set instead.
        return make_resampler({from.rate, from.channels}, from_type, to, to_type);
    }
    av::check(status, failure);
    return resampler;
}

/// Converts `count` samples of each channel, and appends the result to `output` as interleaved doubles with
/// `channels` channels. A null `input` flushes the samples that the resampler still holds.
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
