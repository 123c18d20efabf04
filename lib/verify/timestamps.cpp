#include "verify/timestamps.hpp"

#include <fmt/format.h>

namespace seedreel {

double Timestamps::tolerance(double time) const {
    // A tick of over GIF's hundredth of a second is a whole frame, and rounds nothing.
    const double rounding = 0.001 + (tick_ <= 0.0101 ? tick_ : 0);
    return rounding + std::abs(time) * StampSource::rate_step().real() / source_rate_;
}

double Timestamps::add(std::int64_t number, Place place, double tick, bool is_next) {
    const double time = *place.time;
    const double source_time = static_cast<double>(number) / source_rate_;
    // A change of rate shows whichever frame is near in time. FFmpeg's may be two periods off.
    const double leeway = intent_.rate ? 2.5 / std::min(intent_.rate->real(), source_rate_) : 0;
    if (!first_) {
        first_ = place;
        tick_ = tick;
        const double start = intent_.frames ? static_cast<double>(intent_.frames->first) / source_rate_ : 0;
        origin_ = time - (std::abs(source_time - start) <= leeway / 2.5 ? start : source_time);
    } else if (place.position == last_.position + 1) {
        shortest_ = std::min(shortest_, time - *last_.time);
        longest_ = std::max(longest_, time - *last_.time);
    }
    last_ = place;
    const double lateness = time - origin_ - source_time;
    // With a new rate, each frame also has its own time to keep.
    const double off_beat =
        intent_.rate ? time - *first_->time - ((place.position - first_->position) / *intent_.rate).real()
                     : 0;
    const Drift drift{place, number, std::abs(lateness) > leeway || !intent_.rate ? lateness : off_beat};
    if (is_next && std::abs(drift.lateness) > std::abs(worst_.lateness) + 1e-6) {
        worst_ = drift;
    }
    if (is_next && std::abs(lateness) > std::abs(furthest_)) {
        furthest_ = lateness;
    }
    if (is_next && !first_drift_ && std::abs(drift.lateness) > tolerance(time)) {
        first_drift_ = drift;
    }
    const std::int64_t second = floor_to_long(source_time + 1e-9);
    if (is_next && (marks_.empty() || second > marks_.back().second)) {
        marks_.push_back(
            {second, static_cast<double>(second) + origin_ + (std::abs(lateness) > leeway ? lateness : 0),
             place, number});
    }
    return lateness;
}

void Timestamps::finish(FaultLog& log) const {
    const double wanted = intent_.rate ? intent_.rate->real() : source_rate_;
    const auto steps = static_cast<double>(first_ ? last_.position - first_->position : 0);
    const double span = first_ ? *last_.time - *first_->time : 0;
    const bool has_other_rate =
        span > 0 && longest_ - shortest_ <= tolerance(0) && std::abs(span - steps / wanted) > tolerance(span);
    if (has_other_rate) {
        log.add({FaultKind::rate, *first_, std::nullopt,
                 fmt::format("the rate is {:.4g} fps, not {:.4g}{}", steps / span, wanted,
                             intent_.rate ? "" : "; if that is meant, say so with --fps")});
    }
    if (first_drift_) {
        log.add({FaultKind::drift, first_drift_->place,
                 FrameRange{first_drift_->number, std::max(worst_.number, first_drift_->number) + 1},
                 fmt::format("timestamps drift from the source's, until source frame {} is {:.0f} ms {}",
                             worst_.number, 1000 * std::abs(worst_.lateness),
                             worst_.lateness > 0 ? "late" : "early"),
                 1000 * worst_.lateness});
    }
}

} // namespace seedreel
