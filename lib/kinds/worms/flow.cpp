#include "kinds/worms/flow.hpp"

#include "core/system/interrupt.hpp"
#include "kinds/worms/spline.hpp"

#include <numbers>

namespace seedreel::worms {
namespace {

/// Over this many steps at its end, a circuit is blended into the steps that lead up to its start.
constexpr double closing_steps = 30;

} // namespace

Current::Current(Random random, Vec2 view, double eddy) {
    const double first_angle = random.unit();
    for (double index = 0; Wave & wave : waves_) {
        const Vec2 wish = direction(first_angle + (index++ + random.between(-0.3, 0.3)) /
                                                      (2.0 * std::tuple_size_v<decltype(waves_)>));
        const double wavelength = 2 * eddy * random.between(0.7, 1.4);
        // The view must hold a whole number of cycles, and at least one.
        const Vec2 cycles{wish.x * view.x, wish.y * view.y};
        const double scale =
            std::max(1 / wavelength, 0.75 / std::max(std::abs(cycles.x), std::abs(cycles.y)));
        wave.frequency = {round_to_int(cycles.x * scale) / view.x, round_to_int(cycles.y * scale) / view.y};
        wave.phase = random.unit();
        wave.velocity = perpendicular(normalized(wave.frequency)) * random.between(0.6, 1);
    }
}

Vec2 Current::direction_at(Vec2 point) const {
    Vec2 sum;
    for (const Wave& wave : waves_) {
        sum = sum + wave.velocity * direction(dot(wave.frequency, point) + wave.phase).x;
    }
    return normalized(sum);
}

Route::Route(Vec2 start, double tightest_radius, Steering steering)
    : start_(start), step_(tightest_radius / steps_in_a_radius), steering_(std::move(steering)) {
    restart();
}

void Route::restart() {
    points_ = {start_};
    forgotten_ = 0;
    heading_ = steering_(start_, 0);
}

Vec2 Route::on_open_route(double distance) {
    static const Vec2 sharpest = direction(1 / (2 * std::numbers::pi * steps_in_a_radius));
    const double steps = distance / step_;
    if (forgotten_ > 0 && steps < static_cast<double>(forgotten_ + 1)) {
        restart();
    }
    for (std::int64_t count = forgotten_ + std::ssize(points_); static_cast<double>(count) < steps + 3;
         ++count) {
        // The direction is taken at the middle of the step. Otherwise the route would spiral out of each
        // eddy.
        const Vec2 wanted =
            steering_(points_.back() + heading_ * (step_ / 2), static_cast<double>(count) * step_);
        heading_ =
            dot(wanted, heading_) > sharpest.x
                ? wanted
                : normalized(heading_ * sharpest.x +
                             perpendicular(heading_) * std::copysign(sharpest.y, cross(heading_, wanted)));
        points_.push_back(points_.back() + heading_ * step_);
    }
    return spline_at(points_, steps - static_cast<double>(forgotten_));
}

void Route::forget_before(double distance) {
    constexpr double steps_at_once = 4096;
    const double steps = circuit_ > 0 ? 0 : distance / step_ - 3;
    while (static_cast<double>(forgotten_) < steps - 1) {
        throw_if_interrupted();
        const double next = std::min(steps, static_cast<double>(forgotten_) + steps_at_once);
        on_open_route((next + 1) * step_);
        points_.erase(points_.begin(), points_.begin() + (floor_to_long(next) - forgotten_));
        forgotten_ = floor_to_long(next);
    }
}

double Route::close(double wanted, double longest, Vec2 view) {
    throw_if_interrupted();
    const double lead = closing_steps * step_;
    const auto heading_at = [this](double distance) {
        return normalized(on_open_route(distance + step_) - on_open_route(distance));
    };
    const Vec2 first = on_open_route(lead);
    const Vec2 first_heading = heading_at(lead);
    double least_cost = HUGE_VAL;
    for (auto steps = floor_to_long(std::max(0.6 * wanted, lead) / step_);
         circuit_ == 0 || static_cast<double>(steps) * step_ < longest; ++steps) {
        const double distance = static_cast<double>(steps) * step_;
        const Vec2 moved = on_open_route(lead + distance) - first;
        const Vec2 gap = shortest_offset(moved, view);
        // The gap is spread over the circuit, where it bends the route. A change of length changes the worm's
        // pace.
        const double cost = 6 * length(gap) / distance + length(heading_at(lead + distance) - first_heading) +
                            0.15 * std::max(distance / wanted, wanted / distance);
        if (cost < least_cost) {
            least_cost = cost;
            circuit_ = distance;
            gap_ = gap;
            lap_ = moved - gap;
        }
    }
    return circuit_;
}

Vec2 Route::at(double distance) {
    if (circuit_ == 0) {
        return on_open_route(distance);
    }
    const double lead = closing_steps * step_;
    const auto without_progress = [&](double along) {
        return on_open_route(lead + along) - (lap_ + gap_) * (along / circuit_);
    };
    return repeating(distance, circuit_, lead, without_progress) + lap_ * (distance / circuit_);
}

} // namespace seedreel::worms
