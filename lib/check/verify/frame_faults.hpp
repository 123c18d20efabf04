#pragma once

// The faults that one frame shows, and the merging of those into faults of the file.

#include "check/verify/faults.hpp"

#include <fmt/format.h>

namespace seedreel {

/// A fault in the content of one frame, as opposed to a fault in the order or timing of frames.
struct PictureFault {
    FaultKind kind;
    /// The words that complete "the frames are ...", such as "flipped left to right".
    std::string state;
    /// Whether the fault is too large to be an encoder's noise, even if only one frame shows it.
    bool is_certain = true;
    /// Text that tells faults of one kind apart. It is copied to `Fault::variant`.
    std::string variant = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
    /// The part of the picture that has the fault, in the source's pixels. It is empty if that is not known.
    Rect area = {}; // NOLINT(readability-redundant-member-init)
};

/// Returns the faults of a frame that mixes two moments, by combing or by blending. `was_interlaced` says
/// whether the pipeline's input was interlaced.
std::vector<PictureFault> mixing_faults(const VideoFrame& frame, const FoundStamp& stamp,
                                        bool was_interlaced);

/// The `variant` of a `cropped` fault that was found only because the marks in the corners do not show.
inline constexpr const char* covered_corners = "covered";
/// The `variant` of a `picture` fault that is black and reaches from one edge of the picture to the opposite
/// one.
inline constexpr const char* black_bars = "black bars";

/// Follows the field marks of a video that shows each field of an interlaced source as a frame.
class FieldOrder {
public:
    /// Takes the next frame that has the source's stamp, and logs it if it shows the first field of a source
    /// frame just after the second.
    void add(const VideoFrame& frame, const FoundStamp& stamp, Place place, FaultLog& log);
    void finish(FaultLog& log);

private:
    /// The last frame's source number, and the level of its field mark.
    std::optional<std::pair<std::int64_t, double>> last_;
    /// The source frames so far whose fields came in the wrong order, one after another.
    std::optional<Fault> run_;
};

/// Returns the faults of a picture that is flipped, cropped, stretched or framed by coloured bars, as a
/// player would show it.
std::vector<PictureFault> geometry_faults(const VideoFrame& frame, const FoundStamp& stamp);

/// Rounds RGB levels from 0 to 255 to an opaque colour.
inline Color nearest_color(Vec3 levels) {
    const auto level = [](double value) { return nearest_level(static_cast<float>(value)); };
    return {level(levels.x), level(levels.y), level(levels.z), 255};
}

/// Returns a frame's mean colour within `reach` cells of the point `middle`, which is in the stamp's cell
/// coordinates.
inline Vec3 color_around(const DecodedFrame& frame, const Placement& placement, Vec2 middle, double reach) {
    return frame.mean_color(
        placement.turned(placement.around(middle, {reach, reach}, placement.turned(Rect::of(frame.size())))));
}

/// Merges consecutive frames that have the same kind of `PictureFault` into one reported fault.
class FaultSpan {
public:
    /// Adds a frame with the fault. Returns whether this frame makes the span long enough or certain enough
    /// to report.
    bool add(const PictureFault& fault, std::int64_t number, Place place) {
        const bool counted_before = counts();
        if (length_++ == 0) {
            place_ = place;
            frames_ = {number, number + 1};
            area_ = {};
        }
        area_ = area_.joined(fault.area);
        // The first frames of a change may be coded worse than the rest.
        if (length_ <= least_length) {
            fault_ = fault;
        }
        is_certain_ = is_certain_ || fault.is_certain;
        frames_ = {std::min(frames_.first, number), std::max(frames_.end, number + 1)};
        return counts() && !counted_before;
    }

    /// Ends the span, and logs it if it is long enough, is certain, or covers all the `frames_read` frames
    /// that were read from the file.
    void end(std::int64_t frames_read, FaultLog& log) {
        if (counts() || (length_ > 0 && length_ == frames_read)) {
            const std::string where = area_.empty()
                                          ? ""
                                          : fmt::format(" in a {}x{} area at x={}, y={}", area_.width(),
                                                        area_.height(), area_.left, area_.top);
            log.add({fault_.kind, place_, frames_,
                     fmt::format("{} {}{}", source_frames_are(frames_), fault_.state, where), std::nullopt,
                     fault_.variant, area_});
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
    Rect area_;
    std::int64_t length_ = 0;
    bool is_certain_ = false;
};

} // namespace seedreel
