#pragma once

#include "core/image/image.hpp"
#include "core/system/file.hpp"
#include "io/audio/sound.hpp"
#include "io/decode/decoded_frame.hpp"

#include <functional>

namespace seedreel {

struct VideoFrame {
    /// Nothing for a file of a folder that cannot be decoded.
    std::optional<DecodedFrame> picture;
    /// In seconds, where the file says; and the smallest step that its times can take.
    std::optional<double> time;
    double tick = 0;
    /// What the file asks a player to do: a pixel's width over its height, and a turn.
    double pixel_aspect = 1;
    Orientation display;
    /// The sine of any angle by which that turn misses a quarter.
    double tilt = 0;
    /// How many pixels the container asks to be hidden at each side.
    Rect crop = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
    Interlace interlace = Interlace::progressive;
    /// The container's tag for the matrix. The picture has the codec's, if that has one.
    int containers_matrix = ColorTags::unspecified;
};

/// Is given a sound's samples, with their channels interleaved, and the time of the first.
using SoundListener = std::function<void(std::span<const double> samples, double time, SoundFormat format)>;

/// A file or a folder; or one rung of a playlist, whose segments are read as if they were one file.
struct VideoSource {
    /// For a rung, only its name.
    Path path;
    // NOLINTBEGIN(readability-redundant-member-init): may be left out of literals
    std::vector<FileStretch> segments = {};
    /// If the rung's sound is in segments of its own.
    std::vector<FileStretch> sound_segments = {};
    /// Segments that the playlist names and that are not there.
    Words missing = {};
    // NOLINTEND(readability-redundant-member-init)
};

struct VideoReaderOptions {
    int threads = 1;
    /// Which video track, from 0.
    int track = 0;
    /// How to read colours that have no tags.
    ColorSystem assumed = ColorSystem::bt709;
    /// The sound is decoded only for a listener.
    SoundListener listener = nullptr;
    /// A frame with a longer side than this is refused.
    int longest_side = max_side;
};

/// Anyone's video or folder of frames, read once in the order of showing. It reads on past damage.
class VideoReader {
public:
    struct Damage {
        /// How many frames came before it.
        std::int64_t position = 0;
        bool is_cut = false;
        std::string message;
    };

    VideoReader() = default;
    VideoReader(const VideoReader&) = delete;
    VideoReader& operator=(const VideoReader&) = delete;
    virtual ~VideoReader() = default;

    /// Nothing at the end. Throws an InputError for a frame that is past the size limit.
    virtual std::optional<VideoFrame> next() = 0;
    /// How many it has, as far as it has been read.
    [[nodiscard]] virtual int video_tracks() const { return 1; }
    /// The first few places, of those that have been read.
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

/// Any local file that libav decodes. It cannot lead to another file or to the network. Throws an InputError
/// if it is no video, unless that is because it was cut short.
std::unique_ptr<VideoReader> open_video_file(const VideoSource& place, const VideoReaderOptions& options);

/// The same, or a folder's pictures in the order of the numbers in their names.
std::unique_ptr<VideoReader> open_video_reader(const VideoSource& place, const VideoReaderOptions& options);

/// The decoder that `read_image` uses for BMP, TIFF, Netpbm and DPX. Throws an InputError if the file is not
/// whole.
Picture read_still_with_libav(const Path& path);

/// Whether the name is that of a still picture, and not hidden.
bool is_picture_name(const Path& path);

} // namespace seedreel
