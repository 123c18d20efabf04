#include "workers/frame_source.hpp"

#include "system/machine.hpp"
#include "workers/load_balance.hpp"

#include <set>

namespace seedreel {
namespace {

/// Measures a series' FrameCosts as it runs.
class CostMeter {
public:
    /// `delivered` counts the frames of all sources, since the main process's time is spent on them all.
    explicit CostMeter(const std::atomic<std::int64_t>& delivered)
        : delivered_(delivered), delivered_before_(delivered) {}

    void add(const Worker& worker, double seconds) {
        // A worker's first frame is drawn from nothing, and may compile shaders. The very first still counts,
        // so that a heavy scene gets its team after two frames.
        if (!started_.insert(&worker).second || started_.size() == 1) {
            recent_.push_back(seconds);
        }
        if (constexpr std::size_t kept = 9; recent_.size() > kept) {
            recent_.pop_front();
        }
    }

    [[nodiscard]] FrameCosts costs() const {
        if (recent_.size() < 2) {
            return {};
        }
        // One of the quicker ones, since any one frame may compile another shader.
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
    /// The seconds that the latest frames took to draw.
    std::deque<double> recent_;
};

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

std::shared_ptr<const Frame> FrameSource::draw(const FrameRequest& request) {
    Worker& own = *workers_.front();
    while (!own.has_room()) {
        wait();
    }
    own.order(request, 0, pool_.cores_each());
    while (true) {
        if (auto drawn = own.collect()) {
            return std::move(drawn->frame);
        }
        wait();
    }
}

void FrameSource::draw(const FrameSeries& series,
                       const std::function<void(std::shared_ptr<const Frame>)>& deliver) {
    const auto wanted_from = [&series](std::int64_t position) {
        while (position < series.range.end && series.wants && !series.wants(position)) {
            ++position;
        }
        return position;
    };
    const Size size = pool_.scenes_[series.scene].settings.size;
    Workload work{0, size.area(), pool_.cores(), series.consumer_cores, series.encodes_video};
    CostMeter meter(pool_.delivered_);
    std::size_t team = 1;
    // The worker that has each frame on order, in the order of the frames.
    std::deque<Worker*> awaited;

    for (std::int64_t next = wanted_from(series.range.first); next < series.range.end || !awaited.empty();) {
        work.frames_left = series.range.end - next + std::ssize(awaited);
        team = workers_wanted(work, meter.costs(), team);
        if (Worker* worker = next < series.range.end ? worker_with_room(team) : nullptr) {
            worker->order({series.scene, series.seed, series.selection.offset(next), size, series.type}, next,
                          pool_.cores_each());
            awaited.push_back(worker);
            next = wanted_from(next + 1);
        } else if (auto drawn = awaited.empty() ? std::nullopt : awaited.front()->collect()) {
            meter.add(*awaited.front(), drawn->seconds);
            awaited.pop_front();
            ++pool_.delivered_;
            deliver(std::move(drawn->frame));
        } else {
            wait();
        }
    }
    give_back_all_but(1);
}

} // namespace seedreel
