#pragma once

#include "core/system/file.hpp"
#include "core/system/pending_file.hpp"
#include "io/audio/sound.hpp"
#include "io/encoder.hpp"

#include <memory>

namespace seedreel {

// No container can tell a whole file from a damaged one, so a video's tag `seedreel_checksum` does. It is
// "xxh3:" and the hash of the whole file, taken with the tag's own sixteen digits set to 0.

inline constexpr const char* checksum_key = "seedreel_checksum";
inline constexpr const char* blank_checksum = "xxh3:0000000000000000";

/// Computes the checksum of a finished video file, and writes it over the blank checksum in the file.
void fill_checksum(PendingFile& file);
/// Whether a video file still hashes to `tag`, the checksum that it stores. Throws an InputError if the file
/// cannot be read.
bool matches_checksum(const Path& path, const std::string& tag);

namespace release_1 {

// This namespace holds the code that exists only so that the first release's videos and segments can still be
// resumed.

/// The CRF that the first release recorded for ProRes, GIF and HAP, which have none. `--resume` compares it.
inline constexpr int crf_of_codecs_without_one = 26;

/// Decodes a video, and returns the number of frames before the first sign of damage. The first release wrote
/// no checksum, so its videos are checked in this way. Throws an InputError if the file cannot be opened.
std::int64_t count_clean_frames(const Path& video);

} // namespace release_1

/// The metadata that seedreel stores in a video file. A GIF has no place for it.
struct VideoMetadata {
    /// The text of the scene file that reproduces the video.
    std::string recipe;
    /// Text that says which frames the video holds and how they were encoded.
    std::string encoding;
    /// The revision of seedreel that wrote the video, which tells which corrections the video has.
    int revision = 0;
};

/// Writes encoded video and sound into a container file. The file gets its final name only at `finish`.
/// Failures are MachineErrors.
class VideoWriter {
public:
    /// Starts the file, and writes its header. `delay` is the most frames by which a packet comes later in
    /// decoding order than in presentation order. If `sound` is null, the video has no sound track.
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

/// Whether a file that begins with the bytes `head` is MP4, QuickTime or Matroska.
bool looks_like_video(std::string_view head);
/// Reads seedreel's tags from an MP4, QuickTime or Matroska file. Throws an InputError if it cannot be
/// opened.
VideoMetadata read_video_metadata(const Path& path);
/// Whether a video file is undamaged. It must match its checksum or, if it has none, decode cleanly to
/// `frames` frames. Throws an InputError if it cannot be opened.
bool is_whole_video(const Path& path, std::int64_t frames);

} // namespace seedreel
