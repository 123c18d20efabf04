#pragma once

#include "pipeline/render.hpp"

#include <chrono>
#include <condition_variable>
#include <thread>

namespace seedreel::app {

/// In the order of `--progress`.
enum class ProgressStyle : std::uint8_t { automatic, plain, json, none };

/// Shows a tally on standard error for as long as it lives: a bar on a terminal, else a line now and then.
class Progress {
public:
    Progress(ProgressStyle style, const Tally& tally);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

private:
    void show() const;

    ProgressStyle style_;
    const Tally& tally_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::jthread thread_;
};

} // namespace seedreel::app
