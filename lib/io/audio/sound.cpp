#include "io/audio/sound.hpp"

#include "io/audio/resampler.hpp"
#include "io/audio/sound_packets.hpp"
#include "io/decode/stream_decoder.hpp"

#include <cmath>
#include <fmt/format.h>

namespace seedreel {
namespace {

/// Returns a decoder that gives the same samples on every machine, or null if the codec has none. For MP3 and
/// AAC it is the fixed-point one, since the default decoders round differently on each processor.
const AVCodec* exact_decoder(AVCodecID codec) {
    if (codec == AV_CODEC_ID_MP3 || codec == AV_CODEC_ID_AAC) {
        return av::avcodec_find_decoder_by_name(codec == AV_CODEC_ID_MP3 ? "mp3" : "aac_fixed");
    }
    const bool is_pcm = codec >= AV_CODEC_ID_PCM_S16LE && codec < AV_CODEC_ID_ADPCM_IMA_QT;
    return is_pcm || codec == AV_CODEC_ID_FLAC || codec == AV_CODEC_ID_ALAC ? av::avcodec_find_decoder(codec)
                                                                            : nullptr;
}

/// Whether a stream is FLAC with 32 bits a sample, which FFmpeg cannot decode before version 6.
bool is_32_bit_flac(const AVCodecParameters& codec) {
    // The five bits after the header's first 103 hold the depth, less one.
    return codec.codec_id == AV_CODEC_ID_FLAC && codec.extradata_size > 13 &&
           (codec.extradata[12] & 1U) == 1 && codec.extradata[13] >> 4U == 15;
}

/// Reads a sound file through libav. All samples are converted to the format of the first frame, since a file
/// of joined recordings may change its format part way.
class SoundFile final : public Sound {
public:
    explicit SoundFile(const Path& path) : name_(path.string()), packets_(path) {
        open_decoder();
        if (!decode()) {
            expect(!has_failed_);
            throw InputError(name_, "this file holds no sound");
        }
        format_ = sound_format_of(*decoder_.frame);
        require_within_limit(packets_.declared_length());
        end_ = packets_.end_before_padding(format_.rate);
    }

    [[nodiscard]] SoundFormat format() const override { return format_; }
    [[nodiscard]] bool is_exact() const override { return is_exact_; }
    [[nodiscard]] std::string title() const override { return plain_title(packets_.tag("title")); }

    std::span<const double> read() override {
        samples_.clear();
        while (samples_.empty() && (std::exchange(has_first_frame_, false) || decode())) {
            convert_frame();
        }
        if (samples_.empty() && packets_.lacks_sound(seconds(), format_.rate, has_failed_)) {
            expect(!has_failed_);
            throw InputError(
                name_,
                packets_.declared_length() > 0
                    ? fmt::format("this sound file is cut short or damaged: it has {:.2f} s of {:.2f} s",
                                  seconds(), packets_.declared_length())
                    : "this sound file is damaged: some data in the middle is not audio");
        }
        return samples_;
    }

private:
    void open_decoder() {
        const AVCodecParameters& parameters = *packets_.stream().codecpar;
        const AVCodec* decoder = exact_decoder(parameters.codec_id);
        is_exact_ = decoder != nullptr;
        decoder = decoder != nullptr ? decoder : av::avcodec_find_decoder(parameters.codec_id);
        if (decoder == nullptr) {
            throw InputError(name_, "this FFmpeg cannot decode this sound; convert it to WAV or FLAC");
        }
        if (LIBAVCODEC_VERSION_MAJOR < 60 && is_32_bit_flac(parameters)) {
            throw InputError(
                name_, "this FFmpeg cannot decode FLAC with 32 bits a sample; save it with 24, or as WAV");
        }
        const int checks = AV_EF_EXPLODE | (decoder->id == AV_CODEC_ID_FLAC ? AV_EF_CRCCHECK : 0);
        expect(decoder_.open(packets_.stream(), {decoder, checks}));
    }

    [[nodiscard]] double seconds() const { return static_cast<double>(count_) / format_.rate; }

    void require_within_limit(double length) const {
        if (length > max_sound_hours * 3600.0) {
            throw InputError(name_, fmt::format("this sound is past the limit of {} hours", max_sound_hours));
        }
    }

    void expect(bool holds) const {
        if (!holds) {
            throw InputError(name_,
                             fmt::format("this sound file is damaged or cut short, at {:.2f} s", seconds()));
        }
    }

    /// Decodes the next frame of sound, and returns false at the end of the file. Undecodable data is an
    /// error if more sound follows it. At the end of the file it is let pass, since it may be a tag.
    bool decode() {
        for (int failures = 0; failures < most_failures;) {
            int status = decoder_.receive();
            if (status >= 0 || status == AVERROR_EOF) {
                expect(status < 0 || !has_failed_);
                return status >= 0;
            }
            if (status == AVERROR(EAGAIN)) {
                const int read = packets_.read(*packet_);
                status = decoder_.send(read < 0 ? nullptr : packet_.get());
                status = read < 0 && read != AVERROR_EOF ? read : status;
            }
            failures += status < 0 ? 1 : 0;
            has_failed_ = has_failed_ || status < 0;
        }
        expect(false);
        return false;
    }

    void convert_frame() {
        const SoundFormat decoded = sound_format_of(*decoder_.frame);
        if (decoded.rate < 8000 || decoded.rate > 384'000 || decoded.channels > 8) {
            throw InputError(
                name_, fmt::format(
                           "{} channels at {} Hz are outside the limits of 8 channels, and 8000 to 384000 Hz",
                           decoded.channels, decoded.rate));
        }
        is_exact_ = is_exact_ && decoded == format_;
        decoder_.append_samples(format_, samples_);
        // A floating-point file can hold NaNs and huge values.
        for (double& sample : samples_) {
            sample = std::isnan(sample) ? 0 : std::clamp(sample, -16.0, 16.0);
        }
        const std::int64_t count =
            std::min(std::ssize(samples_) / format_.channels, end_.value_or(INT64_MAX) - count_);
        samples_.resize(static_cast<std::size_t>(count * format_.channels));
        count_ += count;
        require_within_limit(seconds());
    }

    /// The number of undecodable packets in a row at which the file counts as damaged. No tag is that long.
    static constexpr int most_failures = 10'000;

    std::string name_;
    SoundPackets packets_;
    StreamDecoder decoder_;
    av::PacketPointer packet_{av::allocated(av::av_packet_alloc())};
    /// Whether `read` has yet to return the first frame, which the constructor decoded to learn the format.
    bool has_first_frame_ = true;
    bool has_failed_ = false;
    bool is_exact_ = true;
    SoundFormat format_;
    std::vector<double> samples_;
    /// The number of samples of each channel that `read` has returned.
    std::int64_t count_ = 0;
    /// The sound's length in samples of each channel, if the container says where the encoder's padding
    /// begins.
    std::optional<std::int64_t> end_;
};

} // namespace

std::string plain_title(std::string_view bytes) {
    constexpr std::size_t most_characters = 200;
    std::u32string title = to_utf32(valid_utf8(bytes)).substr(0, most_characters);
    std::ranges::replace_if(
        title, [](char32_t character) { return character < ' ' || (character >= 0x7f && character < 0xa0); },
        U' ');
    return std::string(trimmed(to_utf8(title)));
}

std::unique_ptr<Sound> open_sound(const Path& path) { return std::make_unique<SoundFile>(path); }

} // namespace seedreel
