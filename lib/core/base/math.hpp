#pragma once

// Maths that gives the same bits on every machine. Only +, -, *, / and sqrt are exactly specified:
// the C library's sin, cos, exp and pow differ by CPU, so nothing that is drawn may call them.

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace seedreel {

struct Vec2 {
    double x = 0;
    double y = 0;

    friend bool operator==(Vec2, Vec2) = default;
    friend Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    friend Vec2 operator*(Vec2 a, double k) { return {a.x * k, a.y * k}; }
};

struct Vec3 {
    double x = 0;
    double y = 0;
    double z = 0;

    friend bool operator==(Vec3, Vec3) = default;
    friend Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Vec3 operator*(Vec3 a, double k) { return {a.x * k, a.y * k, a.z * k}; }
};

inline double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
inline double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
inline Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
/// Returns `v` rotated by a quarter turn, from the x axis towards the y axis.
inline Vec2 perpendicular(Vec2 v) { return {-v.y, v.x}; }

template <class Vec> double length(Vec v) { return std::sqrt(dot(v, v)); }

/// Returns `v` scaled to length 1. A zero vector becomes the x axis.
template <class Vec> Vec normalized(Vec v) {
    const double size = length(v);
    return size > 0 ? v * (1 / size) : Vec{.x = 1};
}

template <class T> T mix(const T& from, const T& to, double t) { return from + (to - from) * t; }

inline double saturate(double x) { return std::clamp(x, 0.0, 1.0); }

inline double smoothstep(double x) {
    x = saturate(x);
    return x * x * (3 - 2 * x);
}

/// Rounds down without the library call that plain x86-64 needs. `x` must fit the result.
inline std::int64_t floor_to_long(double x) {
    const auto whole = static_cast<std::int64_t>(x);
    return whole - (static_cast<double>(whole) > x ? 1 : 0);
}
inline int floor_to_int(double x) { return static_cast<int>(floor_to_long(x)); }
inline int ceil_to_int(double x) { return -floor_to_int(-x); }
inline int round_to_int(double x) { return floor_to_int(x + 0.5); }

/// Returns `x` modulo `period`, in [0, period]. Rounding can make the result equal to `period`.
inline double wrap(double x, double period) {
    return x - period * static_cast<double>(floor_to_long(x / period));
}

/// Finds by bisection the least x from `low` to `high` for which `reached(x)` is true. `reached` must be true
/// for all greater x too.
template <class Reached> double bisect(double low, double high, Reached reached) {
    for (int step = 0; step < 56; ++step) {
        const double middle = (low + high) / 2;
        (reached(middle) ? high : low) = middle;
    }
    return high;
}

/// Returns the cosine and sine of an angle that is measured in turns, where 1 is 360 degrees. The result is
/// exact at every quarter turn.
Vec2 direction(double turns);

/// Returns the angle of any vector from the x axis, in turns from -0.5 to 0.5, like atan2. The error is under
/// a billionth of a turn.
double turns_of(Vec2 vector);

/// Returns 2 to the power of `exponent`. The result is exact for integer exponents.
double power_of_two(double exponent);

/// Evaluates a periodic version of a smooth `signal` at `at`. Over the last `window` of each `period`, it
/// cross-fades to the part of the signal that leads up to 0. A period of 0 leaves the signal as it is. The
/// signal's values may be of any type that `mix` takes.
template <class Signal> auto repeating(double at, double period, double window, Signal signal) {
    if (period <= 0) {
        return signal(at);
    }
    at = wrap(at, period);
    window = std::min(window, period);
    const double t = smoothstep((at - (period - window)) / window);
    return t > 0 ? mix(signal(at), signal(at - period), t) : signal(at);
}

} // namespace seedreel
