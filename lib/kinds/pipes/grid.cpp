#include "kinds/pipes/grid.hpp"

#include "kinds/pipes/flight.hpp"
#include "kinds/pipes/mask.hpp"

namespace seedreel::pipes {

Grid::Grid(const Options& options, const Settings& settings)
    : size_(options.grid_for(settings)), straight_weight_(options.straight_weight),
      taken_(offset({0, 0, size_[2]})), capacity_(std::ssize(taken_)) {
    if (options.camera == CameraMode::fly) {
        const FlightPath path(size_, settings.seed);
        const int points = ceil_to_int(8 * path.length());
        for (int i = 0; i < points; ++i) {
            block_around(path.at(static_cast<double>(i) / points), options.corridor);
        }
    }
    if (!options.avoid.empty() || !options.fill.empty()) {
        const LayerMask mask(options, settings);
        for (int index = 0; index < std::ssize(taken_); ++index) {
            if (const Cell cell{index % size_[0], index / size_[0] % size_[1], index / size_[0] / size_[1]};
                !mask.allows(cell)) {
                block(cell);
            }
        }
    }
}

void Grid::block(Cell cell) {
    set_taken(cell, true);
    --capacity_;
}

void Grid::block_around(Vec3 point, double radius) {
    for (int z = ceil_to_int(point.z - radius); z <= point.z + radius; ++z) {
        for (int y = ceil_to_int(point.y - radius); y <= point.y + radius; ++y) {
            for (int x = ceil_to_int(point.x - radius); x <= point.x + radius; ++x) {
                if (const Cell cell{x, y, z}; is_free(cell) && length(to_vector(cell) - point) < radius) {
                    block(cell);
                }
            }
        }
    }
}

std::size_t Grid::offset(Cell cell) const {
    const int index = (cell[2] * size_[1] + cell[1]) * size_[0] + cell[0];
    return static_cast<std::size_t>(index);
}

bool Grid::is_free(Cell cell) const {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (cell[axis] < 0 || cell[axis] >= size_[axis]) {
            return false;
        }
    }
    return !taken_[offset(cell)];
}

} // namespace seedreel::pipes
