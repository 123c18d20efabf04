#pragma once

#include <memory>
#include <vector>

namespace seedreel {

/// A sound's loudness over scene time, from 0 to 1, as evenly spaced samples with straight lines between
/// them.
class Envelope {
public:
    /// The samples span `length` seconds from scene time 0. Outside that it repeats, or else is 0.
    Envelope(std::vector<float> samples, double length, bool repeats);

    /// The same from another scene time on. The two share their samples.
    [[nodiscard]] Envelope starting_at(double start) const;

    [[nodiscard]] double start() const { return start_; }
    /// The loudness at a scene time, when the sound has moved `audio_shift` seconds ahead of the scene.
    [[nodiscard]] double at(double time, double audio_shift) const {
        return read(time, start_ - audio_shift).level;
    }
    /// The area under it from scene time 0.
    [[nodiscard]] double integral(double time) const {
        return read(time, start_).area - read(0, start_).area;
    }

private:
    struct Reading {
        double level;
        /// From `start`.
        double area;
    };
    [[nodiscard]] Reading read(double time, double start) const;

    /// These have one more at the end.
    struct Curve {
        std::vector<float> samples;
        std::vector<double> areas;
    };

    std::shared_ptr<const Curve> curve_;
    double start_ = 0;
    /// In seconds.
    double spacing_;
    bool repeats_;
};

} // namespace seedreel
