#pragma once

#include "batch/destination.hpp"

namespace seedreel {

bool any_wants(std::span<const Destination* const> destinations, std::int64_t position);

/// The making of one seed's outputs.
class SeedJob {
public:
    SeedJob(const Plan& plan, std::int64_t seed);

    /// Has each destination find what it can keep of this run's part, and returns how many frames that saves.
    std::int64_t survey(int threads);
    /// The same for all shards' parts, only to throw what any of them would.
    void survey_all_shards(int threads);

    /// After any `survey`: how many frames need no drawing, since they are copied.
    [[nodiscard]] std::int64_t copied() const { return plan_.lap_frames ? count_undrawn(true) : 0; }
    /// After `survey`.
    [[nodiscard]] std::vector<Redone> redone() const;

    /// Throws a MachineError if another run holds any of the outputs.
    [[nodiscard]] std::vector<OutputLock> lock() const;
    /// Prepares the destinations; and once every frame has been drawn, finishes them. After a failure,
    /// abandons them.
    void begin(ProgressCounts& counts) {
        for (const auto& destination : destinations_) {
            destination->begin(counts);
        }
    }
    void finish(ProgressCounts& counts) {
        for (const auto& destination : destinations_) {
            destination->finish(counts);
        }
    }
    void abandon() { std::ranges::for_each(destinations_, &Destination::abandon); }

    [[nodiscard]] const Plan& plan() const { return plan_; }
    [[nodiscard]] std::int64_t seed() const { return seed_; }
    /// The destinations that one series of frames feeds, by `Output::series`.
    [[nodiscard]] const auto& series() const { return series_; }

private:
    /// The frames that no destination wants, and that one copies or none does.
    [[nodiscard]] std::int64_t count_undrawn(bool copied) const;

    const Plan& plan_;
    std::int64_t seed_;
    std::vector<std::unique_ptr<Destination>> destinations_;
    std::map<FrameSeries, std::vector<const Destination*>> series_;
};

} // namespace seedreel
