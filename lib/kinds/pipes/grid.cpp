#include "kinds/pipes/grid.hpp"

#include "core/image/image.hpp"
#include "draw/geometry/camera.hpp"
#include "kinds/pipes/camera_rig.hpp"
#include "kinds/pipes/options.hpp"
#include "kinds/pipes/section.hpp"
#include "post/layers/layout.hpp"
#include "post/layers/painter.hpp"

#include <set>

namespace seedreel::pipes {

namespace {

/// Decides which cells the keys `avoid` and `fill` leave to the pipes. It projects each cell through the
/// camera onto the named layers, as the scene gives them before any animation. The layers are painted at one
/// fixed size for each aspect ratio, so that a preview has the same pipes.
class LayerMask {
public:
    /// The layers must exist and be loaded, and the camera must be fixed.
    LayerMask(const Options& options, const Settings& settings);

    [[nodiscard]] bool allows(Cell cell) const;

private:
    /// A layer's alpha as a summed-area table. It is empty if the key names no layer.
    class Coverage {
    public:
        Coverage(const std::string& name, const Settings& settings, Size size, bool as_block);

        [[nodiscard]] bool is_empty() const { return sums_.area().empty(); }
        /// Returns the fraction of a square that the layer covers. The square extends `reach` pixels to each
        /// side of `centre`.
        [[nodiscard]] double around(Vec2 centre, double reach) const;

    private:
        ImageOf<int> sums_;
    };

    Size size_;
    Camera camera_;
    /// How far a cell's centre must stay from an avoided layer, in cells.
    double clearance_;
    std::vector<Coverage> avoided_;
    Coverage filled_;
};

Size mask_size(const Settings& settings) {
    const Vec2 view = settings.half_view();
    const double unit = std::min(720.0, 4096 / std::max(view.x, view.y));
    return {std::max(round_to_int(view.x * unit), 1), std::max(round_to_int(view.y * unit), 1)};
}

LayerMask::Coverage::Coverage(const std::string& name, const Settings& settings, Size size, bool as_block) {
    const auto entry = std::ranges::find(settings.layers, name, &Layers::value_type::first);
    if (entry == settings.layers.end()) {
        return;
    }
    Layer layer = placed_at_rest(settings.layers, name, size, settings.size);
    layer.reveal = 1;
    const Sprite sprite = LayerPainter(layer, size, settings.size)
                              .paint_body(layer, content_at(layer, {0}), std::nullopt, Rect::of(size));
    const Rect ink = sprite.area();
    // A title is hard to read with pipes between its words and lines.
    const bool is_solid = as_block && layer.has_letters();
    sums_ = ImageOf<int>(Rect{0, 0, size.width + 1, size.height + 1});
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0, row = 0; x < size.width; ++x) {
            if (!ink.within({x, y, x + 1, y + 1}).empty()) {
                row += is_solid || sprite.at(x, y)->a >= (as_block ? 32 : 128) ? 1 : 0;
            }
            *sums_.at(x + 1, y + 1) = *sums_.at(x + 1, y) + row;
        }
    }
}

double LayerMask::Coverage::around(Vec2 centre, double reach) const {
    const Bounds square{centre - Vec2{reach, reach}, {2 * reach, 2 * reach}};
    const Rect area = square.pixels_in({0, 0, sums_.area().right - 1, sums_.area().bottom - 1});
    const int covered = *sums_.at(area.right, area.bottom) - *sums_.at(area.left, area.bottom) -
                        *sums_.at(area.right, area.top) + *sums_.at(area.left, area.top);
    return area.empty() ? 0 : covered / static_cast<double>(area.size().area());
}

LayerMask::LayerMask(const Options& options, const Settings& settings)
    : size_(mask_size(settings)), camera_(CameraRig(options, settings).viewpoint(0, Random(0), size_).camera),
      clearance_(0.2 + std::max(0.5, (options.fittings > 0 ? fitting_reach : 1) * options.radius)),
      filled_(options.fill, settings, size_, false) {
    for (const std::string& name : std::set(options.avoid.begin(), options.avoid.end())) {
        avoided_.emplace_back(name, settings, size_, true);
    }
}

bool LayerMask::allows(Cell cell) const {
    const double depth = camera_.depth_of(to_vector(cell));
    if (depth < 1) {
        // A pipe this near to the eye could cover any part of the image.
        return depth < -1 && filled_.is_empty();
    }
    const Vec3 seen = camera_.project(to_vector(cell));
    const double cell_pixels = camera_.focal_length / depth;
    const auto is_near = [&](const Coverage& layer) {
        return layer.around({seen.x, seen.y}, clearance_ * cell_pixels) > 0;
    };
    return std::ranges::none_of(avoided_, is_near) &&
           (filled_.is_empty() || filled_.around({seen.x, seen.y}, 0.3 * cell_pixels) > 0.75);
}

} // namespace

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
