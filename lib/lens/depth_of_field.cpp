#include "lens/depth_of_field.hpp"

#include "image/dither.hpp"

#include <numbers>
#include <numeric>

namespace seedreel {
namespace {

/// As a share of the short side, and in texels.
constexpr double largest_circle = 0.017;
constexpr int widest_reach = 11;
constexpr std::size_t run_length = 32;
constexpr int texel_margin = widest_reach + int{run_length};
constexpr Size blur_block_size{run_length, 8};

/// A circle of confusion's radius in texels, from a nearness. It is below 0 in front of the focus.
struct CircleScale {
    float at_infinity;
    float focus;
    float largest;

    [[nodiscard]] SEEDREEL_INLINE float operator()(float nearness) const {
        return least(greatest(at_infinity * (1 - focus * nearness), -largest), largest);
    }
};

struct Tap {
    int x;
    int y;
    float distance;
    /// How many texels it stands for.
    float area;
};

/// By distance. Further out there are fewer: every second texel, then every fourth, and then every eighth.
const std::vector<Tap>& disc_taps() {
    static const std::vector<Tap> taps = [] {
        std::vector<Tap> all;
        for (int y = -widest_reach; y <= widest_reach; ++y) {
            for (int x = -widest_reach; x <= widest_reach; ++x) {
                const float distance = std::sqrt(static_cast<float>(x * x + y * y));
                const int area = distance < 2.5F ? 1 : (distance < 4.5F ? 2 : (distance < 7.5F ? 4 : 8));
                const int pitch = area < 4 ? 1 : 2;
                if (x % pitch == 0 && y % pitch == 0 && (area == pitch * pitch || (x + y) / pitch % 2 == 0)) {
                    all.push_back({x, y, distance, static_cast<float>(area)});
                }
            }
        }
        std::ranges::stable_sort(all, {}, &Tap::distance);
        return all;
    }();
    return taps;
}

/// For a run of texels.
struct Gathered {
    using Values = std::array<float, run_length>;
    Float3Array<run_length> front_color{};
    Values front_alpha{};
    Values front_weight{};
    Float3Array<run_length> back_color{};
    Values back_alpha{};
    Values back_weight{};
};

SEEDREEL_INLINE Gathered gather(const LightPlanes& planes, const Raster<float>& circles,
                                const Raster<float>& densities, int x, int y, std::span<const Tap> taps) {
    Gathered sums;
    const float* __restrict own = circles.at(x, y);
    const std::array<const float*, 6> middles{
        planes[0].at(x, y), planes[1].at(x, y), planes[2].at(x, y), planes[3].at(x, y), own,
        densities.at(x, y)};
    const std::ptrdiff_t stride = circles.area().width();
    for (const Tap tap : taps) {
        const auto texel = [&middles, offset = tap.y * stride + tap.x](std::size_t plane, std::size_t i) {
            return (middles[plane] + offset)[i];
        };
        for (std::size_t i = 0; i < run_length; ++i) {
            const float circle = texel(4, i);
            const float in_front = unit_clamp(3 * (own[i] - circle) - 0.3F - 0.4F * std::abs(circle));
            const float front =
                tap.area * in_front * unit_clamp(std::abs(circle) + 1 - tap.distance) * texel(5, i);
            const float back = tap.area * (1 - in_front) * unit_clamp(std::abs(own[i]) + 1 - tap.distance);
            const Float3 color{texel(0, i), texel(1, i), texel(2, i)};
            sums.front_color.set(i, sums.front_color[i] + color * front);
            sums.front_alpha[i] += texel(3, i) * front;
            sums.front_weight[i] += front;
            sums.back_color.set(i, sums.back_color[i] + color * back);
            sums.back_alpha[i] += texel(3, i) * back;
            sums.back_weight[i] += back;
        }
    }
    return sums;
}

/// The planes of the result: the light times a weight, that weight, and the veil.
enum BlurredPlane : std::uint8_t {
    red_plane,
    green_plane,
    blue_plane,
    alpha_plane,
    weight_plane,
    veil_plane
};

/// A sharp texel weighs little when the planes are enlarged, or it would spread onto the blur beside it.
SEEDREEL_VECTOR_CODE void blur_run(const LightPlanes& sharp, const Raster<float>& all_circles,
                                   const Raster<float>& densities, int x, int y, std::span<const Tap> taps,
                                   std::array<Raster<float>, 6>& blurred) {
    const Gathered sums = gather(sharp, all_circles, densities, x, y, taps);
    const float* circles = all_circles.at(x, y);
    std::array<Gathered::Values, 6> results;
    for (std::size_t i = 0; i < run_length; ++i) {
        const float front = 1 / greatest(sums.front_weight[i], 1);
        const float veil = sums.front_weight[i] * front;
        const float back = (1 - veil) / sums.back_weight[i];
        const Float3 expanded = sums.front_color[i] * front + sums.back_color[i] * back;
        const float weight = 0.002F + eased(1.3F * std::abs(circles[i]));
        const Float3 color = expanded * (weight / (1 + expansion * greatest(expanded)));
        results[red_plane][i] = color.x;
        results[green_plane][i] = color.y;
        results[blue_plane][i] = color.z;
        results[alpha_plane][i] = (sums.front_alpha[i] * front + sums.back_alpha[i] * back) * weight;
        results[weight_plane][i] = weight;
        // What is far out of focus needs no veil to be blurred, and must not lend one to a sharp edge in
        // front of it.
        // A blurred texel in front also veils the sharp pixels that it holds.
        results[veil_plane][i] = greatest(veil * (1 - eased(circles[i] - 0.5F)), 0.5F * eased(-circles[i]));
    }
    for (std::size_t plane = 0; plane < results.size(); ++plane) {
        std::memcpy(blurred[plane].at(x, y), results[plane].data(), sizeof(Gathered::Values));
    }
}

/// Adds a little of each texel to the eight around it. A sharp one weighs so little that it takes their
/// colour.
SEEDREEL_VECTOR_CODE void lend_to_neighbours(Raster<float>& plane, Rect inner) {
    constexpr float share = 0.02F;
    const auto width = static_cast<std::size_t>(inner.width()) + 2;
    std::vector<float> above(plane.at(-1, -1), plane.at(-1, -1) + width);
    std::vector<float> columns(width);
    for (int y = 0; y < inner.bottom; ++y) {
        float* row = plane.at(-1, y);
        const float* below = plane.at(-1, y + 1);
        for (std::size_t x = 0; x < width; ++x) {
            columns[x] = above[x] + row[x] + below[x];
            above[x] = row[x];
        }
        for (std::size_t x = 1; x + 1 < width; ++x) {
            row[x] += share * (columns[x - 1] + columns[x] + columns[x + 1]);
        }
    }
}

/// A pixel keeps as much of its own colour as it is sharp.
SEEDREEL_VECTOR_CODE void blend_in(std::array<Enlarger::Row, 6> rows, CircleScale scale,
                                   const Nearness* __restrict nearness, int y, const Color* __restrict pixels,
                                   Color* __restrict results, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        const float share = 1 / rows[weight_plane][i];
        const float softness =
            eased(greatest(1.15F * std::abs(scale(nearness[i].value)) - 0.05F, 4 * rows[veil_plane][i]));
        const Light own = light_in(pixels[i]);
        const Float3 blurred = Float3{rows[red_plane][i], rows[green_plane][i], rows[blue_plane][i]} * share;
        store_light(
            {mixed(own.color, blurred, softness), mixed(own.alpha, rows[alpha_plane][i] * share, softness)},
            dither_at(static_cast<int>(i), y), results[i]);
    }
}

/// A texel has the circle of its nearest pixel.
SEEDREEL_VECTOR_CODE void reduce_circles(ImageSpan<const Nearness> nearness, int factor, CircleScale scale,
                                         Raster<float>& circles) {
    const Rect frame = Rect::of(nearness.size());
    const Rect inner = circles.area().grown(-texel_margin);
    std::vector<float> nearest(Size{inner.right, factor}.area());
    for (int y = 0; y < inner.bottom; ++y) {
        std::ranges::fill(nearest, 0.0F);
        for (int row = y * factor; row < std::min((y + 1) * factor, frame.bottom); ++row) {
            std::transform(nearness.at(0, row), nearness.at(frame.right, row), nearest.begin(),
                           nearest.begin(), [](Nearness a, float b) { return greatest(a.value, b); });
        }
        for (int x = 0; x < inner.right; ++x) {
            const auto first = nearest.begin() + std::ptrdiff_t{x} * factor;
            *circles.at(x, y) = scale(std::accumulate(first + 1, first + factor, *first,
                                                      [](float a, float b) { return greatest(a, b); }));
        }
    }
    fill_margin(circles, texel_margin);
}

/// One over the number of texels in each circle.
SEEDREEL_VECTOR_CODE void find_densities(std::span<const float> circles, float* __restrict densities) {
    for (std::size_t i = 0; i < circles.size(); ++i) {
        const float radius = std::abs(circles[i]);
        densities[i] = 1 / (1 + std::numbers::pi_v<float> * radius * (radius + 1));
    }
}

/// The largest circle in each block.
SEEDREEL_VECTOR_CODE Raster<float> largest_circles(const Raster<float>& circles, Rect inner) {
    Raster<float> largest(Rect::of(
        {(inner.right - 1) / blur_block_size.width + 1, (inner.bottom - 1) / blur_block_size.height + 1}));
    for (const Rect block : divided(inner, blur_block_size)) {
        std::array<float, run_length> columns{};
        for (int y = block.top; y < block.bottom; ++y) {
            std::transform(columns.begin(), columns.end(), circles.at(block.left, y), columns.begin(),
                           [](float a, float b) { return greatest(a, std::abs(b)); });
        }
        *largest.at(block.left / blur_block_size.width, block.top / blur_block_size.height) =
            std::ranges::max(columns);
    }
    return largest;
}

} // namespace

void DepthOfField::blur_block(Rect block, float reach) {
    const std::span<const Tap> taps(disc_taps().begin(),
                                    std::ranges::lower_bound(disc_taps(), reach + 1, {}, &Tap::distance));
    for (int y = block.top; y < block.bottom; ++y) {
        blur_run(sharp_, circles_, densities_, block.left, y, taps, blurred_);
    }
}

Plate<Color> DepthOfField::operator()(const Plate<Color>& picture,
                                      const std::optional<Plate<Nearness>>& nearness, double aperture,
                                      double focus) {
    if (aperture <= 0 || !nearness) {
        return output_.bypassed(picture);
    }
    const bool is_same = picture.damage.empty() && nearness->damage.empty();
    return output_.repainted({aperture, focus}, picture.size(), is_same ? Damage() : whole(picture.size()),
                             [&](Rect, MutableImageView result) {
                                 apply(aperture, focus, nearness->image, picture.image, result);
                             });
}

void DepthOfField::apply(double aperture, double focus, ImageSpan<const Nearness> nearness, ImageView image,
                         MutableImageView result) {
    const int side = image.size().short_side();
    const int factor = std::max(round_to_int(side / 360.0), 1);
    const double texels = static_cast<double>(side) / factor;
    const CircleScale scale{static_cast<float>(aperture * texels), static_cast<float>(focus),
                            static_cast<float>(largest_circle * texels)};
    if (circles_.area().empty()) {
        circles_ = densities_ = reduced_plane(image.size(), factor, texel_margin);
        blurred_.fill(circles_);
    }
    reduce(image, factor, texel_margin, Emphasis::expanded, sharp_);
    reduce_circles(nearness, factor, scale, circles_);
    find_densities(circles_.values(), densities_.values().data());

    const Rect inner = circles_.area().grown(-texel_margin);
    const Raster<float> largest = largest_circles(circles_, inner);
    for (const Rect block : divided(inner, blur_block_size)) {
        float reach = 0;
        for (int rows = -2; rows <= 2; ++rows) {
            for (int columns = -1; columns <= 1; ++columns) {
                reach = greatest(reach, largest.nearest(block.left / blur_block_size.width + columns,
                                                        block.top / blur_block_size.height + rows));
            }
        }
        blur_block(block, reach);
    }
    std::vector<Enlarger> planes;
    for (Raster<float>& plane : blurred_) {
        fill_margin(plane, texel_margin);
        if (planes.size() != veil_plane) {
            lend_to_neighbours(plane, inner);
            fill_margin(plane, texel_margin);
        }
        planes.emplace_back(plane, factor, image.size().width);
    }
    for (int y = 0; y < image.size().height; ++y) {
        std::array<Enlarger::Row, 6> rows{};
        std::ranges::transform(planes, rows.begin(), [y](Enlarger& plane) { return plane.row(y); });
        blend_in(rows, scale, nearness.at(0, y), y, image.at(0, y), result.at(0, y),
                 static_cast<std::size_t>(image.size().width));
    }
}

} // namespace seedreel
