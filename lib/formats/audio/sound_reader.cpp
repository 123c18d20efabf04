#include "formats/audio/resampler.hpp"
#include "formats/decode/truncation.hpp"
#include "system/interrupt.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// FFmpeg's usual decoders for MP3 and AAC work in floating point, and round differently on each processor.
const AVCodec* exact_decoder(AVCodecID codec) {
    if (codec == AV_CODEC_ID_MP3 || codec == AV_CODEC_ID_AAC) {
        return av::avcodec_find_decoder_by_name(codec == AV_CODEC_ID_MP3 ? "mp3" : "aac_fixed");
    }
    const bool is_pcm = codec >= AV_CODEC_ID_PCM_S16LE && codec < AV_CODEC_ID_ADPCM_IMA_QT;
    return is_pcm || codec == AV_CODEC_ID_FLAC || codec == AV_CODEC_ID_ALAC ? av::avcodec_find_decoder(codec)
                                                                            : nullptr;
}

class SoundFile final : public Sound {
public:
    explicit SoundFile(const Path& path)
        : name_(path.string()),
          input_(av::open_local_file(
              path, "wav,w64,aiff,caf,flac,mp3,aac,ogg,mov,matroska",
              "sound file, which must be WAV, AIFF, FLAC, MP3, AAC, Ogg, MP4 or Matroska")) {
        for (AVStream* stream : std::span(input_->streams, input_->nb_streams)) {
            const bool is_first_sound =
                stream_ == nullptr && stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
            stream_ = is_first_sound ? stream : stream_;
            stream->discard = is_first_sound ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
        }
        if (stream_ == nullptr) {
            throw InputError(name_, "this file holds no sound");
        }
        if (is_cut_short(path)) {
            throw InputError(name_, "this sound file is cut short");
        }
        open_decoder();
        if (!decode()) {
            throw InputError(name_, "this file holds no sound");
        }
        format_.rate = frame_->sample_rate;
        format_.channels = frame_->ch_layout.nb_channels;
        if (format_.rate < 8000 || format_.rate > 384'000 || format_.channels > 8) {
            throw InputError(
                name_, fmt::format(
                           "{} channels at {} Hz are outside the limits of 8 channels, and 8000 to 384000 Hz",
                           format_.channels, format_.rate));
        }
        require_within_limit(declared_seconds());
        type_ = static_cast<AVSampleFormat>(frame_->format);
        converter_ = make_resampler(format_, type_, format_, AV_SAMPLE_FMT_DBL);
    }

    [[nodiscard]] SoundFormat format() const override { return format_; }

    std::span<const double> read() override {
        samples_.clear();
        if (std::exchange(has_first_frame_, false) || decode()) {
            if (frame_->sample_rate != format_.rate || frame_->ch_layout.nb_channels != format_.channels ||
                frame_->format != type_) {
                throw InputError(
                    name_,
                    "this sound changes its rate or its channels on the way; convert it to one WAV or FLAC");
            }
            // NOLINTNEXTLINE(*-const-cast): it only adds const
            resample(*converter_, const_cast<const std::uint8_t**>(frame_->extended_data), frame_->nb_samples,
                     format_.channels, samples_);
            // Floating-point files can hold anything.
            for (double& sample : samples_) {
                sample = std::isnan(sample) ? 0 : std::clamp(sample, -16.0, 16.0);
            }
            seconds_ += static_cast<double>(frame_->nb_samples) / format_.rate;
            require_within_limit(seconds_);
        } else if (constexpr double padding = 3000;
                   seconds_ < declared_seconds() - padding / format_.rate - 0.03) {
            throw InputError(name_,
                             fmt::format("this sound file is cut short: it ends at {:.2f} s of {:.2f} s",
                                         seconds_, declared_seconds()));
        }
        return samples_;
    }

private:
    void open_decoder() {
        const AVCodec* decoder = exact_decoder(stream_->codecpar->codec_id);
        format_.is_exact = decoder != nullptr;
        decoder = decoder != nullptr ? decoder : av::avcodec_find_decoder(stream_->codecpar->codec_id);
        if (decoder == nullptr) {
            throw InputError(name_, "this FFmpeg cannot decode this sound; convert it to WAV or FLAC");
        }
        codec_.reset(av::allocated(av::avcodec_alloc_context3(decoder)));
        codec_->pkt_timebase = stream_->time_base;
        codec_->err_recognition = AV_EF_EXPLODE | (decoder->id == AV_CODEC_ID_FLAC ? AV_EF_CRCCHECK : 0);
        expect(av::avcodec_parameters_to_context(codec_.get(), stream_->codecpar) >= 0 &&
               av::avcodec_open2(codec_.get(), decoder, nullptr) >= 0);
    }

    /// What the header says; 0 if it does not.
    [[nodiscard]] double declared_seconds() const {
        return stream_->duration > 0 ? static_cast<double>(stream_->duration) * av_q2d(stream_->time_base)
                                     : 0;
    }

    void require_within_limit(double seconds) const {
        if (seconds > max_sound_hours * 3600.0) {
            throw InputError(name_, fmt::format("this sound is past the limit of {} hours", max_sound_hours));
        }
    }

    void expect(bool holds) const {
        if (!holds) {
            throw InputError(name_,
                             fmt::format("this sound file is damaged or cut short, at {:.2f} s", seconds_));
        }
    }

    /// Returns false at the end.
    bool decode() {
        int status = 0;
        while ((status = av::avcodec_receive_frame(codec_.get(), frame_.get())) == AVERROR(EAGAIN)) {
            throw_if_interrupted();
            av::av_packet_unref(packet_.get());
            const int read = av::av_read_frame(input_.get(), packet_.get());
            expect(read >= 0 || read == AVERROR_EOF);
            if (read < 0 || packet_->stream_index == stream_->index) {
                expect(av::avcodec_send_packet(codec_.get(), read < 0 ? nullptr : packet_.get()) >= 0);
            }
        }
        expect(status >= 0 || status == AVERROR_EOF);
        return status >= 0;
    }

    std::string name_;
    av::ReaderPointer input_;
    AVStream* stream_ = nullptr;
    av::CodecPointer codec_;
    av::PacketPointer packet_{av::allocated(av::av_packet_alloc())};
    av::FramePointer frame_{av::allocated(av::av_frame_alloc())};
    /// The constructor decodes a frame to learn the format.
    bool has_first_frame_ = true;
    SoundFormat format_;
    AVSampleFormat type_ = AV_SAMPLE_FMT_NONE;
    av::ResamplerPointer converter_;
    std::vector<double> samples_;
    double seconds_ = 0;
};

} // namespace

std::unique_ptr<Sound> open_sound(const Path& path) { return std::make_unique<SoundFile>(path); }

} // namespace seedreel
