// Plays the parts of a playlist's rung, and of its sound renditions, on one timeline.

#include "core/system/interrupt.hpp"
#include "io/decode/stream_decoder.hpp"
#include "io/video/splice.hpp"

namespace seedreel {
namespace {

SoundListener delayed(const SoundListener& listener, double seconds) {
    if (!listener) {
        return nullptr;
    }
    return [=](std::span<const double> samples, double time, SoundFormat format) {
        listener(samples, time + seconds, format);
    };
}

class RungReader final : public VideoReader {
public:
    RungReader(VideoSource rung, VideoReaderOptions options)
        : rung_(std::move(rung)), options_(std::move(options)) {
        for (const std::string& message : rung_.missing) {
            note({std::nullopt, false, message});
        }
    }

    [[nodiscard]] int video_tracks() const override { return video_tracks_; }

    std::optional<VideoFrame> next() override {
        for (; part_ < rung_.parts.size(); ++part_, reader_.reset()) {
            try {
                if (auto frame = next_in_part()) {
                    return frame;
                }
            } catch (const InputError& error) {
                // A rung that is no video at all is an error. One that is partly unreadable is damaged.
                if (position_ == 0 && rung_.missing.empty()) {
                    throw;
                }
                if (rung_.missing.empty()) {
                    note({position_, false, error.what()});
                }
            }
        }
        return std::nullopt;
    }

private:
    std::optional<VideoFrame> next_in_part() {
        const MediaPart& part = rung_.parts[part_];
        if (!reader_) {
            VideoReaderOptions options = options_;
            options.listener = delayed(options_.listener, part.offset);
            reader_ = open_video_part(rung_.path, part, options);
            damage_noted_ = 0;
        }
        std::optional<VideoFrame> frame = reader_->next();
        video_tracks_ = std::max(video_tracks_, reader_->video_tracks());
        for (; damage_noted_ < reader_->damage().size(); ++damage_noted_) {
            note({position_, false, reader_->damage()[damage_noted_].message});
        }
        if (frame) {
            ++position_;
            frame->time = frame->time ? std::optional(*frame->time + part.offset) : std::nullopt;
        }
        return frame;
    }

    VideoSource rung_;
    VideoReaderOptions options_;
    std::size_t part_ = 0;
    std::unique_ptr<VideoReader> reader_;
    std::size_t damage_noted_ = 0;
    std::int64_t position_ = 0;
    int video_tracks_ = 0;
};

} // namespace

std::unique_ptr<VideoReader> open_rung(const VideoSource& rung, const VideoReaderOptions& options) {
    return std::make_unique<RungReader>(rung, options);
}

bool decode_sound_parts(std::span<const MediaPart> parts, const SoundListener& listener) {
    bool is_whole = true;
    for (const MediaPart& part : parts) {
        const Splice bytes(part.bytes);
        const av::ReaderPointer input = open_demuxer(bytes.bytes());
        if (!input) {
            is_whole = false;
            continue;
        }
        SoundTrackDecoder decoder(delayed(listener, part.offset));
        const av::PacketPointer packet{av::allocated(av::av_packet_alloc())};
        for (; av::av_read_frame(input.get(), packet.get()) >= 0; av::av_packet_unref(packet.get())) {
            throw_if_interrupted();
            is_whole = decoder.decode(*input, packet.get()) && is_whole;
        }
        is_whole = decoder.decode(*input, nullptr) && is_whole;
    }
    return is_whole;
}

} // namespace seedreel
