#include "workers/frame_source.hpp"

#include "system/machine.hpp"
#include "workers/load_balance.hpp"

#include <set>

namespace seedreel {
namespace {

/// Measures a series' FrameCosts as it runs.
class CostMeter {
public:
    /// `delivered` counts the pictures of all sources, since the main process's time is spent on them all.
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

/// Returns the indices of the sharers that want it.
std::deque<std::size_t> order_picture(const FrameSeries& series, std::int64_t position, Size size,
                                      Worker& worker, int threads) {
    std::deque<std::size_t> slots;
    std::vector<std::pair<FinishRequest, std::int64_t>> finishes;
    for (std::size_t slot = 0; slot < series.sharers.size(); ++slot) {
        if (const Sharer& sharer = series.sharers[slot]; sharer.wants_picture(position)) {
            const std::int64_t own = position + sharer.shift;
            finishes.emplace_back(FinishRequest{sharer.scene, series.selection.offset(own), slot}, own);
            slots.push_back(slot);
        }
    }
    worker.order({series.scene, series.seed, series.selection.offset(position), size, series.type}, finishes,
                 threads);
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

std::shared_ptr<const Frame> FrameSource::draw(const FrameRequest& request) {
    Worker& own = *workers_.front();
    while (!own.has_room()) {
        wait();
    }
    own.order(request, std::array{std::pair{FinishRequest{request.scene, request.offset}, std::int64_t{0}}},
              pool_.cores_each());
    while (true) {
        if (auto drawn = own.collect()) {
            return std::move(drawn->frame);
        }
        wait();
    }
}

void FrameSource::draw(const FrameSeries& series,
                       const std::function<void(std::shared_ptr<const Frame>, std::size_t)>& deliver) {
    const auto wanted_from = [&series](std::int64_t position) {
        while (position < series.range.end && !series.wants(position)) {
            ++position;
        }
        return position;
    };
    const Size size = pool_.scenes_[series.scene].settings.size;
    Workload work{0, size.area() * series.sharers.size(), pool_.cores(), series.consumer_cores,
                  series.encodes_video};
    CostMeter meter(pool_.delivered_);
    std::size_t team = 1;
    // Each picture that is on order, with its worker and the sharers whose frames have yet to come.
    struct Awaited {
        Worker* worker;
        std::deque<std::size_t> sharers;
        double seconds = 0;
    };
    std::deque<Awaited> awaited;

    for (std::int64_t next = wanted_from(series.range.first); next < series.range.end || !awaited.empty();) {
        work.frames_left = series.range.end - next + std::ssize(awaited);
        team = workers_wanted(work, meter.costs(), team);
        if (Worker* worker = next < series.range.end ? worker_with_room(team) : nullptr) {
            awaited.push_back({worker, order_picture(series, next, size, *worker, pool_.cores_each())});
            next = wanted_from(next + 1);
        } else if (auto drawn = awaited.empty() ? std::nullopt : awaited.front().worker->collect()) {
            Awaited& oldest = awaited.front();
            deliver(std::move(drawn->frame), oldest.sharers.front());
            oldest.sharers.pop_front();
            oldest.seconds += drawn->seconds;
            if (oldest.sharers.empty()) {
                ++pool_.delivered_;
                meter.add(*oldest.worker, oldest.seconds);
                awaited.pop_front();
            }
        } else {
            wait();
        }
    }
    give_back_all_but(1);
}

} // namespace seedreel
