#include "run/workers/hashes.hpp"

#include "core/base/hash.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/stopwatch.hpp"
#include "run/workers/frame_source.hpp"
#include "scene/simulator.hpp"

#include <map>

namespace seedreel {

void hash_states(const Scene& scene, const Selection& selection, int threads, const HashCallback& report) {
    Simulator simulator(scene);
    for (std::int64_t position = 0; position < selection.count(); ++position) {
        throw_if_interrupted();
        simulator.seek(scene.settings.time_at(selection.offset(position)), threads);
        report({selection.frame(position), simulator.simulation().hash()});
    }
}

void hash_frames(WorkerPool& pool, std::int64_t seed, const Selection& selection,
                 const HashCallback& report) {
    // This holds each worker's latest frame id and pixel hash. The hash is reused if no pixel has changed.
    std::map<std::size_t, std::pair<FrameId, std::uint64_t>> latest;
    FrameSource(pool).run(RenderTask::for_all(0, seed, selection),
                          [&](const std::shared_ptr<const Frame>& frame, std::size_t) {
                              auto& [id, pixels] = latest[frame->id.worker];
                              if (!frame->changed_since(std::exchange(id, frame->id)).empty()) {
                                  const Stopwatch stopwatch(Phase::hash);
                                  pixels = hash_items(frame->image().pixels());
                              }
                              report({selection.frame(frame->position), frame->state, pixels});
                          });
}

} // namespace seedreel
