#pragma once

#include "io/decode/video_reader.hpp"

namespace seedreel {

/// The times at which some packets begin and end, in seconds.
struct TimeSpan {
    double start = HUGE_VAL;
    double end = -HUGE_VAL;

    [[nodiscard]] bool is_known() const { return start <= end; }
    [[nodiscard]] TimeSpan joined(TimeSpan other) const {
        return {std::min(start, other.start), std::max(end, other.end)};
    }
};

/// What a video's packets say of it, without being decoded. The main stream is the first video stream, or the
/// first sound stream if there is no video.
struct PacketScan {
    /// libav's name for the codec of each stream, such as "h264" or "aac".
    Words video_codecs;
    Words sound_codecs;
    /// Each different pair of profile_idc and level_idc in the first H.264 stream, in order.
    std::vector<std::pair<int, int>> h264_profiles_and_levels;
    /// The usual number of frames in a second. Gaps between frames do not count.
    std::optional<double> frame_rate;
    bool has_constant_rate = true;
    /// The main stream's times within each of the byte ranges that were read.
    std::vector<TimeSpan> spans;
    /// Whether the packets say how long they last. Otherwise a span ends where its last packet starts.
    bool has_durations = false;
    /// Whether the format has timestamps. Those of bare sound, such as ADTS, only count up from 0.
    bool has_timestamps = true;
};

/// Reads all the packets in some byte ranges, as if they were one file. The result is empty if they are in no
/// format that libav knows.
PacketScan scan_packets(const std::vector<FileStretch>& bytes);

/// Returns the frame rate of a video file or a rung, from its first packets. There is none for a folder of
/// frames, or for a file without timestamps.
std::optional<double> frame_rate_of(const VideoSource& video);

} // namespace seedreel
