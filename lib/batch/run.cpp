#include "batch/run.hpp"

#include "batch/contact_sheet.hpp"
#include "batch/manifest.hpp"
#include "batch/names.hpp"
#include "batch/seed_job.hpp"
#include "formats/video/video_encoder.hpp"
#include "system/parallel.hpp"
#include "system/pending_file.hpp"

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

/// Whether the lanes divide one seed's segments, and not the seeds.
bool divides_segments(const Plan& plan) {
    return plan.seeds.size() == 1 && plan.count(Storage::segments) > 0 &&
           std::ranges::all_of(plan.outputs, [](const Output& each) { return each.type().is_divisible(); });
}

/// How many seeds or segments are under way at once. Each such lane has its own encoders and at least one
/// worker.
int lane_count(const Plan& plan) {
    const int cores = plan.request.resources.cores;
    // One segment's encoder and drawing keep about three cores busy.
    const std::int64_t wanted =
        divides_segments(plan) ? std::min<std::int64_t>((cores + 2) / 3, plan.segments_in(plan.range.count()))
                               : std::min<std::int64_t>(cores, std::ssize(plan.seeds));
    const double each =
        WorkerPool::memory_per_worker(plan.request.scene.settings.size) + encoder_memory(plan);
    return floor_to_int(
        std::max(std::min(static_cast<double>(wanted), WorkerPool::memory_budget() / each), 1.0));
}

/// Runs all the seeds' jobs.
class OutputMaker {
public:
    OutputMaker(const Plan& plan, WorkerPool& pool, ProgressCounts& counts)
        : plan_(plan), pool_(pool), counts_(counts), lanes_(lane_count(plan)), kept_(plan.seeds.size()) {}

    void run() {
        counts_.total = plan_.frames_per_seed() * std::ssize(plan_.seeds);
        if (plan_.request.resume && plan_.seeds.size() > 1) {
            // Each seed is surveyed under its lock too. This is so that a refusal comes before any drawing.
            parallel_for(plan_.seeds.size(), pool_.cores(), [&](std::size_t index) {
                SeedJob job(plan_, plan_.seeds[index]);
                survey(job, index, 1);
            });
        }
        if (lanes_ > 1 && divides_segments(plan_)) {
            make_seed(0, pool_.cores(), [&](const SeedJob& job) { draw_segments(job); });
            return;
        }
        pool_.for_each(plan_.seeds.size(), lanes_, [&](std::size_t index, FrameSource& source) {
            make_seed(index, cores_each(),
                      [&](const SeedJob& job) { job.draw(source, plan_.range, cores_each(), counts_); });
        });
    }

private:
    [[nodiscard]] int cores_each() const { return std::max(pool_.cores() / lanes_, 1); }

    void survey(SeedJob& job, std::size_t index, int threads) {
        const std::int64_t kept = job.survey(threads);
        const std::int64_t more = kept - std::exchange(kept_[index], kept);
        counts_.kept += more;
        counts_.total -= more;
    }

    void make_seed(std::size_t index, int threads, const std::function<void(const SeedJob&)>& draw) {
        SeedJob job(plan_, plan_.seeds[index]);
        const std::vector<OutputLock> locks = job.lock();
        if (plan_.request.resume) {
            survey(job, index, threads);
        }
        // From here on, an earlier manifest could describe files that have been replaced.
        std::call_once(manifest_withdrawn_, withdraw_manifest, plan_.request.manifest);
        job.make([&] { draw(job); });
    }

    void draw_segments(const SeedJob& job) {
        const std::int64_t first = plan_.range.first / plan_.segment_frames;
        const auto count = static_cast<std::size_t>(plan_.segments_in(plan_.range.count()));
        pool_.for_each(count, lanes_, [&](std::size_t item, FrameSource& source) {
            job.draw(source, plan_.segment(first + static_cast<std::int64_t>(item)), cores_each(), counts_);
        });
    }

    const Plan& plan_;
    WorkerPool& pool_;
    ProgressCounts& counts_;
    int lanes_;
    /// For each seed, how many frames its latest survey kept.
    std::vector<std::int64_t> kept_;
    std::once_flag manifest_withdrawn_;
};

} // namespace

WorkerPool workers_for(const Plan& plan) {
    return {{plan.request.scene},
            plan.request.resources,
            std::max<std::int64_t>(plan.range.count(), 1) * std::ssize(plan.seeds),
            lane_count(plan) * encoder_memory(plan)};
}

void try_encoders(const Plan& plan) {
    for (const Output& output : plan.outputs) {
        if (output.encoding.has_codec()) {
            try_encoder(output.encoding);
        }
    }
}

void try_resuming(const Plan& plan) {
    const Request& request = plan.request;
    const NumberList seeds =
        request.seeds.value_or(NumberList(request.scene.settings.seed, request.scene.settings.seed));
    for (std::int64_t i = 0; request.resume && i < seeds.size(); ++i) {
        SeedJob(plan, seeds[i]).survey_all_shards(request.resources.cores);
    }
}

void run_plan(const Plan& plan, WorkerPool& pool, ProgressCounts& counts, Diagnostics& warnings) {
    const Request& request = plan.request;
    pool.require_mesa();
    std::ranges::for_each(request.summaries(), require_writable);
    if (!plan.outputs.empty() && plan.range.count() > 0) {
        OutputMaker(plan, pool, counts).run();
    }

    constexpr std::size_t most_seeds_reported = 1000;
    for (const Output& output : plan.outputs) {
        for (const std::int64_t seed :
             std::span(plan.seeds).first(std::min(plan.seeds.size(), most_seeds_reported))) {
            report_stray_frames(plan, output, seed, warnings);
        }
    }
    if (!request.sheet.empty()) {
        write_sheet(plan, pool);
    }
    if (!request.strip.empty()) {
        write_strip(plan, pool);
    }
    if (!request.manifest.empty()) {
        write_manifest(plan);
    }
}

} // namespace seedreel
