#include "kinds/pipes/mask.hpp"

#include "kinds/pipes/camera_rig.hpp"
#include "kinds/pipes/fittings.hpp"
#include "layers/painter.hpp"
#include <set>

namespace seedreel::pipes {
namespace {

Size mask_size(const Settings& settings) {
    const Vec2 view = settings.half_view();
    const double unit = std::min(720.0, 4096 / std::max(view.x, view.y));
    return {std::max(round_to_int(view.x * unit), 1), std::max(round_to_int(view.y * unit), 1)};
}

} // namespace

LayerMask::Coverage::Coverage(const std::string& name, const Settings& settings, Size size, bool as_block) {
    const auto entry = std::ranges::find(settings.layers, name, &Layers::value_type::first);
    if (entry == settings.layers.end()) {
        return;
    }
    Layer layer = entry->second;
    layer.reveal = 1;
    const Sprite sprite = LayerPainter(layer, size, settings.size)
                              .paint_body(layer, content_at(layer, {0}), std::nullopt, Rect::of(size));
    const Rect ink = sprite.area();
    // A title is hard to read with pipes between its words and lines.
    const bool is_solid = as_block && layer.has_letters();
    sums_ = Raster<int>({0, 0, size.width + 1, size.height + 1});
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
        // So near the eye, a pipe could cover anything.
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

} // namespace seedreel::pipes
