#include "run/workers/worker_pool.hpp"

#include "core/system/machine.hpp"
#include "core/system/parallel.hpp"
#include "core/system/stopwatch.hpp"
#include "render/frame_renderer.hpp"
#include "run/workers/frame_source.hpp"

namespace seedreel {

double WorkerPool::memory_per_worker(const Scene& scene) {
    const std::size_t buffers = FrameBuffers::count * sizeof(Color) * scene.settings.size.area();
    return FrameRenderer::memory_for(scene) + static_cast<double>(buffers);
}

double WorkerPool::memory_budget() { return 0.75 * available_memory(); }

WorkerPool::WorkerPool(std::vector<Scene> scenes, Resources resources, std::int64_t most_frames,
                       double reserved)
    : scenes_(std::move(scenes)), cores_(resources.cores) {
    // Each worker takes three file descriptors in this process, which may usually open only 1,024.
    constexpr double most_workers = 256;
    const Scene& largest = *std::ranges::max_element(scenes_, {}, memory_per_worker);
    const double fitting = (memory_budget() - reserved) / memory_per_worker(largest);
    const int count = floor_to_int(std::max(
        std::min({fitting, static_cast<double>(cores_), static_cast<double>(most_frames), most_workers}),
        1.0));

    // Cores that no worker can use, as for one large still, go to Mesa's raster threads. Fewer than three
    // such threads gain nothing.
    const int spare = cores_ / count;
    const WorkerSetup setup{scenes_, resources.gl, spare > 2 ? std::min(spare, 16) : 0};
    Stopwatch::share_with_children();
    for (std::size_t number = 0; std::ssize(workers_) < count; ++number) {
        idle_.insert(idle_.begin(), workers_.emplace_back(std::make_unique<Worker>(number, setup)).get());
    }
    workers_.front()->start();
}

WorkerPool::~WorkerPool() {
    // All workers are told to stop first, so that they exit in parallel. Each is then waited for.
    for (const auto& worker : workers_) {
        worker->stop();
    }
}

void WorkerPool::require_mesa() {
    for (Worker* first = workers_.front().get(); first->backlog() > 0;) {
        Worker::wait_for_any({&first, 1});
    }
}

void WorkerPool::for_each(std::size_t count, int threads,
                          const std::function<void(std::size_t, FrameSource&)>& work) {
    // Every thread gets its first worker before any thread can borrow a second.
    std::vector<std::optional<FrameSource>> sources(
        std::min({count, static_cast<std::size_t>(threads), workers_.size()}));
    for (std::optional<FrameSource>& source : sources) {
        source.emplace(*this);
    }
    std::atomic<std::size_t> next = 0;
    parallel_for(sources.size(), threads, [&](std::size_t thread) {
        try {
            for (std::size_t item = next++; item < count && !has_failed_; item = next++) {
                work(item, *sources[thread]);
            }
        } catch (const Cancelled&) {
            return;
        } catch (...) {
            has_failed_ = true;
            throw;
        }
        sources[thread].reset();
    });
}

double WorkerPool::seconds() const {
    double sum = 0;
    for (const auto& worker : workers_) {
        sum += worker->seconds();
    }
    return sum;
}

std::int64_t WorkerPool::peak_memory() const {
    std::int64_t sum = 0;
    for (const auto& worker : workers_) {
        sum += worker->peak_memory();
    }
    return sum;
}

Worker* WorkerPool::borrow() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) {
        return nullptr;
    }
    Worker* worker = idle_.back();
    idle_.pop_back();
    return worker;
}

void WorkerPool::give_back(Worker& worker) {
    const std::scoped_lock lock(mutex_);
    idle_.push_back(&worker);
}

int WorkerPool::cores_each() {
    const std::scoped_lock lock(mutex_);
    return std::max(cores_ / static_cast<int>(workers_.size() - idle_.size()), 1);
}

} // namespace seedreel
