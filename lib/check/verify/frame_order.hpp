#pragma once

#include "check/verify/faults.hpp"
#include "post/stamp/code.hpp"

namespace seedreel {

/// Follows the source frame numbers in a file's stamps, and finds the frames that are dropped, repeated or
/// out of order. If the source loops, the numbers that it is given must keep counting up across repetitions.
class FrameOrder {
public:
    /// `absent` is true for each source frame that the pipeline's input already lacks. It is empty if the
    /// input is not known.
    FrameOrder(const StampSource& source, const Intent& intent, std::vector<bool> absent, FaultLog& log);

    /// Records that the file shows source frame `number`, and returns whether that frame should come next.
    /// `unread` is how many frames just before it had no readable stamp. Each of those may stand for any
    /// missing frame.
    bool add(std::int64_t number, Place place, std::int64_t unread);
    /// Logs the remaining faults at the end of the file. `last` is the place of the last frame, and `unread`
    /// is how many frames at the end had no readable stamp.
    void finish(Place last, std::int64_t unread);

    /// Returns how many consecutive frames the pipeline's input lacks just before frame `number`, if `step`
    /// is -1, or just after it, if `step` is 1.
    [[nodiscard]] std::int64_t absent_beside(std::int64_t number, int step) const;
    [[nodiscard]] std::int64_t dropped() const { return dropped_; }
    [[nodiscard]] std::int64_t repeated() const { return repeated_; }
    /// Returns the number of source frames from the first that was shown to the highest, inclusive.
    [[nodiscard]] std::int64_t spanned() const { return highest_ - first_ + 1; }

private:
    /// A range of source frames that the file skipped. They may still turn up later, out of order.
    struct Gap {
        FaultKind kind;
        Place place;
        FrameRange frames;
        std::int64_t unread;
    };

    /// Consecutive frames of the file that have the same kind of fault.
    struct Run {
        FaultKind kind;
        Place place;
        FrameRange frames;
        std::int64_t length = 1;
        /// The highest source frame number that was shown before the run.
        std::int64_t after = 0;
    };

    void extend_run(FaultKind kind, std::int64_t number, Place place);
    void end_run();
    void report(const Gap& gap);
    void report_gaps();

    const Intent& intent_;
    FaultLog& log_;
    std::vector<bool> absent_;
    FrameRange wanted_;
    /// An intended change of frame rate may advance by up to `longest_step_` source frames at once, or show
    /// one frame up to `most_showings_` times.
    std::int64_t longest_step_ = 1;
    std::int64_t most_showings_ = 1;

    std::vector<bool> seen_;
    std::int64_t first_ = 0;
    std::int64_t highest_ = -1;
    std::int64_t last_ = -1;
    std::int64_t showings_ = 0;
    std::int64_t dropped_ = 0;
    std::int64_t repeated_ = 0;
    std::vector<Gap> gaps_;
    std::optional<Run> run_;
};

} // namespace seedreel
