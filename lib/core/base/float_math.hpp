#pragma once

// Single-precision maths for loops over many pixels. Like all of math.hpp, it gives the same bits everywhere.

#include "core/base/math.hpp"
#include "core/base/vector_code.hpp"

#include <array>

namespace seedreel {

/// Three floats that hold a point, a direction, or a colour's red, green and blue.
struct Float3 {
    float x = 0;
    float y = 0;
    float z = 0;

    friend auto operator<=>(const Float3&, const Float3&) = default;
};

SEEDREEL_INLINE Float3 operator+(Float3 a, Float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
SEEDREEL_INLINE Float3 operator-(Float3 a, Float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
SEEDREEL_INLINE Float3 operator*(Float3 a, Float3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
SEEDREEL_INLINE Float3 operator*(Float3 a, float k) { return {a.x * k, a.y * k, a.z * k}; }
SEEDREEL_INLINE float dot(Float3 a, Float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
SEEDREEL_INLINE Float3 cross(Float3 a, Float3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
SEEDREEL_INLINE Float3 unit(Float3 v) { return v * (1 / std::sqrt(dot(v, v) + 1e-20F)); }
SEEDREEL_INLINE Float3 grey(float level) { return {level, level, level}; }

SEEDREEL_INLINE float least(float a, float b) { return a < b ? a : b; }
SEEDREEL_INLINE float greatest(float a, float b) { return a > b ? a : b; }
SEEDREEL_INLINE float greatest(Float3 v) { return greatest(greatest(v.x, v.y), v.z); }
SEEDREEL_INLINE Float3 roots(Float3 v) {
    return {std::sqrt(greatest(v.x, 0)), std::sqrt(greatest(v.y, 0)), std::sqrt(greatest(v.z, 0))};
}
SEEDREEL_INLINE float squared(float x) { return x * x; }
/// Clamps a value to the range from 0 to 1.
SEEDREEL_INLINE float saturate(float x) { return least(greatest(x, 0), 1); }
/// Rounds a value from 0 to 255 to the nearest integer, and returns it as a 32-bit word.
SEEDREEL_INLINE std::uint32_t nearest_byte(float value) {
    const float raised = value + 0.5F;
    return static_cast<std::uint32_t>(static_cast<int>(raised));
}
SEEDREEL_INLINE float smoothstep(float x) {
    x = saturate(x);
    return x * x * (3 - 2 * x);
}
template <class T> SEEDREEL_INLINE T mix(T from, T to, float t) { return from + (to - from) * t; }

inline Float3 to_floats(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// An array that starts on a cache line, because a SIMD vector that spans two lines loads at half the speed.
template <class T, std::size_t Count> struct alignas(64) AlignedArray : std::array<T, Count> {};

/// An array of Float3 that is stored as one array for each component, which is the layout that SIMD code
/// needs.
template <std::size_t Count> struct Float3Array {
    [[nodiscard]] SEEDREEL_INLINE Float3 operator[](std::size_t i) const { return {x[i], y[i], z[i]}; }
    SEEDREEL_INLINE void set(std::size_t i, Float3 value) {
        x[i] = value.x;
        y[i] = value.y;
        z[i] = value.z;
    }

    AlignedArray<float, Count> x;
    AlignedArray<float, Count> y;
    AlignedArray<float, Count> z;
};

} // namespace seedreel
