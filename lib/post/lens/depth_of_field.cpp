#include "post/lens/depth_of_field.hpp"

#include "core/image/srgb.hpp"

#include <numbers>
#include <numeric>

namespace seedreel {
namespace {

constexpr int texel_margin = widest_reach + run_length;
constexpr Size blur_block{run_length, 8};

/// Converts a rectangle of texels to the range of columns and rows of the blocks that cover it.
Rect blocks_of(Rect texels) {
    return {texels.left / blur_block.width, texels.top / blur_block.height,
            (texels.right + blur_block.width - 1) / blur_block.width,
            (texels.bottom + blur_block.height - 1) / blur_block.height};
}

/// Returns the element that a table of blocks has for the block whose texels are `block`.
template <class Table> auto& entry_for(Rect block, Table& table) {
    return *table.at(blocks_of(block).left, blocks_of(block).top);
}

/// Returns the distance between the nearest texels of two areas.
float gap_between(Rect a, Rect b) {
    const int across = std::max({a.left - b.right + 1, b.left - a.right + 1, 0});
    const int down = std::max({a.top - b.bottom + 1, b.top - a.bottom + 1, 0});
    return std::sqrt(static_cast<float>(across * across + down * down));
}

/// A set of blocks of texels in the reduced image.
class BlockSet {
public:
    explicit BlockSet(Rect texels) : texels_(texels), marks_(blocks_of(texels)) {}

    void add(Rect texels) {
        const Rect blocks = blocks_of(texels.within(texels_));
        for (int y = blocks.top; y < blocks.bottom; ++y) {
            std::fill(marks_.at(blocks.left, y), marks_.at(blocks.right, y), 1);
        }
    }

    [[nodiscard]] std::vector<Rect> members() const {
        std::vector<Rect> all = divided(texels_, blur_block);
        std::erase_if(all, [this](Rect block) { return entry_for(block, marks_) == 0; });
        return all;
    }

private:
    Rect texels_;
    ImageOf<std::uint8_t> marks_;
};

/// Adds a little of each texel to its eight neighbours. A texel that is in focus has so little weight that it
/// takes its blurred neighbours' colour.
SEEDREEL_VECTOR_CODE void lend_to_neighbours(const ImageOf<float>& plane, Rect area, ImageOf<float>& result) {
    constexpr float share = 0.02F;
    const auto width = static_cast<std::size_t>(area.width());
    std::array<float, run_length + 4> columns;
    for (int y = area.top; y < area.bottom; ++y) {
        const float* above = plane.at(area.left - 1, y - 1);
        const float* row = plane.at(area.left - 1, y);
        const float* below = plane.at(area.left - 1, y + 1);
        for (std::size_t x = 0; x < width + 2; ++x) {
            columns[x] = above[x] + row[x] + below[x];
        }
        float* __restrict results = result.at(area.left, y);
        for (std::size_t x = 0; x < width; ++x) {
            results[x] = row[x + 1] + share * (columns[x] + columns[x + 1] + columns[x + 2]);
        }
    }
}

template <class Pixel> using BlurredRows = std::array<Enlarger::Row, blurred_planes<Pixel>>;

/// Mixes a row of full-size pixels with the enlarged blur. The sharper a pixel is, the more of its original
/// colour it keeps. `row` is the pixels' place in the image.
template <class Pixel>
SEEDREEL_INLINE void blend_row(BlurredRows<Pixel> rows, CircleScale scale,
                               const InverseDepth* __restrict inverse_depth, Rect row,
                               const Pixel* __restrict pixels, Pixel* __restrict results) {
    for (int x = 0; x < row.width(); ++x) {
        const auto i = static_cast<std::size_t>(x);
        const float share = 1 / rows[weight_plane][i];
        const float softness = smoothstep(
            greatest(1.15F * std::abs(scale(inverse_depth[i].value)) - 0.05F, 4 * rows[veil_plane][i]));
        LinearRgba original = light_in(pixels[i]);
        if constexpr (std::is_same_v<Pixel, LinearRgba>) {
            // The blurred foreground's light is added even to a sharp pixel, because a highlight shows
            // however little of the pixel it covers.
            original.color = original.color * (1 - rows[veil_plane][i]) +
                             Float3{rows[first_front_plane][i], rows[first_front_plane + 1][i],
                                    rows[first_front_plane + 2][i]};
        }
        const Float3 blurred = Float3{rows[red_plane][i], rows[green_plane][i], rows[blue_plane][i]} * share;
        store_light({mix(original.color, blurred, softness),
                     mix(original.alpha, rows[alpha_plane][i] * share, softness)},
                    dither_at(row.left + x, row.top), results[i]);
    }
}

SEEDREEL_VECTOR_CODE void blend_in(BlurredRows<Color> rows, CircleScale scale,
                                   const InverseDepth* __restrict inverse_depth, Rect row,
                                   const Color* __restrict pixels, Color* __restrict results) {
    blend_row<Color>(rows, scale, inverse_depth, row, pixels, results);
}

SEEDREEL_VECTOR_CODE void blend_in(BlurredRows<LinearRgba> rows, CircleScale scale,
                                   const InverseDepth* __restrict inverse_depth, Rect row,
                                   const LinearRgba* __restrict pixels, LinearRgba* __restrict results) {
    blend_row<LinearRgba>(rows, scale, inverse_depth, row, pixels, results);
}

/// Computes the circle of confusion of each texel in a block, from the texel's pixel that is nearest to the
/// camera. Returns the range of their radii.
SEEDREEL_VECTOR_CODE CircleRange reduce_circles(ImageSpan<const InverseDepth> inverse_depth, int factor,
                                                CircleScale scale, Rect block, SharpTexels& sharp) {
    const Rect pixels =
        Rect{block.left * factor, block.top * factor, block.right * factor, block.bottom * factor}.within(
            Rect::of(inverse_depth.size()));
    std::vector<float> nearest(Size{block.width(), factor}.area());
    std::array<float, run_length> lows;
    std::array<float, run_length> highs;
    lows.fill(scale.largest_behind);
    highs.fill(-scale.largest);
    for (int y = block.top; y < block.bottom; ++y) {
        std::ranges::fill(nearest, 0.0F);
        for (int row = y * factor; row < std::min((y + 1) * factor, pixels.bottom); ++row) {
            std::transform(inverse_depth.at(pixels.left, row), inverse_depth.at(pixels.right, row),
                           nearest.begin(), nearest.begin(),
                           [](InverseDepth a, float b) { return greatest(a.value, b); });
        }
        float* __restrict circles = sharp.circles.at(block.left, y);
        float* __restrict densities = sharp.densities.at(block.left, y);
        for (int x = 0; x < block.width(); ++x) {
            const auto first = nearest.begin() + std::ptrdiff_t{x} * factor;
            circles[x] = std::accumulate(first + 1, first + factor, *first,
                                         [](float a, float b) { return greatest(a, b); });
        }
        for (std::size_t x = 0; x < static_cast<std::size_t>(block.width()); ++x) {
            circles[x] = scale(circles[x]);
            const float radius = std::abs(circles[x]);
            densities[x] = 1 / (1 + std::numbers::pi_v<float> * radius * (radius + 1));
            lows[x] = least(lows[x], circles[x]);
            highs[x] = greatest(highs[x], circles[x]);
        }
    }
    return {std::ranges::min(lows), std::ranges::max(highs)};
}

} // namespace

template <class Pixel>
Plate<Pixel> DepthOfField<Pixel>::operator()(const Plate<Pixel>& picture,
                                             const std::optional<Plate<InverseDepth>>& inverse_depth,
                                             double aperture, double focus, double plain_beyond) {
    if (aperture <= 0 || !inverse_depth) {
        scale_.reset();
        return output_.bypassed(picture);
    }
    const Size size = picture.size();
    if (texels_.empty()) {
        allocate(size);
    }
    // A disc's soft edge adds half a texel to its radius.
    const double side = static_cast<double>(size.short_side()) / factor_;
    const double largest =
        std::is_same_v<Pixel, LinearRgba> ? std::max(0.03 * side - 0.5, 0.015 * side) : 0.017 * side;
    const double behind = std::is_same_v<Pixel, LinearRgba>
                              ? std::clamp(aperture * side * (1 - focus * plain_beyond), 0.0, largest)
                              : largest;
    const CircleScale scale{static_cast<float>(aperture * side), static_cast<float>(focus),
                            static_cast<float>(largest), static_cast<float>(behind)};
    const bool is_all_new = std::exchange(scale_, scale) != scale;
    const DirtyRegion dirty = is_all_new ? whole(size) : joined(size, picture.dirty, inverse_depth->dirty);
    return output_.repainted(
        scale, size, joined(size, dirty, blur(dirty, picture.image, inverse_depth->image, is_all_new)),
        [&](Rect area, ImageSpan<Pixel> result) {
            enlarge(area, picture.image, inverse_depth->image, result);
        });
}

template <class Pixel> void DepthOfField<Pixel>::allocate(Size frame) {
    // The rim of a bright disc needs finer texels than a plain blur does.
    factor_ = std::is_same_v<Pixel, LinearRgba> ? ceil_to_int(frame.short_side() / 540.0)
                                                : std::max(round_to_int(frame.short_side() / 360.0), 1);
    sharp_.circles = sharp_.densities = reduced_plane(frame, factor_, texel_margin);
    sharp_.light.fill(sharp_.circles);
    blurred_.fill(sharp_.circles);
    smoothed_.fill(reduced_plane(frame, factor_, 1));
    texels_ = sharp_.circles.area().grown(-texel_margin);
    circles_ = ImageOf<CircleRange>(blocks_of(texels_));
}

template <class Pixel>
Rect DepthOfField<Pixel>::reduce_block(Rect block, ImageSpan<const Pixel> image,
                                       ImageSpan<const InverseDepth> inverse_depth) {
    // Many texels in a dirty region come out unchanged, so the block is saved first and compared afterwards.
    using Row = std::array<std::array<float, run_length>, 5>;
    const auto row_at = [&](int y) {
        Row row;
        for (std::size_t plane = 0; plane < row.size(); ++plane) {
            std::copy_n(
                (plane < sharp_.light.size() ? sharp_.light[plane] : sharp_.circles).at(block.left, y),
                run_length, row[plane].begin());
        }
        return row;
    };
    std::array<Row, std::size_t{blur_block.height}> before;
    for (int y = block.top; y < block.bottom; ++y) {
        before[static_cast<std::size_t>(y - block.top)] = row_at(y);
    }
    reduce(image, factor_, std::is_same_v<Pixel, LinearRgba> ? Emphasis::none : Emphasis::expanded, block,
           sharp_.light);
    entry_for(block, circles_) = reduce_circles(inverse_depth, factor_, *scale_, block, sharp_);
    Rect changed;
    for (int y = block.top; y < block.bottom; ++y) {
        const Row now = row_at(y);
        const Row& old = before[static_cast<std::size_t>(y - block.top)];
        for (int x = 0; x < run_length; ++x) {
            const auto differs = [i = static_cast<std::size_t>(x)](const auto& a, const auto& b) {
                return a[i] != b[i];
            };
            if (std::inner_product(now.begin(), now.end(), old.begin(), false, std::bit_or(), differs)) {
                changed = changed.joined(Rect::of({1, 1}).moved(block.left + x, y));
            }
        }
    }
    return changed;
}

template <class Pixel> std::vector<Rect> DepthOfField<Pixel>::blocks_near(Rect area) const {
    const Rect blocks = blocks_of(area.grown(ceil_to_int(scale_->largest) + 1).within(texels_));
    return divided({blocks.left * blur_block.width, blocks.top * blur_block.height,
                    blocks.right * blur_block.width, blocks.bottom * blur_block.height},
                   blur_block);
}

template <class Pixel>
std::vector<Rect> DepthOfField<Pixel>::blur(const DirtyRegion& dirty, ImageSpan<const Pixel> image,
                                            ImageSpan<const InverseDepth> inverse_depth, bool is_all_new) {
    BlockSet dirty_blocks(texels_);
    for (const Rect area : dirty) {
        dirty_blocks.add({area.left / factor_, area.top / factor_, (area.right + factor_ - 1) / factor_,
                          (area.bottom + factor_ - 1) / factor_});
    }
    // A changed texel affects another if either one's circle covers the other, before or after the change.
    std::vector<std::pair<Rect, float>> changes;
    for (const Rect block : dirty_blocks.members()) {
        const CircleRange before = entry_for(block, circles_);
        if (const Rect changed = reduce_block(block, image, inverse_depth); !changed.empty() || is_all_new) {
            changes.emplace_back(
                is_all_new ? block : changed,
                greatest(spread_of<Pixel>(before), spread_of<Pixel>(entry_for(block, circles_))));
        }
    }
    BlockSet reached(texels_);
    for (const auto& [changed, spread] : changes) {
        for (const Rect block : blocks_near(changed)) {
            if (reaches(greatest(spread, entry_for(block, circles_).widest()), gap_between(changed, block))) {
                reached.add(block);
            }
        }
    }
    const std::vector<Rect> blocks = reached.members();
    if (blocks.empty()) {
        return {};
    }
    for (ImageOf<float>& plane : sharp_.light) {
        fill_margin(plane, texels_, widest_reach);
    }
    fill_margin(sharp_.circles, texels_, widest_reach);
    fill_margin(sharp_.densities, texels_, widest_reach);

    std::vector<Rect> pixels;
    for (const Rect block : blocks) {
        Surroundings around;
        for (const Rect other : blocks_near(block)) {
            around.add<Pixel>(entry_for(block, circles_), entry_for(other, circles_),
                              gap_between(block, other));
        }
        blur_discs<Pixel>(sharp_, block, around, blurred_);
        // `lend_to_neighbours` spreads a change by one more texel, and enlarging spreads it by another half.
        pixels.push_back(
            Rect{block.left * factor_, block.top * factor_, block.right * factor_, block.bottom * factor_}
                .grown(2 * factor_));
    }
    for (ImageOf<float>& plane : blurred_) {
        fill_margin(plane, texels_, 1);
    }
    for (std::size_t plane = 0; plane < smoothed_.size(); ++plane) {
        for (const Rect block : blocks) {
            lend_to_neighbours(blurred_[plane], block.grown(1).within(texels_), smoothed_[plane]);
        }
        fill_margin(smoothed_[plane], texels_, 1);
    }
    return pixels;
}

template <class Pixel>
void DepthOfField<Pixel>::enlarge(Rect area, ImageSpan<const Pixel> image,
                                  ImageSpan<const InverseDepth> inverse_depth,
                                  ImageSpan<Pixel> result) const {
    std::vector<Enlarger> planes;
    planes.reserve(blurred_.size());
    for (std::size_t plane = 0; plane < blurred_.size(); ++plane) {
        planes.emplace_back(plane < smoothed_.size() ? smoothed_[plane] : blurred_[plane], factor_, area.left,
                            area.right);
    }
    for (int y = area.top; y < area.bottom; ++y) {
        BlurredRows<Pixel> rows{};
        std::ranges::transform(planes, rows.begin(), [y](Enlarger& plane) { return plane.row(y); });
        blend_in(rows, *scale_, inverse_depth.at(area.left, y), {area.left, y, area.right, y + 1},
                 image.at(area.left, y), result.at(area.left, y));
    }
}

template class DepthOfField<Color>;
template class DepthOfField<LinearRgba>;

} // namespace seedreel
