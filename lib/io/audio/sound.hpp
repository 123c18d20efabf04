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
    /// The sample rate, in hertz.
    int rate = 48'000;
    int channels = 1;
    /// The speakers that the channels are for, as FFmpeg's channel mask. 0 means the default layout.
    std::uint64_t speakers = 0;

    friend bool operator==(SoundFormat, SoundFormat) = default;
};

/// A stream of audio samples with a full scale of -1 to 1, which is read once from start to end.
class Sound {
public:
    Sound() = default;
    Sound(const Sound&) = delete;
    Sound& operator=(const Sound&) = delete;
    virtual ~Sound() = default;

    [[nodiscard]] virtual SoundFormat format() const = 0;
    /// Returns the next block of samples with their channels interleaved, or an empty span at the end of the
    /// sound. The span is valid until the next call.
    virtual std::span<const double> read() = 0;
    /// Whether every machine decodes the part of the sound that has been read so far to the same samples.
    [[nodiscard]] virtual bool is_exact() const { return true; }
    /// Returns the title in the file's tags, or an empty string.
    [[nodiscard]] virtual std::string title() const { return {}; }
};

/// Returns a tag or a file's name as one line of valid UTF-8, of a length that every container can hold.
std::string plain_title(std::string_view bytes);

struct TrackFacts {
    /// The title in the track's tags, or an empty string.
    std::string title;
    /// The time at which the track ends, in seconds from the start of the first.
    Fraction end;
};

/// A named stretch of a video. Its times are in seconds.
struct Chapter {
    Fraction start;
    Fraction end;
    std::string title;
};

/// The properties of a sound that are known once it has been read to its end.
struct SoundFacts {
    SoundFormat format;
    /// The sound's length, in seconds.
    Fraction length;
    bool is_exact = true;
    /// Whether the sound is a list of tracks that differ in their number of channels.
    bool has_mixed_channels = false;
    // NOLINTNEXTLINE(readability-redundant-member-init): may be left out of literals
    std::vector<TrackFacts> tracks = {};
};

/// Reads a sound to its end, and returns its format, its length and whether it decodes exactly.
inline SoundFacts scan_sound(Sound& sound) {
    std::int64_t count = 0;
    for (std::span<const double> samples; !(samples = sound.read()).empty();) {
        count += std::ssize(samples);
    }
    const SoundFormat format = sound.format();
    const Fraction length(count / format.channels, format.rate);
    return {format, length, sound.is_exact(), false, {{sound.title(), length}}};
}

inline constexpr int max_sound_hours = 6;

/// Opens the first sound track of a local file. Both opening and reading throw an InputError that names the
/// path if the file is damaged, cut short or past a limit.
std::unique_ptr<Sound> open_sound(const Path& path);

/// Estimates how many bytes the part of a sound from `start` for `length` seconds adds to a video file.
double encoded_sound_bytes(const SoundFacts& sound, const Fraction& start, const Fraction& length,
                           const Encoding& encoding);

/// A sound, and the part of it that goes with a video's frames. `start` and `length` are in seconds.
struct Soundtrack {
    std::unique_ptr<Sound> sound;
    Fraction start;
    Fraction length;
    /// Throws a MachineError if the sound's files are no longer those that the run began with. It is called
    /// when the sound has been read, and when reading fails.
    std::function<void()> require_unchanged = [] {};
    // NOLINTNEXTLINE(readability-redundant-member-init): may be left out of literals
    std::vector<Chapter> chapters = {};
};

/// A SoundEncoder queues at most this many bytes of packets, and then waits for the video's writer.
inline constexpr std::size_t most_queued_sound_bytes = std::size_t{256} << 20U;

class SoundEncoder;

/// Starts to encode a soundtrack in the background, for a VideoWriter to take. The meter must outlive the
/// result.
std::shared_ptr<SoundEncoder> start_encoding(Soundtrack soundtrack, const Encoding& encoding,
                                             WorkMeter& meter);

} // namespace seedreel
