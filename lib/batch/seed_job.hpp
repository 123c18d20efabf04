#pragma once

#include "batch/destination.hpp"
#include "workers/progress_counts.hpp"

namespace seedreel {

/// The making of one seed's outputs.
class SeedJob {
public:
    SeedJob(const Plan& plan, std::int64_t seed);

    /// Has each destination find what it can keep of this run's part, and returns how many frames that saves.
    std::int64_t survey(int threads);
    /// The same for all shards' parts, only to throw what any of them would.
    void survey_all_shards(int threads);

    /// After `survey`.
    [[nodiscard]] std::vector<Redone> redone() const;

    /// Throws a MachineError if another run holds any of the outputs.
    [[nodiscard]] std::vector<OutputLock> lock() const;
    /// Prepares the destinations, calls `draw_all`, which must draw every frame, and finishes the
    /// destinations.
    void make(const std::function<void()>& draw_all);
    /// Draws the frames in `range` that an output wants, and feeds each to those that want it. Posters are
    /// drawn with the range that ends this run's part. Several threads may draw different segments at once.
    void draw(FrameSource& source, FrameRange range, int cores, ProgressCounts& counts) const;

private:
    void feed(std::span<const Destination* const> group, FrameSource& source, FrameRange range, int cores,
              ProgressCounts& counts) const;

    const Plan& plan_;
    std::int64_t seed_;
    std::vector<std::unique_ptr<Destination>> destinations_;
    /// Each group is fed by one series of frames.
    std::map<std::pair<bool, FrameType>, std::vector<const Destination*>> groups_;
};

} // namespace seedreel
