#pragma once

#include "output/gif_palette.hpp"
#include "output/packet.hpp"
#include "output/video_settings.hpp"

namespace seedreel {

/// Every encoder runs this many threads on every machine, since the count changes its bytes.
inline constexpr int encoder_threads = 4;

/// The name of the libav encoder that these settings would use; empty if this FFmpeg has none.
std::string encoder_name(const VideoSettings& settings);
/// Throws a MachineError if there is none, and an InputError if it will not take these settings.
void try_encoder(const VideoSettings& settings);
/// Throws a MachineError unless all of its libraries load.
std::string libav_version();

/// Encodes frames as one closed stream that starts with a key frame at time 0.
class VideoEncoder final : public Sink {
public:
    /// A GIF needs a finished `palette`, which must outlive the encoder.
    VideoEncoder(const VideoSettings& settings, PacketTaker take, GifPalette* palette = nullptr);
    ~VideoEncoder() override;

    [[nodiscard]] StreamHeader header() const;
    [[nodiscard]] bool takes_patches() const override;
    void write(const Frame& frame) override;
    void finish() override;
    /// After `finish`, begins another stream. It keeps its last frame, so the next may be a patch.
    void restart();

private:
    struct State;

    AVFrame* converted(const Frame& frame);
    void send(AVFrame* picture);

    std::unique_ptr<State> state_;
};

} // namespace seedreel
