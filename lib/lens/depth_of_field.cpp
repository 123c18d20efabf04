#include "lens/depth_of_field.hpp"

#include "image/dither.hpp"

#include <numbers>
#include <numeric>

namespace seedreel {
namespace {

/// As a share of the short side, and in texels.
constexpr double largest_circle = 0.017;
constexpr int widest_reach = 15;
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

SEEDREEL_VECTOR_CODE void gather(const LightPlanes& planes, const Raster<float>& circles,
                                 const Raster<float>& densities, int x, int y, std::span<const Tap> taps,
                                 Gathered& __restrict result) {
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
            const float in_front = unit_clamp(own[i] - circle - 0.4F);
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
    result = sums;
}

/// Each pixel takes after those of its four texels that have about its own circle, which keeps edges sharp.
SEEDREEL_VECTOR_CODE void blend_in(const LightPlanes& planes, const Raster<float>& circles,
                                   const Raster<float>& veils, PhaseRow row, CircleScale scale,
                                   const float* __restrict nearness, std::uint32_t* __restrict pixels) {
    const std::array texels{row.texels(planes[0]), row.texels(planes[1]), row.texels(planes[2]),
                            row.texels(planes[3]), row.texels(veils),     row.texels(circles)};
    const auto pixels_in_a_texel = static_cast<float>(row.step);
    for (std::size_t i = 0; i < row.count; ++i) {
        const float circle = scale(nearness[i]);
        const auto likeness = [&](std::size_t line, std::size_t column) {
            return 1 / (0.2F + squared(texels[5][line][column] - circle));
        };
        const float a = likeness(0, i) * (1 - row.across) * (1 - row.down);
        const float b = likeness(0, i + 1) * row.across * (1 - row.down);
        const float c = likeness(1, i) * (1 - row.across) * row.down;
        const float d = likeness(1, i + 1) * row.across * row.down;
        const float share = 1 / (a + b + c + d);
        const auto sampled = [&](std::size_t plane) {
            return (a * texels[plane][0][i] + b * texels[plane][0][i + 1] + c * texels[plane][1][i] +
                    d * texels[plane][1][i + 1]) *
                   share;
        };
        const float softness =
            eased(greatest(std::abs(circle) * pixels_in_a_texel * 0.6F - 0.15F, 4 * sampled(4)));
        const Light own = light_in(pixels[i]);
        const Light light{mixed(own.color, Float3{sampled(0), sampled(1), sampled(2)}, softness),
                          mixed(own.alpha, sampled(3), softness)};
        pixels[i] = pixel_of(light, dither_at(row.x + row.step * static_cast<int>(i), row.y));
    }
}

/// A texel has the circle of its nearest pixel.
void reduce_circles(const Raster<float>& nearness, int factor, CircleScale scale, Raster<float>& circles) {
    const Rect frame = nearness.area();
    const Rect inner = circles.area().grown(-texel_margin);
    std::vector<float> nearest(Size{inner.right, factor}.area());
    for (int y = 0; y < inner.bottom; ++y) {
        std::ranges::fill(nearest, 0.0F);
        for (int row = y * factor; row < std::min((y + 1) * factor, frame.bottom); ++row) {
            std::transform(nearness.at(0, row), nearness.at(frame.right, row), nearest.begin(),
                           nearest.begin(), [](float a, float b) { return greatest(a, b); });
        }
        for (int x = 0; x < inner.right; ++x) {
            const auto first = nearest.begin() + std::ptrdiff_t{x} * factor;
            *circles.at(x, y) = scale(std::accumulate(first + 1, first + factor, *first,
                                                      [](float a, float b) { return greatest(a, b); }));
        }
    }
    fill_margin(circles, texel_margin);
}

/// The largest circle in each block.
Raster<float> largest_circles(const Raster<float>& circles, Rect inner) {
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
        Gathered sums;
        gather(sharp_, circles_, densities_, block.left, y, taps, sums);
        const std::array results{blurred_[0].at(block.left, y), blurred_[1].at(block.left, y),
                                 blurred_[2].at(block.left, y), blurred_[3].at(block.left, y),
                                 veils_.at(block.left, y)};
        for (std::size_t i = 0; i < run_length; ++i) {
            const float front = 1 / greatest(sums.front_weight[i], 1);
            const float veil = sums.front_weight[i] * front;
            const float back = (1 - veil) / sums.back_weight[i];
            const Float3 color = sums.front_color[i] * front + sums.back_color[i] * back;
            results[0][i] = color.x;
            results[1][i] = color.y;
            results[2][i] = color.z;
            results[3][i] = sums.front_alpha[i] * front + sums.back_alpha[i] * back;
            results[4][i] = veil;
        }
    }
}

void DepthOfField::apply(double aperture, double focus, const Raster<float>& nearness,
                         MutableImageView image) {
    const int side = image.size().short_side();
    const int factor = std::max(round_to_int(side / 540.0), 1);
    const double texels = static_cast<double>(side) / factor;
    const CircleScale scale{static_cast<float>(aperture * texels), static_cast<float>(focus),
                            static_cast<float>(largest_circle * texels)};
    if (circles_.area().empty()) {
        circles_ = densities_ = veils_ = reduced_plane(image.size(), factor, texel_margin);
        blurred_.fill(circles_);
    }
    reduce(image, factor, texel_margin, false, sharp_);
    reduce_circles(nearness, factor, scale, circles_);
    std::ranges::transform(circles_.values(), densities_.values().begin(), [](float circle) {
        return 1 / (1 + std::numbers::pi_v<float> * std::abs(circle) * (std::abs(circle) + 1));
    });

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
    for (Raster<float>& plane : blurred_) {
        fill_margin(plane, texel_margin);
    }
    fill_margin(veils_, texel_margin);

    std::vector<float> own_nearness(static_cast<std::size_t>(image.size().width));
    change_by_phase(image, factor, [&](const PhaseRow& row, std::uint32_t* pixels) {
        const float* first = nearness.at(row.x, row.y);
        for (std::size_t i = 0; i < row.count; ++i) {
            own_nearness[i] = first[i * static_cast<std::size_t>(factor)];
        }
        blend_in(blurred_, circles_, veils_, row, scale, own_nearness.data(), pixels);
    });
}

} // namespace seedreel
