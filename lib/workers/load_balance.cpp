#include "workers/load_balance.hpp"

#include "base/math.hpp"

namespace seedreel {

std::size_t workers_wanted(const Workload& work, FrameCosts costs, std::size_t present) {
    const auto frames = static_cast<double>(work.frames_left);
    const auto pixels = static_cast<double>(work.pixels);
    if (costs.drawing == 0) {
        // Until the first frame is drawn, another core is idle, so a second worker may as well start there.
        // A video's encoder will soon want that core.
        constexpr double enough_pixels = 8e6;
        const bool tries_two =
            work.cores > 1 && !work.encodes_video && frames > 1 && frames * pixels > enough_pixels;
        return tries_two ? 2 : present;
    }
    // An encoder does little for its first frames, while its look-ahead fills.
    constexpr double least_encoding_per_pixel = 8e-9;
    const double consuming =
        std::max(costs.consuming, work.encodes_video ? least_encoding_per_pixel * pixels : 1e-6);
    const double by_cores = work.cores * costs.drawing / (costs.drawing + consuming);
    const double by_consumer = work.consumer_cores * costs.drawing / consuming;
    // Loading Mesa and compiling the shaders takes about this long.
    constexpr double start_seconds = 0.3;
    const double worth_starting =
        std::max(frames * costs.drawing / start_seconds, static_cast<double>(present));
    // A worker is not added for a small part of a core.
    constexpr double slack = 0.15;
    return static_cast<std::size_t>(
        std::max(ceil_to_int(std::min({by_cores, by_consumer, worth_starting}) - slack), 1));
}

} // namespace seedreel
