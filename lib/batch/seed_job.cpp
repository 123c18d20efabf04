#include "batch/seed_job.hpp"

#include "formats/video/video_encoder.hpp"
#include "workers/sink_queue.hpp"

#include <list>

namespace seedreel {
namespace {

bool any_wants(std::span<const Destination* const> group, std::int64_t position) {
    return std::ranges::any_of(group, [position](const Destination* each) { return each->wants(position); });
}

} // namespace

SeedJob::SeedJob(const Plan& plan, std::int64_t seed) : plan_(plan), seed_(seed) {
    for (const Output& output : plan.outputs) {
        const Destination* destination =
            destinations_.emplace_back(Destination::of(plan, output, seed)).get();
        if (output.type().has_pictures()) {
            groups_[output.series()].push_back(destination);
        }
    }
}

std::int64_t SeedJob::survey(int threads) {
    for (const auto& destination : destinations_) {
        destination->survey(destination->output().range, threads);
    }
    std::int64_t kept = 0;
    for (const auto& [series, members] : groups_) {
        const FrameRange range = members.front()->output().range;
        for (std::int64_t position = range.first; position < range.end; ++position) {
            kept += any_wants(members, position) ? 0 : 1;
        }
    }
    return kept;
}

void SeedJob::survey_all_shards(int threads) {
    for (const auto& destination : destinations_) {
        destination->survey({0, destination->output().selection.count()}, threads);
    }
}

std::vector<Redone> SeedJob::redone() const {
    std::vector<Redone> all;
    for (const auto& destination : destinations_) {
        if (auto own = destination->redone()) {
            all.push_back(std::move(*own));
        }
    }
    return all;
}

std::vector<OutputLock> SeedJob::lock() const {
    std::vector<OutputLock> locks;
    for (const auto& destination : destinations_) {
        if (auto lock = destination->lock()) {
            locks.push_back(std::move(*lock));
        }
    }
    return locks;
}

void SeedJob::make(const std::function<void()>& draw_all) {
    try {
        std::ranges::for_each(destinations_, &Destination::begin);
        draw_all();
        std::ranges::for_each(destinations_, &Destination::finish);
    } catch (...) {
        std::ranges::for_each(destinations_, &Destination::abandon);
        throw;
    }
}

void SeedJob::draw(FrameSource& source, FrameRange range, int cores, ProgressCounts& counts) const {
    for (const auto& [series, members] : groups_) {
        const Output& output = members.front()->output();
        if (!output.is_poster || range.end == plan_.range.end) {
            feed(members, source, output.is_poster ? output.range : range, cores, counts);
        }
    }
}

void SeedJob::feed(std::span<const Destination* const> group, FrameSource& source, FrameRange range,
                   int cores, ProgressCounts& counts) const {
    FrameSeries series{plan_.variant.index, seed_, group.front()->output().selection, range,
                       [group](std::int64_t position) { return any_wants(group, position); }};
    series.consumer_cores = 0;
    series.type = group.front()->output().series().second;
    std::list<SinkQueue> queues;
    for (const Destination* destination : group) {
        std::vector<std::unique_ptr<Sink>> sinks;
        const std::int64_t count =
            destination->takes_any_order() ? std::min<std::int64_t>(cores, range.count()) : 1;
        while (std::ssize(sinks) < count) {
            sinks.push_back(destination->make_sink(source, cores));
        }
        const bool is_video = destination->output().encoding.has_codec();
        series.encodes_video = series.encodes_video || is_video;
        series.consumer_cores += is_video ? encoder_threads : static_cast<int>(count);
        queues.emplace_back(std::move(sinks));
    }

    source.draw(series, [&](const std::shared_ptr<const Frame>& frame) {
        auto queue = queues.begin();
        for (const Destination* destination : group) {
            if (destination->wants(frame->position)) {
                queue->push(frame);
            }
            ++queue;
        }
        ++counts.drawn;
    });
    for (SinkQueue& queue : queues) {
        queue.finish();
    }
}

} // namespace seedreel
