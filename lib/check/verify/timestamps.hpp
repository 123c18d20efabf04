#pragma once

#include "check/verify/faults.hpp"
#include "post/stamp/code.hpp"

namespace seedreel {

/// Where one of the source's whole seconds is shown.
struct SecondMark {
    std::int64_t second = 0;
    /// When it begins, and the frame that shows it.
    double time = 0;
    Place place;
    std::int64_t number = 0;
};

/// Holds a file's timestamps against the times that its frames had in the source.
class Timestamps {
public:
    Timestamps(const StampSource& source, const Intent& intent, FaultLog& log)
        : source_rate_(source.rate.real()), frame_count_(source.frame_count), intent_(intent), log_(log) {}

    /// One frame of the file.
    struct Showing {
        std::int64_t number = 0;
        /// It must have a time.
        Place place;
        /// The smallest step that times can take in this file.
        double tick = 0;
        /// Whether it is in order.
        bool is_next = true;
        /// How many frames the pipeline's own input lacks just before it.
        std::int64_t absent_before = 0;
    };

    /// Returns how many seconds late it is.
    double add(const Showing& frame);
    void finish();

    /// The most seconds for which one frame was shown, besides filling a gap of the input.
    [[nodiscard]] double longest_freeze() const { return longest_freeze_; }
    /// At most one for each second, in rising order.
    [[nodiscard]] const std::vector<SecondMark>& marks() const { return marks_; }
    /// In seconds, with its sign. It includes what a change of rate is allowed.
    [[nodiscard]] double worst_drift() const { return furthest_; }

private:
    struct Drift {
        Place place;
        std::int64_t number = 0;
        double lateness = 0;
    };

    /// In seconds.
    [[nodiscard]] double tolerance(double time) const;
    /// With a new rate, each frame has a time of its own to keep. Returns how late it is for that.
    double follow_beat(const Showing& frame);
    /// Ends the showing of the last frame at a time.
    void end_showing(double time, std::int64_t absent);
    void mark_second(const Showing& frame, double lateness);

    double source_rate_;
    std::int64_t frame_count_;
    const Intent& intent_;
    FaultLog& log_;
    double tick_ = 0;
    /// The time at which the source's frame 0 would be shown.
    double origin_ = 0;
    std::optional<Place> first_;
    Place last_;
    /// Of the steps from one frame to the next.
    double shortest_ = HUGE_VAL;
    double longest_ = 0;
    std::optional<Drift> first_drift_;
    Drift worst_;
    double furthest_ = 0;
    std::vector<SecondMark> marks_;
    /// With a new rate, how many of its times have had no frame.
    std::int64_t empty_beats_ = 0;
    /// The frame on show, as it first came.
    Showing shown_;
    double longest_freeze_ = 0;
};

} // namespace seedreel
