#include "batch/estimate.hpp"

#include "batch/destination.hpp"
#include "batch/run.hpp"
#include "batch/soundtrack.hpp"
#include "system/machine.hpp"
#include <set>

namespace seedreel {
namespace {

/// The sizes of an output's packets: key frames, and those that follow from others.
class PacketSizes {
public:
    void add(const Packet& packet) {
        Sum& sum = packet.is_key ? keys_ : others_;
        sum.bytes += static_cast<double>(packet.data.size() + packet.alpha.size());
        sum.count += 1;
    }

    /// For a stream in which this fraction of the frames are key frames.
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

/// Of this run's part of the output.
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

} // namespace

Estimate estimate(const Batch& batch, WorkerPool& pool) {
    const Plan& plan = batch.jobs.empty() ? batch.plans.front() : *batch.jobs.front().plan;
    Estimate result{count_kept(batch), 0, std::vector<double>(plan.outputs.size())};
    const std::int64_t count = plan.range.count();
    pool.require_mesa();
    if (plan.seeds.empty() || count == 0 || plan.outputs.empty()) {
        return result;
    }
    const auto seconds_used = [&pool] { return processor_seconds() + pool.seconds(); };
    const std::int64_t seed = plan.seeds.front();
    FrameSource source(pool);
    const auto draw = [&](std::int64_t own_seed, std::int64_t position, FrameType type) {
        return source.draw({plan.variant.index, own_seed, plan.selection.offset(position),
                            plan.variant.scene.settings.size, type});
    };
    // Another seed compiles the shaders, and leaves nothing that makes this one's first frame cheaper.
    draw(seed ^ 1, plan.range.first, plan.outputs.front().series().second);
    std::set<FrameType> types;
    std::vector<Trial> trials(plan.outputs.size());
    for (std::size_t i = 0; i < trials.size(); ++i) {
        Trial& trial = trials[i];
        trial.destination = Destination::of(plan, plan.outputs[i], seed);
        if (plan.outputs[i].type().has_pictures()) {
            trial.encoder = trial.destination->make_encoder(
                source, pool.cores(), [&trial](const Packet& packet) { trial.sizes.add(packet); });
            types.insert(plan.outputs[i].series().second);
        }
    }
    const double start_up = seconds_used();

    const std::int64_t length = std::min<std::int64_t>(count, 16);
    const std::int64_t runs = std::min<std::int64_t>(count / length, 3);
    double spent = 0;
    const auto try_run = [&](std::int64_t first, FrameType type) {
        if (count > length) {
            // Getting here is no part of a frame's cost.
            draw(seed, first, type);
        }
        const double before = seconds_used();
        for (std::int64_t position = first; position < first + length; ++position) {
            const auto frame = draw(seed, position, type);
            for (Trial& trial : trials) {
                const Output& output = trial.destination->output();
                if (trial.encoder && output.series().second == type &&
                    (!output.is_poster || position == first)) {
                    trial.encoder->write(*frame);
                }
            }
        }
        for (Trial& trial : trials) {
            if (trial.encoder) {
                trial.encoder->flush();
            }
        }
        spent += seconds_used() - before;
    };
    for (const FrameType type : types) {
        for (std::int64_t run = 0; run < runs; ++run) {
            try_run(plan.range.first + (count - length) * (2 * run + 1) / (2 * runs), type);
        }
    }

    // The other jobs count by their pixels.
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
    const double share_left = 1 - static_cast<double>(result.kept) /
                                      static_cast<double>(std::max<std::int64_t>(batch.frame_count(), 1));
    result.seconds = start_up + share_left * spent * frames / static_cast<double>(runs * length) / cores;
    constexpr std::int64_t key_frame_interval = 250;
    const double key_fraction =
        1 / static_cast<double>(std::min({count, plan.segment_frames, key_frame_interval}));
    for (std::size_t i = 0; i < trials.size(); ++i) {
        result.bytes[i] =
            static_cast<double>(plan.outputs[i].range.count()) * seeds * trials[i].sizes.mean(key_fraction);
        for (const Job& job : batch.jobs) {
            result.bytes[i] += sound_bytes(job.plan->variant.scene.settings, job.plan->outputs[i]);
        }
    }
    return result;
}

} // namespace seedreel
