#include "check/verify/timestamps.hpp"

#include <fmt/format.h>

namespace seedreel {

double Timestamps::tolerance(double time) const {
    // A tick that is longer than GIF's hundredth of a second is a whole frame, so it causes no rounding
    // error.
    const double rounding = 0.001 + (tick_ <= 0.0101 ? tick_ : 0);
    // A live capture keeps its own time, so only a large departure counts.
    const double live_leeway =
        intent_.is_live() ? std::max(intent_.max_freeze.value_or(0), 0.1) + 0.05 * std::abs(time) : 0;
    return live_leeway + rounding + std::abs(time) * StampSource::rate_step().real() / source_rate_;
}

double Timestamps::follow_beat(const Showing& frame) {
    const double rate = intent_.rate->real();
    const double beats =
        (*frame.place.time - *last_.time) * rate - static_cast<double>(frame.place.position - last_.position);
    const double source_beats = static_cast<double>(frame.number - shown_.number) / source_rate_ * rate;
    // If the source's frame numbers jump at a gap in the timestamps, the gap is a dropped frame and not
    // drift.
    if (const std::int64_t empty = floor_to_long(beats + 0.5);
        empty > 0 && std::abs(beats - static_cast<double>(empty)) < 0.1 &&
        source_beats > static_cast<double>(empty)) {
        empty_beats_ += empty;
        if (const FrameRange lost{shown_.number + 1, frame.number};
            frame.is_next && lost.count() > frame.absent_before) {
            log_.add({FaultKind::dropped, frame.place, lost,
                      source_frames_are(lost) +
                          " dropped just before this frame, which leaves a gap at the new frame rate"});
        }
    }
    return *frame.place.time - *first_->time -
           static_cast<double>(frame.place.position - first_->position + empty_beats_) / rate;
}

void Timestamps::end_showing(double time, std::int64_t absent) {
    const double seconds = time - *shown_.place.time - static_cast<double>(absent) / source_rate_;
    longest_freeze_ = std::max(longest_freeze_, seconds);
    if (const FrameRange frame{shown_.number, shown_.number + 1};
        intent_.max_freeze && seconds > std::max(*intent_.max_freeze, 1 / source_rate_) + 0.001) {
        log_.add({FaultKind::repeated, shown_.place, frame,
                  fmt::format("{} frozen for {:.0f} ms", source_frames_are(frame), 1000 * seconds),
                  1000 * seconds});
    }
}

void Timestamps::mark_second(const Showing& frame, double lateness) {
    const std::int64_t in_repetition = frame.number % frame_count_;
    const std::int64_t second = floor_to_long(static_cast<double>(in_repetition) / source_rate_ + 1e-9);
    const std::int64_t repetition_start = frame.number - in_repetition;
    if (marks_.empty() || second > marks_.back().second || repetition_start > marks_.back().number) {
        marks_.push_back({second,
                          static_cast<double>(repetition_start) / source_rate_ + static_cast<double>(second) +
                              origin_ + lateness,
                          frame.place, frame.number});
    }
}

double Timestamps::add(const Showing& frame) {
    const auto& [number, place, tick, is_next, absent_before] = frame;
    const double time = *place.time;
    const double source_time = static_cast<double>(number) / source_rate_;
    // A change of rate shows whichever frame is near in time. FFmpeg's may be two periods off.
    const double leeway = intent_.rate ? 2.5 / std::min(intent_.rate->real(), source_rate_) : 0;
    if (!first_) {
        first_ = last_ = place;
        shown_ = frame;
        tick_ = tick;
        const double start = intent_.frames ? static_cast<double>(intent_.frames->first) / source_rate_ : 0;
        origin_ = time - (std::abs(source_time - start) <= leeway / 2.5 ? start : source_time);
    } else if (place.position == last_.position + 1) {
        shortest_ = std::min(shortest_, time - *last_.time);
        longest_ = std::max(longest_, time - *last_.time);
    }
    const double off_beat = intent_.rate ? follow_beat(frame) : 0;
    last_ = place;
    if (number != shown_.number) {
        end_showing(time, absent_before);
        shown_ = frame;
    }
    double lateness = time - origin_ - source_time;
    // A constant rate may begin to show a frame in the gap before it.
    if (absent_before > 0 && lateness < 0 &&
        lateness > -static_cast<double>(absent_before) / source_rate_ - tolerance(time)) {
        lateness = 0;
    }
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
    if (is_next) {
        mark_second(frame, std::abs(lateness) > leeway || intent_.max_sound_offset ? lateness : 0);
    }
    return lateness;
}

void Timestamps::finish() {
    if (first_) {
        end_showing(*last_.time + 1 / source_rate_, 0);
    }
    const double wanted = intent_.rate ? intent_.rate->real() : source_rate_;
    const auto steps = static_cast<double>(first_ ? last_.position - first_->position : 0);
    const double span = first_ ? *last_.time - *first_->time : 0;
    const bool has_other_rate = span > 0 && !intent_.is_live() && longest_ - shortest_ <= tolerance(0) &&
                                std::abs(span - steps / wanted) > tolerance(span);
    if (has_other_rate) {
        log_.add({FaultKind::rate, first_, std::nullopt,
                  intent_.rate
                      ? fmt::format("the frame rate is {:.4g} fps, but --fps asks for {:.4g}", steps / span,
                                    wanted)
                      : fmt::format("the frame rate is {0:.4g} fps, but the source's is {1:.4g}; if that is "
                                    "intended, add --fps {0:.4g}, or --fps source,{0:.4g} for a ladder",
                                    steps / span, wanted)});
    }
    // If every frame is near its time in the source, the frames can only be off the beat of the intended
    // rate.
    const bool is_off_beat = intent_.rate && std::abs(worst_.lateness) > std::abs(furthest_) + 1e-6;
    if (first_drift_ && is_off_beat && !has_other_rate) {
        log_.add(
            {FaultKind::drift, first_drift_->place,
             FrameRange{first_drift_->number, std::max(worst_.number, first_drift_->number) + 1},
             fmt::format("the frames keep the source's timestamps, and are not evenly spaced at {:.4g} fps",
                         wanted),
             1000 * worst_.lateness});
    } else if (first_drift_ && !is_off_beat) {
        log_.add(
            {FaultKind::drift, first_drift_->place,
             FrameRange{first_drift_->number, std::max(worst_.number, first_drift_->number) + 1},
             fmt::format(
                 "the timestamps drift from the source's; at worst, source frame {} is shown {:.0f} ms {}",
                 worst_.number, 1000 * std::abs(worst_.lateness), worst_.lateness > 0 ? "late" : "early"),
             1000 * worst_.lateness});
    }
}

} // namespace seedreel
