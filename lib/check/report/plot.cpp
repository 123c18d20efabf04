#include "check/report/plot.hpp"

#include "check/report/report.hpp"
#include "core/base/math.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// One axis of a plot. It maps values from `low` to `high` onto SVG coordinates from `from` to `to`.
struct PlotAxis {
    double low;
    double high;
    double from;
    double to;

    [[nodiscard]] double at(double value) const {
        return mix(from, to, saturate((value - low) / (high - low)));
    }
    [[nodiscard]] std::string text_at(double value) const { return fmt::format("{:.1f}", at(value)); }

    /// Returns the values of about `most` tick marks or fewer. Their spacing is 1, 2 or 5 times a power of
    /// ten.
    [[nodiscard]] std::vector<double> ticks(int most) const {
        double step = 1e-6;
        for (int i = 0; step * most < high - low; ++i) {
            step *= i % 3 == 1 ? 2.5 : 2;
        }
        std::vector<double> values;
        for (double count = std::ceil(low / step); count * step <= high && std::ssize(values) <= most;
             ++count) {
            values.push_back(count * step + 0.0);
        }
        return values;
    }
};

} // namespace

void Plot::add(double time, double value) {
    constexpr std::size_t most_stretches = 1024;
    const auto widen = [](Stretch& stretch, const Stretch& other) {
        stretch = {stretch.time, std::min(stretch.low, other.low), std::max(stretch.high, other.high)};
    };
    if (count_ == most_stretches * stretch_length_) {
        for (std::size_t i = 0; i < most_stretches / 2; ++i) {
            widen(stretches_[i] = stretches_[2 * i], stretches_[2 * i + 1]);
        }
        stretches_.resize(most_stretches / 2);
        stretch_length_ *= 2;
    }
    if (count_++ % stretch_length_ == 0) {
        stretches_.push_back({time, value, value});
    }
    widen(stretches_.back(), {time, value, value});
}

void Plot::mark(double time, std::string label) {
    if (constexpr std::size_t most = 500; marks_.size() < most) {
        marks_.emplace_back(time, std::move(label));
    }
}

void Plot::draw(pugi::xml_node parent) const {
    if (stretches_.empty()) {
        return;
    }
    const double low =
        std::min(std::ranges::min(stretches_, {}, &Stretch::low).low, limit_.value_or(HUGE_VAL));
    const double high =
        std::max(std::ranges::max(stretches_, {}, &Stretch::high).high, limit_.value_or(-HUGE_VAL));
    const double margin = high - low > 1e-4 ? (high - low) / 10 : 1;
    const auto [first, last] = std::ranges::minmax(stretches_, {}, &Stretch::time);
    const PlotAxis x{first.time, last.time + 1e-3, 60, 985};
    const PlotAxis y{low - margin, high + margin, 215, 10};

    const pugi::xml_node section = add_element(parent, "section");
    add_element(section, "h2", {}, name_);
    const pugi::xml_node svg =
        add_element(section, "svg", {{"viewBox", "0 0 1000 240"}, {"role", "img"}, {"aria-label", name_}});
    const auto add_line = [&](const char* style, Vec2 from, Vec2 to) {
        return add_element(svg, "line",
                           {{"class", style},
                            {"x1", x.text_at(from.x)},
                            {"y1", y.text_at(from.y)},
                            {"x2", x.text_at(to.x)},
                            {"y2", y.text_at(to.y)}});
    };
    for (const double value : y.ticks(6)) {
        add_line("grid", {x.low, value}, {x.high, value});
        add_element(svg, "text", {{"x", "52"}, {"y", y.text_at(value)}, {"dy", "4"}, {"text-anchor", "end"}},
                    fmt::format("{:g}", value));
    }
    for (const double time : x.ticks(12)) {
        add_element(svg, "text", {{"x", x.text_at(time)}, {"y", "234"}, {"text-anchor", "middle"}},
                    fmt::format("{:g} s", time));
    }
    for (const auto& [time, label] : marks_) {
        add_element(add_line("fault", {time, y.low}, {time, y.high}), "title", {}, label);
    }
    if (limit_) {
        add_line("limit", {x.low, *limit_}, {x.high, *limit_});
    }
    std::string points;
    for (const Stretch& each : stretches_) {
        points +=
            fmt::format("{0},{1} {0},{2} ", x.text_at(each.time), y.text_at(each.high), y.text_at(each.low));
    }
    add_element(svg, "polyline", {{"points", points}});
}

} // namespace seedreel
