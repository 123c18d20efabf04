#pragma once

#include "verify/picture_faults.hpp"

#include <fmt/format.h>

namespace seedreel {

/// Gathers the frames in a row that have one kind of PictureFault.
class FaultSpan {
public:
    /// Returns whether the span has just become long or plain enough to report.
    bool add(const PictureFault& fault, std::int64_t number, Place place) {
        const bool counted_before = counts();
        if (length_++ == 0) {
            place_ = place;
            frames_ = {number, number + 1};
        }
        // The first frames of a change may be coded worse than the rest.
        if (length_ <= least_length) {
            fault_ = fault;
        }
        is_certain_ = is_certain_ || fault.is_certain;
        frames_ = {std::min(frames_.first, number), std::max(frames_.end, number + 1)};
        return counts() && !counted_before;
    }

    /// `frames_read` is how many the file has shown.
    void end(std::int64_t frames_read, FaultLog& log) {
        if (counts() || (length_ > 0 && length_ == frames_read)) {
            log.add({fault_.kind, place_, frames_,
                     fmt::format("{} {}", source_frames_are(frames_), fault_.state), std::nullopt,
                     fault_.way});
        }
        length_ = 0;
        is_certain_ = false;
    }

private:
    static constexpr std::int64_t least_length = 5;

    [[nodiscard]] bool counts() const { return is_certain_ || length_ >= least_length; }

    PictureFault fault_{};
    Place place_;
    FrameRange frames_;
    std::int64_t length_ = 0;
    bool is_certain_ = false;
};

} // namespace seedreel
