#pragma once

#include "io/audio/sound.hpp"
#include "io/video/libav.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace seedreel {

/// Encodes a soundtrack on a separate thread, while frames are drawn. The packets wait in memory until the
/// video's writer takes them. A sound that is too short is padded with silence. Failures are MachineErrors.
class SoundEncoder {
public:
    SoundEncoder(Soundtrack soundtrack, const Encoding& encoding, WorkMeter& meter);
    SoundEncoder(const SoundEncoder&) = delete;
    SoundEncoder& operator=(const SoundEncoder&) = delete;
    ~SoundEncoder();

    /// Returns the size in bytes that the whole stream has as 16-bit PCM.
    [[nodiscard]] std::int64_t bytes_as_pcm16() const { return 2 * total_ * format_.channels; }

    /// Adds the sound's stream and its chapters to a container. Call this before the container's header is
    /// written.
    void add_stream(AVFormatContext& container);
    /// Writes to the container the packets that begin before `time`, in seconds of the video, or all
    /// remaining packets if there is no `time`. It waits for packets that are not encoded yet.
    void write_until(const std::optional<Fraction>& time);

private:
    void encode_all();
    /// Waits until the queue can take more. Returns false if the encoder is being destroyed.
    bool wait_for_room();
    /// Reads the sound until `samples_` holds at least `count` samples of each channel, and pads with
    /// silence.
    void gather(std::int64_t count);
    /// Encodes a frame and queues its packets. A null frame ends the stream.
    void send(const AVFrame* frame);
    /// Removes and returns the next queued packet if it begins before the sample `end`, or else returns null.
    av::PacketPointer take_before(std::int64_t end);

    Soundtrack soundtrack_;
    WorkMeter& meter_;
    SoundFormat format_;
    av::CodecPointer codec_;
    av::ParametersPointer parameters_;
    /// Converts the source to the stream's sample rate and channels.
    av::ResamplerPointer resampler_;
    /// Converts doubles to the encoder's sample type.
    av::ResamplerPointer packer_;
    std::vector<double> samples_;
    bool sound_has_ended_ = false;
    /// The number of samples of each channel that must still be skipped to reach the soundtrack's start.
    std::int64_t to_skip_;
    /// The length of the encoded stream, in samples of each channel.
    std::int64_t total_;
    std::size_t most_queued_bytes_;

    AVFormatContext* container_ = nullptr;
    AVStream* stream_ = nullptr;

    /// The mutex guards the members below it, which both threads use.
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<av::PacketPointer> queue_;
    std::size_t queued_bytes_ = 0;
    bool is_finished_ = false;
    bool is_cancelled_ = false;
    std::exception_ptr failure_;
    std::thread thread_;
};

} // namespace seedreel
