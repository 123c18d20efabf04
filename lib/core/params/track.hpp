#pragma once

#include "core/base/math.hpp"
#include "core/params/keys.hpp"

#include <array>
#include <memory>
#include <span>
#include <vector>

namespace seedreel {

/// How a value arrives at a keyframe: a cubic Bézier curve from (0, 0) to (1, 1), as in CSS, or a step at the
/// end. x is the time and y the value, each as a fraction of the way from the keyframe before.
class Ease {
public:
    /// A name, or four numbers.
    Field field();

    /// y at an x from 0 to 1.
    [[nodiscard]] double at(double x) const;
    /// The area under the curve from 0 to x.
    [[nodiscard]] double integral(double x) const;
    /// The least and the greatest y. They lie outside 0 to 1 if the curve overshoots.
    [[nodiscard]] std::pair<double, double> extremes() const;

private:
    void read(const Value& value);
    /// The curve's parameter where it reaches x.
    [[nodiscard]] double parameter_at(double x) const;

    /// Empty for four numbers.
    std::string name_ = "linear";
    /// The two inner control points.
    Vec2 first_{0, 0};
    Vec2 second_{1, 1};
};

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

/// One key's values over scene time, which is in seconds here. The last value holds.
class Track {
public:
    struct Keyframe {
        double time = 0;
        Value value;
        /// How the value arrives here.
        Ease ease;
    };

    /// Where a moment lies: `t` of the way from one value to the next, after easing.
    struct Blend {
        const Value* from;
        const Value* to;
        double t;
        /// What reactions add to a number, or to each part of a vector.
        std::array<double, 3> added{};

        /// Sets the field's member to this value.
        void apply(const Field& field) const;

        friend bool operator==(const Blend&, const Blend&) = default;
    };

    /// The first is at time 0, and the times rise.
    explicit Track(std::vector<Keyframe> keyframes);

    /// Adds `amount` times the loudness to a track of numbers or vectors. A track of colours is moved towards
    /// `amount` instead, and must have no other change.
    void react(Envelope loudness, Value amount);

    /// Returns a copy whose reactions follow the sound this many seconds further on.
    [[nodiscard]] Track with_audio_shift(double seconds) const;

    [[nodiscard]] std::span<const Keyframe> keyframes() const { return keyframes_; }

    /// Two moments with equal blends have the same value. Reactions follow the sound `audio_shift` seconds
    /// further on.
    [[nodiscard]] Blend at(double time, double audio_shift = 0) const;

    // The rest are for a track of single numbers.

    [[nodiscard]] double number_at(double time) const;
    /// The area under the track from 0 to `time`: for a speed, the distance.
    [[nodiscard]] double integral(double time) const;
    /// The time at which that reaches `area`. The track must stay above 0.
    [[nodiscard]] double time_of_integral(double area) const;
    /// Overshoots and reactions included.
    [[nodiscard]] double least() const { return least_; }
    [[nodiscard]] double greatest() const { return greatest_; }

private:
    /// The last keyframe that is not after `time`.
    [[nodiscard]] std::size_t index_at(double time) const;
    /// The area from a keyframe up to `time`, which is not past the next.
    [[nodiscard]] double area_after(std::size_t index, double time) const;

    struct Reaction {
        Envelope loudness;
        Value amount;
    };

    std::vector<Keyframe> keyframes_;
    std::vector<Reaction> reactions_;
    /// For each keyframe: whether the next has another value, and the integral up to it.
    std::vector<bool> changes_;
    std::vector<double> areas_;
    double least_ = 0;
    double greatest_ = 0;
};

/// The number that a normalised value holds; nothing for any other type.
std::optional<double> number_of(const Value& value);

/// The same for a number or a vector; empty for any other type.
std::vector<double> numbers_of(const Value& value);

/// Mixes two numbers as a person would work it out: halfway from 0.1 to 0.3 is exactly 0.2.
double mix_decimals(double from, double to, double t);

/// The least and greatest numbers on the way from one to another.
std::pair<double, double> span_of(double from, double to, const Ease& ease);

} // namespace seedreel
