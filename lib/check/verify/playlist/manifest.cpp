#include "check/verify/playlist/manifest.hpp"

#include <fmt/format.h>

#include <charconv>
#include <map>

namespace seedreel {
namespace {

/// The seconds by which a segment's start or length may be off, besides one frame. Packagers measure by
/// decoding times or by the sound, which differ from the frames' times by a few frames or packets.
constexpr double segment_tolerance = 0.15;
/// The seconds by which the last segment or the whole presentation may be off. Its length may be that of the
/// longest track, and sound is padded at its end.
constexpr double end_tolerance = 0.5;
/// The share by which a frame rate may be off. It allows 30 for 29.97, and tells 24 from 25.
constexpr double rate_tolerance = 0.02;

/// Returns the beginnings of the RFC 6381 names that stand for one of libav's codecs, in lower case. There
/// are none for a codec that is not known here.
Words listed_names_of(const std::string& codec) {
    static const std::map<std::string, Words> names{{"h264", {"avc1", "avc3", "dva"}},
                                                    {"hevc", {"hvc1", "hev1", "dvh"}},
                                                    {"av1", {"av01", "dav1"}},
                                                    {"vp9", {"vp09", "vp9"}},
                                                    {"vp8", {"vp08", "vp8"}},
                                                    {"aac", {"mp4a.40", "mp4a.6"}},
                                                    {"mp3", {"mp4a.40.34", "mp4a.6", "mp3"}},
                                                    {"ac3", {"ac-3", "mp4a.a5"}},
                                                    {"eac3", {"ec-3", "mp4a.a6"}},
                                                    {"opus", {"opus", "mp4a.ad"}},
                                                    {"vorbis", {"vorbis"}},
                                                    {"flac", {"flac"}}};
    return names.contains(codec) ? names.at(codec) : Words();
}

/// Returns whether a name such as "avc1.64001f" promises less than an H.264 stream needs. A player that only
/// just meets the promise would choose the rung, and fail.
bool understates(std::string_view listed, std::pair<int, int> profile_and_level) {
    const std::string_view digits = listed.substr(std::min<std::size_t>(5, listed.size()));
    int code = 0;
    if (!listed.starts_with("avc") || digits.size() != 6 ||
        std::from_chars(digits.begin(), digits.end(), code, 16).ptr != digits.end()) {
        return false;
    }
    return code >> 16 < profile_and_level.first || (code & 255) < profile_and_level.second;
}

std::string avc_name(std::pair<int, int> profile_and_level) {
    return fmt::format("avc1.{:02x}00{:02x}", profile_and_level.first, profile_and_level.second);
}

/// Returns a message if the H.264 profile or level changes within one part of a playlist.
std::optional<std::string> level_change_fault(const ListedMedia& media, const PacketScan& scan) {
    const auto& found = scan.h264_profiles_and_levels;
    if (found.size() < 2) {
        return std::nullopt;
    }
    return fmt::format(
        "the H.264 profile or level of {} changes from {} to {}; a segment may be from another rung",
        in_quotes(media.name.string()), avc_name(found[0]), avc_name(found[1]));
}

std::optional<std::string> codec_fault(const ListedMedia& media, const PacketScan& scan,
                                       const std::string& codec) {
    const Words beginnings = listed_names_of(codec);
    const std::string codecs = lowered(media.codecs);
    std::string found = codec;
    for (const std::string_view entry : split(codecs, ',')) {
        const std::string_view listed = trimmed(entry);
        if (std::ranges::none_of(beginnings,
                                 [&](const std::string& name) { return listed.starts_with(name); })) {
            continue;
        }
        const auto higher =
            std::ranges::find_if(scan.h264_profiles_and_levels,
                                 [&](std::pair<int, int> each) { return understates(listed, each); });
        if (higher == scan.h264_profiles_and_levels.end()) {
            return std::nullopt;
        }
        found = "h264 of a higher profile or level, " + avc_name(*higher);
    }
    if (codecs.empty() || beginnings.empty()) {
        return std::nullopt;
    }
    return fmt::format("the playlist gives the codecs of {} as {}, but its segments hold {}",
                       in_quotes(media.name.string()), in_quotes(media.codecs), found);
}

/// Returns a message if a segment does not start or last as listed.
std::optional<std::string> segment_fault(const ScannedPart& part, std::size_t index) {
    const ListedSegment& listed = part.listed.segments[index];
    const TimeSpan span = part.span_of(index);
    if (!span.is_known()) {
        return std::nullopt;
    }
    const bool is_last = index + 1 == part.listed.segments.size();
    const double tolerance = listed.leeway + segment_tolerance + 1 / part.scan.frame_rate.value_or(HUGE_VAL);
    const std::string name =
        fmt::format("segment {} ({})", index + 1, in_quotes(listed.bytes.path.filename().string()));
    // With a variable rate, a segment's last frame is shown until the next segment starts.
    const double until_next = (is_last ? span.end : part.span_of(index + 1).start) - span.start;
    if (listed.duration && std::min(std::abs(span.end - span.start - *listed.duration),
                                    std::abs(until_next - *listed.duration)) >
                               (is_last ? std::max(tolerance, end_tolerance) : tolerance)) {
        return fmt::format("{} is listed as {:.2f} s long, but lasts {:.2f} s", name, *listed.duration,
                           span.end - span.start);
    }
    if (listed.start && std::abs(span.start - *listed.start) > tolerance) {
        return fmt::format("{} is listed as starting at {:.2f} s, but starts at {:.2f} s", name,
                           *listed.start, span.start);
    }
    return std::nullopt;
}

/// Returns a message if a part's segments are not as listed, singly or in their sum. The sum is checked only
/// if `is_whole` says that no segment is missing.
std::optional<std::string> segments_fault(const ScannedPart& part, bool is_whole) {
    Words wrong;
    double listed = 0;
    double leeway = end_tolerance;
    for (std::size_t i = 0; i < part.listed.segments.size(); ++i) {
        if (const auto fault = segment_fault(part, i)) {
            wrong.push_back(*fault);
        }
        listed += part.listed.segments[i].duration.value_or(HUGE_VAL);
        leeway += part.listed.segments[i].leeway;
    }
    if (!wrong.empty()) {
        return wrong.front() + (wrong.size() > 1 ? fmt::format("; the playlist is also wrong about {}",
                                                               counted(wrong.size() - 1, "later segment"))
                                                 : "");
    }
    const TimeSpan span = part.span();
    if (is_whole && span.is_known() && std::isfinite(listed) &&
        std::abs(span.end - span.start - listed) > leeway) {
        return fmt::format("the listed lengths of the segments from {} on add up to {:.2f} s, but their "
                           "media is {:.2f} s long",
                           in_quotes(part.listed.segments.front().bytes.path.filename().string()), listed,
                           span.end - span.start);
    }
    return std::nullopt;
}

void add_once(const std::optional<std::string>& fault, Words& faults) {
    if (fault && std::ranges::count(faults, *fault) == 0) {
        faults.push_back(*fault);
    }
}

} // namespace

TimeSpan ScannedPart::span_of(std::size_t segment) const {
    TimeSpan times = scan.spans[segment];
    times.end += times.is_known() && !scan.has_durations ? 1 / scan.frame_rate.value_or(HUGE_VAL) : 0;
    return times;
}

TimeSpan ScannedPart::span() const {
    TimeSpan whole;
    for (std::size_t segment = 0; segment < scan.spans.size(); ++segment) {
        whole = whole.joined(span_of(segment));
    }
    return whole;
}

void add_media_faults(const ListedMedia& media, std::span<const ScannedPart> parts, Words& faults) {
    std::ranges::for_each(media.faults, [&](const std::string& fault) { add_once(fault, faults); });
    for (const ScannedPart& part : parts) {
        for (const Words* codecs : {&part.scan.video_codecs, &part.scan.sound_codecs}) {
            for (const std::string& codec : *codecs) {
                add_once(codec_fault(media, part.scan, codec), faults);
            }
        }
        add_once(level_change_fault(media, part.scan), faults);
        add_once(segments_fault(part, media.missing.empty()), faults);
    }
}

void add_video_faults(const ListedRung& rung, std::span<const ScannedPart> video, Words& faults) {
    if (video.empty() || !video.front().span().is_known() || !rung.video.missing.empty()) {
        return;
    }
    // A variable rate may be listed by its mean or by its peak.
    const PacketScan& scan = video.front().scan;
    if (rung.frame_rate && scan.frame_rate && scan.has_constant_rate &&
        std::abs(*rung.frame_rate / *scan.frame_rate - 1) > rate_tolerance) {
        faults.push_back(
            fmt::format("the playlist gives the frame rate as {:.4g} fps, but the video has {:.4g} fps",
                        *rung.frame_rate, *scan.frame_rate));
    }
    if (!rung.video.time_offset) {
        return;
    }
    const TimeSpan span = video.front().span();
    if (const double skipped = *rung.video.time_offset - span.start; skipped > segment_tolerance) {
        faults.push_back(fmt::format(
            "presentationTimeOffset makes a player skip the first {:.2f} s of the video", skipped));
    } else if (const double end = span.end - *rung.video.time_offset;
               rung.duration && std::abs(*rung.duration - end) > end_tolerance) {
        faults.push_back(
            fmt::format("the manifest gives the duration as {:.2f} s, but the video ends at {:.2f} s",
                        *rung.duration, end));
    }
}

} // namespace seedreel
