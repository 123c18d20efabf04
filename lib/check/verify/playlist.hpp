#pragma once

// HLS and DASH playlists are read here and not by libav, which would open any file or address that they name.

#include "io/decode/video_reader.hpp"

namespace seedreel {

/// The videos that a path stands for: each rung of a playlist, or else just itself. Throws InputError.
std::vector<VideoSource> videos_at(const Path& path);

/// Finds the files that a playlist names. They must be plain files in or under its folder.
class PlaylistFolder {
public:
    explicit PlaylistFolder(const Path& playlist)
        : playlist_(playlist), top_(resolved(folder_of(playlist))) {}

    /// The file that a relative URI names from the file `from`. Throws an InputError for one outside the
    /// folder.
    [[nodiscard]] Path find(const Path& from, std::string_view uri) const;
    /// Adds a segment to `segments`, or if it is not there to the rung's missing ones. Without a length it is
    /// the whole file.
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

/// A playlist's text, which may be at most 16 MiB. Throws InputError.
std::string read_playlist(const Path& path);

std::vector<VideoSource> hls_rungs(PlaylistFolder& folder);
std::vector<VideoSource> dash_rungs(PlaylistFolder& folder);

} // namespace seedreel
