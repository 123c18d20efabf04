#pragma once

#include "core/base/error.hpp"
#include "core/base/fraction.hpp"
#include "core/system/file.hpp"
#include "core/system/stopwatch.hpp"

#include <functional>
#include <memory>
#include <span>

namespace seedreel {

struct Encoding;

struct SoundFormat {
    /// Samples a second.
    int rate = 48'000;
    int channels = 1;
    /// Which speakers they are for, as FFmpeg's mask; 0 for the usual ones.
    std::uint64_t speakers = 0;

    friend bool operator==(SoundFormat, SoundFormat) = default;
};

/// Samples from -1 to 1, read once from start to end.
class Sound {
public:
    Sound() = default;
    Sound(const Sound&) = delete;
    Sound& operator=(const Sound&) = delete;
    virtual ~Sound() = default;

    [[nodiscard]] virtual SoundFormat format() const = 0;
    /// The next few, with their channels interleaved; none at the end. They last until the next call.
    virtual std::span<const double> read() = 0;
    /// Whether every machine decodes it to the same samples, as far as it has been read.
    [[nodiscard]] virtual bool is_exact() const { return true; }
};

/// What reading a sound to its end shows.
struct SoundFacts {
    SoundFormat format;
    /// In seconds.
    Fraction length;
    bool is_exact = true;
    /// Whether it is a list of tracks that differ in their number of channels.
    bool has_mixed_channels = false;
};

/// Reads a sound to its end.
inline SoundFacts scan_sound(Sound& sound) {
    std::int64_t count = 0;
    for (std::span<const double> samples; !(samples = sound.read()).empty();) {
        count += std::ssize(samples);
    }
    const SoundFormat format = sound.format();
    return {format, Fraction(count / format.channels, format.rate), sound.is_exact()};
}

inline constexpr int max_sound_hours = 6;

/// The first sound track of a local file. Opening and reading throw an InputError at the path if it is
/// damaged, cut short or past a limit.
std::unique_ptr<Sound> open_sound(const Path& path);

/// About what a stretch of a sound adds to a video.
double encoded_sound_bytes(const SoundFacts& sound, const Fraction& start, const Fraction& length,
                           const Encoding& encoding);

/// The stretch of a sound that goes with a video's frames, in seconds.
struct Soundtrack {
    std::unique_ptr<Sound> sound;
    Fraction start;
    Fraction length;
    /// Throws a MachineError if the sound's files are no longer those that the run began with. It is called
    /// when the sound has been read, and when reading fails.
    std::function<void()> require_unchanged = [] {};
};

/// An encoder holds at most this many bytes of packets, and then waits for the video's writer.
inline constexpr std::size_t most_queued_sound_bytes = std::size_t{256} << 20U;

class SoundEncoder;

/// Starts to encode a soundtrack in the background, for a VideoWriter to take. The meter must outlive the
/// result.
std::shared_ptr<SoundEncoder> start_encoding(Soundtrack soundtrack, const Encoding& encoding,
                                             WorkMeter& meter);

} // namespace seedreel
