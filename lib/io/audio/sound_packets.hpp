#pragma once

#include "core/system/file.hpp"
#include "io/video/splice.hpp"

#include <vector>

namespace seedreel {

/// Where the sound lies in an MP3 file. Files that were joined, tagged or padded have other bytes between and
/// after their frames, which libav would take for frames and fail on.
struct Mp3Frames {
    struct Stretch {
        std::uint64_t start = 0;
        std::uint64_t end = 0;
    };

    explicit Mp3Frames(const Path& path);

    /// Runs of frames. The first begins with the file, since libav reads the tag there.
    std::vector<Stretch> stretches;
    /// The most bytes in a row, between two frames of one recording, that are neither frames nor tags. They
    /// may be stray, or stand where sound was.
    std::uint64_t longest_gap = 0;
    /// The bytes of the first frame.
    std::uint64_t frame_length = 0;
};

/// The packets of a file's first sound track, and what its container says of their length. Failures are
/// InputErrors at the path.
class SoundPackets {
public:
    explicit SoundPackets(const Path& path);
    SoundPackets(const SoundPackets&) = delete;
    SoundPackets& operator=(const SoundPackets&) = delete;

    [[nodiscard]] const AVStream& stream() const { return *stream_; }
    /// libav's status: 0, AVERROR_EOF or an error.
    int read(AVPacket& packet);

    /// In seconds, once a packet has been read; 0 if the file does not say.
    [[nodiscard]] double declared_length() const;
    /// Where the sound ends, in samples, if the encoder filled its last frame up and the container says so.
    [[nodiscard]] std::optional<std::int64_t> end_before_padding(int rate) const;
    /// Whether the sound is shorter than the file says, now that all packets have given this many seconds.
    /// `has_stray_end` says that the last of them could not be decoded.
    [[nodiscard]] bool lacks_sound(double seconds, int rate, bool has_stray_end) const;

private:
    void open(const Path& path, AVIOContext* bytes);
    /// Opens the file again, with all but its frames hidden.
    void hide_stray_bytes(const Path& path);
    [[nodiscard]] bool is(std::string_view demuxer) const;

    std::optional<Mp3Frames> mp3_;
    std::unique_ptr<Splice> splice_;
    av::ReaderPointer input_;
    AVStream* stream_ = nullptr;
    bool declares_length_ = true;
    /// In the stream's time base: the first packet's time, and the sum of all packets' lengths.
    std::optional<std::int64_t> start_;
    std::int64_t packed_length_ = 0;
};

} // namespace seedreel
