#include "batch/seed_job.hpp"

namespace seedreel {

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

std::int64_t SeedJob::survey(int threads) {
    for (const auto& destination : destinations_) {
        destination->survey(destination->output().range, threads);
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

void SeedJob::survey_all_shards(int threads) {
    for (const auto& destination : destinations_) {
        destination->survey({0, destination->output().selection.count()}, threads);
    }
}

std::vector<Redone> SeedJob::redone() const {
    std::vector<Redone> all;
    for (const auto& destination : destinations_) {
        if (auto own = destination->redone()) {
            all.push_back(std::move(*own));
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

} // namespace seedreel
