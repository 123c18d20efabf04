// Reads HTTP Live Streaming (HLS) playlists, as RFC 8216 describes them.

#include "check/verify/playlist/listing.hpp"
#include "core/params/units.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

namespace seedreel {
namespace {

using HlsAttributes = std::map<std::string, std::string>;

/// Parses the attribute list of a line such as `#TAG:A=1,B="x,y"`.
HlsAttributes attributes_in(std::string_view line) {
    HlsAttributes found;
    std::string name;
    std::string word;
    bool is_quoted = false;
    for (const char letter : std::string(line.substr(line.find(':') + 1)) + ',') {
        if (letter == '"') {
            is_quoted = !is_quoted;
        } else if (letter == '=' && !is_quoted) {
            name = trimmed(std::exchange(word, {}));
        } else if (letter == ',' && !is_quoted) {
            found[name] = std::exchange(word, {});
        } else {
            word += letter;
        }
    }
    return found;
}

Words playlist_lines(const Path& playlist) {
    Words lines;
    const std::string text = read_playlist(playlist);
    for (const std::string_view line : split(text, '\n')) {
        if (!trimmed(line).empty()) {
            lines.emplace_back(trimmed(line));
        }
    }
    if (lines.empty() || !lines.front().starts_with("#EXTM3U")) {
        throw InputError(playlist.string(), "this is not an HLS playlist: it does not begin with #EXTM3U");
    }
    return lines;
}

/// Reads one media playlist, a line at a time.
class MediaPlaylist {
public:
    MediaPlaylist(PlaylistFolder& folder, const Path& path) : folder_(folder), media_{path} {
        if (std::error_code error; !std::filesystem::exists(path, error)) {
            media_.missing.push_back(fmt::format("the playlist {} is missing", name()));
            has_end_ = true;
            return;
        }
        for (const std::string& line : playlist_lines(path)) {
            read(line);
        }
        check_durations();
    }

    /// Returns the playlist's segments. If it has no end, and `missing_end_message` is empty, a message is
    /// put there.
    [[nodiscard]] ListedMedia media(const std::string& codecs, std::string& missing_end_message) const {
        if (!has_end_ && missing_end_message.empty()) {
            missing_end_message =
                fmt::format("{} has no EXT-X-ENDLIST, so a player takes it for a live stream", name());
        }
        ListedMedia media = media_;
        media.codecs = codecs;
        return media;
    }

private:
    [[nodiscard]] std::string name() const { return in_quotes(media_.name.string()); }

    void read(const std::string& line) {
        const std::string_view tag = split(line, ':').front();
        const std::string value = line.substr(std::min(tag.size() + 1, line.size()));
        if (tag == "#EXT-X-KEY" && attributes_in(line)["METHOD"] != "NONE") {
            folder_.refuse("this stream's segments are encrypted; package the test without a key");
        } else if (tag == "#EXT-X-MAP") {
            header_ = bytes_of(attributes_in(line)["URI"], attributes_in(line)["BYTERANGE"]);
            begins_part_ = true;
        } else if (tag == "#EXT-X-DISCONTINUITY") {
            begins_part_ = is_discontinuous_ = true;
        } else if (tag == "#EXT-X-BYTERANGE") {
            range_ = value;
        } else if (tag == "#EXTINF") {
            duration_ = split(value, ',').front();
        } else if (tag == "#EXT-X-TARGETDURATION") {
            target_duration_ = leading_number(value);
        } else if (tag == "#EXT-X-ENDLIST") {
            has_end_ = true;
        } else if (!line.starts_with('#')) {
            add_segment(line);
        }
    }

    /// A range is "LENGTH@START", or a length alone if it follows on from the last.
    std::optional<FileStretch> bytes_of(std::string_view uri, std::string_view range) {
        const auto parts = split(range, '@');
        const auto number = [&](std::size_t index) {
            return static_cast<std::uint64_t>(
                located(media_.name.string(), [&] { return read_integer(parts[index], 0, INT64_MAX / 4); }));
        };
        const auto length = range.empty() ? std::nullopt : std::optional(number(0));
        const std::uint64_t start = range.empty() ? 0 : (parts.size() > 1 ? number(1) : next_start_);
        next_start_ = start + length.value_or(0);
        return folder_.bytes_of(folder_.find(media_.name, uri), start, length, media_);
    }

    void add_segment(std::string_view uri) {
        const std::string duration = std::exchange(duration_, {});
        const auto bytes = bytes_of(uri, std::exchange(range_, {}));
        if (!bytes) {
            return;
        }
        if (std::exchange(begins_part_, false)) {
            media_.parts.push_back({header_, {}, std::exchange(is_discontinuous_, false)});
        }
        // Before version 3, a duration was rounded to whole seconds.
        media_.parts.back().segments.push_back(
            {*bytes, leading_number(duration), is_digits(trimmed(duration)) ? 0.5 : 0, std::nullopt});
    }

    /// Applies sections 4.3.2.1 and 4.3.3.1 of the RFC.
    void check_durations() {
        double longest = 0;
        bool lacks_duration = false;
        for (const ListedPart& part : media_.parts) {
            for (const ListedSegment& segment : part.segments) {
                longest = std::max(longest, segment.duration.value_or(0));
                lacks_duration = lacks_duration || !segment.duration;
            }
        }
        if (lacks_duration) {
            media_.faults.push_back(name() + " lists a segment without an EXTINF duration");
        }
        if (!target_duration_) {
            media_.faults.push_back(name() + " has no EXT-X-TARGETDURATION");
        } else if (longest > *target_duration_ + 0.5) {
            media_.faults.push_back(
                fmt::format("{} gives a target duration of {:g} s, but lists a segment of {:g} s", name(),
                            *target_duration_, longest));
        }
    }

    PlaylistFolder& folder_;
    ListedMedia media_;
    std::optional<double> target_duration_;
    bool has_end_ = false;
    /// The members below hold what the tags so far say of the next segment.
    std::optional<FileStretch> header_;
    std::string duration_;
    std::string range_;
    std::uint64_t next_start_ = 0;
    bool begins_part_ = true;
    bool is_discontinuous_ = false;
};

/// Returns whether an HLS variant is audio only: it gives no resolution, and all the codecs that it lists are
/// for audio.
bool is_sound_alone(HlsAttributes variant) {
    const auto is_sound = [](std::string_view codec) {
        return std::ranges::any_of(std::array{"mp4a", "ac-3", "ec-3", "opus", "flac"}, [&](const char* name) {
            return lowered(trimmed(codec)).starts_with(name);
        });
    };
    return !variant.contains("RESOLUTION") && variant.contains("CODECS") &&
           std::ranges::all_of(split(variant["CODECS"], ','), is_sound);
}

/// Reads a variant's media playlist, and those of the sound renditions in its group.
ListedRung variant_rung(PlaylistFolder& folder, const std::string& uri, HlsAttributes variant,
                        std::span<HlsAttributes> renditions) {
    ListedRung rung;
    const auto media_at = [&](const std::string& place) {
        return MediaPlaylist(folder, folder.find(folder.playlist(), place))
            .media(variant["CODECS"], rung.missing_end_message);
    };
    rung.is_sound_alone = is_sound_alone(variant);
    rung.video = media_at(uri);
    bool has_its_group = variant["AUDIO"].empty();
    for (HlsAttributes& rendition : renditions) {
        if (rendition["TYPE"] != "AUDIO" || rendition["GROUP-ID"] != variant["AUDIO"]) {
            continue;
        }
        has_its_group = true;
        // A rendition with no URI is the sound within the variant's own segments.
        if (!rendition["URI"].empty()) {
            rung.sounds.push_back(media_at(rendition["URI"]));
        }
    }
    if (!has_its_group) {
        rung.video.faults.push_back(
            fmt::format("the variant {} names the audio group {}, but no EXT-X-MEDIA tag defines it",
                        in_quotes(uri), in_quotes(variant["AUDIO"])));
    }
    if (const auto sides = split(variant["RESOLUTION"], 'x'); sides.size() == 2) {
        rung.size = {round_to_int(leading_number(sides[0]).value_or(0)),
                     round_to_int(leading_number(sides[1]).value_or(0))};
    }
    rung.frame_rate = leading_number(variant["FRAME-RATE"]);
    return rung;
}

} // namespace

std::vector<ListedRung> hls_rungs(PlaylistFolder& folder) {
    const Words lines = playlist_lines(folder.playlist());
    std::vector<HlsAttributes> renditions;
    for (const std::string& line : lines) {
        if (line.starts_with("#EXT-X-MEDIA:")) {
            renditions.push_back(attributes_in(line));
        }
    }
    std::vector<ListedRung> rungs;
    std::optional<HlsAttributes> variant;
    for (const std::string& line : lines) {
        if (line.starts_with("#EXT-X-STREAM-INF:")) {
            variant = attributes_in(line);
        } else if (variant && !line.starts_with('#')) {
            rungs.push_back(variant_rung(folder, line, *variant, renditions));
        }
    }
    if (!variant) {
        ListedRung& only = rungs.emplace_back();
        only.video = MediaPlaylist(folder, folder.playlist()).media("", only.missing_end_message);
    }
    return rungs;
}

} // namespace seedreel
