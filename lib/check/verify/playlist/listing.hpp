#pragma once

// HLS and DASH playlists are read here and not by libav, which would open any file or address that they name.

#include "io/decode/video_reader.hpp"

namespace seedreel {

/// Returns the videos that a path stands for: one for each rung of an HLS or DASH playlist's bitrate ladder,
/// or else just the path itself. Throws an InputError for a bad playlist.
std::vector<VideoSource> videos_at(const Path& path);

/// Finds the files that a playlist names. They must be plain files in or under its folder.
class PlaylistFolder {
public:
    explicit PlaylistFolder(const Path& playlist)
        : playlist_(playlist), top_(resolved(folder_of(playlist))) {}

    /// Resolves a relative URI that appears in the file `from`. Throws an InputError if the result is outside
    /// the playlist's folder, or is not a plain file.
    [[nodiscard]] Path find(const Path& from, std::string_view uri) const;
    /// Adds a byte range of a file to `segments`. If the file is missing or too short, it is added to
    /// `rung.missing` instead. Without a length, the range runs to the end of the file.
    void add(const Path& file, std::uint64_t start, std::optional<std::uint64_t> length,
             std::vector<FileStretch>& segments, VideoSource& rung);
    [[noreturn]] void refuse(const std::string& reason) const {
        throw InputError(playlist_.string(), reason);
    }

    [[nodiscard]] const Path& playlist() const { return playlist_; }

private:
    Path playlist_;
    Path top_;
    std::size_t segments_ = 0;
};

/// Returns a playlist's text. Throws an InputError if it cannot be read or is larger than 16 MiB.
std::string read_playlist(const Path& path);

std::vector<VideoSource> hls_rungs(PlaylistFolder& folder);
std::vector<VideoSource> dash_rungs(PlaylistFolder& folder);

} // namespace seedreel
