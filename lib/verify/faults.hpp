#pragma once

#include "base/fraction.hpp"
#include "base/text.hpp"
#include "render/selection.hpp"

#include <array>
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
    rate,
    drift,
    sound_offset,
    sound_missing,
    color,
    flipped,
    cropped,
    stretched,
};

struct FaultTraits {
    std::string_view name;
    /// The test that it fails, in a report.
    std::string_view test;
    /// The word for `--allow`; empty if it is never meant.
    std::string_view allowance;
};

/// The rows of one test lie together.
// clang-format off
inline constexpr std::array<FaultTraits, 18> fault_traits{{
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
    {"rate", "timestamps", "drift"},
    {"drift", "timestamps", "drift"},
    {"sound_offset", "sound", "sound"},
    {"sound_missing", "sound", "sound"},
    {"color", "color", "color"},
    {"flipped", "geometry", "flip"},
    {"cropped", "geometry", "crop"},
    {"stretched", "geometry", "stretch"},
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
    /// In seconds.
    double max_sound_offset = 0.025;
    bool requires_sound = false;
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

    [[nodiscard]] const FaultTraits& traits() const { return fault_traits[static_cast<std::size_t>(kind)]; }
    /// "at frame 12 (0.400 s): ...".
    [[nodiscard]] std::string text() const;
};

/// Keeps the first faults of each kind that is not allowed, and counts the rest.
class FaultLog {
public:
    static constexpr std::int64_t most_of_a_kind = 1000;

    explicit FaultLog(Words allowed) : allowed_(std::move(allowed)) {}

    void add(Fault fault);
    [[nodiscard]] std::int64_t count() const;
    /// In the order of their places.
    [[nodiscard]] std::vector<Fault> sorted() const;

private:
    Words allowed_;
    std::vector<Fault> faults_;
    std::array<std::int64_t, fault_traits.size()> counts_{};
};

/// "source frame 5 is", or "source frames 5 to 9 are".
std::string source_frames_are(FrameRange frames);

} // namespace seedreel
