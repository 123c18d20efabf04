#pragma once

#include <vector>

namespace seedreel {

/// A sound's loudness over scene time, from 0 to 1, as evenly spaced samples with straight lines between
/// them.
class Envelope {
public:
    /// The samples span `length` seconds from the scene time `start`. Outside that it repeats, or else is 0.
    Envelope(std::vector<float> samples, double start, double length, bool repeats);

    [[nodiscard]] double at(double time) const { return read(time).level; }
    /// The area under it from scene time 0.
    [[nodiscard]] double integral(double time) const { return read(time).area - read(0).area; }

private:
    struct Reading {
        double level;
        /// From `start`.
        double area;
    };
    [[nodiscard]] Reading read(double time) const;

    /// These have one more at the end.
    std::vector<float> samples_;
    std::vector<double> areas_;
    double start_;
    /// In seconds.
    double spacing_;
    bool repeats_;
};

} // namespace seedreel
