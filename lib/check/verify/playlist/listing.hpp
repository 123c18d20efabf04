#pragma once

// What an HLS or DASH playlist says, before any of its media is read. Playlists are read here and not by
// libav, which would open any file or address that they name.

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/image/image.hpp"
#include "core/system/file.hpp"

namespace seedreel {

struct ListedSegment {
    FileStretch bytes;
    /// The segment's length in seconds, if the playlist gives one.
    std::optional<double> duration;
    /// By how many seconds the standard lets `duration` be off, because it is rounded or is only nominal.
    double leeway = 0;
    /// The media's timestamp at which the segment starts, in seconds, if the playlist gives one.
    std::optional<double> start;
};

/// Consecutive segments that share a header and a timeline.
struct ListedPart {
    std::optional<FileStretch> header;
    std::vector<ListedSegment> segments;
    /// Whether the timestamps may jump at the start of this part.
    bool is_discontinuous = false;
};

/// One HLS media playlist, or one DASH representation.
struct ListedMedia {
    /// The path of the media playlist, or the manifest's path with "#" and the representation's id.
    Path name;
    // NOLINTBEGIN(readability-redundant-member-init): may be left out of literals
    std::vector<ListedPart> parts = {};
    /// A message for each file that is listed, but that is missing or too short.
    Words missing = {};
    /// The codecs that may be in the media, as RFC 6381 writes them. The text is empty if none is given.
    std::string codecs = {};
    /// The ways in which the list breaks its standard's rules, as messages.
    Words faults = {};
    // NOLINTEND(readability-redundant-member-init)
    /// The timestamp that is shown at the start of the presentation, in seconds. Only DASH gives one.
    std::optional<double> time_offset = std::nullopt;
};

/// One video rendition, with all the sound renditions that may be played with it.
struct ListedRung {
    ListedMedia video;
    std::vector<ListedMedia> sounds;
    std::optional<Size> size;
    std::optional<double> frame_rate;
    /// The length of the whole presentation in seconds, if the playlist gives one.
    std::optional<double> duration;
    /// A message if the playlist lacks the mark that it is complete, and otherwise an empty string.
    std::string missing_end_message;
    /// Whether the playlist says that this is a variant with sound and no video.
    bool is_sound_alone = false;
};

/// Finds the files that a playlist names. They must be plain files in or under its folder.
class PlaylistFolder {
public:
    explicit PlaylistFolder(const Path& playlist)
        : playlist_(playlist), top_(resolved(folder_of(playlist))) {}

    /// Resolves a relative URI that appears in the file `from`. Throws an InputError if the result is outside
    /// the playlist's folder, or is not a plain file.
    [[nodiscard]] Path find(const Path& from, std::string_view uri) const;
    /// Returns a byte range of a file. Without a length, the range runs to the end of the file. If the file
    /// is missing or too short, a message is added to `media.missing` and there is no result.
    std::optional<FileStretch> bytes_of(const Path& file, std::uint64_t start,
                                        std::optional<std::uint64_t> length, ListedMedia& media);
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

/// Returns the number at the start of a playlist's text, or nothing if there is none.
std::optional<double> leading_number(std::string_view text);

std::vector<ListedRung> hls_rungs(PlaylistFolder& folder);
std::vector<ListedRung> dash_rungs(PlaylistFolder& folder);

} // namespace seedreel
