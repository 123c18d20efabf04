#include "kinds/pipes/schedule.hpp"

#include "system/interrupt.hpp"

namespace seedreel::pipes {

Schedule::Schedule(const Options& options, const Settings& settings)
    : grower_(options, options.grid_for(settings)), random_(static_cast<std::uint64_t>(settings.seed)),
      speed_(options.speed), pause_(options.pause().times(speed_)),
      transition_((options.pause() - options.hold).times(speed_)),
      loop_end_(settings.loop ? settings.duration.times(speed_) : 0) {
    begin(0, 0);
}

Random Schedule::stream(Stream use) const { return random_.fork(number_).fork(static_cast<int>(use)); }

void Schedule::begin(std::int64_t number, double start) {
    number_ = number;
    start_ = start;
    round_ = grower_.grow(stream(Stream::growth), INT64_MAX);
    const double natural = static_cast<double>(round_.steps()) + pause_;
    end_ = start + natural;
    const double left = loop_end_ - start;
    const double shortest = pause_ + 2;
    if (loop_end_ == 0 || left - natural >= std::max(natural / 2, shortest)) {
        return;
    }
    // The loop must end as a transition does. Where this round would leave too little for another,
    // the two share the time that is left; where it would run over, its pipes end early.
    end_ = left > natural && left / 2 >= shortest ? start + left / 2 : loop_end_;
    round_ =
        grower_.grow(stream(Stream::growth), std::max<std::int64_t>(floor_to_long(end_ - start - pause_), 1));
}

void Schedule::seek(const Fraction& time) {
    now_ = time.times(speed_);
    if (now_ < start_) {
        begin(0, 0);
    }
    while (now_ >= end_ && end_ != loop_end_) {
        throw_if_interrupted();
        begin(number_ + 1, end_);
    }
}

double Schedule::cleared() const { return transition_ > 0 ? saturate(1 - (end_ - now_) / transition_) : 0; }

} // namespace seedreel::pipes
