// A small vector type, for loops that the compiler cannot vectorise by itself because they leave early or
// gather their inputs. It wraps Highway, and gives the same bits as the scalar functions in float_math.hpp.
//
// A source file that uses it is compiled once for each instruction set. It includes its other headers first,
// defines HWY_TARGET_INCLUDE as its own path, and then includes this header. Its vector code stands between
// HWY_BEFORE_NAMESPACE and HWY_AFTER_NAMESPACE, in the namespace HWY_NAMESPACE. The rest stands under
// `#if HWY_ONCE`, and calls the vector code through SEEDREEL_DISPATCH.

#ifndef SEEDREEL_DISPATCH
#include "core/base/float_math.hpp"

#include <cstdint>

// The instruction sets are AVX-512, AVX2, SSE4 and the compiler's default. None may use fused multiply-add.
// Vectors whose size is unknown when compiling, such as SVE's, cannot be members of a struct.
#define HWY_DISABLE_BMI2_FMA
#define HWY_DISABLE_F16C
#define HWY_DISABLE_PCLMUL_AES
#define HWY_DISABLED_TARGETS                                                                                 \
    ((HWY_AVX3 - 1) | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// SEEDREEL_DISPATCH gives the version of a function that suits this processor. Highway's own dispatch needs
// its shared library, which spends 5 ms on measuring a timer whenever a program starts.
#if defined(__x86_64__) && !defined(__SSE4_2__)
#define SEEDREEL_DISPATCH(function)                                                                          \
    (__builtin_cpu_supports("avx512dq") ? &N_AVX3::function                                                  \
     : __builtin_cpu_supports("avx2")   ? &N_AVX2::function                                                  \
     : __builtin_cpu_supports("sse4.2") ? &N_SSE4::function                                                  \
                                        : &HWY_STATIC_DISPATCH(function))
#else
#define HWY_COMPILE_ONLY_STATIC
#define SEEDREEL_DISPATCH(function) (&HWY_STATIC_DISPATCH(function))
#endif
#endif

#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// This guard opens again for each instruction set.
#if defined(SEEDREEL_SIMD_TOGGLE) == defined(HWY_TARGET_TOGGLE)
#ifdef SEEDREEL_SIMD_TOGGLE
#undef SEEDREEL_SIMD_TOGGLE
#else
#define SEEDREEL_SIMD_TOGGLE
#endif

HWY_BEFORE_NAMESPACE();
namespace seedreel::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The number of values in a vector. It is a power of two, and at most 16.
inline constexpr std::size_t lanes = hn::MaxLanes(hn::ScalableTag<float>());

/// One value of type T in each lane. A scalar converts to a vector with that value in every lane.
template <class T> struct Vector {
    using Tag = hn::ScalableTag<T>;

    // NOLINTBEGIN(*-explicit-*)
    HWY_INLINE Vector(T value) : raw(hn::Set(Tag(), value)) {}
    HWY_INLINE Vector(hn::Vec<Tag> values) : raw(values) {}
    // NOLINTEND(*-explicit-*)

    hn::Vec<Tag> raw;
};
using Floats = Vector<float>;
using Ints = Vector<std::int32_t>;

/// The result of comparing two vectors: one truth value in each lane.
struct Mask {
    hn::Mask<Floats::Tag> raw;
};

HWY_INLINE Floats load(const float* first) { return hn::LoadU(Floats::Tag(), first); }
HWY_INLINE Ints load(const std::int32_t* first) { return hn::LoadU(Ints::Tag(), first); }
HWY_INLINE Ints load(const std::uint32_t* first) {
    return load(reinterpret_cast<const std::int32_t*>(first));
}
HWY_INLINE void store(Floats values, float* first) { hn::StoreU(values.raw, Floats::Tag(), first); }
HWY_INLINE void store(Ints values, std::uint32_t* first) {
    hn::StoreU(values.raw, Ints::Tag(), reinterpret_cast<std::int32_t*>(first));
}

HWY_INLINE Floats operator+(Floats a, Floats b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE Floats operator-(Floats a, Floats b) { return hn::Sub(a.raw, b.raw); }
HWY_INLINE Floats operator*(Floats a, Floats b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE Floats operator/(Floats a, Floats b) { return hn::Div(a.raw, b.raw); }
HWY_INLINE Floats operator-(Floats a) { return hn::Neg(a.raw); }

// Integers wrap around, and their right shift keeps the sign.
HWY_INLINE Ints operator+(Ints a, Ints b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE Ints operator-(Ints a, Ints b) { return hn::Sub(a.raw, b.raw); }
HWY_INLINE Ints operator*(Ints a, Ints b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE Ints operator&(Ints a, Ints b) { return hn::And(a.raw, b.raw); }
HWY_INLINE Ints operator|(Ints a, Ints b) { return hn::Or(a.raw, b.raw); }
HWY_INLINE Ints operator<<(Ints a, int bits) { return hn::ShiftLeftSame(a.raw, bits); }
HWY_INLINE Ints operator>>(Ints a, int bits) { return hn::ShiftRightSame(a.raw, bits); }

HWY_INLINE Mask operator<(Floats a, Floats b) { return {hn::Lt(a.raw, b.raw)}; }
HWY_INLINE Mask operator>(Floats a, Floats b) { return b < a; }
HWY_INLINE Mask operator!=(Floats a, Floats b) { return {hn::Ne(a.raw, b.raw)}; }
HWY_INLINE Mask operator>(Ints a, Ints b) { return {hn::RebindMask(Floats::Tag(), hn::Gt(a.raw, b.raw))}; }
HWY_INLINE Mask operator&(Mask a, Mask b) { return {hn::And(a.raw, b.raw)}; }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(Floats::Tag(), mask.raw); }
/// Returns one bit for each lane, with the first lane in the lowest bit.
HWY_INLINE unsigned bits_of(Mask mask) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(Floats::Tag(), mask.raw, bytes.data());
    return bytes[0] | unsigned{bytes[1]} << 8U;
}

/// Returns `yes` in the lanes where the condition holds, and `no` in the others.
HWY_INLINE Floats select(Mask condition, Floats yes, Floats no) {
    return hn::IfThenElse(condition.raw, yes.raw, no.raw);
}
HWY_INLINE Ints select(Mask condition, Ints yes, Ints no) {
    return hn::IfThenElse(hn::RebindMask(Ints::Tag(), condition.raw), yes.raw, no.raw);
}

using seedreel::dot, seedreel::greatest, seedreel::least, seedreel::saturate, seedreel::smoothstep,
    seedreel::squared;

// Only x86's instructions for the minimum and the maximum treat zeros of both signs as a comparison does.
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
HWY_INLINE Floats least(Floats a, Floats b) { return hn::Min(a.raw, b.raw); }
HWY_INLINE Floats greatest(Floats a, Floats b) { return hn::Max(a.raw, b.raw); }
#else
HWY_INLINE Floats least(Floats a, Floats b) { return select(a < b, a, b); }
HWY_INLINE Floats greatest(Floats a, Floats b) { return select(a > b, a, b); }
#endif
HWY_INLINE float least_lane(Floats x) { return hn::GetLane(hn::MinOfLanes(Floats::Tag(), x.raw)); }
HWY_INLINE float greatest_lane(Floats x) { return hn::GetLane(hn::MaxOfLanes(Floats::Tag(), x.raw)); }
HWY_INLINE Floats abs(Floats x) { return hn::Abs(x.raw); }
HWY_INLINE Floats sqrt(Floats x) { return hn::Sqrt(x.raw); }
HWY_INLINE Floats squared(Floats x) { return x * x; }
HWY_INLINE Floats saturate(Floats x) { return least(greatest(x, 0), 1); }
HWY_INLINE Floats smoothstep(Floats x) {
    x = saturate(x);
    return x * x * (3 - 2 * x);
}

HWY_INLINE Ints least(Ints a, Ints b) { return hn::Min(a.raw, b.raw); }
HWY_INLINE Ints greatest(Ints a, Ints b) { return hn::Max(a.raw, b.raw); }
HWY_INLINE Ints clamp(Ints x, Ints low, Ints high) { return least(greatest(x, low), high); }
HWY_INLINE Ints abs(Ints x) { return hn::Abs(x.raw); }
HWY_INLINE Floats to_floats(Ints x) { return hn::ConvertTo(Floats::Tag(), x.raw); }
HWY_INLINE Ints truncated(Floats x) { return hn::ConvertTo(Ints::Tag(), x.raw); }

/// One Float3 in each lane.
struct Floats3 {
    Floats x;
    Floats y;
    Floats z;

    HWY_INLINE Floats3(Floats new_x, Floats new_y, Floats new_z) : x(new_x), y(new_y), z(new_z) {}
    // NOLINTNEXTLINE(*-explicit-*)
    HWY_INLINE Floats3(Float3 value) : x(value.x), y(value.y), z(value.z) {}
};

HWY_INLINE Floats3 operator+(Floats3 a, Floats3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Floats3 operator-(Floats3 a, Floats3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Floats3 operator*(Floats3 a, Floats k) { return {a.x * k, a.y * k, a.z * k}; }
HWY_INLINE Floats dot(Floats3 a, Floats3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

template <std::size_t Count> HWY_INLINE Floats3 load(const Float3Array<Count>& values, std::size_t first) {
    return {load(&values.x[first]), load(&values.y[first]), load(&values.z[first])};
}
template <std::size_t Count>
HWY_INLINE void store(Floats3 value, Float3Array<Count>& values, std::size_t first) {
    store(value.x, &values.x[first]);
    store(value.y, &values.y[first]);
    store(value.z, &values.z[first]);
}

} // namespace seedreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
