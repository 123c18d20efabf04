#pragma once

#include "check/compare/tolerance.hpp"
#include "io/decode/video_reader.hpp"

namespace seedreel {

/// Measures the difference between pairs of video frames, plane by plane, and upright as a player shows them.
///
/// If their formats differ, both frames are converted to a format that keeps what either has: the greater
/// depth, the finer chroma, and any colour or alpha. But RGB is converted to the other frame's YCbCr, and
/// full range to the other's limited range, as an encoder would have done.
class FrameComparer {
public:
    explicit FrameComparer(Tolerance tolerance) : tolerance_(std::move(tolerance)) {}

    /// Compares two frames. Both must have a picture, of the same size when upright. The result's counts are
    /// of samples, not pixels.
    Measures measure(const VideoFrame& expected, const VideoFrame& actual);

private:
    /// The planes of one frame in the common format: three for colour, of which grey uses only the first, and
    /// then alpha.
    using FramePlanes = std::array<ImageOf<float>, 4>;
    static constexpr std::size_t alpha = 3;

    /// Reads a frame into `planes`, upright and in the format in which the two frames are compared. `colors`
    /// is the frame's picture, already converted to that format's colour model.
    void read_planes(const VideoFrame& frame, const DecodedFrame& colors, FramePlanes& planes) const;
    [[nodiscard]] Size block_of(std::size_t plane) const;
    /// Copies the expected samples over the actual ones wherever both frames are fully transparent, so that
    /// those samples count as equal.
    void excuse_clear_samples(std::size_t plane);
    /// Sets a plane's ignored samples to the same neutral value in both frames, and returns how many there
    /// are.
    std::int64_t blank_ignored(std::size_t plane);
    [[nodiscard]] float neutral(std::size_t plane) const;
    [[nodiscard]] std::string loss() const;

    Tolerance tolerance_;
    SampleFormat format_;
    /// The planes of the two frames. They are members so that their memory is reused from frame to frame.
    FramePlanes expected_;
    FramePlanes actual_;
};

} // namespace seedreel
