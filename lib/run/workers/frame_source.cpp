#include "run/workers/frame_source.hpp"

#include "core/base/math.hpp"
#include "core/system/machine.hpp"

#include <set>

namespace seedreel {

std::size_t workers_wanted(const Workload& work, FrameCosts costs, std::size_t present) {
    const auto frames = static_cast<double>(work.frames_left);
    const auto pixels = static_cast<double>(work.pixels);
    if (costs.drawing == 0) {
        // No cost has been measured yet. Another core is idle until the first frame is drawn, so a second
        // worker may as well start there, unless a video encoder will soon need that core.
        constexpr double enough_pixels = 8e6;
        const bool tries_two =
            work.cores > 1 && !work.encodes_video && frames > 1 && frames * pixels > enough_pixels;
        return tries_two ? 2 : present;
    }
    // The measured cost gets a floor, because an encoder does little while its look-ahead fills.
    constexpr double least_encoding_per_pixel = 8e-9;
    const double consuming =
        std::max(costs.consuming, work.encodes_video ? least_encoding_per_pixel * pixels : 1e-6);
    const double by_cores = work.cores * costs.drawing / (costs.drawing + consuming);
    const double by_consumer = work.consumer_cores * costs.drawing / consuming;
    // Loading Mesa and compiling the shaders takes about this long.
    constexpr double start_seconds = 0.3;
    const double worth_starting =
        std::max(frames * costs.drawing / start_seconds, static_cast<double>(present));
    // The count is rounded up, except that no worker is added for less than this fraction of a core.
    constexpr double slack = 0.15;
    return static_cast<std::size_t>(
        std::max(ceil_to_int(std::min({by_cores, by_consumer, worth_starting}) - slack), 1));
}

namespace {

/// Measures a task's FrameCosts while the task runs.
class CostMeter {
public:
    /// `delivered` counts the images that all of the pool's FrameSources have delivered, since the main
    /// process's processor time is spent on all of them.
    explicit CostMeter(const std::atomic<std::int64_t>& delivered)
        : delivered_(delivered), delivered_before_(delivered) {}

    void add(const Worker& worker, double seconds) {
        // A worker's first frame is not counted, because it is drawn from nothing and may compile shaders.
        // The first worker's still counts, so that a heavy scene gets more workers after only three frames.
        if (!started_.insert(&worker).second || started_.size() == 1) {
            recent_.push_back(seconds);
        }
        if (constexpr std::size_t kept = 9; recent_.size() > kept) {
            recent_.pop_front();
        }
    }

    [[nodiscard]] FrameCosts costs() const {
        // Even a light scene's first two frames can both be slow. If the scene starts empty, the second frame
        // compiles the shaders for its shapes.
        if (recent_.size() < 3) {
            return {};
        }
        // The drawing cost is taken from a quicker frame, since any one frame may have compiled a shader.
        std::vector<double> sorted(recent_.begin(), recent_.end());
        std::ranges::sort(sorted);
        return {sorted[(sorted.size() - 1) / 3],
                (processor_seconds() - start_) / static_cast<double>(delivered_ - delivered_before_)};
    }

private:
    const std::atomic<std::int64_t>& delivered_;
    std::int64_t delivered_before_;
    double start_ = processor_seconds();
    std::set<const Worker*> started_;
    /// The processor time, in seconds, that each of the latest images took to render.
    std::deque<double> recent_;
};

/// Orders one image of a task from a worker. Returns the indices of the outputs that get a frame from it.
std::deque<std::size_t> order_image(const RenderTask& task, std::int64_t position, Size size, Worker& worker,
                                    int threads) {
    std::deque<std::size_t> slots;
    std::vector<OutputRequest> requests;
    std::vector<std::int64_t> positions;
    for (std::size_t slot = 0; slot < task.outputs.size(); ++slot) {
        if (const TaskOutput& output = task.outputs[slot]; output.next_image(position) == position) {
            slots.push_back(slot);
            positions.push_back(position + output.shift);
            requests.push_back({output.scene, task.frames->offset(positions.back()), slot});
        }
    }
    worker.order({task.scene, task.seed, task.frames->offset(position), size, task.type}, std::move(requests),
                 positions, threads);
    return slots;
}

} // namespace

FrameSource::~FrameSource() { give_back_all_but(0); }

void FrameSource::wait() {
    Worker::wait_for_any(workers_);
    if (pool_.has_failed_) {
        throw WorkerPool::Cancelled();
    }
}

void FrameSource::give_back_all_but(std::size_t kept) {
    for (; workers_.size() > kept; workers_.pop_back()) {
        pool_.give_back(*workers_.back());
    }
}

Worker* FrameSource::worker_with_room(std::size_t wanted) {
    for (Worker* idle = nullptr; workers_.size() < wanted && (idle = pool_.borrow()) != nullptr;) {
        workers_.push_back(idle);
    }
    Worker* best = nullptr;
    for (Worker* worker : std::span(workers_).first(std::min(wanted, workers_.size()))) {
        if (worker->has_room() && (best == nullptr || worker->backlog() < best->backlog())) {
            best = worker;
        }
    }
    return best;
}

std::shared_ptr<const Frame> FrameSource::draw(const ImageRequest& request) {
    Worker& worker = *workers_.front();
    while (!worker.has_room()) {
        wait();
    }
    worker.order(request, {{request.scene, request.offset}}, std::array{std::int64_t{0}}, pool_.cores_each());
    while (true) {
        if (auto drawn = worker.collect()) {
            return std::move(drawn->frame);
        }
        wait();
    }
}

std::int64_t FrameSource::run(const RenderTask& task,
                              const std::function<void(std::shared_ptr<const Frame>, std::size_t)>& deliver,
                              ConsumerLoad load) {
    const Size size = pool_.scenes_[task.scene].settings.size;
    Workload work{task.image_count(), size.area() * task.outputs.size(), pool_.cores(), load.cores,
                  load.encodes_video};
    CostMeter meter(pool_.delivered_);
    std::size_t team = 1;
    std::int64_t images_rendered = 0;
    // An image that has been ordered, with its worker and the outputs whose frames have not yet arrived.
    struct Awaited {
        Worker* worker;
        std::deque<std::size_t> outputs;
        double seconds = 0;
    };
    std::deque<Awaited> awaited;

    for (std::int64_t next = task.next_image(0); work.frames_left > 0;) {
        team = workers_wanted(work, meter.costs(), team);
        if (Worker* worker = next != INT64_MAX ? worker_with_room(team) : nullptr) {
            awaited.push_back({worker, order_image(task, next, size, *worker, pool_.cores_each())});
            next = task.next_image(next + 1);
        } else if (auto drawn = awaited.empty() ? std::nullopt : awaited.front().worker->collect()) {
            Awaited& oldest = awaited.front();
            deliver(std::move(drawn->frame), oldest.outputs.front());
            oldest.outputs.pop_front();
            oldest.seconds += drawn->seconds;
            images_rendered += drawn->images_rendered;
            if (oldest.outputs.empty()) {
                ++pool_.delivered_;
                --work.frames_left;
                meter.add(*oldest.worker, oldest.seconds);
                awaited.pop_front();
            }
        } else {
            wait();
        }
    }
    give_back_all_but(1);
    return images_rendered;
}

} // namespace seedreel
