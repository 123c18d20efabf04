#include "core/params/track.hpp"

#include "core/base/math.hpp"

#include <array>
#include <fmt/format.h>

namespace seedreel {
namespace {

struct NamedEase {
    const char* name;
    Vec2 first;
    Vec2 second;
};

/// The easing curves that have names. "in", "out" and "in-out" are CSS's ease-in, ease-out and ease-in-out.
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

/// One coordinate of an easing curve, as a cubic polynomial in the curve's parameter s.
struct Cubic {
    Cubic(double first, double second)
        : terms{3 * first, 3 * second - 6 * first, 1 + 3 * first - 3 * second} {}
    [[nodiscard]] double at(double s) const { return ((terms[2] * s + terms[1]) * s + terms[0]) * s; }

    /// The coefficients of s, s^2 and s^3.
    std::array<double, 3> terms;
};

} // namespace

void Ease::read(const Value& value) {
    Value::List numbers;
    if (const auto* list = value.as<Value::List>()) {
        numbers = *list;
    } else if (const std::string text = lowered(read_text(value)); text.find(',') != std::string::npos) {
        // This accepts "cubic-bezier(...)" as it is copied from a style sheet.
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
    // The area is the integral of y(s) x'(s) ds, term by term.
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
    // The extremes lie at the ends, or at the roots of y'(s) = a s^2 + b s + c.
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

Envelope::Envelope(std::vector<float> samples, double length, Repeats repeats)
    : spacing_(length / static_cast<double>(samples.size())), repeats_(repeats) {
    samples.push_back(repeats != Repeats::never ? samples.front() : 0);
    std::vector<double> areas{0};
    for (std::size_t i = 1; i < samples.size(); ++i) {
        areas.push_back(areas.back() + spacing_ * (samples[i - 1] + samples[i]) / 2);
    }
    curve_ = std::make_shared<const Curve>(Curve{std::move(samples), std::move(areas)});
}

Envelope Envelope::starting_at(double start) const {
    Envelope later = *this;
    later.start_ = start;
    return later;
}

Envelope::Reading Envelope::read(double time, double start) const {
    const auto& [samples, areas] = *curve_;
    const auto count = static_cast<double>(samples.size() - 1);
    const double position = (time - start) / spacing_;
    const auto rounds = static_cast<double>(floor_to_long(position / count));
    if ((repeats_ == Repeats::never && rounds != 0) || (repeats_ == Repeats::after && rounds < 0)) {
        return {0, rounds > 0 ? areas.back() : 0};
    }
    const double within = position - rounds * count;
    const auto index = static_cast<std::size_t>(std::clamp(within, 0.0, count - 1));
    const double t = saturate(within - static_cast<double>(index));
    const auto level = mix<double>(samples[index], samples[index + 1], t);
    return {level, rounds * areas.back() + areas[index] + spacing_ * t * (samples[index] + level) / 2};
}

std::optional<double> number_of(const Value& value) {
    if (const auto* whole = value.as<std::int64_t>()) {
        return static_cast<double>(*whole);
    }
    return value.as<double>() != nullptr ? std::optional(*value.as<double>()) : std::nullopt;
}

std::vector<double> numbers_of(const Value& value) {
    std::vector<double> numbers;
    for (const Value& item :
         value.as<Value::List>() != nullptr ? std::span(*value.as<Value::List>()) : std::span(&value, 1)) {
        if (const auto number = number_of(item)) {
            numbers.push_back(*number);
        }
    }
    return numbers;
}

double mix_decimals(double from, double to, double t) {
    if (t == 0 || from == to) {
        return from;
    }
    // Ten decimal places hold every value that a key allows, in fewer than 53 bits.
    constexpr double places = 1e10;
    return static_cast<double>(floor_to_long(mix(from, to, t) * places + 0.5)) / places;
}

std::pair<double, double> span_of(double from, double to, const Ease& ease) {
    const auto [low, high] = ease.extremes();
    return std::minmax({from, to, mix_decimals(from, to, low), high > 1 ? mix_decimals(from, to, high) : to});
}

Track::Track(std::vector<Keyframe> keyframes) : keyframes_(std::move(keyframes)), areas_{0} {
    const auto number = [this](std::size_t index) { return number_of(keyframes_[index].value).value_or(0); };
    least_ = greatest_ = number(0);
    for (std::size_t next = 1; next < keyframes_.size(); ++next) {
        changes_.push_back(to_toml(keyframes_[next].value) != to_toml(keyframes_[next - 1].value));
        areas_.push_back(areas_.back() + area_after(next - 1, keyframes_[next].time));
        const auto [low, high] = span_of(number(next - 1), number(next), keyframes_[next].ease);
        least_ = std::min(least_, low);
        greatest_ = std::max(greatest_, high);
    }
    changes_.push_back(false);
}

std::size_t Track::index_at(double time) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(keyframes_, time, {}, &Keyframe::time) -
                                    keyframes_.begin() - 1);
}

void Track::Blend::apply(const Field& field) const {
    if (added == decltype(added){}) {
        field.mix(*from, *to, t);
        return;
    }
    const std::vector<double> first = numbers_of(*from);
    const std::vector<double> last = numbers_of(*to);
    Value::List parts;
    for (std::size_t i = 0; i < first.size(); ++i) {
        parts.emplace_back(mix_decimals(first[i], last[i], t) + added[i]);
    }
    const Value sum = parts.size() == 1 ? parts.front() : Value(parts);
    field.mix(sum, sum, 0);
}

void Track::react(Envelope loudness, Value amount) {
    const double number = number_of(amount).value_or(0);
    (number < 0 ? least_ : greatest_) += number;
    reactions_.push_back({std::move(loudness), std::move(amount)});
}

Track Track::with_audio_shift(double seconds) const {
    Track later = *this;
    for (Reaction& reaction : later.reactions_) {
        reaction.loudness = reaction.loudness.starting_at(reaction.loudness.start() - seconds);
    }
    return later;
}

Track::Blend Track::at(double time, double audio_shift) const {
    const std::size_t index = index_at(time);
    const Keyframe& from = keyframes_[index];
    Blend blend{&from.value, &from.value, 0};
    if (changes_[index]) {
        const Keyframe& to = keyframes_[index + 1];
        blend = {&from.value, &to.value, to.ease.at((time - from.time) / (to.time - from.time))};
    }
    for (const auto& [loudness, amount] : reactions_) {
        const std::vector<double> parts = numbers_of(amount);
        if (parts.empty()) {
            return {&from.value, &amount, loudness.at(time, audio_shift)};
        }
        for (std::size_t i = 0; i < parts.size(); ++i) {
            blend.added[i] += parts[i] * loudness.at(time, audio_shift);
        }
    }
    return blend;
}

double Track::number_at(double time) const {
    const Blend blend = at(time);
    return mix_decimals(*number_of(*blend.from), *number_of(*blend.to), blend.t) + blend.added[0];
}

double Track::area_after(std::size_t index, double time) const {
    const Keyframe& from = keyframes_[index];
    const double start = number_of(from.value).value_or(0);
    const double level_area = start * (time - from.time);
    if (!changes_[index]) {
        return level_area;
    }
    const Keyframe& to = keyframes_[index + 1];
    const double length = to.time - from.time;
    return level_area +
           (number_of(to.value).value_or(0) - start) * length * to.ease.integral((time - from.time) / length);
}

double Track::integral(double time) const {
    double area = areas_[index_at(time)] + area_after(index_at(time), time);
    for (const auto& [loudness, amount] : reactions_) {
        area += *number_of(amount) * loudness.integral(time);
    }
    return area;
}

double Track::time_of_integral(double area) const {
    if (!reactions_.empty()) {
        return bisect(area / greatest_, area / least_, [&](double time) { return integral(time) >= area; });
    }
    const auto index = static_cast<std::size_t>(std::ranges::upper_bound(areas_, area) - areas_.begin() - 1);
    const Keyframe& from = keyframes_[index];
    if (!changes_[index]) {
        return from.time + (area - areas_[index]) / *number_of(from.value);
    }
    return bisect(from.time, keyframes_[index + 1].time,
                  [&](double time) { return areas_[index] + area_after(index, time) >= area; });
}

} // namespace seedreel
