#pragma once

#include "base/error.hpp"
#include "system/file.hpp"

#include <memory>
#include <span>

namespace seedreel {

struct SoundFormat {
    /// Samples a second.
    int rate = 48'000;
    int channels = 1;
    /// Whether every machine decodes it to the same samples.
    bool is_exact = true;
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
};

inline constexpr int max_sound_hours = 6;

/// The first sound track of a local file. Opening and reading throw an InputError at the path if it is
/// damaged, cut short or past a limit.
std::unique_ptr<Sound> open_sound(const Path& path);

} // namespace seedreel
