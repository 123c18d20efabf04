// Reads HTTP Live Streaming (HLS) playlists, as RFC 8216 describes them.

#include "check/verify/playlist.hpp"
#include "core/params/units.hpp"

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
        throw InputError(playlist.string(), "this is no HLS playlist: it does not begin with #EXTM3U");
    }
    return lines;
}

/// Adds the segments of one media playlist.
void add_media(PlaylistFolder& folder, const Path& playlist, std::vector<FileStretch>& segments,
               VideoSource& rung) {
    if (std::error_code error; !std::filesystem::exists(playlist, error)) {
        rung.missing.push_back(playlist);
        return;
    }
    // A range is "LENGTH@START", or a length alone if it follows on from the last.
    std::uint64_t next_start = 0;
    const auto add = [&](std::string_view uri, std::string_view range) {
        const auto parts = split(range, '@');
        const auto number = [&](std::size_t index) {
            return static_cast<std::uint64_t>(
                located(playlist.string(), [&] { return read_integer(parts[index], 0, INT64_MAX / 4); }));
        };
        const auto length = range.empty() ? std::nullopt : std::optional(number(0));
        const std::uint64_t start = range.empty() ? 0 : (parts.size() > 1 ? number(1) : next_start);
        folder.add(folder.find(playlist, uri), start, length, segments, rung);
        next_start = start + length.value_or(0);
    };
    std::string range;
    for (const std::string& line : playlist_lines(playlist)) {
        if (line.starts_with("#EXT-X-KEY:") && attributes_in(line)["METHOD"] != "NONE") {
            folder.refuse("its segments are encrypted; package the test without a key");
        } else if (line.starts_with("#EXT-X-MAP:")) {
            add(attributes_in(line)["URI"], attributes_in(line)["BYTERANGE"]);
        } else if (line.starts_with("#EXT-X-BYTERANGE:")) {
            range = line.substr(line.find(':') + 1);
        } else if (!line.starts_with('#')) {
            add(line, std::exchange(range, {}));
        }
    }
}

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

} // namespace

std::vector<VideoSource> hls_rungs(PlaylistFolder& folder) {
    const Path& top = folder.playlist();
    const Words lines = playlist_lines(top);
    // `sounds` maps each audio group to the playlist of its default rendition, or else of its first.
    std::map<std::string, std::string> sounds;
    for (const std::string& line : lines) {
        if (HlsAttributes media = line.starts_with("#EXT-X-MEDIA:") ? attributes_in(line) : HlsAttributes();
            media["TYPE"] == "AUDIO" && (media["DEFAULT"] == "YES" || !sounds.contains(media["GROUP-ID"]))) {
            sounds[media["GROUP-ID"]] = media["URI"];
        }
    }
    std::vector<VideoSource> rungs;
    std::optional<HlsAttributes> variant;
    bool is_master = false;
    for (const std::string& line : lines) {
        if (line.starts_with("#EXT-X-STREAM-INF:")) {
            variant = attributes_in(line);
            is_master = true;
        } else if (variant && !line.starts_with('#') && !is_sound_alone(*variant)) {
            VideoSource& rung = rungs.emplace_back(VideoSource{folder.find(top, line)});
            add_media(folder, rung.path, rung.segments, rung);
            if (const std::string& sound = sounds[(*variant)["AUDIO"]]; !sound.empty()) {
                add_media(folder, folder.find(top, sound), rung.sound_segments, rung);
            }
        }
    }
    if (!is_master) {
        VideoSource& only = rungs.emplace_back(VideoSource{top});
        add_media(folder, top, only.segments, only);
    }
    return rungs;
}

} // namespace seedreel
