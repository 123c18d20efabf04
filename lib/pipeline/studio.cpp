#include "pipeline/studio.hpp"

#include "core/interrupt.hpp"
#include "core/parallel.hpp"
#include "core/stopwatch.hpp"
#include "pipeline/machine.hpp"

#include <list>

namespace seedreel {

void Studio::draw_into(const Scene& scene, const Fraction& offset, Size size, Frame& frame) {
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
    {
        const Stopwatch stopwatch(Stage::describe);
        simulation_->describe(*list_);
    }
    renderer_.draw(*list_, frame);
}

std::shared_ptr<const Frame> Studio::draw(const Scene& scene, const Fraction& offset,
                                          std::optional<Size> size) {
    const auto frame = pool_.borrow(SIZE_MAX);
    draw_into(scene, offset, size.value_or(scene.settings.size), *frame);
    return frame;
}

void Studio::run(const Scene& scene, const Selection& selection, Stretch stretch, std::vector<Tap> taps,
                 const std::function<void()>& drawn) {
    // One frame for each sink and one being drawn. More would only push each other out of the cache.
    std::size_t buffers = 1;
    std::list<Conveyor> conveyors;
    for (Tap& tap : taps) {
        buffers += tap.sinks.size();
        conveyors.emplace_back(std::move(tap.sinks));
    }
    for (std::int64_t position = stretch.first; position < stretch.end; ++position) {
        std::shared_ptr<Frame> frame;
        auto conveyor = conveyors.begin();
        for (const Tap& tap : taps) {
            if (!tap.wants || tap.wants(position)) {
                if (!frame) {
                    frame = pool_.borrow(buffers);
                    frame->position = position;
                    draw_into(scene, selection.offset(position), scene.settings.size, *frame);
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
