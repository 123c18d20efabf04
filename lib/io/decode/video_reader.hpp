#pragma once

#include "core/image/image.hpp"
#include "core/system/file.hpp"
#include "io/audio/sound.hpp"
#include "io/decode/decoded_frame.hpp"

#include <functional>

namespace seedreel {

struct VideoFrame {
    /// The frame's pixels. They are absent if the frame is a file in a folder, and could not be decoded.
    std::optional<DecodedFrame> picture;
    /// The frame's presentation time in seconds, if the file gives one.
    std::optional<double> time;
    /// The resolution of the file's timestamps, in seconds.
    double tick = 0;
    /// The shape in which the file asks a player to show each pixel, as its width over its height.
    double pixel_aspect = 1;
    /// The rotation or mirroring that the file asks a player to apply, to the nearest quarter turn.
    Orientation display;
    /// The sine of the angle by which the file's rotation differs from the nearest quarter turn.
    double tilt = 0;
    /// The number of pixels that the container asks a player to hide at each side.
    Rect crop = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
    Interlace interlace = Interlace::progressive;
    /// The H.273 code of the YCbCr matrix that the container declares. `picture` has the matrix that the
    /// codec declares, if it declares one.
    int containers_matrix = ColorTags::unspecified;
};

/// A callback that receives a block of decoded samples with their channels interleaved, and the time of the
/// first sample in seconds.
using SoundListener = std::function<void(std::span<const double> samples, double time, SoundFormat format)>;

/// Segments of a streaming playlist that are read as if they were one file.
struct MediaPart {
    std::vector<FileStretch> bytes;
    /// The seconds that a player adds to the part's timestamps.
    double offset = 0;
};

/// What a VideoReader reads: a file, a folder of frames, or one rung (rendition) of a streaming playlist.
struct VideoSource {
    /// The path of the file or the folder. For a playlist's rung, it is only a name for messages.
    Path path;
    // NOLINTBEGIN(readability-redundant-member-init): may be left out of literals
    /// The parts of a rung, in order. A new one begins wherever the header changes or the timestamps jump.
    std::vector<MediaPart> parts = {};
    /// A message for each file that the playlist lists, but that is missing or too short.
    Words missing = {};
    // NOLINTEND(readability-redundant-member-init)

    [[nodiscard]] bool is_rung() const { return !parts.empty() || !missing.empty(); }
};

struct VideoReaderOptions {
    int threads = 1;
    /// The index of the video track to read, from 0.
    int track = 0;
    /// The colour system to assume for frames that have no colour tags.
    ColorSystem assumed = ColorSystem::bt709;
    /// Receives the video's sound as it is decoded. If it is null, the sound is not decoded.
    SoundListener listener = nullptr;
    /// The limit on a frame's width and height, in pixels. A larger frame is an InputError.
    int longest_side = max_side;
};

/// Reads any program's video or folder of frames once, in presentation order. It records corrupt data and
/// reads on past it.
class VideoReader {
public:
    struct Damage {
        /// The number of frames that were read before the damage. It is empty for a playlist's missing file.
        std::optional<std::int64_t> position;
        bool is_cut = false;
        std::string message;
    };

    VideoReader() = default;
    VideoReader(const VideoReader&) = delete;
    VideoReader& operator=(const VideoReader&) = delete;
    virtual ~VideoReader() = default;

    /// Returns the next frame, or nothing at the end of the video. Throws an InputError for a frame that is
    /// past the size limit.
    virtual std::optional<VideoFrame> next() = 0;
    /// Returns the number of video tracks that have been found in the file so far.
    [[nodiscard]] virtual int video_tracks() const { return 1; }
    /// Returns the places where the part that has been read is corrupt or cut short, up to the first 100.
    [[nodiscard]] const std::vector<Damage>& damage() const { return damage_; }

protected:
    void note(Damage found) {
        if (constexpr std::size_t most = 100; damage_.size() < most) {
            damage_.push_back(std::move(found));
        }
    }

private:
    std::vector<Damage> damage_;
};

/// Opens a reader for any local video that libav decodes. The file cannot make libav open another file or the
/// network. Throws an InputError if the file is not a video, unless that is because it was cut short.
std::unique_ptr<VideoReader> open_video_file(const Path& path, const VideoReaderOptions& options);
/// Opens a reader for one part of a rung, which is called `name` in messages. It ignores the part's offset.
std::unique_ptr<VideoReader> open_video_part(const Path& name, const MediaPart& part,
                                             const VideoReaderOptions& options);
/// Opens a reader that plays the parts of a rung one after another.
std::unique_ptr<VideoReader> open_rung(const VideoSource& rung, const VideoReaderOptions& options);

/// Decodes the parts of a playlist's sound rendition. Returns false if any of it cannot be decoded.
bool decode_sound_parts(std::span<const MediaPart> parts, const SoundListener& listener);

/// Opens a reader for a video, a still image or a folder of images. A folder's images are read in the order
/// of the numbers in their names. Throws an InputError if the source is none of these.
std::unique_ptr<VideoReader> open_video_reader(const VideoSource& place, const VideoReaderOptions& options);

/// Decodes a still image with libav, which is how `read_image` reads BMP, TIFF, Netpbm and DPX. Throws an
/// InputError if the file is damaged or cut short.
Picture read_still_with_libav(const Path& path);

/// Whether a file's name has the extension of a still image, and does not begin with a dot.
bool is_picture_name(const Path& path);

} // namespace seedreel
