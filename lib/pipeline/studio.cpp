#include "pipeline/studio.hpp"

#include "core/interrupt.hpp"
#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "pipeline/machine.hpp"

#include <list>

namespace seedreel {

const DrawList& Studio::describe(const Scene& scene, const Fraction& offset, Size size, Frame& frame) {
    throw_if_interrupted();
    if (!scene_ || !list_ || scene_->model != scene.model || scene_->settings.seed != scene.settings.seed ||
        list_->size != size) {
        simulation_ = scene.model->simulate(scene.settings);
        list_.emplace(size, scene.background(), scene.settings.antialias);
        scene_ = scene;
    }
    {
        const Stopwatch stopwatch(Stage::simulate);
        simulation_->seek(scene.time_at(offset), threads_);
        frame.state = simulation_->hash();
    }
    const Stopwatch stopwatch(Stage::describe);
    simulation_->describe(*list_);
    return *list_;
}

std::shared_ptr<const Frame> Studio::draw(const Scene& scene, const Fraction& offset,
                                          std::optional<Size> size) {
    const auto frame = pool_.borrow(SIZE_MAX);
    renderer_.draw(describe(scene, offset, size.value_or(scene.settings.size), *frame), *frame);
    return frame;
}

void Studio::run(const Scene& scene, const Selection& selection, Stretch stretch, std::vector<Tap> taps,
                 const std::function<void()>& drawn) {
    const Size size = scene.settings.size;
    const bool in_patches =
        taps.size() == 1 && taps[0].sinks.size() == 1 && taps[0].sinks[0]->takes_patches();
    // One frame for each sink and one being drawn. More would only push each other out of the cache.
    std::size_t buffers = 1;
    std::list<Conveyor> conveyors;
    for (Tap& tap : taps) {
        buffers += tap.sinks.size();
        conveyors.emplace_back(std::move(tap.sinks));
    }
    if (in_patches && taps[0].fills_pauses) {
        constexpr std::size_t most_waiting = 20;
        constexpr std::size_t most_bytes = 80'000'000;
        buffers += std::min(most_waiting, most_bytes / yuv420_bytes(size));
        lower_priority();
    }

    Serial shown = 0;
    const auto drawn_at = [&](std::int64_t position) {
        auto frame = pool_.borrow(buffers);
        frame->position = position;
        const DrawList& list = describe(scene, selection.offset(position), size, *frame);
        in_patches ? renderer_.draw_patch(list, shown, *frame) : renderer_.draw(list, *frame);
        shown = frame->serial;
        return frame;
    };
    for (std::int64_t position = stretch.first; position < stretch.end; ++position) {
        std::shared_ptr<Frame> frame;
        auto conveyor = conveyors.begin();
        for (const Tap& tap : taps) {
            if (!tap.wants || tap.wants(position)) {
                if (!frame) {
                    frame = drawn_at(position);
                }
                conveyor->push(frame);
            }
            ++conveyor;
        }
        if (frame && drawn) {
            drawn();
        }
    }
    for (Conveyor& conveyor : conveyors) {
        conveyor.finish();
    }
}

void in_studios(const Mesa& mesa, std::size_t count, int workers, int jobs,
                const std::function<void(std::size_t, Studio&)>& work) {
    const std::size_t threads = std::min(count, static_cast<std::size_t>(workers));
    std::atomic<std::size_t> next = 0;
    // A studio must end on the thread that made it, so each thread's whole share is one item here.
    parallel_for(threads, workers, [&](std::size_t) {
        try {
            Studio studio(mesa, std::max(jobs / static_cast<int>(threads), 1));
            for (std::size_t item = next++; item < count; item = next++) {
                work(item, studio);
            }
        } catch (...) {
            next = count;
            throw;
        }
    });
}

int workers_that_fit(int wanted, Size size, int encoders) {
    // Measured with solids, which need the most, and x264; in bytes.
    const double each = 50e6 + static_cast<double>(size.area()) * (100 + 130 * encoders);
    return std::clamp(floor_to_int(std::min(0.75 * available_memory() / each, 1e6)), 1, wanted);
}

} // namespace seedreel
