#include "batch/run.hpp"

#include "batch/contact_sheet.hpp"
#include "batch/job_groups.hpp"
#include "batch/manifest.hpp"
#include "batch/names.hpp"
#include "batch/sweep.hpp"
#include "formats/video/video_encoder.hpp"
#include "system/parallel.hpp"
#include "system/pending_file.hpp"
#include <set>

namespace seedreel {
namespace {

/// The jobs of one group.
struct OpenJobs {
    OpenJobs(const Batch& batch, const std::vector<std::size_t>& group) {
        for (const std::size_t index : group) {
            pointers.push_back(&jobs.emplace_back(*batch.jobs[index].plan, batch.jobs[index].seed));
        }
    }

    std::deque<SeedJob> jobs;
    std::vector<const SeedJob*> pointers;
};

/// Runs all the jobs.
class OutputMaker {
public:
    OutputMaker(const Batch& batch, WorkerPool& pool, ProgressCounts& counts)
        : batch_(batch), pool_(pool), counts_(counts), division_(batch), spared_(batch.jobs.size()),
          redone_(batch.jobs.size()) {}

    void run() {
        const std::vector<Job>& jobs = batch_.jobs;
        counts_.total = batch_.frame_count();
        // Each job is surveyed under its lock too. This is so that a refusal comes before any drawing, and so
        // that the progress knows from the start what will be copied.
        const bool surveys_first = batch_.options.resume && !batch_.options.update;
        parallel_for(jobs.size() > 1 ? jobs.size() : 0, pool_.cores(), [&](std::size_t index) {
            if (surveys_first || jobs[index].plan->lap_frames) {
                SeedJob job(*jobs[index].plan, jobs[index].seed);
                count_spared(job, index, surveys_first ? job.survey(1) : 0);
            }
        });
        const int lanes = division_.lanes;
        const int cores_each = std::max(pool_.cores() / lanes, 1);
        if (division_.divides_segments) {
            make(division_.groups.front(), pool_.cores(), [&](const std::vector<Sweep>& sweeps) {
                pool_.for_each(sweeps.size(), lanes, [&](std::size_t item, FrameSource& source) {
                    sweeps[item].run(source, cores_each, counts_);
                });
            });
            return;
        }
        pool_.for_each(division_.groups.size(), lanes, [&](std::size_t item, FrameSource& source) {
            make(division_.groups[item], cores_each, [&](const std::vector<Sweep>& sweeps) {
                std::ranges::for_each(sweeps,
                                      [&](const Sweep& sweep) { sweep.run(source, cores_each, counts_); });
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
    void count_spared(const SeedJob& job, std::size_t index, std::int64_t kept) {
        const std::int64_t copied = job.copied();
        const auto [kept_before, copied_before] = std::exchange(spared_[index], {kept, copied});
        counts_.kept += kept - kept_before;
        counts_.copied += copied - copied_before;
        counts_.total -= kept - kept_before + copied - copied_before;
    }

    void make(const std::vector<std::size_t>& group, int threads,
              const std::function<void(const std::vector<Sweep>&)>& draw) {
        OpenJobs open(batch_, group);
        std::vector<OutputLock> locks;
        for (auto index = group.begin(); SeedJob & job : open.jobs) {
            std::ranges::move(job.lock(), std::back_inserter(locks));
            count_spared(job, *index, batch_.options.resume ? job.survey(threads) : 0);
            redone_[*index++] = batch_.options.resume ? job.redone() : std::vector<Redone>();
        }
        // From here on, an earlier manifest could describe files that have been replaced.
        std::call_once(manifest_withdrawn_, withdraw_manifest, batch_.options.manifest);
        try {
            for (SeedJob& job : open.jobs) {
                job.begin(counts_);
            }
            draw(Sweep::plan(open.pointers, division_.capacity, division_.divides_segments));
            for (SeedJob& job : open.jobs) {
                job.finish(counts_);
            }
        } catch (...) {
            std::ranges::for_each(open.jobs, &SeedJob::abandon);
            throw;
        }
    }

    const Batch& batch_;
    WorkerPool& pool_;
    ProgressCounts& counts_;
    JobGroups division_;
    /// For each job, how many frames its latest survey kept, and how many it then copies.
    std::vector<std::pair<std::int64_t, std::int64_t>> spared_;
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
    return {std::move(scenes), batch.options.resources, frames, JobGroups(batch).memory};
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

void count_work(const Batch& batch, ProgressCounts& counts) {
    const JobGroups division(batch);
    const int cores = batch.options.resources.cores;
    parallel_for(division.groups.size(), cores, [&](std::size_t item) {
        OpenJobs open(batch, division.groups[item]);
        for (SeedJob& job : open.jobs) {
            counts.kept += batch.options.resume ? job.survey(division.groups.size() > 1 ? 1 : cores) : 0;
            counts.copied += job.copied();
        }
        for (const Sweep& sweep : Sweep::plan(open.pointers, division.capacity, division.divides_segments)) {
            counts.pictures += sweep.picture_count();
        }
    });
    counts.total = batch.frame_count() - counts.kept - counts.copied;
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
