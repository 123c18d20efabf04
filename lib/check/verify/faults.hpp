#pragma once

#include "check/verify/stamp_reader.hpp"
#include "core/base/fraction.hpp"
#include "core/base/text.hpp"
#include "render/selection.hpp"

#include <array>
#include <fmt/format.h>
#include <map>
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

/// Maps the name of each test that needs stamped frames to `reason`, as `Verdict::skipped` does.
std::map<std::string, std::string> frame_tests_skipped(const std::string& reason);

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
    /// The frame of the file at which the fault begins. It is empty if the fault lies at no one frame.
    std::optional<Place> place;
    /// The source frames that the fault concerns, if they are known.
    std::optional<FrameRange> frames;
    std::string message;
    /// The size of a timing fault in milliseconds, such as a drift or a sound offset. It is positive for
    /// something that comes late.
    std::optional<double> milliseconds = std::nullopt;
    /// Text that tells faults of one kind apart, such as two different rotations. An output's fault counts as
    /// inherited from the input only if this text matches.
    std::string variant = {}; // NOLINT(readability-redundant-member-init): may be left out of literals
    /// The part of the picture that has the fault, in the source's pixels. It is empty if that is not known.
    Rect area = {}; // NOLINT(readability-redundant-member-init)
    /// Whether this is a fault of the sound that some of its channels do not have.
    bool is_in_some_channels = false;

    /// Returns the position that the fault is sorted by and has in JSON, which is 0 if it has no place.
    [[nodiscard]] std::int64_t position() const { return place ? place->position : 0; }
    [[nodiscard]] std::optional<double> time() const { return place ? place->time : std::nullopt; }
    [[nodiscard]] const FaultTraits& traits() const { return fault_traits[static_cast<std::size_t>(kind)]; }
    /// Returns the fault as a line of text, such as "at frame 12 (0.400 s): ...". A fault with no place
    /// is just its message.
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

} // namespace seedreel
