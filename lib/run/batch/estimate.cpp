#include "run/batch/estimate.hpp"

#include "core/system/machine.hpp"
#include "run/batch/destination.hpp"
#include "run/batch/run.hpp"
#include "run/batch/soundtrack.hpp"
#include <set>

namespace seedreel {
namespace {

/// Collects the sizes of an output's packets, separately for key frames and for predicted frames.
class PacketSizes {
public:
    void add(const Packet& packet) {
        Sum& sum = packet.is_key ? keys_ : others_;
        sum.bytes += static_cast<double>(packet.data.size() + packet.alpha.size());
        sum.count += 1;
    }

    /// Returns the mean bytes per packet of a stream in which `key_fraction` of the frames are key frames.
    [[nodiscard]] double mean(double key_fraction) const {
        return others_.count > 0 ? mix(others_.mean(), keys_.mean(), key_fraction) : keys_.mean();
    }

private:
    struct Sum {
        double bytes = 0;
        double count = 0;
        [[nodiscard]] double mean() const { return bytes / std::max(count, 1.0); }
    };

    Sum keys_;
    Sum others_;
};

/// An output's real encoder, whose packets are measured and dropped.
struct Trial {
    std::unique_ptr<Destination> destination;
    std::unique_ptr<Encoder> encoder;
    PacketSizes sizes;
};

/// Estimates the bytes of encoded sound in this run's part of an output.
double sound_bytes(const Settings& settings, const Output& output) {
    const auto first = output.selection.unbroken_from();
    const std::string& encoder = output.type().sound_encoder;
    if (!first || encoder.empty() || (!settings.sound && !settings.stamp)) {
        return 0;
    }
    // A stamp's tones are nearly all silence.
    SoundFacts sound = settings.sound.value_or(SoundFacts());
    sound.length = settings.sound && settings.sound_edit.loop ? settings.length()
                                                              : sound.length - settings.sound_edit.start;
    return encoded_sound_bytes(sound, (*first + output.range.first) / settings.fps,
                               output.range.count() / settings.fps, output.encoding);
}

/// Measures what a plan's frames cost, by rendering and encoding a few short ranges of its first job.
class Sampler {
public:
    Sampler(const Plan& plan, WorkerPool& pool)
        : plan_(plan), pool_(pool), source_(pool), trials_(plan.outputs.size()) {
        // A frame of another seed compiles the shaders, and caches nothing that would make the measured
        // seed's first frame cheaper.
        draw(seed() ^ 1, plan.range.first, plan.outputs.front().series().type);
        std::set<FrameType> types;
        for (auto trial = trials_.begin(); const Output& output : plan.outputs) {
            trial->destination = Destination::of(plan, output, seed());
            if (output.type().has_pictures()) {
                trial->encoder = trial->destination->make_encoder(
                    source_, pool.cores(), [trial](const Packet& packet) { trial->sizes.add(packet); });
                types.insert(output.series().type);
            }
            ++trial;
        }
        start_up = processor_seconds() + pool.seconds();

        const std::int64_t count = plan.range.count();
        const std::int64_t length = std::min<std::int64_t>(count, 16);
        const std::int64_t runs = std::min<std::int64_t>(count / length, 3);
        for (const FrameType type : types) {
            for (std::int64_t run = 0; run < runs; ++run) {
                const std::int64_t first = plan.range.first + (count - length) * (2 * run + 1) / (2 * runs);
                try_run({first, first + length}, type, static_cast<double>(runs * length));
            }
        }
    }

    [[nodiscard]] const PacketSizes& sizes(std::size_t output) const { return trials_[output].sizes; }

    /// The processor seconds that were used before the first measured frame.
    double start_up = 0;
    /// The mean processor seconds for each frame in the worker.
    double drawing = 0;
    /// The mean processor seconds for each frame in the encoders.
    double encoding = 0;

private:
    [[nodiscard]] std::int64_t seed() const { return plan_.seeds.front(); }

    std::shared_ptr<const Frame> draw(std::int64_t drawn_seed, std::int64_t position, FrameType type) {
        return source_.draw({plan_.variant.index, drawn_seed, plan_.selection.offset(position),
                             plan_.variant.scene.settings.size, type});
    }

    void try_run(FrameRange run, FrameType type, double all_frames) {
        if (plan_.range.count() > run.count()) {
            // The first frame is drawn once unmeasured, because seeking to it is no part of a frame's cost.
            draw(seed(), run.first, type);
        }
        drawing -= pool_.seconds() / all_frames;
        encoding -= processor_seconds() / all_frames;
        for (std::int64_t position = run.first; position < run.end; ++position) {
            const auto frame = draw(seed(), position, type);
            for (Trial& trial : trials_) {
                const Output& output = trial.destination->output();
                if (trial.encoder && output.series().type == type &&
                    (!output.is_poster || position == run.first)) {
                    trial.encoder->write(*frame);
                }
            }
        }
        for (Trial& trial : trials_) {
            if (trial.encoder) {
                trial.encoder->flush();
            }
        }
        drawing += pool_.seconds() / all_frames;
        encoding += processor_seconds() / all_frames;
    }

    const Plan& plan_;
    WorkerPool& pool_;
    FrameSource source_;
    std::vector<Trial> trials_;
};

} // namespace

Estimate estimate(const Batch& batch, WorkerPool& pool) {
    const Plan& plan = batch.jobs.empty() ? batch.plans.front() : *batch.jobs.front().plan;
    ProgressCounts work;
    count_work(batch, work);
    Estimate result{work.kept, work.copied, work.pictures, 0, std::vector<double>(plan.outputs.size())};
    const std::int64_t count = plan.range.count();
    pool.require_mesa();
    if (plan.seeds.empty() || count == 0 || plan.outputs.empty()) {
        return result;
    }
    const Sampler sample(plan, pool);

    // Each job counts as a multiple of the sampled job, in proportion to its number of pixels.
    double seeds = 0;
    for (const Job& job : batch.jobs) {
        const auto pixels = [](const Plan& each) {
            return static_cast<double>(each.variant.scene.settings.size.area()) *
                   static_cast<double>(each.range.count());
        };
        seeds += pixels(*job.plan) / pixels(plan);
    }
    const double frames = static_cast<double>(count) * seeds;
    const double cores = std::min(static_cast<double>(std::min(pool.cores(), available_cores())), frames);
    const auto share = [all = std::max<std::int64_t>(batch.frame_count(), 1)](std::int64_t part) {
        return static_cast<double>(part) / static_cast<double>(all);
    };
    result.seconds =
        sample.start_up +
        (sample.drawing * share(work.pictures) + sample.encoding * share(work.total)) * frames / cores;
    constexpr std::int64_t key_frame_interval = 250;
    const double key_fraction =
        1 / static_cast<double>(std::min({count, plan.segments.length, key_frame_interval}));
    for (std::size_t i = 0; i < plan.outputs.size(); ++i) {
        result.bytes[i] =
            static_cast<double>(plan.outputs[i].range.count()) * seeds * sample.sizes(i).mean(key_fraction);
        // Copying packets costs nothing but the writing of them.
        constexpr double bytes_a_second = 4e8;
        result.seconds += result.bytes[i] * share(work.copied) / bytes_a_second;
        for (const Job& job : batch.jobs) {
            result.bytes[i] += sound_bytes(job.plan->variant.scene.settings, job.plan->outputs[i]);
        }
    }
    return result;
}

} // namespace seedreel
