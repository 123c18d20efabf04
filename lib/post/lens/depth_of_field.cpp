#include "post/lens/depth_of_field.hpp"

#include "core/image/cells.hpp"
#include "core/image/srgb.hpp"

#include <numbers>
#include <numeric>

namespace seedreel {
namespace {

constexpr int texel_margin = widest_reach + blur_block.width;

/// Converts a rectangle of texels to the range of columns and rows of the blocks that cover it.
Rect blocks_of(Rect texels) { return cells_covering(texels, blur_block); }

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

/// Adds a little of each texel to its eight neighbours. A texel that is in focus has so little weight that it
/// takes its blurred neighbours' colour.
SEEDREEL_VECTOR_CODE void lend_to_neighbours(const ImageOf<float>& plane, Rect area, ImageOf<float>& result) {
    constexpr float share = 0.02F;
    const auto width = static_cast<std::size_t>(area.width());
    std::vector<float> columns(width + 2);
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

/// Computes the circle of confusion of each texel in an area, from the texel's pixel that is nearest to the
/// camera.
SEEDREEL_VECTOR_CODE void reduce_circles(ImageSpan<const InverseDepth> inverse_depth, int factor,
                                         CircleScale scale, Rect block, SharpTexels& sharp) {
    const Rect pixels =
        Rect{block.left * factor, block.top * factor, block.right * factor, block.bottom * factor}.within(
            Rect::of(inverse_depth.size()));
    std::vector<float> nearest(Size{block.width(), factor}.area());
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
        }
    }
}

} // namespace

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

    [[nodiscard]] bool has(Rect block) const { return entry_for(block, marks_) != 0; }

    /// Returns the set's texels, as runs of adjacent blocks in a row.
    [[nodiscard]] std::vector<Rect> runs() const {
        std::vector<Rect> all;
        for (const Rect block : divided(texels_, blur_block)) {
            if (has(block) && !all.empty() && all.back().right == block.left && all.back().top == block.top) {
                all.back().right = block.right;
            } else if (has(block)) {
                all.push_back(block);
            }
        }
        return all;
    }

private:
    Rect texels_;
    ImageOf<std::uint8_t> marks_;
};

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
    const std::vector<Rect> reached = reduce_changes(dirty, picture.image, inverse_depth->image, is_all_new);
    return output_.repainted(scale, size, joined(size, dirty, blur(reached, is_all_new)),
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
    summaries_ = ImageOf<BlockSummary>(blocks_of(texels_));
}

template <class Pixel>
template <class Visit>
void DepthOfField<Pixel>::for_blocks_near(Rect area, const Visit& visit) const {
    const Rect blocks = blocks_of(area.grown(ceil_to_int(scale_->largest) + 1).within(texels_));
    for (int row = blocks.top; row < blocks.bottom; ++row) {
        for (int column = blocks.left; column < blocks.right; ++column) {
            const Rect block = Rect::of(blur_block).moved(column * blur_block.width, row * blur_block.height);
            visit(block, *summaries_.at(column, row), gap_between(area, block));
        }
    }
}

template <class Pixel>
std::vector<Rect> DepthOfField<Pixel>::reduce_changes(const DirtyRegion& dirty, ImageSpan<const Pixel> image,
                                                      ImageSpan<const InverseDepth> inverse_depth,
                                                      bool is_all_new) {
    BlockSet dirty_blocks(texels_);
    for (const Rect area : dirty) {
        dirty_blocks.add(cells_covering(area, {factor_, factor_}));
    }
    // Many texels in a dirty region come out unchanged, so they are saved first and compared afterwards. A
    // changed texel affects another if either one's circle covers the other, before or after the change.
    std::vector<std::pair<Rect, float>> changes;
    std::vector<SavedTexels> saved;
    for (const Rect run : dirty_blocks.runs()) {
        const std::vector<Rect> blocks = divided(run, blur_block);
        saved.clear();
        std::ranges::for_each(blocks, [&](Rect block) { saved.emplace_back(sharp_, block); });
        reduce(image, factor_, std::is_same_v<Pixel, LinearRgba> ? Emphasis::none : Emphasis::expanded, run,
               sharp_.light);
        reduce_circles(inverse_depth, factor_, *scale_, run, sharp_);
        if (run.right == texels_.right) {
            repeat_last_column(run);
        }
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            BlockSummary& summary = entry_for(blocks[i], summaries_);
            const float spread_before = spread_of<Pixel>(summary);
            if (const Rect changed = summarize(sharp_, blocks[i], saved[i], summary); !changed.empty()) {
                changes.emplace_back(changed, greatest(spread_before, spread_of<Pixel>(summary)));
            }
        }
    }
    if (is_all_new) {
        return divided(texels_, blur_block);
    }
    BlockSet reached(texels_);
    for (const auto& [changed, spread] : changes) {
        for_blocks_near(changed, [&, radius = spread](Rect block, const BlockSummary& summary, float gap) {
            if (reaches(greatest(radius, summary.widest()), gap)) {
                reached.add(block);
            }
        });
    }
    std::vector<Rect> blocks = divided(texels_, blur_block);
    std::erase_if(blocks, [&](Rect block) { return !reached.has(block); });
    return blocks;
}

template <class Pixel> void DepthOfField<Pixel>::repeat_last_column(Rect rows) {
    for (ImageOf<float>* plane :
         {&sharp_.light[0], &sharp_.light[1], &sharp_.light[2], &sharp_.light[3], &sharp_.circles}) {
        for (int y = rows.top; y < rows.bottom; ++y) {
            std::fill_n(plane->at(rows.right, y), blur_block.width, *plane->at(rows.right - 1, y));
        }
    }
}

template <class Pixel>
std::vector<Rect> DepthOfField<Pixel>::blur(std::span<const Rect> blocks, bool is_all_new) {
    if (blocks.empty()) {
        return {};
    }
    for (ImageOf<float>& plane : sharp_.light) {
        fill_margin(plane, texels_, widest_reach);
    }
    fill_margin(sharp_.circles, texels_, widest_reach);
    fill_margin(sharp_.densities, texels_, widest_reach);

    BlockSet changed(texels_);
    for (const Rect block : blocks) {
        Neighbourhood around;
        for_blocks_near(block, [&](Rect, const BlockSummary& other, float gap) {
            around.add<Pixel>(entry_for(block, summaries_), other, gap);
        });
        if (blur_discs<Pixel>(sharp_, block, around, blurred_) || is_all_new) {
            changed.add(block);
        }
    }
    for (ImageOf<float>& plane : blurred_) {
        fill_margin(plane, texels_, 1);
    }
    std::vector<Rect> runs = changed.runs();
    for (std::size_t plane = 0; plane < smoothed_.size(); ++plane) {
        for (const Rect run : runs) {
            lend_to_neighbours(blurred_[plane], run.grown(1).within(texels_), smoothed_[plane]);
        }
        fill_margin(smoothed_[plane], texels_, 1);
    }
    // `lend_to_neighbours` spreads a change by one more texel, and enlarging spreads it by another half.
    for (Rect& run : runs) {
        run = Rect{run.left * factor_, run.top * factor_, run.right * factor_, run.bottom * factor_}.grown(
            2 * factor_);
    }
    return runs;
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
