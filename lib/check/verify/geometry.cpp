#include "check/verify/frame_faults.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// Describes a flip or rotation in words. The result is empty for an upright picture.
std::string flip_text(Orientation shown) {
    constexpr std::array names{"",
                               "flipped left to right",
                               "flipped top to bottom",
                               "upside down: rotated by 180 degrees, or flipped both ways",
                               "transposed: flipped about the diagonal from the top left",
                               "rotated 90 degrees anticlockwise",
                               "rotated 90 degrees clockwise",
                               "transposed: flipped about the diagonal from the top right"};
    return names[(shown.mirrors_x ? 1U : 0U) + (shown.mirrors_y ? 2U : 0U) + (shown.is_transposed ? 4U : 0U)];
}

struct FrameSide {
    const char* name;
    Vec2 outward;
};
constexpr std::array<FrameSide, 4> frame_sides{
    {{"left", {-1, 0}}, {"right", {1, 0}}, {"top", {0, -1}}, {"bottom", {0, 1}}}};

/// Returns whether the stamp's mark in one corner of the source's picture is visible. `corner` is -1 or 1
/// along each axis.
bool shows_corner_mark(const DecodedFrame& frame, const FoundStamp& stamp, Vec2 corner) {
    const Vec2 half = half_frame_in_cells(stamp.code.source.size);
    const auto level = [&](Vec2 inward) {
        const Vec2 point =
            stamp_middle + Vec2{corner.x * (half.x - inward.x), corner.y * (half.y - inward.y)};
        return bt709.to_yuv(color_around(frame, stamp.placement, point, 0.15)).x;
    };
    // The mark is small, so scaling and compression take away much of the contrast that the stamp has.
    const double least_contrast = stamp.contrast / 5;
    return level({0.5, 0.5}) - std::max(level({1.5, 0.5}), level({0.5, 1.5})) > least_contrast;
}

Rect shown_area(const VideoFrame& frame) {
    const Size size = frame.picture->size();
    return {frame.crop.left, frame.crop.top, size.width - frame.crop.right, size.height - frame.crop.bottom};
}

/// Returns a fault if the padding around the source's picture is not black.
std::optional<PictureFault> bars_fault(const VideoFrame& frame, const FoundStamp& stamp) {
    const Placement& placement = stamp.placement;
    const Rect shown =
        placement.turned(shown_area(frame)).within(placement.turned(Rect::of(frame.picture->size())));
    if (shown.empty()) {
        return std::nullopt;
    }
    // An encoder smears the picture's edge a little, and the tracks do not place it exactly.
    const Vec2 half = half_frame_in_cells(stamp.code.source.size);
    const Vec2 margin{(3 + 0.05 * half.x) / std::abs(placement.cell.x),
                      (3 + 0.05 * half.y) / std::abs(placement.cell.y)};
    const Rect content = placement.around(stamp_middle, half + margin, shown);
    for (Rect bar : {Rect{shown.left, shown.top, content.left, shown.bottom},
                     Rect{content.right, shown.top, shown.right, shown.bottom},
                     Rect{shown.left, shown.top, shown.right, content.top},
                     Rect{shown.left, content.bottom, shown.right, shown.bottom}}) {
        // It is enough to sample a strip through the bar's middle.
        bar = bar.within(
            bar.width() < bar.height()
                ? Rect{(bar.left + bar.right) / 2 - 4, bar.top, (bar.left + bar.right) / 2 + 4, bar.bottom}
                : Rect{bar.left, (bar.top + bar.bottom) / 2 - 4, bar.right, (bar.top + bar.bottom) / 2 + 4});
        const Vec3 color = bar.empty() ? Vec3{} : frame.picture->mean_color(placement.turned(bar));
        if (constexpr double blackish = 28; std::max({color.x, color.y, color.z}) > blackish) {
            return PictureFault{
                FaultKind::bars,
                fmt::format("padded with {} instead of black", color_text(nearest_color(color))), false};
        }
    }
    return std::nullopt;
}

/// Returns a fault if the picture is cropped or its corners are covered. The stamp says how large the source
/// was, and so where its edges should be.
std::optional<PictureFault> crop_fault(const VideoFrame& frame, const FoundStamp& stamp) {
    const DecodedFrame& picture = *frame.picture;
    const Placement& placement = stamp.placement;
    const Rect shown = placement.turned(shown_area(frame));
    const Vec2 start{static_cast<double>(shown.left), static_cast<double>(shown.top)};
    const Vec2 size = to_vector(shown.size());
    const Vec2 half = half_frame_in_cells(stamp.code.source.size);
    Words cut;
    Words hidden;
    double deepest = 0;
    for (const FrameSide& side : frame_sides) {
        const Vec2 axis{std::abs(side.outward.x), std::abs(side.outward.y)};
        const double edge = dot(placement.at(stamp_middle + side.outward * dot(half, axis)) - start, axis);
        const double cell = dot(placement.cell, axis);
        const double beyond = cell * dot(side.outward, axis) < 0 ? -edge : edge - dot(size, axis);
        // The further an edge is from the tracks, the less exactly they place it.
        if (const double tolerance = 0.5 + 0.05 * dot(half, axis); beyond > tolerance) {
            cut.push_back(
                fmt::format("{:.1f}% at the {}", 50 * beyond / std::abs(cell) / dot(half, axis), side.name));
            deepest = std::max(deepest, beyond / tolerance);
        } else if (!shows_corner_mark(picture, stamp, side.outward + perpendicular(axis)) &&
                   !shows_corner_mark(picture, stamp, side.outward - perpendicular(axis))) {
            hidden.emplace_back(side.name);
        }
    }
    if (!cut.empty()) {
        return PictureFault{FaultKind::cropped, "cropped by " + joined(cut, " and "), deepest > 3};
    }
    return hidden.empty()
               ? std::nullopt
               : std::optional(PictureFault{
                     FaultKind::cropped,
                     "cropped and padded again, or covered, at the " +
                         (hidden.size() == frame_sides.size() ? "corners" : joined(hidden, " and ")),
                     false, covered_corners});
}

} // namespace

std::vector<PictureFault> geometry_faults(const VideoFrame& frame, const FoundStamp& stamp) {
    const Placement& placement = stamp.placement;
    std::vector<PictureFault> faults;
    if (const std::string flip = flip_text(placement.orientation().then(frame.display)); !flip.empty()) {
        faults.push_back({FaultKind::flipped, flip, true, flip});
    } else if (constexpr double half_a_degree = 0.0087; std::abs(frame.tilt) > half_a_degree) {
        faults.push_back({FaultKind::flipped, "rotated by an angle that is not a multiple of 90 degrees"});
    }
    if (const auto bars = bars_fault(frame, stamp)) {
        faults.push_back(*bars);
    }
    if (const auto crop = crop_fault(frame, stamp)) {
        faults.push_back(*crop);
    }
    const double stretch = std::abs(placement.cell.x / placement.cell.y) *
                           (placement.is_transposed ? 1 / frame.pixel_aspect : frame.pixel_aspect);
    // Rounding a side to an even number of pixels stretches a small picture a little.
    const Vec2 half = half_frame_in_cells(stamp.code.source.size);
    const double tolerance =
        0.005 + 1.25 / std::min(std::abs(half.x * placement.cell.x), std::abs(half.y * placement.cell.y));
    if (const double excess = std::max(stretch, 1 / stretch) - 1; excess > tolerance) {
        faults.push_back(
            {FaultKind::stretched,
             fmt::format("stretched, {:.1f}% too {}", 100 * excess, stretch > 1 ? "wide" : "tall"),
             excess > 3 * tolerance});
    }
    return faults;
}

} // namespace seedreel
