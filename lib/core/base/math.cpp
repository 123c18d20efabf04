#include "core/base/math.hpp"

#include <array>
#include <numbers>

namespace seedreel {
namespace {

/// Returns the first nine Taylor coefficients in x^2 of cos(x) (`power` 0) or sin(x) / x (`power` 1). Within
/// an eighth of a turn, the tenth is below the rounding error.
constexpr std::array<double, 9> taylor(int power) {
    std::array<double, 9> terms{};
    double term = 1;
    for (double& slot : terms) {
        slot = term;
        term /= -(power + 1) * (power + 2);
        power += 2;
    }
    return terms;
}

double evaluate(const std::array<double, 9>& c, double z) {
    const double z2 = z * z;
    const double z4 = z2 * z2;
    const double low = (c[1] + c[2] * z) + z2 * (c[3] + c[4] * z);
    const double high = (c[5] + c[6] * z) + z2 * (c[7] + c[8] * z);
    return c[0] + z * (low + z4 * high);
}

} // namespace

double turns_of(Vec2 vector) {
    // Adding a vector's length to its x halves its angle. An eighth of a right angle suits Taylor's series.
    Vec2 part{std::abs(vector.x) + 1e-100, vector.y};
    for (int halving = 0; halving < 3; ++halving) {
        part.x += length(part);
    }
    const double slope = part.y / part.x;
    const double z = slope * slope;
    const double turns = slope *
                         (1 - z * (1.0 / 3 - z * (1.0 / 5 - z * (1.0 / 7 - z * (1.0 / 9 - z / 11))))) *
                         (4 / std::numbers::pi);
    return vector.x >= 0 ? turns : std::copysign(0.5, vector.y) - turns;
}

double power_of_two(double exponent) {
    const int whole = floor_to_int(exponent);
    double sum = 1;
    for (int term = 16; term > 0; --term) {
        sum = 1 + sum * (exponent - whole) * std::numbers::ln2 / term;
    }
    return std::ldexp(sum, whole);
}

Vec2 direction(double turns) {
    static constexpr auto cosine = taylor(0);
    static constexpr auto sine = taylor(1);
    const std::int64_t quarter = floor_to_long(turns * 4 + 0.5);
    const double x = (turns - static_cast<double>(quarter) / 4) * (2 * std::numbers::pi);
    const double c = evaluate(cosine, x * x);
    const double s = x * evaluate(sine, x * x);
    const std::array<Vec2, 4> turned{{{c, s}, {-s, c}, {-c, -s}, {s, -c}}};
    return turned[static_cast<std::size_t>(quarter & 3)];
}

} // namespace seedreel
