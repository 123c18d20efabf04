// Storage::single_file and Storage::standard_output: one stream, written from start to end.
#include "batch/destination.hpp"
#include "formats/video/video_file.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace seedreel {
namespace {

class SingleFileSink final : public Sink {
public:
    SingleFileSink(const Destination& destination, FrameSource& source, int cores)
        : encoder_(
              destination.make_encoder(source, cores, [this](const Packet& packet) { file_.write(packet); })),
          file_(destination.file(0), destination.output().encoding, {}, 0, {}) {}

    void write(const Frame& frame) override { encoder_->write(frame); }

    void finish() override {
        encoder_->flush();
        file_.finish();
    }

private:
    std::unique_ptr<Encoder> encoder_;
    VideoWriter file_;
};

/// It holds no recipe, so nothing shows that an earlier file is this run's, and it is always made again.
class SingleFile final : public Destination {
public:
    using Destination::Destination;

    [[nodiscard]] std::unique_ptr<Sink> make_sink(FrameSource& source, int cores) const override {
        return std::make_unique<SingleFileSink>(*this, source, cores);
    }
};

class StandardOutputSink final : public Sink {
public:
    explicit StandardOutputSink(std::unique_ptr<Encoder> encoder) : encoder_(std::move(encoder)) {
        // Fewer, larger writes. It fails harmlessly on anything but a pipe.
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

std::unique_ptr<Destination> make_standard_output(const Plan& plan, const Output& output, std::int64_t seed) {
    return std::make_unique<StandardOutput>(plan, output, seed);
}

} // namespace seedreel
