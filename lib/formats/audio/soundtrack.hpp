#pragma once

#include "formats/audio/sound.hpp"
#include "system/work_meter.hpp"

#include <functional>

namespace seedreel {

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
