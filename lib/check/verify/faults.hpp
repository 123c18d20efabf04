#pragma once

#include "check/verify/stamp_reader.hpp"
#include "core/base/fraction.hpp"
#include "core/base/text.hpp"
#include "render/selection.hpp"

#include <array>
#include <fmt/format.h>
#include <optional>

namespace seedreel {

/// The kinds of fault that `verify` finds. Their order must match the rows of `fault_traits`.
enum class FaultKind : std::uint8_t {
    cut,
    damaged,
    missing,
    manifest,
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
    picture,
    rate,
    drift,
    sound_offset,
    sound_missing,
    sound_length,
    sound_damaged,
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
    /// The name of the report's test that this kind of fault fails.
    std::string_view test;
    /// The word that `--allow` takes to accept this fault. It is empty if the fault can never be allowed.
    std::string_view allowance;
    /// A broader word for `--allow` that accepts this fault together with similar ones, or an empty string.
    std::string_view group = {}; // NOLINT(readability-redundant-member-init): a row may leave it out
};

/// One row for each `FaultKind`, in the same order. Rows with the same test must be adjacent.
// clang-format off
inline constexpr std::array<FaultTraits, 29> fault_traits{{
    {"cut", "file", ""},
    {"damaged", "file", ""},
    {"missing", "file", "missing"},
    {"manifest", "file", "manifest"},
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
    {"picture", "frames", "picture"},
    {"rate", "timestamps", "drift"},
    {"drift", "timestamps", "drift"},
    {"sound_offset", "sound", "sound"},
    {"sound_missing", "sound", "sound"},
    {"sound_length", "sound", "sound_length", "sound"},
    {"sound_damaged", "sound", "sound_damaged", "sound"},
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
    /// The frame rate that the pipeline was meant to convert to, by dropping or repeating frames evenly.
    std::optional<Fraction> rate;
    /// The range of source frames that the pipeline was meant to trim the video to.
    std::optional<FrameRange> frames;
    Words allowed;
    /// The areas of the source's picture that the pipeline was meant to change, in the source's pixels.
    std::vector<Rect> ignored;
    /// The largest allowed offset between sound and picture, in seconds. If the user gives it, it limits the
    /// offset during playback, including any shift that a new frame rate caused.
    std::optional<double> max_sound_offset;
    bool requires_sound = false;

    /// Whether this is a live capture of a looping source, so that the recording may begin and end anywhere.
    bool loops = false;
    /// The fraction of the frames that may be dropped.
    std::optional<double> max_dropped;
    /// The longest time for which one frame may be shown, in seconds.
    std::optional<double> max_freeze;

    [[nodiscard]] bool allows(FaultKind kind) const;
    [[nodiscard]] bool is_live() const { return loops || max_dropped || max_freeze; }
};

/// The position and time of one frame in the file that is being verified.
struct Place {
    std::int64_t position = 0;
    /// The seconds since the file's first frame. It is empty if the frame has no timestamp.
    std::optional<double> time;
};

struct Fault {
    FaultKind kind;
    /// The frame of the file at which the fault begins.
    Place place;
    /// The source frames that the fault concerns, if they are known.
    std::optional<FrameRange> frames;
    std::string message;
    /// The size of a timing fault in milliseconds, such as a drift or a sound offset. It is positive for
    /// something that comes late.
    std::optional<double> milliseconds = std::nullopt;
    /// Text that tells faults of one kind apart, such as two different rotations. An output's fault counts as
    /// inherited from the input only if this text matches.
    std::string way = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
    /// The part of the picture that has the fault, in the source's pixels. It is empty if that is not known.
    Rect area = {}; // NOLINT(readability-redundant-member-init)

    [[nodiscard]] const FaultTraits& traits() const { return fault_traits[static_cast<std::size_t>(kind)]; }
    /// Returns the fault as a line of text, such as "at frame 12 (0.400 s): ...". A fault of the whole file
    /// has no place.
    [[nodiscard]] std::string text() const;
};

/// Collects a file's faults, except those that are allowed or inherited from the input. It stores the first
/// `most_of_a_kind` of each kind, and only counts the rest.
class FaultLog {
public:
    static constexpr std::int64_t most_of_a_kind = 1000;

    /// `inherited` holds the faults of the pipeline's input, which do
    /// not count again.
    FaultLog(const Intent& intent, std::span<const Fault> inherited)
        : intent_(intent), inherited_(inherited) {}

    void add(Fault fault);
    /// Discards all the faults of one kind that have been logged so far.
    void tolerate(FaultKind kind);

    [[nodiscard]] std::int64_t count() const;
    /// Returns the stored faults, sorted by their position in the file.
    [[nodiscard]] std::vector<Fault> sorted() const;

private:
    const Intent& intent_;
    std::span<const Fault> inherited_;
    std::vector<Fault> faults_;
    std::array<std::int64_t, fault_traits.size()> counts_{};
};

/// Returns the start of a message: "source frame 5 is", or "source frames 5 to 9 are".
std::string source_frames_are(FrameRange frames);

/// A fault in the content of one frame, as opposed to a fault in the order or timing of frames.
struct PictureFault {
    FaultKind kind;
    /// The words that complete "the frames are ...", such as "flipped left to right".
    std::string state;
    /// Whether the fault is too large to be an encoder's noise, even if only one frame shows it.
    bool is_certain = true;
    /// Text that tells faults of one kind apart. It is copied to `Fault::way`.
    std::string way = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
    /// The part of the picture that has the fault, in the source's pixels. It is empty if that is not known.
    Rect area = {}; // NOLINT(readability-redundant-member-init)
};

/// Returns the faults of a frame that mixes two moments, by combing or by blending. `was_interlaced` says
/// whether the pipeline's input was interlaced.
std::vector<PictureFault> mixing_faults(const VideoFrame& frame, const FoundStamp& stamp,
                                        bool was_interlaced);

/// The `way` of a `cropped` fault that was found only because the marks in the corners do not show.
inline constexpr const char* covered_corners = "covered";
/// The `way` of a `picture` fault that is black and reaches from one edge of the picture to the opposite one.
inline constexpr const char* black_bars = "black bars";

/// The `way` of a `damaged` fault that is a playlist's missing segment, which lies at no frame.
inline constexpr const char* missing_segment = "missing segment";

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
            const std::string where = area_.empty() ? ""
                                                    : fmt::format(" in the area {},{},{},{}", area_.left,
                                                                  area_.top, area_.width(), area_.height());
            log.add({fault_.kind, place_, frames_,
                     fmt::format("{} {}{}", source_frames_are(frames_), fault_.state, where), std::nullopt,
                     fault_.way, area_});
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
