#include "pipeline/estimate.hpp"

#include "output/png_encoder.hpp"
#include "output/video_encoder.hpp"
#include "pipeline/machine.hpp"
#include "pipeline/sinks.hpp"

#include <ctime>

namespace seedreel {
namespace {

/// The sizes of encoded frames: those that stand alone, and those that follow from others.
struct Sizes {
    std::array<double, 2> bytes{};
    std::array<double, 2> frames{};

    void add(bool follows, std::size_t size) {
        bytes[follows ? 1 : 0] += static_cast<double>(size);
        frames[follows ? 1 : 0] += 1;
    }

    /// `share` of the frames stand alone.
    [[nodiscard]] double mean(double share) const {
        return frames[1] > 0 ? mix(bytes[1] / frames[1], bytes[0] / frames[0], share) : bytes[0] / frames[0];
    }
};

class MeasuringSink final : public Sink {
public:
    MeasuringSink(const Plan& plan, const Output& output, GifPalette* palette, Sizes& sizes)
        : type_(output.type), raw_(plan.request.raw),

          png_(png_encoder(plan.request.scene)), sizes_(sizes) {
        if (type_ == Output::Type::video || type_ == Output::Type::gif) {
            const auto take = [&sizes](const Packet& packet) {
                sizes.add(packet.shown_at > 0, packet.data.size() + packet.alpha.size());
            };
            video_ = std::make_unique<VideoEncoder>(output.video, take,
                                                    type_ == Output::Type::gif ? palette : nullptr);
        }
    }

    [[nodiscard]] bool takes_patches() const override { return video_ && video_->takes_patches(); }

    void write(const Frame& frame) override {
        if (video_) {
            video_->write(frame);
        } else if (type_ == Output::Type::png) {
            sizes_.add(false, png_.encode(frame, {}).size());
        } else {
            sizes_.add(false, frame.image.size().area() * (raw_ ? 8 : 3) / 2);
        }
    }

    void finish() override {
        if (video_) {
            video_->finish();
        }
    }

private:
    Output::Type type_;
    bool raw_;
    PngEncoder png_;
    std::unique_ptr<VideoEncoder> video_;
    Sizes& sizes_;
};

double processor_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

} // namespace

Estimate estimate(const Plan& plan, const Mesa& mesa) {
    Estimate result{0, std::vector<double>(plan.outputs.size())};
    const std::int64_t count = plan.stretch.count();
    if (plan.seeds.empty() || count == 0 || plan.outputs.empty()) {
        return result;
    }
    const Scene scene = plan.request.scene.with_seed(plan.seeds.front());
    Studio studio(mesa, plan.request.jobs);
    studio.draw(scene.with_seed(plan.seeds.front() ^ 1), plan.selection.offset(plan.stretch.first));
    std::vector<std::unique_ptr<GifPalette>> palettes;
    palettes.reserve(plan.outputs.size());
    for (const Output& output : plan.outputs) {
        palettes.push_back(output.type == Output::Type::gif ? fit_palette(studio, scene, plan.selection)
                                                            : nullptr);
    }
    const double start_up = processor_seconds();

    const std::int64_t length = std::min<std::int64_t>(count, 16);
    const std::int64_t runs = std::min<std::int64_t>(count / length, 3);
    std::vector<Sizes> sizes(plan.outputs.size());
    double spent = 0;
    for (std::int64_t run = 0; run < runs; ++run) {
        const std::int64_t first = plan.stretch.first + (count - length) * (2 * run + 1) / (2 * runs);
        if (count > length) {
            // Getting here is no part of a frame's cost.
            studio.draw(scene, plan.selection.offset(first));
        }
        const double before = processor_seconds();
        std::vector<Tap> taps;
        taps.reserve(plan.outputs.size());
        for (std::size_t i = 0; i < plan.outputs.size(); ++i) {
            taps.emplace_back(
                std::make_unique<MeasuringSink>(plan, plan.outputs[i], palettes[i].get(), sizes[i]));
        }
        studio.run(scene, plan.selection, {first, first + length}, std::move(taps));
        spent += processor_seconds() - before;
    }

    const auto frames = static_cast<double>(count * std::ssize(plan.seeds));
    const double cores =
        std::min({static_cast<double>(std::min(plan.request.jobs, available_cores())), frames});
    result.seconds = start_up + spent * frames / static_cast<double>(runs * length) / cores;
    constexpr std::int64_t key_frame_interval = 250;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        result.bytes[i] =
            frames * sizes[i].mean(
                         1 / static_cast<double>(std::min({count, plan.segment_frames, key_frame_interval})));
    }
    return result;
}

} // namespace seedreel
