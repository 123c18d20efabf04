#include "kinds/pipes/rounds.hpp"

#include "core/base/hash.hpp"
#include "core/system/interrupt.hpp"

namespace seedreel::pipes {

std::span<const Claim> Round::during(std::int64_t first, std::int64_t end) const {
    const auto done_before = [this](std::int64_t step) {
        return step <= 0 ? 0 : step_ends[static_cast<std::size_t>(std::min(step, steps()) - 1)];
    };
    return std::span(claims).first(done_before(end)).subspan(done_before(first));
}

Round grow_round(const Options& options, Grid& grid, Random random, std::int64_t most_steps) {
    Round round;
    const auto next_cell = [&](const std::vector<Cell>& pipe) {
        const Cell before = pipe[pipe.size() > 1 ? pipe.size() - 2 : 0];
        return std::ssize(pipe) < options.max_length
                   ? grid.next_cell(
                         before, pipe.back(), random, [](Cell) { return true; })
                   : std::nullopt;
    };
    std::vector<std::optional<std::size_t>> growing(static_cast<std::size_t>(options.concurrent));
    while (round.steps() < most_steps) {
        const std::size_t before = round.claims.size();
        for (std::optional<std::size_t>& pipe : growing) {
            std::optional<Cell> cell = pipe ? next_cell(round.pipes[*pipe]) : std::nullopt;
            if (!cell && std::ssize(round.pipes) < options.pipes_per_round &&
                std::ssize(round.claims) < grid.capacity()) {
                pipe = round.pipes.size();
                round.pipes.emplace_back();
                // Even filling a whole grid this way takes only about ln(cells) tries a cell.
                while (!cell || !grid.is_free(*cell)) {
                    cell = grid.random_cell(random);
                }
            }
            if (!cell || !pipe) {
                pipe.reset();
                continue;
            }
            round.claims.push_back(
                {static_cast<int>(*pipe), static_cast<int>(round.pipes[*pipe].size()), *cell});
            round.pipes[*pipe].push_back(*cell);
            grid.set_taken(*cell, true);
        }
        if (round.claims.size() == before) {
            break;
        }
        round.step_ends.push_back(round.claims.size());
    }
    for (const Claim& claim : round.claims) {
        grid.set_taken(claim.cell, false);
    }
    return round;
}

Rounds::Rounds(const Options& options, const Settings& settings)
    : options_(options), grid_(options, settings), random_(static_cast<std::uint64_t>(settings.seed)),
      speed_(settings.animation, "pipes.speed", options.speed), round_time_(options.round_time),
      pause_(clock_at(options.pause())), transition_(clock_at(options.pause() - options.hold)),
      loop_end_(settings.loop ? clock_at(settings.duration) : 0) {
    if (round_time_ && settings.loop) {
        // A time in stretched beats may have been rounded to the microsecond.
        round_time_ = settings.duration / (settings.duration / *round_time_).round();
    }
}

double Rounds::clock_at(const Fraction& time) const {
    return speed_.track() != nullptr ? time.real() : speed_.distance(time);
}

double Rounds::steps_in(double start, double span) const {
    const Track* track = speed_.track();
    return track != nullptr ? std::max(track->integral(start + span) - track->integral(start), 0.0) : span;
}

double Rounds::span_of(double start, double steps) const {
    const Track* track = speed_.track();
    return track != nullptr ? track->time_of_integral(track->integral(start) + steps) - start : steps;
}

Random Rounds::stream(Stream use) const { return random_.fork(number_).fork(static_cast<int>(use)); }

void Rounds::grow_to_fit() {
    const std::int64_t steps = floor_to_long(steps_in(start_, std::max(end_ - start_ - pause_, 0.0)));
    round_ = grow_round(options_, grid_, stream(Stream::growth), std::max<std::int64_t>(steps, 1));
}

void Rounds::begin_natural(std::int64_t number, double start) {
    number_ = number;
    start_ = start;
    round_ = grow_round(options_, grid_, stream(Stream::growth), INT64_MAX);
    const double natural = span_of(start, static_cast<double>(round_.steps())) + pause_;
    end_ = start + natural;

    const double left = loop_end_ - start;
    const double shortest = pause_ + span_of(start, 2);
    if (loop_end_ == 0 || left - natural >= std::max(natural / 2, shortest)) {
        return;
    }
    // The loop must end as a transition does. Where this round would leave too little for another,
    // the two share the time that is left; where it would run over, its pipes end early.
    end_ = left > natural && left / 2 >= shortest ? start + left / 2 : loop_end_;
    grow_to_fit();
}

void Rounds::seek(const Fraction& time) {
    now_ = clock_at(time);
    if (round_time_) {
        if (const std::int64_t number = (time / *round_time_).floor(); number != number_) {
            number_ = number;
            start_ = clock_at(*round_time_ * number);
            end_ = clock_at(*round_time_ * (number + 1));
            grow_to_fit();
        }
        now_ = std::max(now_, start_);
        return;
    }
    if (number_ < 0 || now_ < start_) {
        begin_natural(0, 0);
    }
    while (now_ >= end_ && end_ != loop_end_) {
        throw_if_interrupted();
        begin_natural(number_ + 1, end_);
    }
}

double Rounds::elapsed() const {
    if (options_.transition != Transition::retract || cleared() == 0) {
        return steps_in(start_, now_ - start_);
    }
    // Pipes retract by running time backwards, from the moment when the last ornament had finished swelling.
    const double fastest = speed_.greatest();
    const double at_rest = static_cast<double>(round_.steps()) + 1 + swelling_steps(fastest);
    return std::min(steps_in(start_, end_ - transition_ - start_), at_rest) * (1 - cleared());
}

double Rounds::cleared() const { return transition_ > 0 ? saturate(1 - (end_ - now_) / transition_) : 0; }

std::vector<Piece> Rounds::taken_in(std::int64_t step) const {
    std::vector<Piece> pieces;
    for (const Claim& claim : round_.during(step, step + 1)) {
        const std::vector<Cell>& cells = round_.pipes[static_cast<std::size_t>(claim.pipe)];
        const auto index = static_cast<std::size_t>(claim.index);
        const Vec3 centre = to_vector(claim.cell);
        pieces.push_back({claim.pipe, claim.index, claim.cell,
                          index > 0 ? centre - to_vector(cells[index - 1]) : Vec3{},
                          index + 1 < cells.size() ? to_vector(cells[index + 1]) - centre : Vec3{}});
    }
    return pieces;
}

std::uint64_t Rounds::hash() const {
    const std::array moment{static_cast<double>(number_), elapsed(), cleared()};
    return hash_items(round_.during(0, floor_to_long(elapsed()) + 1),
                      hash_items(grid_.size(), hash_items(moment)));
}

} // namespace seedreel::pipes
