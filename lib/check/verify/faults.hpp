#pragma once

#include "check/verify/stamp_reader.hpp"
#include "core/base/fraction.hpp"
#include "core/base/text.hpp"
#include "render/selection.hpp"

#include <array>
#include <fmt/format.h>
#include <optional>

namespace seedreel {

/// In the order of `fault_traits`.
enum class FaultKind : std::uint8_t {
    cut,
    damaged,
    unreadable,
    foreign,
    dropped,
    repeated,
    out_of_order,
    missing_at_start,
    missing_at_end,
    extra,
    combed,
    blended,
    rate,
    drift,
    sound_offset,
    sound_missing,
    sound_length,
    channels,
    color,
    hdr,
    primaries,
    flipped,
    cropped,
    stretched,
    bars,
};

struct FaultTraits {
    std::string_view name;
    /// The test that it fails, in a report.
    std::string_view test;
    /// The word for `--allow`; empty if it is never meant.
    std::string_view allowance;
    /// Another word that allows it, with others like it.
    std::string_view group = {}; // NOLINT(readability-redundant-member-init): a row may leave it out
};

/// The rows of one test lie together.
// clang-format off
inline constexpr std::array<FaultTraits, 25> fault_traits{{
    {"cut", "file", ""},
    {"damaged", "file", ""},
    {"unreadable", "frames", "unreadable"},
    {"foreign", "frames", ""},
    {"dropped", "frames", ""},
    {"repeated", "frames", ""},
    {"out_of_order", "frames", ""},
    {"missing_at_start", "frames", "trim"},
    {"missing_at_end", "frames", "trim"},
    {"extra", "frames", ""},
    {"combed", "frames", "combed"},
    {"blended", "frames", "blended"},
    {"rate", "timestamps", "drift"},
    {"drift", "timestamps", "drift"},
    {"sound_offset", "sound", "sound"},
    {"sound_missing", "sound", "sound"},
    {"sound_length", "sound", "sound_length", "sound"},
    {"channels", "sound", "channels", "sound"},
    {"color", "color", "color"},
    {"hdr", "color", "hdr", "color"},
    {"primaries", "color", "primaries", "color"},
    {"flipped", "geometry", "flip"},
    {"cropped", "geometry", "crop"},
    {"stretched", "geometry", "stretch"},
    {"bars", "geometry", "bars"},
}};
// clang-format on

/// The words that `--allow` takes.
Words allowances();

/// What the pipeline was meant to do, besides copying.
struct Intent {
    /// A change of rate, by dropping or repeating frames evenly.
    std::optional<Fraction> rate;
    /// A trim, as the source's numbers.
    std::optional<FrameRange> frames;
    Words allowed;
    /// In seconds. One that the user gives is held against what a viewer gets, with no leeway for a new rate.
    std::optional<double> max_sound_offset;
    bool requires_sound = false;

    /// For live capture: the source repeats, and the recording begins and ends anywhere.
    bool loops = false;
    /// The share of the frames that may be dropped, and the seconds for which one may be shown.
    std::optional<double> max_dropped;
    std::optional<double> max_freeze;

    [[nodiscard]] bool is_live() const { return loops || max_dropped || max_freeze; }
};

/// A frame of the file that is being verified.
struct Place {
    std::int64_t position = 0;
    /// Seconds after its first frame; nothing if it has no timestamps.
    std::optional<double> time;
};

struct Fault {
    FaultKind kind;
    /// Where it begins.
    Place place;
    /// The source's frames that it concerns, where that is known.
    std::optional<FrameRange> frames;
    std::string message;
    /// For drift and sound: above 0 for what comes late.
    std::optional<double> milliseconds = std::nullopt;
    /// Tells faults of one kind apart, such as two turns, where an input has one and its output another.
    std::string way = {}; // NOLINT(readability-redundant-member-init): may be left out of literals

    [[nodiscard]] const FaultTraits& traits() const { return fault_traits[static_cast<std::size_t>(kind)]; }
    /// "at frame 12 (0.400 s): ...".
    [[nodiscard]] std::string text() const;
};

/// Keeps the first new faults of each kind that is not allowed, and counts the rest.
class FaultLog {
public:
    static constexpr std::int64_t most_of_a_kind = 1000;

    /// `inherited` are the faults of the pipeline's own input, which do not count again.
    FaultLog(Words allowed, std::span<const Fault> inherited)
        : allowed_(std::move(allowed)), inherited_(inherited) {}

    void add(Fault fault);
    /// Forgets all of one kind.
    void tolerate(FaultKind kind);

    [[nodiscard]] std::int64_t count() const;
    /// In the order of their places.
    [[nodiscard]] std::vector<Fault> sorted() const;

private:
    Words allowed_;
    std::span<const Fault> inherited_;
    std::vector<Fault> faults_;
    std::array<std::int64_t, fault_traits.size()> counts_{};
};

/// "source frame 5 is", or "source frames 5 to 9 are".
std::string source_frames_are(FrameRange frames);

// What is wrong with one frame, as against its place among the others.

struct PictureFault {
    FaultKind kind;
    /// What the frames are, such as "mirrored left to right".
    std::string state;
    /// Whether it is too large to be an encoder's noise, even in one frame alone.
    bool is_certain = true;
    /// As in Fault.
    std::string way = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
};

/// Whether a frame mixes two moments, in its rows or in its levels. `was_interlaced` is of the pipeline's
/// input.
std::vector<PictureFault> mixing_faults(const VideoFrame& frame, const FoundStamp& stamp,
                                        bool was_interlaced);

/// Whether the picture is flipped, cropped, stretched or framed by coloured bars, as a player would show it.
std::vector<PictureFault> geometry_faults(const VideoFrame& frame, const FoundStamp& stamp);

/// From levels of 0 to 255.
inline Color nearest_color(Vec3 levels) {
    const auto level = [](double own) { return nearest_level(static_cast<float>(own)); };
    return {level(levels.x), level(levels.y), level(levels.z), 255};
}

/// The mean colour within `reach` cells of a point of the stamp.
inline Vec3 color_around(const DecodedFrame& frame, const Placement& placement, Vec2 middle, double reach) {
    return frame.mean_color(
        placement.turned(placement.around(middle, {reach, reach}, placement.turned(Rect::of(frame.size())))));
}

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
