#pragma once

#include "formats/audio/soundtrack.hpp"
#include "formats/encoder.hpp"
#include "system/file.hpp"

#include <memory>

namespace seedreel {

/// What a video says about itself, in its metadata. A GIF has no place for it.
struct VideoMetadata {
    /// A scene file.
    std::string recipe;
    /// Which frames it holds and how they were encoded.
    std::string encoding;
    /// The revision of the program that made it, which tells which corrections it has.
    int revision = 0;
};

/// Puts packets and sound in a container. The file takes its name at `finish`. Failures are MachineErrors.
class VideoWriter {
public:
    /// `delay` is the most frames by which a packet comes after its place in the showing order. A video with
    /// no `sound` is silent.
    VideoWriter(const Path& path, const Encoding& encoding, const StreamHeader& header, int delay,
                const VideoMetadata& metadata, std::shared_ptr<SoundEncoder> sound = nullptr);
    VideoWriter(const VideoWriter&) = delete;
    VideoWriter& operator=(const VideoWriter&) = delete;
    ~VideoWriter();

    void write(const Packet& packet);
    void finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Whether a file that starts so is MP4, QuickTime or Matroska.
bool looks_like_video(std::string_view head);
/// Throws InputError.
VideoMetadata read_video_metadata(const Path& path);
/// Whether the file is undamaged: by its checksum, or if it has none by decoding to `frames` frames. Throws
/// InputError.
bool is_whole_video(const Path& path, std::int64_t frames);

} // namespace seedreel
