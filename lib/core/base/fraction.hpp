#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace seedreel {

/// An exact rational number in lowest terms: a time in seconds, or a rate in frames a second.
/// The numerator and the denominator have 128 bits, which holds any sum of the times and frame periods that a
/// scene allows.
class Fraction {
public:
    Fraction() = default;
    Fraction(std::int64_t whole) : num_(whole) {} // NOLINT(*-explicit-*): whole numbers convert
    Fraction(std::int64_t numerator, std::int64_t denominator);

    [[nodiscard]] std::int64_t numerator() const { return static_cast<std::int64_t>(num_); }
    [[nodiscard]] std::int64_t denominator() const { return static_cast<std::int64_t>(den_); }
    [[nodiscard]] bool has_denominator_up_to(std::int64_t most) const { return den_ <= most; }
    [[nodiscard]] bool is_whole() const { return den_ == 1; }

    [[nodiscard]] std::int64_t floor() const;
    [[nodiscard]] std::int64_t ceil() const;
    /// Returns the nearest integer. Halves round up.
    [[nodiscard]] std::int64_t round() const;
    /// Returns the remainder of division by `period`, in [0, period).
    [[nodiscard]] Fraction modulo(const Fraction& period) const;
    /// Returns this number times `factor`. The result is exact if it and the factor are both integers.
    [[nodiscard]] double times(double factor) const;
    [[nodiscard]] double real() const { return times(1); }
    /// Formats the number as "2", "0.25" or "1001/30000". It uses a decimal if the number is not negative and
    /// six places hold it exactly.
    [[nodiscard]] std::string text() const;

    friend Fraction operator+(const Fraction& a, const Fraction& b);
    friend Fraction operator-(const Fraction& a, const Fraction& b);
    friend Fraction operator*(const Fraction& a, const Fraction& b);
    friend Fraction operator/(const Fraction& a, const Fraction& b);
    friend bool operator==(const Fraction& a, const Fraction& b) = default;
    friend std::strong_ordering operator<=>(const Fraction& a, const Fraction& b);

private:
    __extension__ using Wide = __int128;

    static Wide gcd(Wide a, Wide b);
    static Fraction reduced(Wide numerator, Wide denominator);

    Wide num_ = 0;
    Wide den_ = 1;
};

} // namespace seedreel
