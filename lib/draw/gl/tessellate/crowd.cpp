// Tessellates a crowd of ribbons from front to back, and leaves out the pieces that those in front cover.

#include "core/base/vector_code.hpp"
#include "core/image/image.hpp"
#include "draw/gl/tessellate/ribbons.hpp"
#include <utility>

namespace seedreel::gl {
namespace {

/// The half plane of the points for which `dot(normal, point)` is above `limit`.
struct HalfPlane {
    Vec2 normal;
    double limit = 0;
};

/// A tiny margin that decides whether a pixel centre exactly on an edge counts as inside.
constexpr double hair = 1e-4;

constexpr int rows_at_once = 16;

/// One span of pixels in each of several consecutive rows. `left` is the x of a span's first pixel, and
/// `right` is one past its last.
struct Spans {
    std::array<int, rows_at_once> left;
    std::array<int, rows_at_once> right;
};

/// Returns the spans of the pixels whose centres are inside all the sides by at least `margin`, for the first
/// `rows_at_once` rows of `pixels`.
SEEDREEL_VECTOR_CODE Spans spans_inside(Rect pixels, std::span<const HalfPlane> sides, double margin) {
    std::array<double, rows_at_once> left;
    std::array<double, rows_at_once> right;
    left.fill(pixels.left);
    right.fill(pixels.right);
    for (const HalfPlane& side : sides) {
        // `first` is the x at which the side crosses the centre line of the top row. It is negated if the
        // side's normal points left.
        const double per_x = 1 / std::max(std::abs(side.normal.x), 1e-9);
        const double first = (side.limit + margin - side.normal.y * (pixels.top + 0.5)) * per_x;
        const double slope = side.normal.y * per_x;
        const bool bounds_left = side.normal.x >= 0;
#pragma GCC unroll 1
        for (std::size_t row = 0; row < rows_at_once; ++row) {
            const double crossing = first - slope * static_cast<int>(row);
            left[row] = bounds_left && crossing > left[row] ? crossing : left[row];
            right[row] = !bounds_left && -crossing < right[row] ? -crossing : right[row];
        }
    }
    Spans spans;
    for (std::size_t row = 0; row < rows_at_once; ++row) {
        const bool is_empty = left[row] >= right[row];
        spans.left[row] = static_cast<int>(is_empty ? 0 : left[row] + 0.5);
        spans.right[row] = static_cast<int>(is_empty ? 0 : right[row] + 0.5);
    }
    return spans;
}

/// Calls `use(left, right, y)` with each row's span of the pixels whose centres are inside all the sides by
/// at least `margin`.
template <class Use>
void for_each_row(Rect pixels, std::span<const HalfPlane> sides, double margin, Use use) {
    for (; pixels.top < pixels.bottom; pixels.top += rows_at_once) {
        const Spans spans = spans_inside(pixels, sides, margin);
        for (std::size_t row = 0; std::cmp_less(row, std::min(pixels.height(), rows_at_once)); ++row) {
            use(spans.left[row], spans.right[row], pixels.top + static_cast<int>(row));
        }
    }
}

/// A mask with one bit for each pixel of the frame. It records the pixels that opaque ribbons already cover.
class PixelMask {
public:
    explicit PixelMask(Size size)
        : frame_(Rect::of(size)), words_(Rect::of({size.height + 1, size.width / 64 + 1})) {}

    /// Returns whether the mask is set for every pixel that `area` touches.
    [[nodiscard]] bool holds(Bounds area) {
        const Rect pixels = area.pixels_in(frame_);
        std::uint64_t missing = 0;
        each_word(pixels.left, pixels.right, pixels.top, [&](const std::uint64_t& top, std::uint64_t bits) {
            for (const std::uint64_t word : std::span(&top, static_cast<std::size_t>(pixels.height()))) {
                missing |= ~word & bits;
            }
        });
        return missing == 0;
    }

    /// Returns the first and the last pixel from `left` up to `right` in row `y` for which the mask is not
    /// set. If there is none, the first is the greater.
    [[nodiscard]] std::pair<int, int> gaps_in_row(int left, int right, int y) {
        std::pair gaps{right, left - 1};
        int word_left = left / 64 * 64;
        each_word(left, right, y, [&](std::uint64_t word, std::uint64_t bits) {
            if (const std::uint64_t missing = ~word & bits) {
                gaps = {std::min(gaps.first, word_left + std::countr_zero(missing)),
                        word_left + 63 - std::countl_zero(missing)};
            }
            word_left += 64;
        });
        return gaps;
    }

    void add_row(int left, int right, int y) {
        each_word(left, right, y, [](std::uint64_t& word, std::uint64_t bits) { word |= bits; });
    }

    [[nodiscard]] Rect frame() const { return frame_; }

private:
    template <class Use> void each_word(int left, int right, int y, Use use) {
        while (left < right) {
            const int count = std::min(right - left, 64 - left % 64);
            use(*words_.at(y, left / 64), UINT64_MAX >> (64 - count) << (left % 64));
            left += count;
        }
    }

    Rect frame_;
    /// The mask's bits, with 64 pixels of a row in each word. The image is transposed, so that the rows of a
    /// small area are adjacent in memory.
    ImageOf<std::uint64_t> words_;
};

using PieceCorners = std::array<Vec2, 4>;

Bounds bounds_of(const PieceCorners& at) {
    const auto [left, right] = std::minmax({at[0].x, at[1].x, at[2].x, at[3].x});
    const auto [top, bottom] = std::minmax({at[0].y, at[1].y, at[2].y, at[3].y});
    return {{left, top}, {right - left, bottom - top}};
}

/// Returns the four half planes that bound a piece. Returns nothing if the piece is not convex, and so is
/// drawn only in part, or if it is large enough to be clipped.
std::optional<std::array<HalfPlane, 4>> edges_of(const PieceCorners& corners) {
    std::array<HalfPlane, 4> edges;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const Vec2 edge = corners[(i + 1) % 4] - corners[i];
        if (cross(edge, corners[(i + 2) % 4] - corners[(i + 1) % 4]) >= 0 || dot(edge, edge) > 1e6) {
            return std::nullopt;
        }
        const Vec2 inward = perpendicular(edge) * -1;
        edges[i] = {inward, dot(inward, corners[i])};
    }
    return edges;
}

/// Adds to `mask` the pixels that strip.glsl covers fully for one piece of a ribbon. Those are the pixels
/// inside the polygon that are near enough to the piece's chord.
void add_opaque_middle(const Ribbon& ribbon, std::size_t index, const RibbonInputs& piece,
                       const PieceCorners& corners, const std::array<HalfPlane, 4>& edges, PixelMask& mask) {
    const CrossSection& a = ribbon.sections[index - 1];
    const CrossSection& b = ribbon.sections[index];
    double longest = 0;
    for (const Vec2 corner : corners) {
        longest = std::max(longest, dot(corner - a.centre, a.tangent) + dot(b.centre - corner, b.tangent));
    }

    // `unit` converts the shader's lengths to pixels.
    const double unit = 16384 / length(Vec2{static_cast<double>(piece.past_start.dx),
                                            static_cast<double>(piece.past_start.dy)});
    const double arc = longest / 4 * piece.curvature / 4096;
    const double soft_edge = (128.0 * 4096 / piece.length_to_pixel + 8) * unit;
    const double half_width = std::min(a.half_width, b.half_width) - soft_edge;
    const Vec2 across =
        Vec2{static_cast<double>(piece.beside_chord.dx), static_cast<double>(piece.beside_chord.dy)} *
        (unit / 16384);
    const HalfPlane first{across, dot(across, a.centre) - half_width - std::min(arc, 0.0)};
    const HalfPlane second{across * -1, -dot(across, a.centre) - half_width + std::max(arc, 0.0)};
    for_each_row(bounds_of(corners).pixels_in(mask.frame()),
                 std::array{edges[0], edges[1], edges[2], edges[3], first, second}, hair,
                 std::bind_front(&PixelMask::add_row, &mask));
}

/// Returns a convex piece without the ends that `mask` covers, or nothing if it covers the whole piece. Mesa
/// then shades fewer pixels.
std::optional<PieceCorners> uncovered_part(PieceCorners at, const std::array<HalfPlane, 4>& edges,
                                           PixelMask& mask) {
    // The piece is cut across its longer sides, which are made to run from corner 0 to 1 and from 3 to 2.
    if (dot(at[1] - at[0], at[1] - at[0]) < dot(at[3] - at[0], at[3] - at[0])) {
        at = {at[1], at[2], at[3], at[0]};
    }
    const Vec2 axis = at[1] - at[0] + at[2] - at[3];
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for_each_row(bounds_of(at).pixels_in(mask.frame()), edges, -hair, [&](int left, int right, int y) {
        if (const auto [first, last] = mask.gaps_in_row(left, right, y); first <= last) {
            for (const int x : {first, last}) {
                const double along = dot(axis, Vec2{x + 0.5, y + 0.5});
                low = std::min(low, along);
                high = std::max(high, along);
            }
        }
    });
    if (low > high) {
        return std::nullopt;
    }

    const PieceCorners whole = at;
    // A cut that crosses both longer sides replaces the two corners at one end.
    const auto cut = [&](double along, Vec2& on_first_side, Vec2& on_second_side) {
        const double first = (along - dot(axis, whole[0])) / dot(axis, whole[1] - whole[0]);
        const double second = (along - dot(axis, whole[3])) / dot(axis, whole[2] - whole[3]);
        if (along > std::max(dot(axis, whole[0]), dot(axis, whole[3])) &&
            along < std::min(dot(axis, whole[1]), dot(axis, whole[2]))) {
            on_first_side = mix(whole[0], whole[1], first);
            on_second_side = mix(whole[3], whole[2], second);
        }
    };
    // The cuts keep about a third of a pixel away from the centres of the uncovered pixels.
    const double margin = 0.3 * (std::abs(axis.x) + std::abs(axis.y));
    cut(low - margin, at[0], at[3]);
    cut(high + margin, at[1], at[2]);
    return at;
}

PieceCorners snapped_corners(PieceCorners corners) {
    std::ranges::transform(corners, corners.begin(), snapped);
    return corners;
}

/// Adds the pieces of a ribbon that `mask` does not hide, from the last piece to the first. The opaque middle
/// of each added piece goes into the mask.
void add_uncovered_pieces(Polygons& polygons, const Ribbon& ribbon, PixelMask& mask) {
    const RibbonCutter cutter(ribbon);
    SectionEnds rough = cutter.uncreased_ends(ribbon.sections.size() - 1);
    std::optional<SectionEnds> exact;
    for (std::size_t i = ribbon.sections.size() - 1; i > 0; --i) {
        const SectionEnds rough_end = std::exchange(rough, cutter.uncreased_ends(i - 1));
        const auto known_end = std::exchange(exact, std::nullopt);
        if (mask.holds(bounds_of(corners_between(rough, rough_end)))) {
            continue;
        }
        exact = cutter.ends(i - 1);
        const PieceCorners corners = corners_between(*exact, known_end ? *known_end : cutter.ends(i));
        const PieceCorners drawn = snapped_corners(corners);
        const auto edges = edges_of(drawn);
        const auto visible = edges ? uncovered_part(drawn, *edges, mask) : std::nullopt;
        if (edges && !visible) {
            continue;
        }
        const std::size_t earlier = polygons.all().size();
        const RibbonInputs piece = cutter.add_piece(polygons, i, corners);
        if (visible && polygons.all().size() > earlier) {
            polygons.trim_last(*visible);
        }
        if (edges && ribbon.style != Ribbon::Style::silk) {
            add_opaque_middle(ribbon, i, piece, drawn, *edges, mask);
        }
    }
}

} // namespace

void Polygons::trim_last(const std::array<Vec2, 4>& visible) {
    polygons_.back().is_trimmed = true;
    corners_.insert(corners_.end(), visible.begin(), visible.end());
}

bool Polygons::tessellate_crowd(const Shapes& shapes) {
    // This is the most polygons to keep. They take about 65 MB.
    constexpr std::size_t most = std::size_t{1} << 18U;
    reserve(most);
    PixelMask mask(region_.size());
    Shapes made;
    for (auto shape = shapes.rbegin(); shape != shapes.rend(); ++shape) {
        const auto* group = std::get_if<ShapeGroup>(&*shape);
        if (group == nullptr) {
            return false;
        }
        made.clear();
        group->make(made);
        for (auto each = made.rbegin(); each != made.rend(); ++each) {
            const auto* ribbon = std::get_if<Ribbon>(&*each);
            if (ribbon == nullptr || polygons_.size() > most) {
                return false;
            }
            if (!ribbon->sections.empty()) {
                add_uncovered_pieces(*this, *ribbon, mask);
            }
        }
    }
    std::reverse(polygons_.begin(), polygons_.end());
    return true;
}

} // namespace seedreel::gl
