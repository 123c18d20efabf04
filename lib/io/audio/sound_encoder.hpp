#pragma once

#include "io/audio/sound.hpp"
#include "io/video/libav.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace seedreel {

/// Encodes a soundtrack on a thread of its own, so that the work is done while frames are drawn. The packets
/// wait in memory until the video's writer takes them. Past the sound's end, the stream is silent. Failures
/// are MachineErrors.
class SoundEncoder {
public:
    SoundEncoder(Soundtrack soundtrack, const Encoding& encoding, WorkMeter& meter);
    SoundEncoder(const SoundEncoder&) = delete;
    SoundEncoder& operator=(const SoundEncoder&) = delete;
    ~SoundEncoder();

    /// The size of the stream if it is 16-bit PCM.
    [[nodiscard]] std::int64_t bytes_as_pcm16() const { return 2 * total_ * format_.channels; }

    /// Adds the sound's stream to a container. Call this before the container's header is written.
    void add_stream(AVFormatContext& container);
    /// Writes the packets that begin before a time in the video, or with no time all that are left. It waits
    /// for those that are not encoded yet.
    void write_until(const std::optional<Fraction>& time);

private:
    void encode_all();
    /// Waits until the queue can take more. Returns false if the encoder is being destroyed.
    bool wait_for_room();
    /// Makes `samples_` hold at least this many samples for each channel.
    void gather(std::int64_t count);
    /// Encodes a frame and queues its packets. A null frame ends the stream.
    void send(const AVFrame* frame);
    /// Takes the next packet if it begins before the sample `end`; null otherwise.
    av::PacketPointer take_before(std::int64_t end);

    Soundtrack soundtrack_;
    WorkMeter& meter_;
    SoundFormat format_;
    av::CodecPointer codec_;
    av::ParametersPointer parameters_;
    /// The first converts to the stream's rate and channels, and the second to the encoder's type of sample.
    av::ResamplerPointer resampler_;
    av::ResamplerPointer packer_;
    std::vector<double> samples_;
    bool sound_has_ended_ = false;
    /// These count the stream's samples.
    std::int64_t to_skip_;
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
