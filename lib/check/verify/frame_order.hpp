#pragma once

#include "check/verify/faults.hpp"
#include "post/stamp/code.hpp"

namespace seedreel {

/// Follows the numbers that a file shows, and finds the frames that are dropped, repeated or out of order.
/// Where the source loops, the numbers that it is given count on from lap to lap.
class FrameOrder {
public:
    /// `absent` has the frames that the pipeline's own input lacks, or is empty.
    FrameOrder(const StampSource& source, const Intent& intent, std::vector<bool> absent, FaultLog& log);

    /// `unread` is how many frames just before this one could not be read. Each may be any that is not seen.
    /// Returns whether it is the frame that should come next.
    bool add(std::int64_t number, Place place, std::int64_t unread);
    /// `last` is the place of the last frame.
    void finish(Place last, std::int64_t unread);

    /// How many frames in a row the input lacks, just before this one or just after it. `step` is -1 or 1.
    [[nodiscard]] std::int64_t absent_beside(std::int64_t number, int step) const;
    [[nodiscard]] std::int64_t dropped() const { return dropped_; }
    [[nodiscard]] std::int64_t repeated() const { return repeated_; }
    /// From the first frame that was shown to the last.
    [[nodiscard]] std::int64_t spanned() const { return highest_ - first_ + 1; }

private:
    /// Numbers that were skipped. They may yet turn up.
    struct Gap {
        FaultKind kind;
        Place place;
        FrameRange frames;
        std::int64_t unread;
    };

    /// Frames in a row with one fault.
    struct Run {
        FaultKind kind;
        Place place;
        FrameRange frames;
        std::int64_t length = 1;
        /// The highest number before it.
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
    /// A change of rate may step by this many numbers, or show one this many times.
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
