#include "pipeline/hashes.hpp"

#include "core/hash.hpp"
#include "core/interrupt.hpp"
#include "core/stopwatch.hpp"
#include "pipeline/studio.hpp"

namespace seedreel {
namespace {

class HashSink final : public Sink {
public:
    HashSink(const Selection& selection, const std::function<void(const FrameHashes&)>& take)
        : selection_(selection), take_(take) {}

    void write(const Frame& frame) override {
        if (!frame.changes.since(std::exchange(serial_, frame.serial)).empty()) {
            const Stopwatch stopwatch(Stage::hash);
            pixels_ = pixel_hash(frame.image);
        }
        take_({selection_.frame(frame.position), hash_hex(frame.state), pixels_});
    }

private:
    const Selection& selection_;
    const std::function<void(const FrameHashes&)>& take_;
    Serial serial_ = 0;
    std::string pixels_;
};

} // namespace

void hash_frames(const Scene& scene, const Selection& selection, const Mesa* mesa, int jobs,
                 const std::function<void(const FrameHashes&)>& take) {
    if (mesa != nullptr) {
        std::vector<Tap> taps;
        taps.emplace_back(std::make_unique<HashSink>(selection, take));
        Studio(*mesa, jobs).run(scene, selection, {0, selection.count()}, std::move(taps));
        return;
    }
    const auto simulation = scene.model->simulate(scene.settings);
    for (std::int64_t position = 0; position < selection.count(); ++position) {
        throw_if_interrupted();
        simulation->seek(scene.time_at(selection.offset(position)), jobs);
        take({selection.frame(position), hash_hex(simulation->hash()), ""});
    }
}

} // namespace seedreel
