#include "io/decode/packet_scan.hpp"

#include "core/base/quantile.hpp"
#include "core/system/interrupt.hpp"
#include "io/decode/stream_decoder.hpp"
#include "io/video/splice.hpp"

#include <numeric>

namespace seedreel {
namespace {

/// The number of frames from which the rate is measured. With timestamps in milliseconds, they are enough to
/// tell 29.97 from 30.
constexpr std::size_t frames_for_rate = 600;

void measure_rate(std::vector<double> times, PacketScan& scan) {
    std::ranges::sort(times);
    std::vector<double> gaps;
    for (std::size_t i = 1; i < times.size(); ++i) {
        if (times[i] > times[i - 1]) {
            gaps.push_back(times[i] - times[i - 1]);
        }
    }
    if (gaps.empty()) {
        return;
    }
    // The gaps near the median differ from it only by rounding, which their mean undoes.
    const std::size_t unusual = std::erase_if(
        gaps, [median = quantile(gaps, 0.5)](double gap) { return std::abs(gap / median - 1) > 0.35; });
    // The last few packets that were read may lack frames that are shown between them.
    scan.has_constant_rate = unusual <= (times.size() == frames_for_rate ? 2U : 0U);
    scan.frame_rate = static_cast<double>(gaps.size()) / std::accumulate(gaps.begin(), gaps.end(), 0.0);
}

/// Reads the profile and the level from an avcC record, or from a sequence parameter set in Annex B's form.
std::optional<std::pair<int, int>> h264_profile_in(const AVCodecParameters& codec, const AVPacket& packet) {
    if (codec.extradata_size >= 4 && codec.extradata[0] == 1) {
        return std::pair{codec.extradata[1], codec.extradata[3]};
    }
    const std::span bytes(packet.data, static_cast<std::size_t>(packet.size));
    for (std::size_t i = 0; i + 6 < bytes.size(); ++i) {
        const unsigned type =
            bytes[i] == 0 && bytes[i + 1] == 0 && bytes[i + 2] == 1 ? bytes[i + 3] & 31U : 0U;
        if (type == 7) {
            return std::pair{bytes[i + 4], bytes[i + 6]};
        }
        // No parameter set comes after a slice.
        if (type == 1 || type == 5) {
            break;
        }
    }
    return std::nullopt;
}

void note_h264_profile(const AVCodecParameters& codec, const AVPacket& packet, PacketScan& scan) {
    std::vector<std::pair<int, int>>& known = scan.h264_profiles_and_levels;
    if (const auto found = h264_profile_in(codec, packet); found && std::ranges::count(known, *found) == 0) {
        known.push_back(*found);
    }
}

/// The times of one stream's packets.
struct StreamTimes {
    std::vector<TimeSpan> spans;
    std::vector<double> first_times;
    /// The index of the byte range that the latest packet came from.
    std::size_t range = 0;
    bool has_durations = false;
};

PacketScan scan_up_to(const std::vector<FileStretch>& bytes, std::size_t most_frames) {
    PacketScan scan;
    const Splice splice(bytes);
    const av::ReaderPointer input = open_demuxer(splice.bytes());
    if (!input) {
        return scan;
    }
    std::vector<std::uint64_t> ends;
    ends.reserve(bytes.size());
    for (const FileStretch& range : bytes) {
        ends.push_back((ends.empty() ? 0 : ends.back()) + range.end - range.start);
    }
    std::map<const AVStream*, StreamTimes> streams;
    const AVStream* h264 = nullptr;
    const av::PacketPointer packet{av::allocated(av::av_packet_alloc())};
    for (std::size_t frames = 0; frames < most_frames && av::av_read_frame(input.get(), packet.get()) >= 0;
         av::av_packet_unref(packet.get())) {
        throw_if_interrupted();
        const AVStream& stream = *input->streams[packet->stream_index];
        StreamTimes& times = streams[&stream];
        times.spans.resize(bytes.size());
        frames += stream.codecpar->codec_type == AVMEDIA_TYPE_VIDEO ? 1 : 0;
        if (stream.codecpar->codec_id == AV_CODEC_ID_H264 && (h264 == nullptr || h264 == &stream)) {
            h264 = &stream;
            note_h264_profile(*stream.codecpar, *packet, scan);
        }
        if (packet->pos >= 0) {
            const auto end =
                std::upper_bound(ends.begin(), ends.end() - 1, static_cast<std::uint64_t>(packet->pos));
            times.range = static_cast<std::size_t>(end - ends.begin());
        }
        if (packet->pts != AV_NOPTS_VALUE) {
            const double time = static_cast<double>(packet->pts) * av_q2d(stream.time_base);
            const double duration = static_cast<double>(packet->duration) * av_q2d(stream.time_base);
            times.spans[times.range] = times.spans[times.range].joined({time, time + duration});
            times.has_durations = duration > 0;
            if (times.first_times.size() < frames_for_rate) {
                times.first_times.push_back(time);
            }
        }
    }
    const auto name_of = [](const AVStream* stream) {
        return av::avcodec_get_name(stream->codecpar->codec_id);
    };
    const auto videos = streams_of(*input, AVMEDIA_TYPE_VIDEO);
    const auto sounds = streams_of(*input, AVMEDIA_TYPE_AUDIO);
    std::ranges::transform(videos, std::back_inserter(scan.video_codecs), name_of);
    std::ranges::transform(sounds, std::back_inserter(scan.sound_codecs), name_of);
    StreamTimes& main =
        streams[!videos.empty() ? videos.front() : (sounds.empty() ? nullptr : sounds.front())];
    scan.spans = std::move(main.spans);
    scan.has_durations = main.has_durations;
    if (!videos.empty()) {
        measure_rate(main.first_times, scan);
    }
    constexpr std::array<std::string_view, 4> bare_sound{"aac", "mp3", "ac3", "eac3"};
    scan.has_timestamps = std::ranges::count(bare_sound, input->iformat->name) == 0;
    return scan;
}

} // namespace

PacketScan scan_packets(const std::vector<FileStretch>& bytes) {
    PacketScan scan = scan_up_to(bytes, SIZE_MAX);
    scan.spans.resize(bytes.size());
    return scan;
}

std::optional<double> frame_rate_of(const VideoSource& video) {
    if (std::error_code error; video.parts.empty() && !std::filesystem::is_regular_file(video.path, error)) {
        return std::nullopt;
    }
    const std::vector<FileStretch> bytes =
        video.parts.empty() ? std::vector<FileStretch>{{video.path, 0, FileBytes(video.path).size()}}
                            : video.parts.front().bytes;
    return scan_up_to(bytes, frames_for_rate).frame_rate;
}

} // namespace seedreel
