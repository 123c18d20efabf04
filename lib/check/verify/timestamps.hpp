#pragma once

#include "check/verify/faults.hpp"
#include "post/stamp/code.hpp"

namespace seedreel {

/// The place in a file where one of the source's whole seconds begins.
struct SecondMark {
    std::int64_t second = 0;
    /// The file's own time, in seconds, at which that whole second of the source begins. `place` and `number`
    /// identify the frame that shows it.
    double time = 0;
    Place place;
    std::int64_t number = 0;
};

/// Compares a file's timestamps with the times that its frames had in the source, and logs drift, a wrong
/// rate and freezes.
class Timestamps {
public:
    Timestamps(const StampSource& source, const Intent& intent, FaultLog& log)
        : source_rate_(source.rate.real()), frame_count_(source.frame_count), intent_(intent), log_(log) {}

    /// One frame of the file, with the number of the source frame that it shows.
    struct Showing {
        std::int64_t number = 0;
        /// The frame's place in the file. Its `time` must be set.
        Place place;
        /// The resolution of the file's timestamps, in seconds.
        double tick = 0;
        /// Whether this frame is the one that should follow the previous frame.
        bool is_next = true;
        /// How many frames the pipeline's input already lacks just before this frame.
        std::int64_t absent_before = 0;
    };

    /// Records the file's next frame, and returns how many seconds later it is shown than in the source.
    double add(const Showing& frame);
    void finish();

    /// Returns the longest time for which one frame was shown, in seconds. Time that fills a gap in the
    /// pipeline's input does not count.
    [[nodiscard]] double longest_freeze() const { return longest_freeze_; }
    /// Returns where the source's whole seconds are shown. There is at most one mark for each second, in
    /// rising order.
    [[nodiscard]] const std::vector<SecondMark>& marks() const { return marks_; }
    /// Returns the largest lateness of any frame that is in order, in seconds. It is negative if that frame
    /// was early, and it includes the shift that a change of rate is allowed.
    [[nodiscard]] double worst_drift() const { return furthest_; }

private:
    struct Drift {
        Place place;
        std::int64_t number = 0;
        double lateness = 0;
    };

    /// Returns how many seconds a timestamp may be off without counting as drift, at `time` seconds into the
    /// file.
    [[nodiscard]] double tolerance(double time) const;
    /// Returns how many seconds late a frame is for its slot at the intended new frame rate. It also logs the
    /// frames that were dropped where slots are empty.
    double follow_beat(const Showing& frame);
    /// Records that the frame on show is replaced at `time`, and logs a freeze if it stayed too long.
    /// `absent` is how many frames the pipeline's input lacks after it.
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
    /// The shortest and the longest interval between consecutive frames, in seconds.
    double shortest_ = HUGE_VAL;
    double longest_ = 0;
    std::optional<Drift> first_drift_;
    Drift worst_;
    double furthest_ = 0;
    std::vector<SecondMark> marks_;
    /// The number of frame slots at the intended new rate that have had no frame.
    std::int64_t empty_beats_ = 0;
    /// The first showing of the source frame that is now on show.
    Showing shown_;
    double longest_freeze_ = 0;
};

} // namespace seedreel
