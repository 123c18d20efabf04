// This file implements the outputs that are one stream, written from start to end. They store no recipe, so
// nothing shows that an existing file matches this run, and the file is always made again.
#include "core/system/pending_file.hpp"
#include "io/video/video_file.hpp"
#include "run/batch/destination.hpp"
#include "run/batch/soundtrack.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace seedreel {
namespace {

/// A sink that encodes frames into one file, for an output type whose container libav writes.
class ContainerSink final : public Sink {
public:
    ContainerSink(const Destination& destination, FrameSource& source, int cores,
                  std::shared_ptr<SoundEncoder> soundtrack)
        : destination_(destination), soundtrack_(std::move(soundtrack)),
          encoder_(destination.make_encoder(source, cores, [this](const Packet& packet) { store(packet); })) {
    }

    void write(const Frame& frame) override { encoder_->write(frame); }

    void finish() override {
        encoder_->flush();
        file_->finish();
    }

private:
    void store(const Packet& packet) {
        if (const Encoding& encoding = destination_.output().encoding; !file_) {
            file_.emplace(destination_.file(0), encoding, encoder_->header(), encoding.most_delay(),
                          VideoMetadata(), std::move(soundtrack_));
        }
        file_->write(packet);
    }

    const Destination& destination_;
    std::shared_ptr<SoundEncoder> soundtrack_;
    std::unique_ptr<Encoder> encoder_;
    std::optional<VideoWriter> file_;
};

/// A sink that encodes frames into one file with no container: just the encoder's header and its packets.
class BareFileSink final : public Sink {
public:
    BareFileSink(const Destination& destination, FrameSource& source, int cores)
        : file_(destination.file(0)),
          encoder_(destination.make_encoder(source, cores,
                                            [this](const Packet& packet) { file_.write(packet.data); })) {
        file_.write(encoder_->header().parameter_sets);
    }

    void write(const Frame& frame) override { encoder_->write(frame); }

    void finish() override {
        file_.sync();
        file_.commit();
    }

private:
    PendingFile file_;
    std::unique_ptr<Encoder> encoder_;
};

class SingleFile : public Destination {
public:
    using Destination::Destination;

    void begin(ProgressCounts& counts) override {
        require_writable(file(0));
        soundtrack_ = start_soundtrack(scene_.settings, output_.encoding, output_.selection.unbroken_from(),
                                       output_.selection.count(), counts.sound);
    }

    [[nodiscard]] std::unique_ptr<Sink> make_sink(FrameSource& source, int cores) const override {
        if (output_.type().muxer.empty()) {
            return std::make_unique<BareFileSink>(*this, source, cores);
        }
        return std::make_unique<ContainerSink>(*this, source, cores, soundtrack_);
    }

protected:
    std::shared_ptr<SoundEncoder> soundtrack_;
};

class SoundOnlyFile final : public SingleFile {
public:
    using SingleFile::SingleFile;

    void finish(ProgressCounts& /*counts*/) override {
        VideoWriter(file(0), output_.encoding, {}, 0, {}, soundtrack_).finish();
    }
};

class StandardOutputSink final : public Sink {
public:
    explicit StandardOutputSink(std::unique_ptr<Encoder> encoder) : encoder_(std::move(encoder)) {
        // A larger pipe buffer allows fewer, larger writes. The call fails harmlessly on anything but a pipe.
        fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 20);
    }

    void write(const Frame& frame) override {
        if (!std::exchange(has_begun_, true)) {
            write_standard_output(encoder_->header().parameter_sets);
        }
        encoder_->write(frame);
    }

private:
    std::unique_ptr<Encoder> encoder_;
    bool has_begun_ = false;
};

class StandardOutput final : public Destination {
public:
    using Destination::Destination;

    [[nodiscard]] std::int64_t listed_count() const override { return 0; }
    [[nodiscard]] std::optional<OutputLock> lock() const override { return std::nullopt; }

    [[nodiscard]] std::unique_ptr<Sink> make_sink(FrameSource& source, int cores) const override {
        return std::make_unique<StandardOutputSink>(
            make_encoder(source, cores, [](const Packet& packet) { write_standard_output(packet.data); }));
    }
};

} // namespace

std::unique_ptr<Destination> make_single_file(const Plan& plan, const Output& output, std::int64_t seed) {
    return std::make_unique<SingleFile>(plan, output, seed);
}

std::unique_ptr<Destination> make_sound_file(const Plan& plan, const Output& output, std::int64_t seed) {
    return std::make_unique<SoundOnlyFile>(plan, output, seed);
}

std::unique_ptr<Destination> make_standard_output(const Plan& plan, const Output& output, std::int64_t seed) {
    return std::make_unique<StandardOutput>(plan, output, seed);
}

} // namespace seedreel
