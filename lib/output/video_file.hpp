#pragma once

#include "core/file.hpp"
#include "output/packet.hpp"
#include "output/video_settings.hpp"

#include <memory>

namespace seedreel {

/// What a video says about itself, in its metadata. A GIF has no place for it.
struct VideoNotes {
    /// A scene file.
    std::string recipe;
    /// Which frames it holds and how they were encoded.
    std::string encoding;
};

/// Puts packets in a container. The file takes its name at `finish`. Failures are MachineErrors.
class VideoWriter {
public:
    /// `delay` is the most frames by which a packet comes after its place in the showing order.
    VideoWriter(const Path& path, const VideoSettings& settings, const StreamHeader& header, int delay,
                const VideoNotes& notes);
    VideoWriter(const VideoWriter&) = delete;
    VideoWriter& operator=(const VideoWriter&) = delete;
    ~VideoWriter();

    void write(const Packet& packet);
    void finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Whether a file that starts so is MP4, QuickTime or WebM.
bool looks_like_video(std::string_view head);
/// Throws InputError.
VideoNotes read_video_notes(const Path& path);
/// How many whole packets can be read. Throws InputError.
std::int64_t count_video_packets(const Path& path);

} // namespace seedreel
