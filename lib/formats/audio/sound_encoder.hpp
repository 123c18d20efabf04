#pragma once

#include "base/fraction.hpp"
#include "formats/audio/sound.hpp"
#include "formats/video/libav.hpp"

#include <vector>

namespace seedreel {

/// Encodes a stretch of a sound as one stream of a container. Past the sound's end it is silent. Failures are
/// MachineErrors.
class SoundEncoder {
public:
    /// Adds its stream, so it must come before the container's header. The
    /// times are in seconds of the sound, which must outlive this.
    SoundEncoder(Sound& sound, const Fraction& start, const Fraction& length, const Encoding& encoding,
                 AVFormatContext& container);

    /// Writes packets up to about this time in the container.
    void write_until(const Fraction& time);
    void finish();

private:
    /// Makes `waiting_` hold at least this many samples.
    void gather(std::int64_t count);
    /// Null ends the stream.
    void send(const AVFrame* frame);

    Sound& sound_;
    AVFormatContext& container_;
    AVStream* stream_;
    SoundFormat format_;
    av::CodecPointer codec_;
    /// To the stream's rate and channels, and then to the encoder's type of sample.
    av::ResamplerPointer resampler_;
    av::ResamplerPointer packer_;
    std::vector<double> waiting_;
    bool has_ended_ = false;
    /// In the stream's samples.
    std::int64_t to_skip_;
    std::int64_t total_;
    std::int64_t sent_ = 0;
};

} // namespace seedreel
