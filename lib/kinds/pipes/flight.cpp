#include "kinds/pipes/flight.hpp"

namespace seedreel::pipes {

FlightPath::FlightPath(Cell grid, std::int64_t seed) : middle_(to_vector(grid) * 0.5 - Vec3{0.5, 0.5, 0.5}) {
    const Vec3 size = to_vector(grid);
    reach_ = {0.28 * size.x, std::min(0.1 * (size.y - 1), 0.05 * std::min(size.x, size.z)), 0.28 * size.z};
    Random random = Random(static_cast<std::uint64_t>(seed)).fork(-1);
    start_ = random.unit();
    rise_phase_ = random.unit();
    sense_ = random.chance(0.5) ? 1 : -1;
    constexpr int chords = 64;
    for (int i = 0; i < chords; ++i) {
        length_ += seedreel::length(at((i + 1.0) / chords) - at(static_cast<double>(i) / chords));
    }
}

Vec3 FlightPath::at(double laps) const {
    const Vec2 around = direction(start_ + sense_ * laps);
    return middle_ +
           Vec3{reach_.x * around.x, reach_.y * direction(rise_phase_ + 2 * laps).y, reach_.z * around.y};
}

} // namespace seedreel::pipes
