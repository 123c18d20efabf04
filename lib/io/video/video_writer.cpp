#include "core/system/pending_file.hpp"
#include "io/audio/sound_encoder.hpp"
#include "io/encoder.hpp"
#include "io/video/encoder_options.hpp"
#include "io/video/libav.hpp"
#include "io/video/video_file.hpp"

#include <bit>
#include <cstdint>
#include <cstring>
#include <fmt/format.h>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>

namespace seedreel {
namespace {

// The first functions here repair ProRes frames, whose layout is that of SMPTE RDD 36.

/// Reads a big-endian number of `width` bytes at the offset `at`. Throws std::out_of_range past the end.
std::size_t number_at(std::string_view bytes, std::size_t at, std::size_t width) {
    std::size_t number = 0;
    for (std::size_t i = 0; i < width; ++i) {
        number = number << 8U | static_cast<unsigned char>(bytes.at(at + i));
    }
    return number;
}

/// Writes a big-endian number of `width` bytes at the offset `at`. Throws std::out_of_range past the end.
void set_number(std::string& bytes, std::size_t at, std::size_t width, std::size_t number) {
    for (std::size_t i = width; i-- > 0; number >>= 8U) {
        bytes.at(at + i) = static_cast<char>(number);
    }
}

/// Adds the last run to the alpha of a ProRes slice, if it is missing. The alpha begins at `first_bit` of the
/// slice, and is a series of pairs: a difference from the previous value, and a run that says how often the
/// value occurs. A run of one is the bit 1.
void end_alpha(std::string& slice, std::size_t first_bit, std::size_t pixels, std::size_t depth) {
    std::size_t at = first_bit;
    const auto take = [&](std::size_t count) {
        std::size_t bits = 0;
        for (; count > 0; --count, ++at) {
            bits = bits << 1U | (number_at(slice, at / 8, 1) >> (7 - at % 8) & 1U);
        }
        return bits;
    };
    for (std::size_t done = 0; done < pixels;) {
        const std::size_t short_difference = depth == 8 ? 4 : 7;
        take(take(1) == 1 ? depth : short_difference);
        if (done + 1 == pixels) {
            slice.resize(at / 8 + 1);
            slice.back() = static_cast<char>(static_cast<unsigned char>(slice.back()) | 0x80U >> at % 8);
            return;
        }
        std::size_t repeats = 0;
        if (take(1) == 0) {
            repeats = take(4);
            repeats = repeats > 0 ? repeats : take(11);
        }
        done += 1 + repeats;
    }
}

std::string with_whole_alpha(std::string_view frame, std::size_t depth) {
    constexpr std::size_t frame_header = 8;
    const std::size_t picture = frame_header + number_at(frame, frame_header, 2);
    const std::size_t slice_count = number_at(frame, picture + 5, 2);
    const std::size_t size_table = picture + number_at(frame, picture, 1) / 8;
    const std::size_t widest_slice = std::size_t{1} << (number_at(frame, picture + 7, 1) >> 4U);
    const std::size_t row_blocks = (number_at(frame, frame_header + 8, 2) + 15) / 16;

    std::size_t next = size_table + 2 * slice_count;
    std::string mended(frame.substr(0, next));
    for (std::size_t index = 0, column = 0; index < slice_count; ++index) {
        std::string slice(frame.substr(next, number_at(frame, size_table + 2 * index, 2)));
        next += slice.size();
        // At a row's end, slices halve in width until they fit.
        const std::size_t blocks = std::min(widest_slice, std::bit_floor(row_blocks - column));
        column = column + blocks < row_blocks ? column + blocks : 0;
        const std::size_t alpha = number_at(slice, 0, 1) / 8 + number_at(slice, 2, 2) +
                                  number_at(slice, 4, 2) + number_at(slice, 6, 2);
        end_alpha(slice, 8 * alpha, 256 * blocks, depth);
        set_number(mended, size_table + 2 * index, 2, slice.size());
        mended += slice;
    }
    set_number(mended, picture + 1, 4, number_at(frame, picture + 1, 4) + mended.size() - next);
    mended += frame.substr(next);
    set_number(mended, 0, 4, mended.size());
    return mended;
}

/// Returns a ProRes frame with two faults of FFmpeg 5.1 repaired. That version marks its frames as version 0,
/// which has neither 4:4:4 nor alpha. It also leaves out the last code of a slice's alpha where the last
/// pixel differs from the one before, which Apple's decoders show as flicker. A frame that cannot be parsed
/// is returned unchanged.
std::string mended_prores_frame(std::string_view frame) {
    constexpr std::size_t version_at = 10;
    constexpr std::size_t alpha_type_at = 25;
    try {
        const std::size_t depth = 8 * (number_at(frame, alpha_type_at, 1) & 0xfU);
        std::string mended = depth > 0 ? with_whole_alpha(frame, depth) : std::string(frame);
        set_number(mended, version_at, 2, 1);
        return mended;
    } catch (const std::out_of_range&) {
        return std::string(frame);
    }
}

void ask_for_turn(int degrees, AVStream& stream) {
    constexpr std::size_t size = 9 * sizeof(std::int32_t);
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 0)
    AVCodecParameters& codec = *stream.codecpar;
    void* matrix =
        av::allocated(av::av_packet_side_data_new(&codec.coded_side_data, &codec.nb_coded_side_data,
                                                  AV_PKT_DATA_DISPLAYMATRIX, size, 0))
            ->data;
#else
    void* matrix = av::allocated(av::av_stream_new_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, size));
#endif
    av::av_display_rotation_set(static_cast<std::int32_t*>(matrix), degrees);
}

void describe_stream(const Encoding& encoding, const StreamHeader& header, int delay, AVStream& stream) {
    AVCodecParameters& codec = *stream.codecpar;
    codec.codec_type = AVMEDIA_TYPE_VIDEO;
    codec.codec_id = av::codec_id(encoding.codec);
    codec.format = av::pixel_format(encoding);
    codec.width = encoding.stored_size().width;
    codec.height = encoding.stored_size().height;
    codec.profile = header.profile;
    codec.level = header.level;
    codec.video_delay = delay;
    const VideoFormat& format = encoding.format;
    codec.field_order = field_order(format.interlace);
    tag_colors(codec, format);
    if (format.pixel_aspect != 1) {
        stream.sample_aspect_ratio = codec.sample_aspect_ratio = av::rational(format.pixel_aspect);
    }
    if (format.rotate != 0) {
        ask_for_turn(format.rotate, stream);
    }
    codec.chroma_location = AVCHROMA_LOC_CENTER;
    if (encoding.codec == Codec::h265 && encoding.type->is_quicktime()) {
        // Apple's players take no other tag.
        codec.codec_tag = MKTAG('h', 'v', 'c', '1');
    } else if (encoding.codec == Codec::prores) {
        codec.codec_tag =
            encoding.chroma() == Chroma::c444 ? MKTAG('a', 'p', '4', 'h') : MKTAG('a', 'p', 'c', 'h');
        codec.bits_per_coded_sample = encoding.alpha ? 32 : 24;
    } else if (encoding.codec == Codec::hap) {
        codec.codec_tag = encoding.alpha ? MKTAG('H', 'a', 'p', '5') : MKTAG('H', 'a', 'p', '1');
        codec.bits_per_coded_sample = encoding.alpha ? 32 : 24;
    }
    if (const std::size_t size = header.parameter_sets.size(); size > 0) {
        codec.extradata =
            static_cast<std::uint8_t*>(av::allocated(av::av_mallocz(size + AV_INPUT_BUFFER_PADDING_SIZE)));
        codec.extradata_size = static_cast<int>(size);
        std::ranges::copy(header.parameter_sets, codec.extradata);
    }
    stream.avg_frame_rate = av::rational(encoding.rate);
    stream.time_base = av_inv_q(stream.avg_frame_rate);
}

} // namespace

struct VideoWriter::State {
    State(const Path& path, const Encoding& video, int frames_of_delay)
        : file(path), encoding(video), delay(frames_of_delay),
          failure("cannot write " + in_quotes(path.string())) {}

    PendingFile file;
    Encoding encoding;
    int delay;
    std::string failure;
    av::WriterPointer format;
    av::PacketPointer packet{av::allocated(av::av_packet_alloc())};
    std::shared_ptr<SoundEncoder> sound_encoder;
    std::int64_t written = 0;
    /// The presentation times, in frames, that have been written but not yet given to a packet as its
    /// decoding time.
    std::set<std::int64_t> unused_times;
    bool ended = false;
};

VideoWriter::VideoWriter(const Path& path, const Encoding& encoding, const StreamHeader& header, int delay,
                         const VideoMetadata& metadata, std::shared_ptr<SoundEncoder> sound)
    : state_(std::make_unique<State>(path, encoding, delay)) {
    const std::string& container = encoding.type->muxer;
    const std::string url = av::url_of(state_->file.scratch_path());
    AVFormatContext* format = nullptr;
    av::check(av::avformat_alloc_output_context2(&format, nullptr, container.c_str(), url.c_str()),
              state_->failure);
    state_->format.reset(format);
    format->flags |= AVFMT_FLAG_BITEXACT;
    if (encoding.type->has_pictures()) {
        describe_stream(encoding, header, delay, *av::allocated(av::avformat_new_stream(format, nullptr)));
    }
    state_->sound_encoder = std::move(sound);
    if (state_->sound_encoder) {
        state_->sound_encoder->add_stream(*format);
    }
    av::av_dict_set(&format->metadata, checksum_key, blank_checksum, 0);
    av::av_dict_set(&format->metadata, "seedreel_recipe", metadata.recipe.c_str(), 0);
    av::av_dict_set(&format->metadata, "seedreel_encoding", metadata.encoding.c_str(), 0);
    if (metadata.revision > 0) {
        av::av_dict_set(&format->metadata, "seedreel_revision", revision_text(metadata.revision).c_str(), 0);
    }

    av::Options options;
    for (const auto& [key, value] : encoding.type->muxer_options) {
        options.set(key, value);
    }
    // A WAV file's sizes have 32 bits, so a longer one is written as RF64. A shorter one keeps the plain
    // header.
    constexpr std::int64_t most_wav_bytes = (std::int64_t{1} << 32U) - 1024;
    if (container == "wav" && state_->sound_encoder->bytes_as_pcm16() > most_wav_bytes) {
        options.set("rf64", "always");
    }
    if (av::av_opt_find(format->priv_data, "movie_timescale", nullptr, 0, 0) != nullptr) {
        // With the default of milliseconds, the length at 29.97 would be rounded.
        options.set("movie_timescale", std::to_string(encoding.rate.numerator()));
    }
    av::check(av::avio_open(&format->pb, url.c_str(), AVIO_FLAG_WRITE), state_->failure);
    av::check(av::avformat_write_header(format, options.pointer()), state_->failure);
    options.require_all_used(container + " writer");
}

VideoWriter::~VideoWriter() {
    // FFmpeg 5.1's GIF writer holds a packet back, and frees it only at the trailer.
    if (state_->encoding.codec == Codec::gif && state_->written > 0 && !state_->ended) {
        av::av_write_trailer(state_->format.get());
    }
}

void VideoWriter::write(const Packet& packet) {
    AVFormatContext* format = state_->format.get();
    // The header may have changed the stream's time base.
    const auto stamp = [&](std::int64_t frame) {
        return av::av_rescale_q(frame, av_inv_q(av::rational(state_->encoding.rate)),
                                format->streams[0]->time_base);
    };
    AVPacket* out = state_->packet.get();
    av::av_packet_unref(out);
    // Mending ProRes here, and not in the encoder, also mends the segments that release 1 left.
    const std::string data =
        state_->encoding.codec == Codec::prores ? mended_prores_frame(packet.data) : std::string(packet.data);
    av::check(av::av_new_packet(out, static_cast<int>(data.size())), state_->failure);
    std::ranges::copy(data, out->data);
    if (!packet.alpha.empty()) {
        std::ranges::copy(packet.alpha, av::allocated(av::av_packet_new_side_data(
                                            out, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, packet.alpha.size())));
    }
    out->flags = packet.is_key ? AV_PKT_FLAG_KEY : 0;
    out->pts = stamp(packet.shown_at);
    // Decoding times are computed here, since the encoder's are uneven around a segment of a frame or two.
    state_->unused_times.insert(packet.shown_at);
    const std::int64_t early = state_->written++ - state_->delay;
    const std::int64_t decoded_at =
        early < 0 ? early : state_->unused_times.extract(state_->unused_times.begin()).value();
    out->dts = stamp(decoded_at);
    out->duration = stamp(packet.shown_at + 1) - out->pts;
    if (state_->encoding.codec == Codec::gif) {
        av::av_opt_set_int(format->priv_data, "final_delay", out->duration, 0);
    }
    av::check(av::av_interleaved_write_frame(format, out), state_->failure);
    if (state_->sound_encoder) {
        state_->sound_encoder->write_until((decoded_at + state_->delay + 1) / state_->encoding.rate);
    }
}

void VideoWriter::finish() {
    AVFormatContext* format = state_->format.get();
    if (state_->sound_encoder) {
        state_->sound_encoder->write_until(std::nullopt);
    }
    state_->ended = true;
    av::check(av::av_write_trailer(format), state_->failure);
    av::avio_flush(format->pb);
    av::check(format->pb->error, state_->failure);
    av::check(av::avio_closep(&format->pb), state_->failure);
    fill_checksum(state_->file);
    state_->file.sync();
    state_->file.commit();
}

} // namespace seedreel
