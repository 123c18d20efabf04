#include "batch/sweep.hpp"

#include "batch/job_groups.hpp"
#include "formats/video/video_encoder.hpp"
#include "scene/sameness.hpp"
#include "workers/sink_queue.hpp"

#include <list>

namespace seedreel {

std::vector<Sweep::Stretch> Sweep::stretches_of(const SeedJob& job, bool by_segment) {
    const Plan& plan = job.plan();
    const bool repeats = plan.lap_frames && has_repeating_pictures(plan.variant.scene);
    std::vector<Stretch> all;
    for (const auto& [series, destinations] : job.series()) {
        const FrameRange range = destinations.front()->output().range;
        const bool can_cut = !series.first && std::ranges::all_of(destinations, [](const Destination* each) {
            return each->output().type().is_divisible();
        });
        for (std::int64_t next = range.first; next < range.end;) {
            const FrameRange part = can_cut && (repeats || by_segment)
                                        ? plan.segments.frames_of(plan.segments.index_of(next))
                                        : FrameRange{0, range.end};
            const Stretch stretch{&job,
                                  destinations,
                                  {next, std::min(part.end, range.end)},
                                  repeats ? part.first - part.first % *plan.lap_frames : 0};
            next = part.end;
            std::int64_t position = stretch.range.first;
            while (position < stretch.range.end && !stretch.wants(position)) {
                ++position;
            }
            if (position < stretch.range.end) {
                all.push_back(stretch);
            }
        }
    }
    return all;
}

std::vector<Sweep> Sweep::plan(std::span<const SeedJob* const> jobs, std::size_t capacity, bool by_segment) {
    // By all that says which pictures they show.
    std::map<std::tuple<std::pair<bool, FrameType>, std::string, std::int64_t>, std::vector<Stretch>> alike;
    for (const SeedJob* job : jobs) {
        for (const Stretch& stretch : stretches_of(*job, by_segment)) {
            const std::int64_t segment = job->plan().segments.index_of(stretch.range.first - stretch.shift);
            alike[{stretch.output().series(), stretch.output().selection.text(), segment}].push_back(stretch);
        }
    }
    std::vector<Sweep> sweeps;
    for (const auto& [pictures, stretches] : alike) {
        for (const std::span<const Stretch> part : even_parts(std::span(stretches), capacity)) {
            sweeps.emplace_back().stretches_.assign(part.begin(), part.end());
        }
    }
    return sweeps;
}

FrameSeries Sweep::series() const {
    const Stretch& first = stretches_.front();
    FrameSeries series{
        first.job->plan().picture_scene, first.job->seed(), first.output().selection, {INT64_MAX, 0}, {}};
    series.type = first.output().series().second;
    for (const Stretch& stretch : stretches_) {
        series.range = {std::min(series.range.first, stretch.range.first - stretch.shift),
                        std::max(series.range.end, stretch.range.end - stretch.shift)};
        series.sharers.push_back(
            {stretch.job->plan().variant.index, stretch.shift, std::bind_front(&Stretch::wants, &stretch)});
    }
    return series;
}

std::int64_t Sweep::picture_count() const {
    const FrameSeries all = series();
    std::int64_t count = 0;
    for (std::int64_t position = all.range.first; position < all.range.end; ++position) {
        count += all.wants(position) ? 1 : 0;
    }
    return count;
}

void Sweep::run(FrameSource& source, int cores, ProgressCounts& counts) const {
    FrameSeries all = series();
    all.consumer_cores = 0;
    const int cores_each = std::max(cores / static_cast<int>(stretches_.size()), 1);
    // For each stretch, a queue for each of its destinations.
    std::vector<std::list<SinkQueue>> queues(stretches_.size());
    for (auto own = queues.begin(); const Stretch& stretch : stretches_) {
        for (const Destination* destination : stretch.destinations) {
            std::vector<std::unique_ptr<Sink>> sinks;
            const std::int64_t count = destination->takes_any_order()
                                           ? std::min<std::int64_t>(cores_each, stretch.range.count())
                                           : 1;
            while (std::ssize(sinks) < count) {
                sinks.push_back(destination->make_sink(source, cores_each));
            }
            const bool is_video = destination->output().encoding.has_codec();
            all.encodes_video = all.encodes_video || is_video;
            all.consumer_cores += is_video ? encoder_threads : static_cast<int>(count);
            own->emplace_back(std::move(sinks));
        }
        ++own;
    }

    source.draw(all, [&](const std::shared_ptr<const Frame>& frame, std::size_t sharer) {
        auto queue = queues[sharer].begin();
        for (const Destination* destination : stretches_[sharer].destinations) {
            if (destination->wants(frame->position)) {
                queue->push(frame);
            }
            ++queue;
        }
        ++counts.drawn;
    });
    counts.pictures += picture_count();
    for (std::list<SinkQueue>& own : queues) {
        std::ranges::for_each(own, &SinkQueue::finish);
    }
}

} // namespace seedreel
