#include "io/audio/sound_encoder.hpp"

#include "core/system/interrupt.hpp"
#include "io/audio/resampler.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

constexpr std::int64_t bits_a_second_and_channel = 128'000;
constexpr std::string_view encoding_failed = "cannot encode the sound";

/// Returns the format in which a sound is encoded. It is mono or stereo unless the scene sets the channels.
/// The rate is 48 kHz, except that PCM keeps the source's rate and AAC keeps 44.1 kHz.
SoundFormat format_for(SoundFormat source, const Encoding& encoding) {
    const std::string& encoder = encoding.type->sound_encoder;
    const bool keeps_rate = encoder.starts_with("pcm") || (encoder == "aac" && source.rate == 44'100);
    return {keeps_rate ? source.rate : 48'000,
            encoding.format.channels.value_or(std::min(source.channels, 2))};
}

AVSampleFormat sample_type_for(const std::string& encoder) {
    if (encoder.starts_with("pcm")) {
        return encoder == "pcm_s16le" ? AV_SAMPLE_FMT_S16 : AV_SAMPLE_FMT_S32;
    }
    return encoder == "aac" ? AV_SAMPLE_FMT_FLTP : AV_SAMPLE_FMT_FLT;
}

/// Returns the bytes of memory that a queued packet takes, including libav's bookkeeping.
std::size_t bytes_held_by(const AVPacket& packet) { return static_cast<std::size_t>(packet.size) + 384; }

} // namespace

double encoded_sound_bytes(const SoundFacts& sound, const Fraction& start, const Fraction& length,
                           const Encoding& encoding) {
    const std::string& encoder = encoding.type->sound_encoder;
    const SoundFormat format = format_for(sound.format, encoding);
    if (encoder.starts_with("pcm")) {
        return length.times((encoder == "pcm_s16le" ? 2.0 : 3.0) * format.rate * format.channels);
    }
    // The silence after the end of the sound compresses to almost nothing.
    const Fraction audible = std::clamp<Fraction>(sound.length - start, 0, length);
    return audible.times(static_cast<double>(bits_a_second_and_channel * format.channels) / 8);
}

std::shared_ptr<SoundEncoder> start_encoding(Soundtrack soundtrack, const Encoding& encoding,
                                             WorkMeter& meter) {
    return std::make_shared<SoundEncoder>(std::move(soundtrack), encoding, meter);
}

SoundEncoder::SoundEncoder(Soundtrack soundtrack, const Encoding& encoding, WorkMeter& meter)
    : soundtrack_(std::move(soundtrack)), meter_(meter),
      format_(format_for(soundtrack_.sound->format(), encoding)),
      parameters_(av::allocated(av::avcodec_parameters_alloc())),
      resampler_(make_resampler(soundtrack_.sound->format(), AV_SAMPLE_FMT_DBL, format_, AV_SAMPLE_FMT_DBL)),
      packer_(
          make_resampler(format_, AV_SAMPLE_FMT_DBL, format_, sample_type_for(encoding.type->sound_encoder))),
      to_skip_((soundtrack_.start * format_.rate).round()),
      total_((soundtrack_.length * format_.rate).round()),
      // PCM is large and takes no time to encode, so little of it is made ahead.
      most_queued_bytes_(encoding.type->sound_encoder.starts_with("pcm") ? std::size_t{1} << 20U
                                                                         : most_queued_sound_bytes) {
    const std::string& encoder = encoding.type->sound_encoder;
    const AVCodec* found = av::avcodec_find_encoder_by_name(encoder.c_str());
    if (found == nullptr) {
        throw MachineError(fmt::format(
            "this FFmpeg has no encoder {}; install a build that includes it, such as Debian's libavcodec",
            encoder));
    }
    codec_.reset(av::allocated(av::avcodec_alloc_context3(found)));
    codec_->sample_rate = format_.rate;
    codec_->sample_fmt = sample_type_for(encoder);
    av::av_channel_layout_default(&codec_->ch_layout, format_.channels);
    codec_->bit_rate = bits_a_second_and_channel * format_.channels;
    codec_->time_base = {1, format_.rate};
    codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_BITEXACT;
    av::check(av::avcodec_open2(codec_.get(), found, nullptr), encoding_failed);
    av::check(av::avcodec_parameters_from_context(parameters_.get(), codec_.get()), encoding_failed);

    meter_.expect(total_);
    thread_ = std::thread([this] {
        std::exception_ptr failure;
        try {
            encode_all();
        } catch (...) {
            failure = std::current_exception();
        }
        const std::scoped_lock lock(mutex_);
        failure_ = failure;
        is_finished_ = true;
        changed_.notify_all();
    });
}

SoundEncoder::~SoundEncoder() {
    {
        const std::scoped_lock lock(mutex_);
        is_cancelled_ = true;
        changed_.notify_all();
    }
    thread_.join();
}

void SoundEncoder::gather(std::int64_t count) {
    while (std::ssize(samples_) < count * format_.channels && !sound_has_ended_) {
        const std::span<const double> samples = soundtrack_.sound->read();
        const auto* input = reinterpret_cast<const std::uint8_t*>(samples.data());
        sound_has_ended_ = samples.empty();
        resample(*resampler_, sound_has_ended_ ? nullptr : &input,
                 static_cast<int>(samples.size()) / soundtrack_.sound->format().channels, format_.channels,
                 samples_);
        const std::int64_t skipped = std::min(to_skip_, std::ssize(samples_) / format_.channels);
        samples_.erase(samples_.begin(), samples_.begin() + skipped * format_.channels);
        to_skip_ -= skipped;
    }
    samples_.resize(std::max(samples_.size(), static_cast<std::size_t>(count * format_.channels)));
}

bool SoundEncoder::wait_for_room() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return queued_bytes_ < most_queued_bytes_ || is_cancelled_; });
    return !is_cancelled_;
}

void SoundEncoder::encode_all() {
    for (std::int64_t sent = 0; sent < total_;) {
        throw_if_interrupted();
        if (!wait_for_room()) {
            return;
        }
        const auto start = WorkMeter::Clock::now();
        const int count = static_cast<int>(
            std::min<std::int64_t>(codec_->frame_size > 0 ? codec_->frame_size : 1024, total_ - sent));
        if (Diagnostics errors; !attempt(errors, {}, [&] { gather(count); })) {
            soundtrack_.require_unchanged();
            throw MachineError(fmt::format("cannot read the sound again: {}", errors.front().message));
        }
        const av::FramePointer frame(av::allocated(av::av_frame_alloc()));
        frame->nb_samples = count;
        frame->format = codec_->sample_fmt;
        frame->pts = sent;
        av::av_channel_layout_default(&frame->ch_layout, format_.channels);
        av::check(av::av_frame_get_buffer(frame.get(), 0), encoding_failed);
        const auto* input = reinterpret_cast<const std::uint8_t*>(samples_.data());
        av::check(av::swr_convert(packer_.get(), frame->extended_data, count, &input, count),
                  encoding_failed);
        samples_.erase(samples_.begin(), samples_.begin() + std::ptrdiff_t{count} * format_.channels);
        send(frame.get());
        sent += count;
        meter_.record(count, start);
    }
    soundtrack_.require_unchanged();
    send(nullptr);
}

void SoundEncoder::send(const AVFrame* frame) {
    av::check(av::avcodec_send_frame(codec_.get(), frame), encoding_failed);
    while (true) {
        av::PacketPointer packet(av::allocated(av::av_packet_alloc()));
        const int status = av::avcodec_receive_packet(codec_.get(), packet.get());
        if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) {
            return;
        }
        av::check(status, encoding_failed);
        // Matroska counts time from the start of the encoder's lead-in. Before FFmpeg 6, its writer moved the
        // picture by that much too.
        if (codec_->codec_id == AV_CODEC_ID_OPUS && LIBAVFORMAT_VERSION_MAJOR < 60) {
            packet->pts += codec_->initial_padding;
            packet->dts = packet->pts;
        }
        const std::scoped_lock lock(mutex_);
        queued_bytes_ += bytes_held_by(*packet);
        queue_.push_back(std::move(packet));
        changed_.notify_all();
    }
}

av::PacketPointer SoundEncoder::take_before(std::int64_t end) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !queue_.empty() || is_finished_; });
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    if (queue_.empty() || queue_.front()->pts >= end) {
        return nullptr;
    }
    av::PacketPointer packet = std::move(queue_.front());
    queue_.pop_front();
    queued_bytes_ -= bytes_held_by(*packet);
    // The encoder is woken only when it has room for many packets, which saves a switch of threads for each.
    if (queued_bytes_ < most_queued_bytes_ / 2) {
        changed_.notify_all();
    }
    return packet;
}

void SoundEncoder::add_stream(AVFormatContext& container) {
    container_ = &container;
    stream_ = av::allocated(av::avformat_new_stream(&container, nullptr));
    stream_->time_base = {1, format_.rate};
    av::check(av::avcodec_parameters_copy(stream_->codecpar, parameters_.get()), encoding_failed);
    if (soundtrack_.chapters.empty()) {
        return;
    }
    // libav has no function that adds a chapter. The container frees what is allocated here.
    container.chapters =
        static_cast<AVChapter**>(av::allocated(av::av_mallocz(soundtrack_.chapters.size() * sizeof(void*))));
    for (const auto& [start, end, title] : soundtrack_.chapters) {
        auto* chapter = static_cast<AVChapter*>(av::allocated(av::av_mallocz(sizeof(AVChapter))));
        container.chapters[container.nb_chapters++] = chapter;
        *chapter = {container.nb_chapters, {1, 1000}, (start * 1000).round(), (end * 1000).round(), nullptr};
        av::av_dict_set(&chapter->metadata, "title", title.c_str(), 0);
    }
}

void SoundEncoder::write_until(const std::optional<Fraction>& time) {
    const std::int64_t end = time ? (*time * format_.rate).round() : INT64_MAX;
    while (const av::PacketPointer packet = take_before(end)) {
        throw_if_interrupted();
        packet->stream_index = stream_->index;
        av::av_packet_rescale_ts(packet.get(), {1, format_.rate}, stream_->time_base);
        av::check(av::av_interleaved_write_frame(container_, packet.get()), "cannot write the sound");
    }
}

} // namespace seedreel
