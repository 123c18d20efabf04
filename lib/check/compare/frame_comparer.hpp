#pragma once

#include "check/compare/tolerance.hpp"
#include "io/decode/video_reader.hpp"

namespace seedreel {

/// Measures pairs of frames plane by plane, upright as a player shows them.
///
/// Where their formats differ, both are brought to one that keeps what either has: the greater depth, the
/// finer chroma, and any colour or alpha. But RGB is converted to the other's YCbCr, and full range to the
/// other's limited, as an encoder would have done.
class FrameComparer {
public:
    explicit FrameComparer(Tolerance tolerance) : tolerance_(std::move(tolerance)) {}

    /// Both have a picture, of one size when upright. The measures count samples.
    Measures measure(const VideoFrame& expected, const VideoFrame& actual);

private:
    /// Of one frame, in the common format: three of colour, of which grey uses one, and then alpha.
    using FramePlanes = std::array<ImageOf<float>, 4>;
    static constexpr std::size_t alpha = 3;

    /// `colors` has the frame's colours in a layout that suits the common format.
    void read_planes(const VideoFrame& frame, const DecodedFrame& colors, FramePlanes& planes) const;
    [[nodiscard]] Size block_of(std::size_t plane) const;
    /// Makes the actual samples the expected ones where both frames are clear.
    void excuse_clear_samples(std::size_t plane);
    /// Makes the ignored samples grey and opaque in both, and returns how many there are.
    std::int64_t blank_ignored(std::size_t plane);
    [[nodiscard]] float neutral(std::size_t plane) const;
    [[nodiscard]] std::string loss() const;

    Tolerance tolerance_;
    SampleFormat format_;
    /// They keep their memory from frame to frame.
    FramePlanes expected_;
    FramePlanes actual_;
};

} // namespace seedreel
