#include "io/audio/sound_packets.hpp"

#include "core/base/error.hpp"
#include "core/system/file.hpp"
#include "core/system/interrupt.hpp"
#include "io/audio/id3.hpp"
#include "io/decode/truncation.hpp"

#include <array>
#include <charconv>

namespace seedreel {
namespace {

/// Returns the length in bytes of the MP3 (Layer III) frame at the offset `at`, or 0 if no header is there.
std::uint64_t mp3_frame_length(FileBytes& file, std::uint64_t at) {
    const std::uint64_t header = file.big_number(at, 4);
    const auto field = [header](unsigned shift, unsigned bits) {
        return header >> shift & ((1U << bits) - 1);
    };
    // Version 3 is MPEG-1, 2 is MPEG-2 with half its sample rates, and 0 is MPEG-2.5 with a quarter.
    const std::uint64_t version = field(19, 2);
    if (field(21, 11) != 0x7ff || version == 1 || field(17, 2) != 1 || field(10, 2) == 3) {
        return 0;
    }
    constexpr std::array<std::array<std::uint64_t, 16>, 2> kilobits{
        {{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0},
         {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0}}};
    constexpr std::array<std::uint64_t, 3> rates{44'100, 48'000, 32'000};
    const std::uint64_t bits = 1000 * kilobits[version == 3 ? 1 : 0][field(12, 4)];
    // MPEG-2 and MPEG-2.5 frames have half as many samples as MPEG-1 frames.
    return bits == 0 ? 0 : (version == 0 ? 288 : 144) * bits / rates[field(10, 2)] + field(9, 1);
}

/// Whether a run of MP3 frames begins at the offset `at`. Any four bytes may look like a header, so a run
/// needs three frames in a row, or frames that reach exactly to the end of the file.
bool begins_frames(FileBytes& file, std::uint64_t at) {
    for (int count = 0; count < 3 && (count == 0 || at != file.size()); ++count) {
        const std::uint64_t length = mp3_frame_length(file, at);
        if (length == 0) {
            return false;
        }
        at += length;
    }
    return true;
}

/// Whether the MP3 frame at the offset `at` is an Info, Xing or VBRI frame. An encoder begins a file with
/// such a frame, which holds the file's length and no sound.
bool is_info_frame(FileBytes& file, std::uint64_t at) {
    const std::string start = file.text(at + 4, 36);
    const std::string_view word =
        std::string_view(start).substr(std::min(start.find_first_not_of('\0'), start.size()));
    return word.starts_with("Info") || word.starts_with("Xing") || word.starts_with("VBRI");
}

} // namespace

Mp3Frames::Mp3Frames(const Path& path) {
    FileBytes file(path);
    for (std::uint64_t at = 0; at < file.size();) {
        const std::uint64_t gap_start = at;
        bool has_tag = false;
        while (at < file.size() && !begins_frames(file, at)) {
            throw_if_interrupted();
            const std::uint64_t tag = id3_length(file, at);
            has_tag = has_tag || tag > 0;
            at += std::max<std::uint64_t>(tag, 1);
        }
        if (at >= file.size()) {
            break;
        }
        if (stretches.empty()) {
            frame_length = mp3_frame_length(file, at);
            stretches.emplace_back();
        } else if (is_info_frame(file, at)) {
            at += mp3_frame_length(file, at);
            stretches.push_back({at, at});
        } else {
            longest_gap = std::max(longest_gap, has_tag ? 0 : at - gap_start);
            stretches.push_back({at, at});
        }
        for (std::uint64_t length = 0; (length = mp3_frame_length(file, at)) > 0;) {
            at += length;
        }
        stretches.back().end = std::min(at, file.size());
    }
}

namespace {

/// Returns the true number of samples from iTunes's tag iTunSMPB, or 0 if the file has no such tag. The count
/// is the tag's fourth number, in hexadecimal.
std::int64_t itunes_sample_count(const AVFormatContext& input) {
    const AVDictionaryEntry* tag = av::av_dict_get(input.metadata, "iTunSMPB", nullptr, 0);
    const auto numbers = split(trimmed(tag != nullptr ? tag->value : ""), ' ');
    std::int64_t count = 0;
    if (numbers.size() > 3) {
        std::from_chars(numbers[3].begin(), numbers[3].end(), count, 16);
    }
    return count;
}

} // namespace

SoundPackets::SoundPackets(const Path& path) : declares_length_(!is_streamed_aiff(path)) {
    open(path, nullptr);
    if (is_cut_short(path)) {
        throw InputError(path.string(), "this sound file is cut short");
    }
    if (is("mp3")) {
        hide_stray_bytes(path);
    }
}

void SoundPackets::open(const Path& path, AVIOContext* bytes) {
    input_ = av::open_local_file(path, "wav,w64,aiff,caf,flac,mp3,aac,ogg,mov,matroska",
                                 "sound file, which must be WAV, AIFF, FLAC, MP3, AAC, Ogg, MP4 or Matroska",
                                 bytes);
    stream_ = nullptr;
    for (AVStream* stream : std::span(input_->streams, input_->nb_streams)) {
        const bool is_first_sound = stream_ == nullptr && stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
        stream_ = is_first_sound ? stream : stream_;
        stream->discard = is_first_sound ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
    }
    if (stream_ == nullptr) {
        throw InputError(path.string(), "this file holds no sound");
    }
}

void SoundPackets::hide_stray_bytes(const Path& path) {
    // An MPEG Layer I or II file has no Layer III frames, and is read as it is.
    if (!mp3_.emplace(path).stretches.empty()) {
        std::vector<FileStretch> stretches;
        for (const auto [start, end] : mp3_->stretches) {
            stretches.push_back({path, start, end});
        }
        splice_ = std::make_unique<Splice>(stretches);
        open(path, splice_->bytes());
    }
}

bool SoundPackets::is(std::string_view demuxer) const {
    return std::string_view(input_->iformat->name).starts_with(demuxer);
}

std::string SoundPackets::tag(const char* name) const {
    const AVDictionaryEntry* entry = av::av_dict_get(input_->metadata, name, nullptr, 0);
    entry = entry != nullptr ? entry : av::av_dict_get(stream_->metadata, name, nullptr, 0);
    return entry != nullptr ? entry->value : "";
}

int SoundPackets::read(AVPacket& packet) {
    int status = 0;
    do {
        throw_if_interrupted();
        av::av_packet_unref(&packet);
        status = av::av_read_frame(input_.get(), &packet);
    } while (status >= 0 && packet.stream_index != stream_->index);
    if (status >= 0) {
        start_ = start_.value_or(packet.pts);
        packed_length_ += is("mp3") ? packet.duration : 0;
    }
    return status;
}

double SoundPackets::declared_length() const {
    // Ogg gives the time of its end, and a recording of a live stream does not begin at 0.
    const std::int64_t start = is("ogg") ? std::max<std::int64_t>(start_.value_or(0), 0) : 0;
    return declares_length_ && stream_->duration > start
               ? static_cast<double>(stream_->duration - start) * av_q2d(stream_->time_base)
               : 0;
}

std::optional<std::int64_t> SoundPackets::end_before_padding(int rate) const {
    // libav drops the padding of other containers itself.
    constexpr std::array padded{AV_CODEC_ID_AAC, AV_CODEC_ID_MP3, AV_CODEC_ID_AC3, AV_CODEC_ID_EAC3,
                                AV_CODEC_ID_OPUS};
    if (!is("mov") || std::ranges::count(padded, stream_->codecpar->codec_id) == 0 ||
        stream_->duration <= 0) {
        return std::nullopt;
    }
    const std::int64_t whole = av::av_rescale_q(stream_->duration, stream_->time_base, {1, rate});
    const std::int64_t tagged = itunes_sample_count(*input_);
    // A count that is far from the stream's length was copied from another file, and is ignored.
    constexpr std::int64_t most_padding = 8192;
    return tagged > 0 && tagged < whole && tagged > whole - most_padding ? tagged : whole;
}

bool SoundPackets::lacks_sound(double seconds, int rate, bool has_stray_end) const {
    // Headers are rounded, and may count what the encoder added at both ends.
    const double slack = 3000.0 / rate + 0.03;
    if (!mp3_) {
        const bool can_tell = declared_length() > 0 || is("aac");
        return has_stray_end ? !can_tell || seconds < declared_length() - 0.5 / rate
                             : seconds < declared_length() - slack;
    }
    // An MP3's header counts whole frames, of which the encoder's delay and padding can take several. If the
    // file declares no length, any gap that could have held a frame counts as lost sound.
    if (declared_length() == 0) {
        return mp3_->longest_gap >= mp3_->frame_length && !mp3_->stretches.empty();
    }
    const double packed = static_cast<double>(packed_length_) * av_q2d(stream_->time_base);
    return packed < declared_length() - (mp3_->longest_gap > 0 ? 0.5 / rate : slack);
}

} // namespace seedreel
