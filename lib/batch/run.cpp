#include "batch/run.hpp"

#include "batch/contact_sheet.hpp"
#include "batch/manifest.hpp"
#include "batch/names.hpp"
#include "batch/seed_job.hpp"
#include "formats/video/video_encoder.hpp"
#include "system/parallel.hpp"
#include "system/pending_file.hpp"
#include <set>

namespace seedreel {
namespace {

/// The bytes that the encoders of one seed's outputs hold.
double encoder_memory(const Plan& plan) {
    constexpr int without_a_codec = 12;
    double bytes = 0;
    for (const Output& output : plan.outputs) {
        const Encoding& encoding = output.encoding;
        bytes += static_cast<double>(encoding.size.area()) *
                 (encoding.has_codec() ? traits_of(encoding.codec).memory_per_pixel : without_a_codec);
    }
    return bytes;
}

/// The plan whose frames take the most memory.
const Plan& largest_plan(const Batch& batch) {
    return *std::ranges::max_element(
        batch.plans, {}, [](const Plan& each) { return each.variant.scene.settings.size.area(); });
}

/// Whether the lanes divide one job's segments, and not the jobs.
bool divides_segments(const Batch& batch) {
    const Plan& plan = batch.plans.front();
    return batch.jobs.size() == 1 && plan.count(Storage::segments) > 0 &&
           std::ranges::all_of(plan.outputs, [](const Output& each) { return each.type().is_divisible(); });
}

/// How many jobs or segments are under way at once. Each such lane has its own encoders and at least one
/// worker.
int lane_count(const Batch& batch) {
    const Plan& plan = largest_plan(batch);
    const int cores = plan.options.resources.cores;
    // One segment's encoder and drawing keep about three cores busy.
    const std::int64_t wanted =
        divides_segments(batch)
            ? std::min<std::int64_t>((cores + 2) / 3,
                                     plan.segments_in(batch.jobs.front().plan->range.count()))
            : std::min<std::int64_t>(cores, std::ssize(batch.jobs));
    const double each = WorkerPool::memory_per_worker(plan.variant.scene) + encoder_memory(plan);
    return floor_to_int(
        std::max(std::min(static_cast<double>(wanted), WorkerPool::memory_budget() / each), 1.0));
}

/// Runs all the jobs.
class OutputMaker {
public:
    OutputMaker(const Batch& batch, WorkerPool& pool, ProgressCounts& counts)
        : batch_(batch), pool_(pool), counts_(counts), lanes_(lane_count(batch)), kept_(batch.jobs.size()),
          redone_(batch.jobs.size()) {}

    void run() {
        const std::vector<Job>& jobs = batch_.jobs;
        counts_.total = batch_.frame_count();
        if (batch_.options.resume && !batch_.options.update && jobs.size() > 1) {
            // Each job is surveyed under its lock too. This is so that a refusal comes before any drawing.
            parallel_for(jobs.size(), pool_.cores(), [&](std::size_t index) {
                SeedJob job(*jobs[index].plan, jobs[index].seed);
                survey(job, index, 1);
            });
        }
        if (lanes_ > 1 && divides_segments(batch_)) {
            make(0, pool_.cores(), [&](const SeedJob& job) { draw_segments(*jobs.front().plan, job); });
            return;
        }
        pool_.for_each(jobs.size(), lanes_, [&](std::size_t index, FrameSource& source) {
            make(index, cores_each(), [&](const SeedJob& job) {
                job.draw(source, jobs[index].plan->range, cores_each(), counts_);
            });
        });
    }

    [[nodiscard]] std::vector<Redone> redone() const {
        std::vector<Redone> all;
        for (const std::vector<Redone>& own : redone_) {
            std::ranges::copy(own, std::back_inserter(all));
        }
        return all;
    }

private:
    [[nodiscard]] int cores_each() const { return std::max(pool_.cores() / lanes_, 1); }

    void survey(SeedJob& job, std::size_t index, int threads) {
        const std::int64_t kept = job.survey(threads);
        const std::int64_t more = kept - std::exchange(kept_[index], kept);
        counts_.kept += more;
        counts_.total -= more;
    }

    void make(std::size_t index, int threads, const std::function<void(const SeedJob&)>& draw) {
        SeedJob job(*batch_.jobs[index].plan, batch_.jobs[index].seed);
        const std::vector<OutputLock> locks = job.lock();
        if (batch_.options.resume) {
            survey(job, index, threads);
        }
        if (batch_.options.update) {
            redone_[index] = job.redone();
        }
        // From here on, an earlier manifest could describe files that have been replaced.
        std::call_once(manifest_withdrawn_, withdraw_manifest, batch_.options.manifest);
        job.make([&] { draw(job); });
    }

    void draw_segments(const Plan& plan, const SeedJob& job) {
        const std::int64_t first = plan.range.first / plan.segment_frames;
        const auto count = static_cast<std::size_t>(plan.segments_in(plan.range.count()));
        pool_.for_each(count, lanes_, [&](std::size_t item, FrameSource& source) {
            job.draw(source, plan.segment(first + static_cast<std::int64_t>(item)), cores_each(), counts_);
        });
    }

    const Batch& batch_;
    WorkerPool& pool_;
    ProgressCounts& counts_;
    int lanes_;
    /// For each job, how many frames its latest survey kept.
    std::vector<std::int64_t> kept_;
    std::vector<std::vector<Redone>> redone_;
    std::once_flag manifest_withdrawn_;
};

} // namespace

WorkerPool workers_for(const Batch& batch) {
    std::vector<Scene> scenes;
    std::int64_t frames = 0;
    for (const Plan& plan : batch.plans) {
        scenes.push_back(plan.variant.scene);
        frames += std::max<std::int64_t>(plan.range.count(), 1) * std::ssize(plan.seeds);
    }
    return {std::move(scenes), batch.options.resources, frames,
            lane_count(batch) * encoder_memory(largest_plan(batch))};
}

void try_encoders(const Batch& batch) {
    std::set<std::string> tried;
    for (const Plan& plan : batch.plans) {
        for (const Output& output : plan.outputs) {
            const Encoding& encoding = output.encoding;
            if (encoding.has_codec() &&
                tried
                    .insert(output.argument + size_text(encoding.size) + ' ' + encoding.rate.text() +
                            to_toml(write_table(VideoFormat(encoding.format).keys())))
                    .second) {
                located(plan.variant.where, [&] { try_encoder(encoding); });
            }
        }
    }
}

void try_resuming(const Batch& batch) {
    for (const Plan& plan : batch.plans) {
        const RunOptions& options = plan.options;
        const NumberList seeds = plan.all_seeds();
        for (std::int64_t i = 0; options.resume && !options.update && i < seeds.size(); ++i) {
            SeedJob(plan, seeds[i]).survey_all_shards(options.resources.cores);
        }
    }
}

std::int64_t count_kept(const Batch& batch) {
    std::atomic<std::int64_t> kept = 0;
    const int cores = batch.options.resources.cores;
    parallel_for(batch.options.resume ? batch.jobs.size() : 0, cores, [&](std::size_t index) {
        kept += SeedJob(*batch.jobs[index].plan, batch.jobs[index].seed)
                    .survey(batch.jobs.size() > 1 ? 1 : cores);
    });
    return kept;
}

std::vector<Redone> run_batch(const Batch& batch, WorkerPool& pool, ProgressCounts& counts,
                              Diagnostics& warnings) {
    const RunOptions& options = batch.options;
    pool.require_mesa();
    std::ranges::for_each(options.summaries(), require_writable);
    OutputMaker maker(batch, pool, counts);
    if (const Plan& first = batch.plans.front(); !first.outputs.empty() && first.range.count() > 0) {
        maker.run();
    }

    constexpr std::size_t most_jobs_reported = 1000;
    for (const auto [plan, seed] :
         std::span(batch.jobs).first(std::min(batch.jobs.size(), most_jobs_reported))) {
        for (const Output& output : plan->outputs) {
            report_stray_frames(*plan, output, seed, warnings);
        }
    }
    if (!options.sheet.empty()) {
        write_sheet(batch, pool);
    }
    if (!options.strip.empty()) {
        write_strip(batch, pool);
    }
    if (!options.manifest.empty()) {
        write_manifest(batch);
    }
    return maker.redone();
}

} // namespace seedreel
