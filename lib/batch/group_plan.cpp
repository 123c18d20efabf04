#include "batch/group_plan.hpp"

#include "scene/effects.hpp"

namespace seedreel {
namespace {

/// Grouping key: outputs with equal keys can be made from the same rendered images.
struct SharingKey {
    FrameSeries series;
    /// The text of the outputs' selection of frames.
    std::string selection;
    /// The index of the segment that the images belong to.
    std::int64_t segment = 0;

    friend auto operator<=>(const SharingKey&, const SharingKey&) = default;
};

/// The positions in a range that any of the destinations needs, as ascending ranges.
std::vector<FrameRange> wanted_in(FrameRange range, std::span<const Destination* const> destinations) {
    std::vector<FrameRange> wanted;
    for (std::int64_t position = range.first; position < range.end; ++position) {
        if (!any_wants(destinations, position)) {
            continue;
        }
        if (wanted.empty() || wanted.back().end != position) {
            wanted.push_back({position, position});
        }
        ++wanted.back().end;
    }
    return wanted;
}

/// Adds a job's outputs under their sharing keys. A video is cut into its segments if the repetitions of a
/// loop are to share their images, or if `by_segment` asks for tasks that several threads can take.
void add_outputs(const SeedJob& job, bool by_segment,
                 std::map<SharingKey, std::vector<TaskOutput>>& outputs) {
    const Plan& plan = job.plan();
    const bool repeats = plan.lap_frames && has_repeating_images(plan.variant.scene);
    for (const auto& [series, destinations] : job.series()) {
        const Output& output = destinations.front()->output();
        const auto is_divisible = [](const Destination* each) {
            return each->output().type().is_divisible();
        };
        const bool is_cut =
            (repeats || by_segment) && !series.is_poster && std::ranges::all_of(destinations, is_divisible);
        for (std::int64_t next = output.range.first; next < output.range.end;) {
            const FrameRange part = is_cut ? plan.segments.frames_of(plan.segments.index_of(next))
                                           : FrameRange{0, output.range.end};
            const std::int64_t shift = repeats ? part.first - part.first % *plan.lap_frames : 0;
            if (auto wanted = wanted_in({next, std::min(part.end, output.range.end)}, destinations);
                !wanted.empty()) {
                outputs[{series, output.selection.text(), plan.segments.index_of(next - shift)}].push_back(
                    {plan.variant.index, std::move(wanted), shift, destinations});
            }
            next = part.end;
        }
    }
}

} // namespace

GroupPlan::GroupPlan(const Batch& batch, const JobGroups& groups, std::size_t group, Options options) {
    std::map<SharingKey, std::vector<TaskOutput>> outputs;
    for (const std::size_t index : groups.groups[group]) {
        SeedJob& job = jobs_.emplace_back(*batch.jobs[index].plan, batch.jobs[index].seed);
        if (options.locks) {
            std::ranges::move(job.lock(), std::back_inserter(locks_));
        }
        kept_ += options.scans ? job.survey(options.threads) : 0;
        add_outputs(job, groups.divides_segments, outputs);
    }
    for (const auto& [key, alike] : outputs) {
        for (const std::span<const TaskOutput> part : even_parts(std::span(alike), groups.capacity)) {
            tasks_.push_back({jobs_.front().plan().picture_scene,
                              jobs_.front().seed(),
                              &part.front().destinations.front()->output().selection,
                              {part.begin(), part.end()},
                              key.series.type});
        }
    }
}

Work GroupPlan::work() const {
    Work work{.kept = kept_};
    for (const RenderTask& task : tasks_) {
        work.frames += task.frame_count();
        work.images += task.image_count();
    }
    for (const SeedJob& job : jobs_) {
        work.copied += job.copied();
    }
    return work;
}

} // namespace seedreel
