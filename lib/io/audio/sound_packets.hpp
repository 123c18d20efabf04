#pragma once

#include "core/system/file.hpp"
#include "io/video/splice.hpp"

#include <vector>

namespace seedreel {

/// The byte ranges of an MP3 file that hold frames of sound. Files that were joined, tagged or padded have
/// other bytes between and after their frames, which libav would take for frames and fail on.
struct Mp3Frames {
    struct Stretch {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
    };

    explicit Mp3Frames(const Path& path);

    /// The byte range of each unbroken run of frames. The first range starts at byte 0, so that libav can
    /// read the tag there.
    std::vector<Stretch> stretches;
    /// The length in bytes of the longest gap between two frames of one recording that holds no tag. Such a
    /// gap may be harmless junk, or may have replaced sound.
    std::uint64_t longest_gap = 0;
    /// The length of the file's first frame, in bytes.
    std::uint64_t frame_length = 0;
};

/// Reads the packets of a file's first sound track, and the length that the container declares for it.
/// Failures are InputErrors that name the path.
class SoundPackets {
public:
    explicit SoundPackets(const Path& path);
    SoundPackets(const SoundPackets&) = delete;
    SoundPackets& operator=(const SoundPackets&) = delete;

    [[nodiscard]] const AVStream& stream() const { return *stream_; }
    /// Returns a tag of the file, or else of the track, where Ogg keeps them. The result is empty if neither
    /// has it.
    [[nodiscard]] std::string tag(const char* name) const;
    /// Reads the track's next packet. Returns libav's status: 0, AVERROR_EOF or another error.
    int read(AVPacket& packet);

    /// Returns the length in seconds that the file declares, or 0 if it declares none. The result is right
    /// only after a packet has been read.
    [[nodiscard]] double declared_length() const;
    /// Returns the sound's length in samples at `rate`, without the padding that the encoder added to its
    /// last frame. Returns nothing unless the file is an MP4 or QuickTime file that gives this length.
    [[nodiscard]] std::optional<std::int64_t> end_before_padding(int rate) const;
    /// Whether sound is missing from the file, given that all its packets decoded to `seconds` of sound.
    /// `has_stray_end` says that the last packets could not be decoded.
    [[nodiscard]] bool lacks_sound(double seconds, int rate, bool has_stray_end) const;

private:
    void open(const Path& path, AVIOContext* bytes);
    /// Opens an MP3 file again, so that libav sees only its leading tag and its frames.
    void hide_stray_bytes(const Path& path);
    [[nodiscard]] bool is(std::string_view demuxer) const;

    std::optional<Mp3Frames> mp3_;
    std::unique_ptr<Splice> splice_;
    av::ReaderPointer input_;
    AVStream* stream_ = nullptr;
    bool declares_length_ = true;
    /// The time of the first packet, in the stream's time base.
    std::optional<std::int64_t> start_;
    /// For an MP3 file, the total duration of the packets read so far, in the stream's time base.
    std::int64_t packed_length_ = 0;
};

} // namespace seedreel
