#pragma once

#include "kinds/pipes/round.hpp"

namespace seedreel::pipes {

/// A round's random streams, one for each use, so that a change of look moves no pipe.
enum class Stream : std::uint8_t { growth, colors, details, camera, dissolve };

/// Which round is on at a time, and how far it has come. Time here is counted in steps of growth.
class Schedule {
public:
    Schedule(const Options& options, const Settings& settings);

    void seek(const Fraction& time);

    [[nodiscard]] std::int64_t number() const { return number_; }
    [[nodiscard]] const Round& round() const { return round_; }
    /// Since the round began. A pipe takes a cell as a step begins, and its tip crosses it during the step.
    [[nodiscard]] double elapsed() const { return now_ - start_; }
    /// How far the transition has come, 0 to 1.
    [[nodiscard]] double cleared() const;
    [[nodiscard]] Random stream(Stream use) const;

private:
    void begin(std::int64_t number, double start);

    Grower grower_;
    Random random_;
    double speed_;
    double pause_;
    double transition_;
    /// 0 unless the scene loops.
    double loop_end_;
    std::int64_t number_ = 0;
    Round round_;
    double start_ = 0;
    double end_ = 0;
    double now_ = 0;
};

} // namespace seedreel::pipes
