#include "pipeline/render.hpp"

#include "core/hash.hpp"
#include "core/parallel.hpp"
#include "output/stream_sink.hpp"
#include "output/video_encoder.hpp"
#include "pipeline/manifest.hpp"
#include "pipeline/parts.hpp"
#include "pipeline/resume.hpp"
#include "pipeline/sheet.hpp"
#include "pipeline/sinks.hpp"

#include <unistd.h>

namespace seedreel {
namespace {

using Type = Output::Type;

/// The making of one seed's outputs.
class Take {
public:
    Take(const Plan& plan, std::int64_t seed) : plan_(plan), seed_(seed), kept_(plan.outputs.size()) {}

    /// Finds what can be kept, and corrects the tally by the difference from any earlier survey.
    void survey(int threads, Tally& tally) {
        for (std::size_t i = 0; i < kept_.size(); ++i) {
            kept_[i] = find_kept(plan_, plan_.outputs[i], scene(), threads);
        }
        std::int64_t frames = 0;
        for (std::int64_t position = plan_.stretch.first; position < plan_.stretch.end; ++position) {
            bool wanted = false;
            for (std::size_t i = 0; i < kept_.size() && !wanted; ++i) {
                wanted = wants(i, position);
            }
            frames += wanted ? 0 : 1;
        }
        const std::int64_t more = frames - std::exchange(frames_kept_, frames);
        tally.kept += more;
        tally.total -= more;
    }

    /// Locks the outputs, has `draw` call `run` for every part of the plan's stretch, and joins the videos.
    void make(int threads, Tally& tally, const std::function<void()>& draw) {
        const std::vector<OutputLock> locks = lock();
        if (plan_.request.resume) {
            survey(threads, tally);
        } else {
            // A shard replaces its own segments as it goes, and none would replace those of a longer run.
            each_video([this](const Path& video, bool) {
                remove_parts(video, plan_.owns_outputs ? 0 : plan_.segment_count());
            });
        }
        if (!plan_.owns_outputs) {
            draw();
            return;
        }
        try {
            each_video([](const Path& video, bool) { make_folder(parts_folder(video)); });
            draw();
            each_video([](const Path& video, bool is_whole) {
                is_whole ? remove_parts(video) : void(join_segments(video));
            });
        } catch (...) {
            // Finished segments stay, for --resume.
            each_video([](const Path& video, bool) { rmdir(parts_folder(video).c_str()); });
            throw;
        }
    }

    void run(Studio& studio, Stretch stretch, int png_threads, Tally& tally) const {
        const Scene own = scene();
        std::vector<Tap> taps;
        for (std::size_t i = 0; i < kept_.size(); ++i) {
            const Output& output = plan_.outputs[i];
            Tap& tap = taps.emplace_back(sink_for(output, own, studio),
                                         [this, i](std::int64_t position) { return wants(i, position); });
            // Other workers would fill the pauses, and a later seed's encoder would inherit the priority.
            tap.fills_pauses = output.type == Type::video && plan_.request.jobs > 1 &&
                               plan_.seeds.size() == 1 && worker_count(plan_) == 1;
            while (output.type == Type::png &&
                   std::ssize(tap.sinks) < std::min<std::int64_t>(png_threads, stretch.count())) {
                tap.sinks.push_back(png_sink(plan_, output, own));
            }
        }
        studio.run(own, plan_.selection, stretch, std::move(taps), [&tally] { ++tally.drawn; });
    }

private:
    [[nodiscard]] Scene scene() const { return plan_.request.scene.with_seed(seed_); }

    [[nodiscard]] bool wants(std::size_t output, std::int64_t position) const {
        return !kept_[output].has(plan_.outputs[output].type == Type::video ? position / plan_.segment_frames
                                                                            : position);
    }

    [[nodiscard]] std::unique_ptr<Sink> sink_for(const Output& output, const Scene& own,
                                                 Studio& studio) const {
        switch (output.type) {
        case Type::png:
            return png_sink(plan_, output, own);
        case Type::video:
            return segment_sink(plan_, output, own);
        case Type::gif:
            return gif_sink(plan_.path(output, seed_), output.video,
                            fit_palette(studio, own, plan_.selection));
        case Type::stream:
            break;
        }
        return std::make_unique<StreamSink>(own.settings.size, own.settings.fps, plan_.request.raw);
    }

    /// One file needs no lock, since it appears whole. Runs of one recipe may share frames or shards.
    [[nodiscard]] std::vector<OutputLock> lock() const {
        std::vector<OutputLock> locks;
        for (const Output& output : plan_.outputs) {
            if (output.type == Type::video) {
                locks.emplace_back(
                    plan_.path(output, seed_),
                    plan_.owns_outputs ? 0 : hash_text(VideoRecord::of(plan_, output, scene()).text(0)) | 1U);
            } else if (output.name.has_frame()) {
                // The lock lies in the deepest folder that all the frames share.
                const std::string pattern = output.name.pattern(seed_);
                const std::size_t name_at = pattern.rfind('/', pattern.find("{frame}")) + 1;
                locks.emplace_back(pattern.substr(0, name_at) + replaced(pattern.substr(name_at), "/", "\\"),
                                   hash_text(to_toml(scene().recipe())) | 1U);
            }
        }
        return locks;
    }

    template <class Act> void each_video(Act act) const {
        for (std::size_t i = 0; i < kept_.size(); ++i) {
            if (plan_.outputs[i].type == Type::video) {
                act(plan_.path(plan_.outputs[i], seed_), kept_[i].whole);
            }
        }
    }

    const Plan& plan_;
    std::int64_t seed_;
    /// One for each output.
    std::vector<Kept> kept_;
    std::int64_t frames_kept_ = 0;
};

void render_outputs(const Plan& plan, std::vector<Take>& takes, const Mesa& mesa, Tally& tally) {
    const int jobs = plan.request.jobs;
    const int workers = worker_count(plan);
    const int png_threads =
        workers_that_fit(std::max(jobs / workers, 1), plan.request.scene.settings.size, 0);
    if (takes.size() > 1 || workers == 1) {
        in_studios(mesa, takes.size(), workers, jobs, [&](std::size_t item, Studio& studio) {
            takes[item].make(png_threads, tally,
                             [&] { takes[item].run(studio, plan.stretch, png_threads, tally); });
        });
        return;
    }
    const std::int64_t first = plan.stretch.first / plan.segment_frames;
    const std::int64_t segments = (plan.stretch.count() + plan.segment_frames - 1) / plan.segment_frames;
    takes.front().make(jobs, tally, [&] {
        in_studios(mesa, static_cast<std::size_t>(segments), workers, jobs,
                   [&](std::size_t item, Studio& studio) {
                       takes.front().run(studio, plan.segment(first + static_cast<std::int64_t>(item)),
                                         png_threads, tally);
                   });
    });
}

} // namespace

int worker_count(const Plan& plan) {
    const int jobs = plan.request.jobs;
    std::int64_t wanted = std::min<std::int64_t>(jobs, std::ssize(plan.seeds));
    if (plan.seeds.size() == 1 && plan.count(Type::video) > 0 &&
        plan.count(Type::gif) + plan.count(Type::stream) == 0) {
        // One segment's encoder and drawing keep about three cores busy.
        wanted = std::min<std::int64_t>((jobs + 2) / 3, (plan.stretch.count() + plan.segment_frames - 1) /
                                                            plan.segment_frames);
    }
    return workers_that_fit(std::max(static_cast<int>(wanted), 1), plan.request.scene.settings.size,
                            plan.count(Type::video));
}

void render(const Plan& plan, const Mesa& mesa, Tally& tally, Diagnostics& warnings) {
    const Request& request = plan.request;
    for (const Output& output : plan.outputs) {
        if (output.type == Type::video || output.type == Type::gif) {
            try_encoder(output.video);
        }
    }
    std::vector<Take> takes;
    takes.reserve(plan.seeds.size());
    for (const std::int64_t seed : plan.seeds) {
        takes.emplace_back(plan, seed);
    }
    const std::int64_t frames = plan.outputs.empty() ? 0 : plan.stretch.count() * std::ssize(takes);
    tally.total = frames;
    if (request.resume && takes.size() > 1 && frames > 0) {
        // Each seed is surveyed under its lock too. This is so that a refusal comes before any drawing.
        parallel_for(takes.size(), request.jobs, [&](std::size_t item) { takes[item].survey(1, tally); });
    }
    if (frames > 0) {
        render_outputs(plan, takes, mesa, tally);
    }

    constexpr std::size_t most_seeds_reported = 1000;
    for (const Output& output : plan.outputs) {
        for (const std::int64_t seed :
             std::span(plan.seeds).first(std::min(plan.seeds.size(), most_seeds_reported))) {
            report_later_frames(plan, output, seed, warnings);
        }
    }
    if (!request.sheet.empty()) {
        write_sheet(plan, mesa);
    }
    if (!request.manifest.empty()) {
        write_manifest(plan);
    }
}

} // namespace seedreel
