#include "batch/job_groups.hpp"

#include "formats/audio/soundtrack.hpp"
#include "scene/effects.hpp"
#include "system/machine.hpp"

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
        if (const auto& sound = plan.variant.scene.settings.sound;
            sound && !output.type().sound_encoder.empty()) {
            const Fraction length = output.selection.count() / encoding.rate;
            bytes +=
                std::min(encoded_sound_bytes(*sound, 0, length, encoding), double{most_queued_sound_bytes});
        }
    }
    return bytes;
}

/// How many jobs fit at once under a limit on address space, if each holds `bytes_each`. Such a limit also
/// counts memory that is reserved and never touched, so these figures are far above what a run really uses.
double jobs_in_address_space(const Plan& plan, double bytes_each) {
    constexpr double mebibyte = 1 << 20;
    constexpr double libraries = 1024 * mebibyte;
    // An output has up to about a dozen threads, or one for each core. Each thread reserves 8 MiB for its
    // stack, and malloc may give it an arena of 64 MiB.
    const double threads = static_cast<double>(plan.outputs.size()) * (12 + plan.options.resources.cores);
    return (address_space_limit() - libraries) / (2 * bytes_each + threads * 72 * mebibyte);
}

/// In the order of their first jobs.
std::vector<std::vector<std::size_t>> jobs_by_picture(const Batch& batch) {
    std::vector<std::vector<std::size_t>> sets;
    std::map<std::pair<std::size_t, std::int64_t>, std::size_t> places;
    for (std::size_t i = 0; i < batch.jobs.size(); ++i) {
        const auto [place, is_new] =
            places.try_emplace({batch.jobs[i].plan->picture_scene, batch.jobs[i].seed}, sets.size());
        (is_new ? sets.emplace_back() : sets[place->second]).push_back(i);
    }
    return sets;
}

/// How many times a job shows each of its pictures.
std::size_t laps_sharing(const Plan& plan) {
    const bool repeats = plan.lap_frames && has_repeating_images(plan.variant.scene);
    return repeats ? static_cast<std::size_t>(plan.range.count() / *plan.lap_frames + 1) : 1;
}

} // namespace

JobGroups::JobGroups(const Batch& batch) {
    const Plan& plan = *std::ranges::max_element(
        batch.plans, {}, [](const Plan& each) { return each.variant.scene.settings.size.area(); });
    const int cores = plan.options.resources.cores;
    const double budget = WorkerPool::memory_budget();
    const double worker = WorkerPool::memory_per_worker(plan.variant.scene);
    const double workers = std::clamp<double>(floor_to_int(budget / 2 / worker), 1, cores);
    const double sharer =
        encoder_memory(plan) + workers * FrameRenderer::memory_per_output(plan.variant.scene) + 1;

    // Sharing saves more than lanes gain, so it has the first claim. Each output also holds a lock and a file
    // open.
    const double most_open = 128.0 / static_cast<double>(std::max<std::size_t>(plan.outputs.size(), 1));
    const double addressable = jobs_in_address_space(plan, sharer);
    const double room =
        std::max(std::min({(budget - workers * worker) / sharer, most_open, addressable}), 1.0);
    const auto sets = jobs_by_picture(batch);
    for (const std::vector<std::size_t>& set : sets) {
        capacity = std::max(capacity, set.size() * laps_sharing(*batch.jobs[set.front()].plan));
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
    const double lane = encoder_memory(plan) + static_cast<double>(capacity - 1) * sharer;
    const double fitting = capacity > 1 ? room / static_cast<double>(capacity) : budget / (worker + lane);
    lanes = floor_to_int(std::max(std::min({static_cast<double>(wanted), fitting, addressable}), 1.0));
    divides_segments = divides_segments && lanes > 1;
    memory = lanes * lane;
}

} // namespace seedreel
