#include "core/base/fraction.hpp"

#include <fmt/format.h>

#include <cassert>
#include <utility>

namespace seedreel {

Fraction::Fraction(std::int64_t numerator, std::int64_t denominator)
    : Fraction(reduced(numerator, denominator)) {}

Fraction::Wide Fraction::gcd(Wide a, Wide b) {
    while (b != 0) {
        a = std::exchange(b, a % b);
    }
    return a < 0 ? -a : a;
}

Fraction Fraction::reduced(Wide numerator, Wide denominator) {
    assert(denominator != 0);
    const Wide divisor = gcd(numerator, denominator) * (denominator < 0 ? -1 : 1);
    Fraction result;
    result.num_ = numerator / divisor;
    result.den_ = denominator / divisor;
    return result;
}

std::int64_t Fraction::floor() const {
    return static_cast<std::int64_t>(num_ / den_ - (num_ % den_ < 0 ? 1 : 0));
}

std::int64_t Fraction::ceil() const { return floor() + (is_whole() ? 0 : 1); }

std::int64_t Fraction::round() const { return (*this + Fraction(1, 2)).floor(); }

Fraction Fraction::modulo(const Fraction& period) const { return *this - period * (*this / period).floor(); }

double Fraction::times(double factor) const {
    return static_cast<double>(num_) * factor / static_cast<double>(den_);
}

std::string Fraction::text() const {
    constexpr std::int64_t million = 1'000'000;
    if (is_whole()) {
        return std::to_string(numerator());
    }
    if (num_ < 0 || million % den_ != 0) {
        return fmt::format("{}/{}", numerator(), denominator());
    }
    std::string digits = fmt::format("{}.{:06}", floor(), (*this * million).floor() % million);
    digits.erase(digits.find_last_not_of('0') + 1);
    return digits;
}

Fraction operator+(const Fraction& a, const Fraction& b) {
    const Fraction::Wide shared = Fraction::gcd(a.den_, b.den_);
    return Fraction::reduced(a.num_ * (b.den_ / shared) + b.num_ * (a.den_ / shared),
                             a.den_ / shared * b.den_);
}

Fraction operator-(const Fraction& a, const Fraction& b) { return a + b * -1; }

Fraction operator*(const Fraction& a, const Fraction& b) {
    return Fraction::reduced(a.num_ * b.num_, a.den_ * b.den_);
}

Fraction operator/(const Fraction& a, const Fraction& b) {
    return Fraction::reduced(a.num_ * b.den_, a.den_ * b.num_);
}

std::strong_ordering operator<=>(const Fraction& a, const Fraction& b) {
    return (a - b).num_ <=> Fraction::Wide{0};
}

} // namespace seedreel
