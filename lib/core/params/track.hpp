#pragma once

#include "core/base/math.hpp"
#include "core/params/keys.hpp"

#include <array>
#include <memory>
#include <span>
#include <vector>

namespace seedreel {

/// An easing curve, which says how a value arrives at a keyframe: a cubic Bézier curve from (0, 0) to (1, 1),
/// as in CSS, or a step at the end. x is the time and y the value, each as a fraction of the way from the
/// keyframe before.
class Ease {
public:
    Ease() = default;
    /// Makes a curve from its two inner control points.
    // NOLINTNEXTLINE(readability-redundant-member-init): such a curve has no name, so it must not be "linear"
    Ease(Vec2 first, Vec2 second) : name_(), first_(first), second_(second) {}

    /// Returns the field that reads this curve from a name or from four numbers.
    Field field();

    /// Returns the eased fraction y for a fraction of time `x` from 0 to 1.
    [[nodiscard]] double at(double x) const;
    /// Returns the area under the curve from 0 to x.
    [[nodiscard]] double integral(double x) const;
    /// Returns the curve's least and greatest y. They lie outside 0 to 1 if the curve overshoots.
    [[nodiscard]] std::pair<double, double> extremes() const;

private:
    void read(const Value& value);
    /// Returns the Bézier parameter at which the curve reaches `x`.
    [[nodiscard]] double parameter_at(double x) const;

    /// The curve's name, which is empty if the curve was given as four numbers.
    std::string name_ = "linear";
    /// The two inner control points of the Bézier curve.
    Vec2 first_{0, 0};
    Vec2 second_{1, 1};
};

/// A sound's loudness over scene time, from 0 to 1, as evenly spaced samples with straight lines between
/// them.
class Envelope {
public:
    /// Where an envelope repeats outside its span. Elsewhere it is 0.
    enum class Repeats : std::uint8_t { never, after, before_and_after };

    /// Makes an envelope whose samples span `length` seconds from scene time 0.
    Envelope(std::vector<float> samples, double length, Repeats repeats);

    /// Returns a copy of the envelope that begins at the scene time `start`. The copy shares the samples.
    [[nodiscard]] Envelope starting_at(double start) const;

    [[nodiscard]] double start() const { return start_; }
    /// Returns the loudness at a scene time, when the sound has moved `audio_shift` seconds ahead of the
    /// scene.
    [[nodiscard]] double at(double time, double audio_shift) const {
        return read(time, start_ - audio_shift).level;
    }
    /// Returns the integral of the loudness from scene time 0 to `time`.
    [[nodiscard]] double integral(double time) const {
        return read(time, start_).area - read(0, start_).area;
    }

private:
    struct Reading {
        double level;
        /// The integral of the loudness from the envelope's start to the time that was read.
        double area;
    };
    [[nodiscard]] Reading read(double time, double start) const;

    /// The loudness samples, and the integral up to each. Both lists have an extra entry for the end of the
    /// span.
    struct Curve {
        std::vector<float> samples;
        std::vector<double> areas;
    };

    std::shared_ptr<const Curve> curve_;
    double start_ = 0;
    /// The time between samples, in seconds.
    double spacing_;
    Repeats repeats_;
};

/// One key's animated value over scene time, in seconds. After the last keyframe, the value stays the same.
class Track {
public:
    struct Keyframe {
        double time = 0;
        Value value;
        /// The easing from the previous keyframe to this one.
        Ease ease;
    };

    /// A track's value at one moment: the fraction `t` of the way from one keyframe's value to the next,
    /// after easing.
    struct Blend {
        const Value* from;
        const Value* to;
        double t;
        /// The amounts that reactions to audio add to a number, or to each component of a vector.
        std::array<double, 3> added{};

        /// Sets the field's member to this value.
        void apply(const Field& field) const;

        friend bool operator==(const Blend&, const Blend&) = default;
    };

    /// Makes a track. The first keyframe must be at time 0, and the times must increase.
    explicit Track(std::vector<Keyframe> keyframes);

    /// Adds `amount` times the loudness to a track of numbers or vectors. A track of colours is moved towards
    /// `amount` instead, and must have no other change.
    void react(Envelope loudness, Value amount);

    /// Returns a copy whose reactions follow the sound this many seconds further on.
    [[nodiscard]] Track with_audio_shift(double seconds) const;

    [[nodiscard]] std::span<const Keyframe> keyframes() const { return keyframes_; }

    /// Returns the track's value at a scene time. Two moments with equal blends have the same value.
    /// Reactions follow the sound `audio_shift` seconds further on.
    [[nodiscard]] Blend at(double time, double audio_shift = 0) const;

    // The public functions below are only for a track of single numbers.

    [[nodiscard]] double number_at(double time) const;
    /// Returns the track's integral from time 0 to `time`. For a speed, that is the distance travelled.
    [[nodiscard]] double integral(double time) const;
    /// Returns the time at which the track's integral reaches `area`. The track must stay above 0.
    [[nodiscard]] double time_of_integral(double area) const;
    /// These return the least and the greatest value that the track can have, including overshoots and
    /// reactions.
    [[nodiscard]] double least() const { return least_; }
    [[nodiscard]] double greatest() const { return greatest_; }

private:
    /// Returns the index of the last keyframe that is not after `time`.
    [[nodiscard]] std::size_t index_at(double time) const;
    /// Returns the integral from the keyframe `index` up to `time`, which must not be past the next keyframe.
    [[nodiscard]] double area_after(std::size_t index, double time) const;

    struct Reaction {
        Envelope loudness;
        Value amount;
    };

    std::vector<Keyframe> keyframes_;
    std::vector<Reaction> reactions_;
    /// For each keyframe, this says whether the next keyframe has a different value.
    std::vector<bool> changes_;
    /// For each keyframe, this holds the track's integral from time 0 up to that keyframe.
    std::vector<double> areas_;
    double least_ = 0;
    double greatest_ = 0;
};

/// Returns the number in a value that holds an integer or a double, and nothing for any other type.
std::optional<double> number_of(const Value& value);

/// Returns the numbers in a value that is one number or a list of them. The result is empty for any other
/// type.
std::vector<double> numbers_of(const Value& value);

/// Interpolates two numbers and rounds to ten decimal places, so that halfway from 0.1 to 0.3 is exactly 0.2.
double mix_decimals(double from, double to, double t);

/// Returns the least and greatest values on the way from `from` to `to` with this easing, which may
/// overshoot.
std::pair<double, double> span_of(double from, double to, const Ease& ease);

} // namespace seedreel
