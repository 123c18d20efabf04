#include "run/batch/run.hpp"

#include "core/system/parallel.hpp"
#include "core/system/pending_file.hpp"
#include "io/video/video_encoder.hpp"
#include "run/batch/batch.hpp"
#include "run/batch/contact_sheet.hpp"
#include "run/batch/depfile.hpp"
#include "run/batch/destination.hpp"
#include "run/batch/group_plan.hpp"
#include "run/batch/names.hpp"
#include "run/workers/sink.hpp"

#include <fmt/format.h>
#include <set>

namespace seedreel {

namespace {

constexpr std::string_view manifest_start = R"({"format": 1, "outputs": [)";

/// One entry of the manifest, which describes file number `index` of a destination.
struct Entry {
    std::shared_ptr<const Destination> destination;
    Job job;
    std::int64_t index;
};

std::string describe(const Entry& entry) {
    // JavaScript and jq round a number above 2^53, so the seed is also there as text.
    Value::Table fields{{"path", entry.destination->file(entry.index).string()},
                        {"seed", entry.job.seed},
                        {"seed_text", std::to_string(entry.job.seed)}};
    if (const LoadedVariant& variant = entry.job.plan->variant; !variant.where.empty()) {
        fields.push_back({"row", variant.index + 1});
    }
    std::ranges::move(entry.destination->manifest_fields(entry.index), std::back_inserter(fields));
    return std::string(trimmed(to_json(fields)));
}

/// Writes the JSON manifest, which lists each file of a finished run with its seed, recipe and hash. The
/// hashes are read back from the files, so files that `--resume` kept are listed like the rest.
void write_manifest(const Batch& run) {
    PendingFile file(run.options.manifest);
    file.write(manifest_start);
    std::vector<Entry> batch;
    std::string_view separator = "\n";
    const auto flush = [&] {
        Words lines(batch.size());
        parallel_for(batch.size(), run.options.resources.cores,
                     [&](std::size_t item) { lines[item] = describe(batch[item]); });
        for (const std::string& line : lines) {
            file.write(fmt::format("{}{}", std::exchange(separator, ",\n"), line));
        }
        batch.clear();
    };
    for (const Job& job : run.jobs) {
        for (const Output& output : job.plan->outputs) {
            const std::shared_ptr<const Destination> destination =
                Destination::of(*job.plan, output, job.seed);
            for (std::int64_t index = 0; index < destination->listed_count(); ++index) {
                batch.push_back({destination, job, index});
                if (batch.size() == 256) {
                    flush();
                }
            }
        }
    }
    flush();
    file.write("\n]}\n");
    file.commit();
}

/// Removes the file at `path` if it is a manifest. It does nothing if the path is empty.
void withdraw_manifest(const Path& path) {
    if (start_of_file(path, manifest_start.size()) == manifest_start) {
        remove_output(path);
    }
}

/// Renders a task's frames, and feeds each to the encoders of the destinations that want it.
void run_task(const RenderTask& task, FrameSource& source, int cores, ProgressCounts& counts) {
    const int cores_each = std::max(cores / static_cast<int>(task.outputs.size()), 1);
    ConsumerLoad load{.cores = 0};
    // Each output has a queue for each of its destinations.
    std::vector<std::deque<SinkQueue>> queues(task.outputs.size());
    for (std::size_t i = 0; i < task.outputs.size(); ++i) {
        const std::vector<FrameRange>& frames = task.outputs[i].frames;
        for (const Destination* destination : task.outputs[i].destinations) {
            const std::int64_t sink_count =
                destination->takes_any_order()
                    ? std::min<std::int64_t>(cores_each, frames.back().end - frames.front().first)
                    : 1;
            std::vector<std::unique_ptr<Sink>> sinks;
            while (std::ssize(sinks) < sink_count) {
                sinks.push_back(destination->make_sink(source, cores_each));
            }
            const bool is_video = destination->output().encoding.has_codec();
            load.encodes_video = load.encodes_video || is_video;
            load.cores += is_video ? encoder_threads : static_cast<int>(sink_count);
            queues[i].emplace_back(std::move(sinks));
        }
    }

    const auto deliver = [&](const std::shared_ptr<const Frame>& frame, std::size_t output) {
        const auto destinations = task.outputs[output].destinations;
        for (std::size_t i = 0; i < destinations.size(); ++i) {
            if (destinations[i]->wants(frame->position)) {
                queues[output][i].push(frame);
            }
        }
        ++counts.drawn;
    };
    counts.pictures += source.run(task, deliver, load);
    for (std::deque<SinkQueue>& of_output : queues) {
        std::ranges::for_each(of_output, &SinkQueue::finish);
    }
}

/// Plans each group of jobs, and runs its tasks.
class OutputMaker {
public:
    OutputMaker(const Batch& batch, WorkerPool& pool, ProgressCounts& counts)
        : batch_(batch), pool_(pool), counts_(counts), groups_(batch), expected_(groups_.groups.size()),
          redone_(batch.jobs.size()) {}

    void run() {
        look_ahead();
        const int thread_count = groups_.thread_count;
        const int cores_each = std::max(pool_.cores() / thread_count, 1);
        if (groups_.divides_segments) {
            make(0, pool_.cores(), [&](const std::vector<RenderTask>& tasks) {
                pool_.for_each(tasks.size(), thread_count, [&](std::size_t task, FrameSource& source) {
                    run_task(tasks[task], source, cores_each, counts_);
                });
            });
            return;
        }
        pool_.for_each(groups_.groups.size(), thread_count, [&](std::size_t group, FrameSource& source) {
            make(group, cores_each, [&](const std::vector<RenderTask>& tasks) {
                for (const RenderTask& task : tasks) {
                    run_task(task, source, cores_each, counts_);
                }
            });
        });
    }

    [[nodiscard]] std::vector<Redone> redone() const {
        std::vector<Redone> all;
        for (const std::vector<Redone>& of_job : redone_) {
            std::ranges::copy(of_job, std::back_inserter(all));
        }
        return all;
    }

private:
    /// Sets the first total for the progress display. Groups that may need fewer than all their frames are
    /// planned once in advance, which also lets --resume refuse another recipe's files before anything is
    /// rendered.
    void look_ahead() {
        const bool scans = batch_.options.resume && !batch_.options.update;
        parallel_for(groups_.groups.size(), pool_.cores(), [&](std::size_t group) {
            Work work;
            bool repeats = false;
            for (const std::size_t job : groups_.groups[group]) {
                work.frames += batch_.jobs[job].plan->frames_per_seed();
                repeats = repeats || batch_.jobs[job].plan->repetition_frames;
            }
            const bool plans_now = groups_.groups.size() > 1 && (scans || repeats);
            expect(group, plans_now ? GroupPlan(batch_, groups_, group, {.scans = scans}).work() : work);
        });
    }

    /// Updates the progress totals with a new figure for one group's work, which replaces that group's
    /// earlier figure.
    void expect(std::size_t group, const Work& work) {
        const Work before = std::exchange(expected_[group], work);
        counts_.total += work.frames - before.frames;
        counts_.kept += work.kept - before.kept;
        counts_.copied += work.copied - before.copied;
    }

    void make(std::size_t group, int threads,
              const std::function<void(const std::vector<RenderTask>&)>& run_tasks) {
        GroupPlan plan(batch_, groups_, group,
                       {.locks = true, .scans = batch_.options.resume, .threads = threads});
        expect(group, plan.work());
        for (std::size_t i = 0; i < plan.jobs().size() && batch_.options.resume; ++i) {
            redone_[groups_.groups[group][i]] = plan.jobs()[i].redone();
        }
        // From here on, an earlier manifest could describe files that have been replaced.
        std::call_once(manifest_withdrawn_, withdraw_manifest, batch_.options.manifest);
        try {
            for (SeedJob& job : plan.jobs()) {
                job.begin(counts_);
            }
            run_tasks(plan.tasks());
            for (SeedJob& job : plan.jobs()) {
                job.finish(counts_);
            }
        } catch (...) {
            std::ranges::for_each(plan.jobs(), &SeedJob::abandon);
            throw;
        }
    }

    const Batch& batch_;
    WorkerPool& pool_;
    ProgressCounts& counts_;
    JobGroups groups_;
    /// For each group, the work that the progress has been told to expect.
    std::vector<Work> expected_;
    /// For each job, the outputs that could not be kept.
    std::vector<std::vector<Redone>> redone_;
    std::once_flag manifest_withdrawn_;
};

} // namespace

WorkerPool workers_for(const Batch& batch) {
    std::vector<Scene> scenes;
    std::int64_t frames = 0;
    for (const Plan& plan : batch.plans) {
        // A variant that was left out keeps its index, which a copy of the next scene fills.
        scenes.resize(plan.variant.index + 1, plan.variant.scene);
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
            SeedJob(plan, seeds[i]).scan_all_shards(options.resources.cores);
        }
    }
}

void count_work(const Batch& batch, ProgressCounts& counts) {
    const JobGroups groups(batch);
    const int cores = batch.options.resources.cores;
    parallel_for(groups.groups.size(), cores, [&](std::size_t group) {
        const int threads = groups.groups.size() > 1 ? 1 : cores;
        const Work work =
            GroupPlan(batch, groups, group, {.scans = batch.options.resume, .threads = threads}).work();
        counts.total += work.frames;
        counts.pictures += work.images;
        counts.kept += work.kept;
        counts.copied += work.copied;
    });
}

std::vector<Redone> run_batch(const Batch& batch, WorkerPool& pool, ProgressCounts& counts,
                              Diagnostics& warnings) {
    const RunOptions& options = batch.options;
    const std::string dependencies = options.depfile.empty() ? "" : depfile_text(batch);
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
    if (!options.depfile.empty()) {
        write_file(options.depfile, dependencies);
    }
    return maker.redone();
}

} // namespace seedreel
