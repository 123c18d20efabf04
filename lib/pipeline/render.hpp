#pragma once

#include "gl/mesa.hpp"
#include "pipeline/plan.hpp"

#include <atomic>

namespace seedreel {

/// Counts that another thread may watch.
struct Tally {
    /// Frames to draw, once that is known; how many are drawn; and how many were kept from earlier runs.
    std::atomic<std::int64_t> total = 0;
    std::atomic<std::int64_t> drawn = 0;
    std::atomic<std::int64_t> kept = 0;
};

/// Carries out a plan: its outputs, then its contact sheet and manifest.
void render(const Plan& plan, const Mesa& mesa, Tally& tally, Diagnostics& warnings);

/// How many seeds or segments the plan works on at once.
int worker_count(const Plan& plan);

} // namespace seedreel
