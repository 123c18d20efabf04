#include "pipeline/sinks.hpp"

#include "core/hash.hpp"
#include "output/png_encoder.hpp"
#include "output/video_encoder.hpp"
#include "pipeline/parts.hpp"

namespace seedreel {
namespace {

class PngSink final : public Sink {
public:
    PngSink(const Plan& plan, const Output& output, const Scene& scene)
        : plan_(plan), output_(output), scene_(scene), encoder_(png_encoder(scene)) {}

    void write(const Frame& frame) override {
        write_file(plan_.path(output_, scene_.settings.seed, frame.position),
                   encoder_.encode(frame, png_notes(scene_, plan_.selection.offset(frame.position), frame)));
    }

private:
    const Plan& plan_;
    const Output& output_;
    const Scene& scene_;
    PngEncoder encoder_;
};

class SegmentSink final : public Sink {
public:
    SegmentSink(const Plan& plan, const Output& output, const Scene& scene)
        : plan_(plan), video_(plan.path(output, scene.settings.seed)),
          record_(VideoRecord::of(plan, output, scene)) {}

    [[nodiscard]] bool takes_patches() const override { return record_.settings.is_plain_yuv(); }

    void write(const Frame& frame) override {
        const std::int64_t index = frame.position / plan_.segment_frames;
        if (!file_) {
            if (encoder_) {
                encoder_->restart();
            } else {
                encoder_ = std::make_unique<VideoEncoder>(
                    record_.settings, [this](const Packet& packet) { file_->write(packet); });
            }
            file_ = std::make_unique<SegmentWriter>(segment_path(video_, index), record_.text(index),
                                                    encoder_->header());
        }
        encoder_->write(frame);
        if (frame.position + 1 == plan_.segment(index).end) {
            encoder_->finish();
            file_->finish();
            file_.reset();
        }
    }

private:
    const Plan& plan_;
    Path video_;
    VideoRecord record_;
    std::unique_ptr<SegmentWriter> file_;
    std::unique_ptr<VideoEncoder> encoder_;
};

class GifSink final : public Sink {
public:
    GifSink(const Path& path, const VideoSettings& settings, std::unique_ptr<GifPalette> palette)
        : palette_(std::move(palette)),
          encoder_(
              settings, [this](const Packet& packet) { file_.write(packet); }, palette_.get()),
          file_(path, settings, encoder_.header(), 0, {}) {}

    void write(const Frame& frame) override { encoder_.write(frame); }

    void finish() override {
        encoder_.finish();
        file_.finish();
    }

private:
    std::unique_ptr<GifPalette> palette_;
    VideoEncoder encoder_;
    VideoWriter file_;
};

} // namespace

PngEncoder png_encoder(const Scene& scene) {
    return PngEncoder(scene.background() == transparent, scene.model->is_flat_art());
}

PngNotes png_notes(const Scene& scene, const Fraction& offset, const Frame& frame) {
    return {recipe_text(scene.recipe(offset)), hash_hex(frame.state)};
}

std::unique_ptr<Sink> png_sink(const Plan& plan, const Output& output, const Scene& scene) {
    return std::make_unique<PngSink>(plan, output, scene);
}

std::unique_ptr<Sink> segment_sink(const Plan& plan, const Output& output, const Scene& scene) {
    return std::make_unique<SegmentSink>(plan, output, scene);
}

std::unique_ptr<Sink> gif_sink(const Path& path, const VideoSettings& settings,
                               std::unique_ptr<GifPalette> palette) {
    return std::make_unique<GifSink>(path, settings, std::move(palette));
}

std::unique_ptr<GifPalette> fit_palette(Studio& studio, const Scene& scene, const Selection& selection) {
    auto palette = std::make_unique<GifPalette>(scene.settings.size);
    const std::int64_t samples = std::min<std::int64_t>(selection.count(), 24);
    for (std::int64_t sample = 1; sample <= samples; ++sample) {
        palette->write(*studio.draw(scene, selection.offset(selection.count() * sample / samples - 1)));
    }
    palette->finish();
    return palette;
}

} // namespace seedreel
