#pragma once

#include "stamp/code.hpp"
#include "verify/faults.hpp"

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
    Timestamps(const StampSource& source, const Intent& intent)
        : source_rate_(source.rate.real()), intent_(intent) {}

    /// The place must have a time. `tick` is the smallest step that times can take in this file, and
    /// `is_next` says that the frame is in order. Returns how many seconds late it is.
    double add(std::int64_t number, Place place, double tick, bool is_next);
    void finish(FaultLog& log) const;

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

    double source_rate_;
    const Intent& intent_;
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
};

} // namespace seedreel
