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

/// Fills in the blank checksum of a finished file.
void fill_checksum(PendingFile& file);
/// Whether a file is as it was when it got this tag. Throws InputError.
bool matches_checksum(const Path& path, const std::string& tag);

} // namespace seedreel

namespace seedreel::release_1 {

// All that exists only so that the first release's videos and segments can still be resumed.

/// It stored this CRF even for ProRes, GIF and HAP, and `--resume` compares it.
inline constexpr int crf_of_codecs_without_one = 26;

/// It wrote no checksum, so its videos are decoded instead. Gives the number of frames before the first sign
/// of damage. Throws InputError.
std::int64_t count_clean_frames(const Path& video);

} // namespace seedreel::release_1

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
