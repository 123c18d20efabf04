#include "params/ease.hpp"

#include <fmt/format.h>

#include <array>

namespace seedreel {
namespace {

struct NamedEase {
    const char* name;
    Vec2 first;
    Vec2 second;
};

/// CSS's ease-in, ease-out and ease-in-out.
constexpr std::array named_eases{NamedEase{"linear", {0, 0}, {1, 1}}, NamedEase{"in", {0.42, 0}, {1, 1}},
                                 NamedEase{"out", {0, 0}, {0.58, 1}},
                                 NamedEase{"in-out", {0.42, 0}, {0.58, 1}},
                                 NamedEase{"step", {0, 0}, {1, 1}}};
constexpr double farthest_control = 10;

Words ease_names() {
    Words names;
    std::ranges::transform(named_eases, std::back_inserter(names), &NamedEase::name);
    return names;
}

/// One coordinate of the curve, as a polynomial in its parameter s.
struct Cubic {
    Cubic(double first, double second)
        : terms{3 * first, 3 * second - 6 * first, 1 + 3 * first - 3 * second} {}
    [[nodiscard]] double at(double s) const { return ((terms[2] * s + terms[1]) * s + terms[0]) * s; }

    /// Of s, s^2 and s^3.
    std::array<double, 3> terms;
};

} // namespace

void Ease::read(const Value& value) {
    Value::List numbers;
    if (const auto* list = value.as<Value::List>()) {
        numbers = *list;
    } else if (const std::string text = lowered(read_text(value)); text.find(',') != std::string::npos) {
        // As it is copied from a style sheet.
        const std::string bare = replaced(replaced(replaced(text, "cubic-bezier", ""), "(", ""), ")", "");
        const auto parts = split(bare, ',');
        numbers.assign(parts.begin(), parts.end());
    } else {
        const NamedEase& named =
            named_eases[read_choice(replaced(replaced(text, "_", "-"), "ease-", ""), ease_names())];
        name_ = named.name;
        first_ = named.first;
        second_ = named.second;
        return;
    }
    if (numbers.size() != 4) {
        throw InputError(
            fmt::format("expected four numbers, as in [0.25, 0.1, 0.25, 1], not {}", numbers.size()));
    }
    name_.clear();
    first_ = {read_real(numbers[0], 0, 1), read_real(numbers[1], -farthest_control, farthest_control)};
    second_ = {read_real(numbers[2], 0, 1), read_real(numbers[3], -farthest_control, farthest_control)};
}

Field Ease::field() {
    const Value numbers = Value::Table{
        {"type", "array"}, {"items", Value::Table{{"type", "number"}}}, {"minItems", 4}, {"maxItems", 4}};
    return {fmt::format("{}; or four numbers, as in CSS's cubic-bezier", one_of(ease_names())),
            Value::Table{{"anyOf", Value::List{Value::Table{{"enum", list_of(ease_names())}}, numbers}}},
            [this](const Value& value) { read(value); },
            [this] {
                return name_.empty() ? Value(Value::List{first_.x, first_.y, second_.x, second_.y})
                                     : Value(name_);
            }};
}

double Ease::parameter_at(double x) const {
    // x never falls, since its control points are from 0 to 1.
    const Cubic curve(first_.x, second_.x);
    return x > 0 ? bisect(0, 1, [&](double s) { return curve.at(s) >= x; }) : 0;
}

double Ease::at(double x) const {
    if (name_ == "linear" || name_ == "step") {
        return name_ == "linear" ? x : 0;
    }
    return Cubic(first_.y, second_.y).at(parameter_at(x));
}

double Ease::integral(double x) const {
    if (name_ == "linear" || name_ == "step") {
        return name_ == "linear" ? x * x / 2 : 0;
    }
    // The integral of y(s) x'(s) ds, term by term.
    const Cubic across(first_.x, second_.x);
    const Cubic up(first_.y, second_.y);
    const double s = parameter_at(x);
    const std::array powers{s, s * s, s * s * s};
    double area = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        for (std::size_t j = 0; j < 3; ++j) {
            area += up.terms[i] * across.terms[j] * powers[i] * powers[j] * static_cast<double>(j + 1) /
                    static_cast<double>(i + j + 2);
        }
    }
    return area;
}

std::pair<double, double> Ease::extremes() const {
    // They lie at the ends, or at the roots of y'(s) = a s^2 + b s + c.
    const Cubic curve(first_.y, second_.y);
    const double a = 3 * curve.terms[2];
    const double b = 2 * curve.terms[1];
    const double c = curve.terms[0];
    std::pair<double, double> found{0, 1};
    if (const double discriminant = b * b - 4 * a * c; discriminant > 0) {
        const double q = -(b + std::copysign(std::sqrt(discriminant), b)) / 2;
        for (const double s : {c / q, a != 0 ? q / a : 0}) {
            const double y = s > 0 && s < 1 - 1e-9 ? curve.at(s) : 0;
            found = {std::min(found.first, y), std::max(found.second, y)};
        }
    }
    return found;
}

} // namespace seedreel
