#pragma once

#include "io/decode/video_reader.hpp"

namespace seedreel {

/// One sound track that a playlist keeps apart from the video.
struct SoundRendition {
    /// The rendition's name in messages.
    std::string name;
    std::vector<MediaPart> parts;
};

/// One video to judge: a file, a folder of frames, or a rung of a playlist's bitrate ladder. The members
/// after `video` are only for a rung.
struct Rung {
    VideoSource video;
    // NOLINTBEGIN(readability-redundant-member-init): may be left out of literals
    std::vector<SoundRendition> sounds = {};
    /// What the playlist says that is untrue of its media, or that breaks its standard, as messages.
    Words manifest_faults = {};
    /// A message if the playlist lacks the mark that it is complete, and otherwise an empty string.
    std::string missing_end_message = {};
    // NOLINTEND(readability-redundant-member-init)
    /// The frame size that the playlist gives. It can be checked only once a frame is decoded.
    std::optional<Size> listed_size = std::nullopt;

    /// Returns the paths of all the files that are read.
    [[nodiscard]] std::vector<Path> files() const;
    /// Returns a message if the playlist's frame size is not the one that a frame is stored or shown at.
    [[nodiscard]] std::optional<std::string> size_fault(const VideoFrame& frame) const;
};

/// Returns the videos that a path stands for: one for each rung of an HLS or DASH playlist, or else just the
/// path itself. Throws an InputError for a bad playlist.
std::vector<Rung> rungs_at(const Path& path);

} // namespace seedreel
