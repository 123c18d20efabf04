#include "base/math.hpp"

#include <array>
#include <numbers>

namespace seedreel {
namespace {

/// The first nine Taylor coefficients in x^2 of cos(x) (`power` 0) or sin(x) / x (`power` 1).
/// Within an eighth of a turn, the tenth is below the rounding error.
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
