#include "post/lens/disc_blur.hpp"

namespace seedreel {
namespace {

struct Tap {
    int x;
    int y;
    float distance;
    /// The number of texels that this sample stands for.
    float area;
};

/// Returns the sample offsets of the disc blur, sorted by distance from the centre. With `is_sparse`, the
/// samples thin out with distance: to every second texel, then every fourth, and then every eighth.
std::vector<Tap> disc_taps(bool is_sparse) {
    std::vector<Tap> all;
    for (int y = -widest_reach; y <= widest_reach; ++y) {
        for (int x = -widest_reach; x <= widest_reach; ++x) {
            const float distance = std::sqrt(static_cast<float>(x * x + y * y));
            const int area =
                distance < 2.5F || !is_sparse ? 1 : (distance < 4.5F ? 2 : (distance < 7.5F ? 4 : 8));
            const int pitch = area < 4 ? 1 : 2;
            if (x % pitch == 0 && y % pitch == 0 && (area == pitch * pitch || (x + y) / pitch % 2 == 0)) {
                all.push_back({x, y, distance, static_cast<float>(area)});
            }
        }
    }
    std::ranges::stable_sort(all, {}, &Tap::distance);
    return all;
}

/// The weighted sums that the blur gathers for each texel of a run. Samples in front of the texel are summed
/// apart from the rest.
struct Gathered {
    using Values = std::array<float, run_length>;
    Float3Array<run_length> front_color{};
    Values front_alpha{};
    Values front_weight{};
    Float3Array<run_length> back_color{};
    Values back_alpha{};
    Values back_weight{};
};

/// Returns how far a texel with the circle `other` counts as lying in front of one with the circle `own`. It
/// does not at 0 or below, and does fully at 1 or above.
SEEDREEL_INLINE float lead_of(float other, float own) {
    return 3 * (own - other) - 0.3F - 0.4F * std::abs(other);
}

/// Sums the samples at `taps` for the run of texels that starts at (x, y). With `KeepsEnergy`, any two texels
/// give each other the same weight, so the blur neither adds nor loses light. Without `HasForeground`, no
/// sample lies in front of its texel, and the front sums stay 0.
template <bool KeepsEnergy, bool HasForeground>
SEEDREEL_INLINE Gathered gather(const SharpTexels& sharp, int x, int y, std::span<const Tap> taps) {
    Gathered sums;
    const float* __restrict centre_circle = sharp.circles.at(x, y);
    const float* __restrict centre_density = sharp.densities.at(x, y);
    const std::array<const float*, 6> middles{sharp.light[0].at(x, y), sharp.light[1].at(x, y),
                                              sharp.light[2].at(x, y), sharp.light[3].at(x, y),
                                              centre_circle,           centre_density};
    const std::ptrdiff_t stride = sharp.circles.area().width();
    for (const Tap tap : taps) {
        const auto texel = [&middles, offset = tap.y * stride + tap.x](std::size_t plane, std::size_t i) {
            return (middles[plane] + offset)[i];
        };
        for (std::size_t i = 0; i < run_length; ++i) {
            const float circle = texel(4, i);
            const float in_front = HasForeground ? saturate(lead_of(circle, centre_circle[i])) : 0;
            float front = 0;
            float back = 0;
            if constexpr (KeepsEnergy) {
                const float density = texel(5, i);
                const float weight =
                    saturate(std::abs(least(circle, centre_circle[i])) + (1 - tap.distance)) *
                    (circle < centre_circle[i] ? density : centre_density[i]);
                front = weight * in_front;
                back = HasForeground ? weight - front : weight;
            } else {
                front = tap.area * in_front * saturate(std::abs(circle) + 1 - tap.distance) * texel(5, i);
                back = tap.area * (1 - in_front) * saturate(std::abs(centre_circle[i]) + 1 - tap.distance);
            }
            const Float3 color{texel(0, i), texel(1, i), texel(2, i)};
            if constexpr (HasForeground) {
                sums.front_color.set(i, sums.front_color[i] + color * front);
                sums.front_alpha[i] += texel(3, i) * front;
                sums.front_weight[i] += front;
            }
            sums.back_color.set(i, sums.back_color[i] + color * back);
            sums.back_alpha[i] += texel(3, i) * back;
            sums.back_weight[i] += back;
        }
    }
    return sums;
}

template <class Pixel>
SEEDREEL_INLINE void blur_run_of(const SharpTexels& sharp, int x, int y, std::span<const Tap> taps,
                                 bool has_foreground, std::span<ImageOf<float>> blurred) {
    constexpr bool is_light = std::is_same_v<Pixel, LinearRgba>;
    const Gathered sums = has_foreground ? gather<is_light, true>(sharp, x, y, taps)
                                         : gather<is_light, false>(sharp, x, y, taps);
    const float* circles = sharp.circles.at(x, y);
    std::array<Gathered::Values, blurred_planes<Pixel>> results;
    for (std::size_t i = 0; i < run_length; ++i) {
        const float front = 1 / greatest(sums.front_weight[i], 1);
        const float veil = sums.front_weight[i] * front;
        const float back = (1 - veil) / sums.back_weight[i];
        const Float3 expanded = sums.front_color[i] * front + sums.back_color[i] * back;
        const float weight = 0.002F + smoothstep(1.3F * std::abs(circles[i]));
        const Float3 color = expanded * (is_light ? weight : weight / (1 + expansion * greatest(expanded)));
        results[red_plane][i] = color.x;
        results[green_plane][i] = color.y;
        results[blue_plane][i] = color.z;
        results[alpha_plane][i] = (sums.front_alpha[i] * front + sums.back_alpha[i] * back) * weight;
        results[weight_plane][i] = weight;
        // A texel far behind the focus is blurred even without a veil. It gets none, because enlarging would
        // spread the veil onto a sharp edge in front of it.
        const float needs_veil = 1 - smoothstep(circles[i] - 0.5F);
        // A blurred foreground texel also covers any sharp full-size pixels inside it.
        results[veil_plane][i] = greatest(veil * needs_veil, 0.5F * smoothstep(-circles[i]));
        if constexpr (is_light) {
            results[first_front_plane][i] = sums.front_color.x[i] * (front * needs_veil);
            results[first_front_plane + 1][i] = sums.front_color.y[i] * (front * needs_veil);
            results[first_front_plane + 2][i] = sums.front_color.z[i] * (front * needs_veil);
        }
    }
    for (std::size_t plane = 0; plane < results.size(); ++plane) {
        std::memcpy(blurred[plane].at(x, y), results[plane].data(), sizeof(Gathered::Values));
    }
}

SEEDREEL_VECTOR_CODE void blur_run(bool is_light, const SharpTexels& sharp, int x, int y,
                                   std::span<const Tap> taps, bool has_foreground,
                                   std::span<ImageOf<float>> blurred) {
    is_light ? blur_run_of<LinearRgba>(sharp, x, y, taps, has_foreground, blurred)
             : blur_run_of<Color>(sharp, x, y, taps, has_foreground, blurred);
}

} // namespace

template <class Pixel> void Surroundings::add(CircleRange own, CircleRange other, float gap) {
    constexpr float rounding = 1e-3F;
    const bool may_be_in_front = lead_of(other.low, own.high) > -rounding;
    // A `Color` texel spreads only over texels that it is in front of.
    const float spread = std::is_same_v<Pixel, LinearRgba> || may_be_in_front ? spread_of<Pixel>(other) : 0;
    if (const float radius = greatest(spread, own.widest()); reaches(radius, gap)) {
        reach = greatest(reach, radius);
        has_foreground = has_foreground || may_be_in_front;
    }
}

template <class Pixel>
void blur_discs(const SharpTexels& sharp, Rect block, Surroundings around,
                std::span<ImageOf<float>> blurred) {
    constexpr bool is_light = std::is_same_v<Pixel, LinearRgba>;
    static const std::vector<Tap> all = disc_taps(!is_light);
    const std::span<const Tap> taps(all.begin(),
                                    std::ranges::lower_bound(all, around.reach + 1, {}, &Tap::distance));
    for (int y = block.top; y < block.bottom; ++y) {
        blur_run(is_light, sharp, block.left, y, taps, around.has_foreground, blurred);
    }
}

template void Surroundings::add<Color>(CircleRange, CircleRange, float);
template void Surroundings::add<LinearRgba>(CircleRange, CircleRange, float);
template void blur_discs<Color>(const SharpTexels&, Rect, Surroundings, std::span<ImageOf<float>>);
template void blur_discs<LinearRgba>(const SharpTexels&, Rect, Surroundings, std::span<ImageOf<float>>);

} // namespace seedreel
