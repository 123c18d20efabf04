#include "run/batch/group_plan.hpp"

#include "core/system/machine.hpp"
#include "io/audio/sound.hpp"
#include "scene/effects.hpp"

namespace seedreel {
namespace {

/// Estimates the bytes of memory that the encoders of one job's outputs hold.
double encoder_memory(const Plan& plan) {
    constexpr int without_a_codec = 12;
    double bytes = 0;
    for (const Output& output : plan.outputs) {
        const Encoding& encoding = output.encoding;
        bytes += static_cast<double>(encoding.size.area()) *
                 (encoding.has_codec() ? traits_of(encoding.codec).memory_per_pixel : without_a_codec);
        if (const auto& sound = plan.variant.scene.settings.sound;
            sound && !output.type().sound_encoder.empty()) {
            const Fraction length = output.selection.count() / encoding.rate;
            bytes +=
                std::min(encoded_sound_bytes(*sound, 0, length, encoding), double{most_queued_sound_bytes});
        }
    }
    return bytes;
}

/// Returns how many jobs fit at once under the limit on address space, if each holds `bytes_each`. That limit
/// also counts memory that is reserved and never touched, so the figures here are far above what a run really
/// uses.
double jobs_in_address_space(const Plan& plan, double bytes_each) {
    constexpr double mebibyte = 1 << 20;
    constexpr double libraries = 1024 * mebibyte;
    // An output has up to about a dozen threads, or one for each core. Each thread reserves 8 MiB for its
    // stack, and malloc may give it an arena of 64 MiB.
    const double threads = static_cast<double>(plan.outputs.size()) * (12 + plan.options.resources.cores);
    return (address_space_limit() - libraries) / (2 * bytes_each + threads * 72 * mebibyte);
}

/// Returns the indices of the batch's jobs, in sets that have the same images and seed. The sets are in the
/// order of their first jobs.
std::vector<std::vector<std::size_t>> jobs_by_image(const Batch& batch) {
    std::vector<std::vector<std::size_t>> sets;
    std::map<std::pair<std::size_t, std::int64_t>, std::size_t> places;
    for (std::size_t i = 0; i < batch.jobs.size(); ++i) {
        const auto [place, is_new] =
            places.try_emplace({batch.jobs[i].plan->image_scene, batch.jobs[i].seed}, sets.size());
        (is_new ? sets.emplace_back() : sets[place->second]).push_back(i);
    }
    return sets;
}

/// Returns how many repetitions of a loop can share each of a job's images, or 1 if they cannot share.
std::size_t repetitions_sharing(const Plan& plan) {
    const bool repeats = plan.repetition_frames && has_repeating_images(plan.variant.scene);
    return repeats ? static_cast<std::size_t>(plan.range.count() / *plan.repetition_frames + 1) : 1;
}

} // namespace

JobGroups::JobGroups(const Batch& batch) {
    const Plan& plan = *std::ranges::max_element(
        batch.plans, {}, [](const Plan& each) { return each.variant.scene.settings.size.area(); });
    const int cores = plan.options.resources.cores;
    const double budget = WorkerPool::memory_budget();
    const double worker = WorkerPool::memory_per_worker(plan.variant.scene);
    const double workers = std::clamp<double>(floor_to_int(budget / 2 / worker), 1, cores);
    const double bytes_per_job =
        encoder_memory(plan) + workers * FrameRenderer::memory_per_output(plan.variant.scene) + 1;

    // Sharing images saves more time than extra threads do, so sharing has the first claim on memory. Open
    // files are a limit too, since each output holds a lock and a file open.
    const double most_open = 128.0 / static_cast<double>(std::max<std::size_t>(plan.outputs.size(), 1));
    const double addressable = jobs_in_address_space(plan, bytes_per_job);
    const double room =
        std::max(std::min({(budget - workers * worker) / bytes_per_job, most_open, addressable}), 1.0);
    const auto sets = jobs_by_image(batch);
    for (const std::vector<std::size_t>& set : sets) {
        capacity = std::max(capacity, set.size() * repetitions_sharing(*batch.jobs[set.front()].plan));
    }
    capacity = std::min({capacity, most_outputs_per_image, static_cast<std::size_t>(room)});
    for (const std::vector<std::size_t>& set : sets) {
        for (const auto part : even_parts(std::span(set), capacity)) {
            groups.emplace_back(part.begin(), part.end());
        }
    }

    divides_segments =
        groups.size() == 1 && plan.count(Storage::segments) > 0 &&
        std::ranges::all_of(plan.outputs, [](const Output& each) { return each.type().is_divisible(); });
    // One segment's encoder and drawing keep about three cores busy.
    const std::int64_t wanted =
        divides_segments ? std::min<std::int64_t>((cores + 2) / 3, plan.segments.count_in(plan.range))
                         : std::min<std::int64_t>(cores, std::ssize(groups));
    const double bytes_per_thread = encoder_memory(plan) + static_cast<double>(capacity - 1) * bytes_per_job;
    const double fitting =
        capacity > 1 ? room / static_cast<double>(capacity) : budget / (worker + bytes_per_thread);
    thread_count = floor_to_int(std::max(std::min({static_cast<double>(wanted), fitting, addressable}), 1.0));
    divides_segments = divides_segments && thread_count > 1;
    memory = thread_count * bytes_per_thread;
}

bool any_wants(std::span<const Destination* const> destinations, std::int64_t position) {
    return std::ranges::any_of(destinations,
                               [position](const Destination* each) { return each->wants(position); });
}

SeedJob::SeedJob(const Plan& plan, std::int64_t seed) : plan_(plan), seed_(seed) {
    for (const Output& output : plan.outputs) {
        const Destination* destination =
            destinations_.emplace_back(Destination::of(plan, output, seed)).get();
        if (output.type().has_pictures()) {
            series_[output.series()].push_back(destination);
        }
    }
}

std::int64_t SeedJob::scan(int threads) {
    for (const auto& destination : destinations_) {
        destination->scan(destination->output().range, threads);
    }
    return count_undrawn(false);
}

std::int64_t SeedJob::count_undrawn(bool copied) const {
    std::int64_t count = 0;
    for (const auto& [series, members] : series_) {
        const FrameRange range = members.front()->output().range;
        for (std::int64_t position = range.first; position < range.end; ++position) {
            const auto copies = [position](const Destination* each) { return each->copies(position); };
            count += !any_wants(members, position) && std::ranges::any_of(members, copies) == copied ? 1 : 0;
        }
    }
    return count;
}

void SeedJob::scan_all_shards(int threads) {
    for (const auto& destination : destinations_) {
        destination->scan({0, destination->output().selection.count()}, threads);
    }
}

std::vector<Redone> SeedJob::redone() const {
    std::vector<Redone> all;
    for (const auto& destination : destinations_) {
        if (auto output = destination->redone()) {
            all.push_back(std::move(*output));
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

/// Returns the positions in `range` that any of the destinations needs, as ascending ranges.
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

/// Adds a job's outputs to `outputs`, under their sharing keys. A video is cut into its segments if the
/// repetitions of a loop are to share their images, or if `by_segment` asks for tasks that several threads
/// can take.
void add_outputs(const SeedJob& job, bool by_segment,
                 std::map<SharingKey, std::vector<TaskOutput>>& outputs) {
    const Plan& plan = job.plan();
    const bool repeats = plan.repetition_frames && has_repeating_images(plan.variant.scene);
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
            const std::int64_t shift = repeats ? part.first - part.first % *plan.repetition_frames : 0;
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
        kept_ += options.scans ? job.scan(options.threads) : 0;
        add_outputs(job, groups.divides_segments, outputs);
    }
    for (const auto& [key, alike] : outputs) {
        for (const std::span<const TaskOutput> part : even_parts(std::span(alike), groups.capacity)) {
            tasks_.push_back({jobs_.front().plan().image_scene,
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
