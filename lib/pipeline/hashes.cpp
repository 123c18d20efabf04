#include "pipeline/hashes.hpp"

#include "core/hash.hpp"
#include "core/interrupt.hpp"
#include "core/stopwatch.hpp"
#include "pipeline/studio.hpp"

namespace seedreel {
namespace {

class HashSink final : public Sink {
public:
    HashSink(const Selection& selection, const HashTaker& take) : selection_(selection), take_(take) {}

    void write(const Frame& frame) override { hash(frame, frame.position); }

    void hash(const Frame& frame, std::int64_t position) {
        if (!frame.changes.since(std::exchange(serial_, frame.serial)).empty()) {
            const Stopwatch stopwatch(Stage::hash);
            pixels_ = hash_items(frame.image.pixels());
        }
        take_({selection_.frame(position), frame.state, pixels_});
    }

private:
    const Selection& selection_;
    const HashTaker& take_;
    Serial serial_ = 0;
    std::uint64_t pixels_ = 0;
};

void hash_stretch(Studio& studio, const Scene& scene, const Selection& selection, Stretch stretch, int jobs,
                  const HashTaker& take) {
    auto sink = std::make_unique<HashSink>(selection, take);
    if (jobs > 1) {
        std::vector<Tap> taps;
        taps.emplace_back(std::move(sink));
        studio.run(scene, selection, stretch, std::move(taps));
        return;
    }
    for (std::int64_t position = stretch.first; position < stretch.end; ++position) {
        sink->hash(*studio.draw(scene, selection.offset(position)), position);
    }
}

int processes_for(const Scene& scene, const Selection& selection, int jobs) {
    // With fewer pixels than this each, loading Mesa once more takes as long as the drawing.
    constexpr double least_pixels = 50e6;
    const auto frames = static_cast<double>(selection.count());
    const double worthwhile =
        std::min(frames / 2, frames * static_cast<double>(scene.settings.size.area()) / least_pixels);
    return workers_that_fit(floor_to_int(std::clamp<double>(worthwhile, 1, jobs)), scene.settings.size, 0);
}

} // namespace

void hash_states(const Scene& scene, const Selection& selection, int jobs, const HashTaker& take) {
    const auto simulation = scene.model->simulate(scene.settings);
    for (std::int64_t position = 0; position < selection.count(); ++position) {
        throw_if_interrupted();
        simulation->seek(scene.time_at(selection.offset(position)), jobs);
        take({selection.frame(position), simulation->hash()});
    }
}

Hasher::Hasher(const Scene& scene, const Selection& selection, int jobs, const MesaOpener& open_mesa)
    : scene_(scene), selection_(selection), processes_(processes_for(scene, selection, jobs)),
      jobs_(jobs / processes_) {
    Stopwatch::share_with_copies();
    for (int place = 1; place < processes_; ++place) {
        copies_.emplace_back([&](const Child::Send& send) {
            const Mesa mesa = open_mesa(jobs_);
            Studio studio(mesa, jobs_);
            for (std::int64_t number = place; turn(number).count() > 0; number += processes_) {
                hash_stretch(studio, scene, selection, turn(number), jobs_, [&](const FrameHashes& hashes) {
                    ++*waiting_;
                    send(as_text(std::span(&hashes, 1)));
                });
            }
        });
    }
    mesa_.emplace(open_mesa(jobs_));
}

Stretch Hasher::turn(std::int64_t number) const {
    // A pipe holds the hashes of two turns, so no copy waits to be read.
    constexpr std::int64_t most_frames = 1024;
    const std::int64_t count = selection_.count();
    const std::int64_t rounds = (count - 1) / (most_frames * processes_) + 1;
    const std::int64_t frames = (count - 1) / (rounds * processes_) + 1;
    return {std::min(number * frames, count), std::min((number + 1) * frames, count)};
}

void Hasher::run(const HashTaker& take) {
    Studio studio(*mesa_, jobs_);
    for (std::int64_t number = 0; turn(number).count() > 0;) {
        hash_stretch(studio, scene_, selection_, turn(number++), jobs_, take);
        for (Child& copy : copies_) {
            Stretch rest = turn(number++);
            for (FrameHashes hashes;
                 rest.count() > 0 && copy.receive(std::as_writable_bytes(std::span(&hashes, 1)));
                 ++rest.first) {
                --*waiting_;
                take(hashes);
            }
            hash_stretch(studio, scene_, selection_, rest, jobs_, take);
        }
    }
}

} // namespace seedreel
