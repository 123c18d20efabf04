// Puts the media that a playlist lists on one timeline, as a player does.

#include "check/verify/playlist/rung.hpp"

#include "check/verify/playlist/manifest.hpp"
#include "core/params/units.hpp"
#include "io/audio/id3.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// Returns a segment's bytes without the ID3 tag that begins packed audio. Not every demuxer skips one that
/// comes between two frames.
FileStretch without_id3_tag(const ListedSegment& segment) {
    FileStretch bytes = segment.bytes;
    FileBytes file(bytes.path);
    bytes.start = std::min(bytes.start + id3_length(file, bytes.start), bytes.end);
    return bytes;
}

std::vector<FileStretch> bytes_of(const ListedPart& part) {
    std::vector<FileStretch> bytes;
    if (part.header) {
        bytes.push_back(*part.header);
    }
    std::ranges::transform(part.segments, std::back_inserter(bytes), without_id3_tag);
    return bytes;
}

/// Returns the time in the ID3 tag that begins a segment of packed audio (RFC 8216, section 3.4).
std::optional<double> packed_audio_time(const FileStretch& segment) {
    const std::string owner = std::string("com.apple.streaming.transportStreamTimestamp") + '\0';
    const std::string head = FileBytes(segment.path).text(segment.start, 4096);
    const std::size_t at = head.starts_with("ID3") ? head.find(owner) : std::string::npos;
    constexpr double ticks_a_second = 90'000;
    return at == std::string::npos
               ? std::nullopt
               : std::optional(static_cast<double>(big_endian(head.substr(at + owner.size(), 8))) /
                               ticks_a_second);
}

std::vector<ScannedPart> scanned(const ListedMedia& media) {
    std::vector<ScannedPart> parts;
    for (const ListedPart& part : media.parts) {
        PacketScan scan = scan_packets(bytes_of(part));
        scan.spans.erase(scan.spans.begin(), scan.spans.begin() + (part.header ? 1 : 0));
        parts.push_back({part, std::move(scan)});
    }
    return parts;
}

/// How a player maps the timestamps between two discontinuities onto its timeline. All renditions share it.
struct TimestampMapping {
    /// The seconds that are added to the timestamps.
    double offset = 0;
    /// The first frame's timestamp.
    double start = 0;
};

/// Returns the mapping for each stretch of a video between discontinuities. Each follows on from the last
/// frame of the one before.
std::vector<TimestampMapping> mappings_of(std::span<const ScannedPart> video) {
    std::vector<TimestampMapping> all;
    double end = 0;
    for (const ScannedPart& part : video) {
        const TimeSpan span = part.span().is_known() ? part.span() : TimeSpan{0, 0};
        if (all.empty() || part.listed.is_discontinuous) {
            all.push_back({all.empty() ? 0 : end - span.start, span.start});
        }
        end = span.end + all.back().offset;
    }
    return all.empty() ? std::vector<TimestampMapping>(1) : all;
}

std::vector<MediaPart> on_timeline(const ListedMedia& media, std::span<const ScannedPart> parts,
                                   std::span<const TimestampMapping> mappings) {
    std::vector<MediaPart> placed;
    std::size_t index = 0;
    for (const auto& [listed, scan] : parts) {
        index += listed.is_discontinuous && !placed.empty() && index + 1 < mappings.size() ? 1U : 0U;
        const auto [offset, video_start] = mappings[index];
        // Packed audio has no timestamps, so its ID3 tag gives its start. Without a tag, it starts with the
        // video.
        const double start =
            scan.has_timestamps ? 0 : packed_audio_time(listed.segments.front().bytes).value_or(video_start);
        placed.push_back({bytes_of(listed), offset + start - media.time_offset.value_or(0)});
    }
    return placed;
}

Rung make_rung(const ListedRung& listed, std::span<const ScannedPart> video) {
    const std::vector<TimestampMapping> mappings = mappings_of(video);
    Rung rung{{listed.video.name, on_timeline(listed.video, video, mappings), listed.video.missing}};
    rung.missing_end_message = listed.missing_end_message;
    rung.listed_size = listed.size;
    add_media_faults(listed.video, video, rung.manifest_faults);
    add_video_faults(listed, video, rung.manifest_faults);
    for (const ListedMedia& sound : listed.sounds) {
        const std::vector<ScannedPart> parts = scanned(sound);
        const std::string name = sound.name.lexically_proximate(listed.video.name.parent_path());
        rung.sounds.push_back({name, on_timeline(sound, parts, mappings)});
        std::ranges::copy(sound.missing, std::back_inserter(rung.video.missing));
        add_media_faults(sound, parts, rung.manifest_faults);
    }
    return rung;
}

} // namespace

std::vector<Path> Rung::files() const {
    std::vector<Path> paths{video.path};
    const auto add = [&paths](const MediaPart& part) {
        std::ranges::transform(part.bytes, std::back_inserter(paths), &FileStretch::path);
    };
    std::ranges::for_each(video.parts, add);
    for (const SoundRendition& sound : sounds) {
        std::ranges::for_each(sound.parts, add);
    }
    return paths;
}

std::optional<std::string> Rung::size_fault(const VideoFrame& frame) const {
    const Size stored = frame.picture->size();
    const Size shown{round_to_int(stored.width * frame.pixel_aspect), stored.height};
    const auto is_listed = [this](Size size) {
        // Packagers round a width that follows from the pixels' shape in different ways.
        return std::abs(size.width - listed_size->width) <= 2 &&
               std::abs(size.height - listed_size->height) <= 2;
    };
    if (!listed_size || std::ranges::any_of(std::array{stored, shown, frame.display.of(shown)}, is_listed)) {
        return std::nullopt;
    }
    return fmt::format("the playlist gives the size as {}, but the frames are {}", size_text(*listed_size),
                       size_text(stored));
}

std::vector<Rung> rungs_at(const Path& path) {
    const std::string extension = extension_of(path);
    if (std::error_code error;
        (extension != "m3u8" && extension != "mpd") || !std::filesystem::is_regular_file(path, error)) {
        return {{{path}}};
    }
    PlaylistFolder folder(path);
    std::vector<std::pair<ListedRung, std::vector<ScannedPart>>> videos;
    std::vector<ListedMedia> sounds_alone;
    for (ListedRung& listed : extension == "mpd" ? dash_rungs(folder) : hls_rungs(folder)) {
        std::vector<ScannedPart> parts = scanned(listed.video);
        const bool is_sound = parts.empty()
                                  ? listed.is_sound_alone
                                  : parts[0].scan.video_codecs.empty() && !parts[0].scan.sound_codecs.empty();
        if (is_sound) {
            sounds_alone.push_back(std::move(listed.video));
        } else {
            videos.emplace_back(std::move(listed), std::move(parts));
        }
    }
    const auto is_empty = [](const auto& video) {
        return video.second.empty() && video.first.video.missing.empty();
    };
    if (videos.empty() || std::ranges::any_of(videos, is_empty)) {
        folder.refuse("this playlist, or one of its rungs, names no video");
    }
    // A variant with sound alone is judged beside the first rung, unless some rung has that rendition anyway.
    for (ListedMedia& sound : sounds_alone) {
        if (std::ranges::none_of(videos, [&](const auto& video) {
                return std::ranges::count(video.first.sounds, sound.name, &ListedMedia::name) > 0;
            })) {
            videos.front().first.sounds.push_back(std::move(sound));
        }
    }
    std::vector<Rung> rungs;
    rungs.reserve(videos.size());
    for (const auto& [listed, parts] : videos) {
        rungs.push_back(make_rung(listed, parts));
    }
    return rungs;
}

} // namespace seedreel
