#pragma once

#include <cstdint>

namespace seedreel {

/// A SplitMix64 stream of random numbers. It implements its distributions itself, because the standard ones
/// differ between libraries. Draw numbers into named variables, because compilers evaluate a call's arguments
/// in different orders.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    /// Returns an independent stream for the `index`th worm, round or ledge. This stream does not advance.
    [[nodiscard]] Random fork(std::int64_t index) const {
        return Random(mix(mix(state_ + golden) ^ mix(static_cast<std::uint64_t>(index) * golden + 1)));
    }

    std::uint64_t bits() {
        state_ += golden;
        return mix(state_);
    }

    /// Returns a random integer from 0 to `bound` - 1.
    int below(int bound) { return static_cast<int>(bits() % static_cast<std::uint64_t>(bound)); }
    /// Returns a uniform random number in [0, 1).
    double unit() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }
    double between(double low, double high) { return low + (high - low) * unit(); }
    bool chance(double probability) { return unit() < probability; }

private:
    static constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;

    static std::uint64_t mix(std::uint64_t z) {
        z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27U)) * 0x94d049bb133111eb;
        return z ^ (z >> 31U);
    }

    std::uint64_t state_;
};

} // namespace seedreel
