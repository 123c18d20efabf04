#include "params/track.hpp"

namespace seedreel {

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
    // Ten places hold every value that a key allows, in fewer than 53 bits.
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
