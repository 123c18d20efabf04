#include "post/lens/disc_blur.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "post/lens/disc_blur.cpp"
#include "core/base/simd.hpp"

HWY_BEFORE_NAMESPACE();
namespace seedreel::HWY_NAMESPACE {
namespace {

/// Returns the weight with which a neighbouring texel counts as foreground. `other` and `centre` are the
/// signed radii of the circles of confusion of the neighbour and of the blurred texel. The caller clamps the
/// weight from 0 to 1.
///
/// It is not marked HWY_INLINE, because scalar code calls it too, and on Arm that code has another target.
template <class Number> Number foreground_weight(Number other, Number centre) {
    using std::abs;
    return 3 * (centre - other) - 0.3F - 0.4F * abs(other);
}

/// A weighted sum of samples, for a vector of texels.
struct Sum {
    Floats3 color;
    Floats alpha;
    Floats weight;
};

/// The samples that the blur gathers. Those in front of a texel are summed apart from the rest.
struct Gathered {
    Sum front;
    Sum back;
};

/// Sums the samples at `taps` for the vector of texels that starts at (x, y). With `KeepsEnergy`, any two
/// texels give each other the same weight, so the blur neither adds nor loses light. Without `HasForeground`,
/// no sample lies in front of its texel. With `IsOpaque`, every sample's alpha is 1.
template <bool KeepsEnergy, bool HasForeground, bool IsOpaque>
Gathered gather(const SharpTexels& sharp, int x, int y, std::span<const Tap> taps) {
    const std::array light{sharp.light[0].at(x, y), sharp.light[1].at(x, y), sharp.light[2].at(x, y),
                           sharp.light[3].at(x, y)};
    const float* circles = sharp.circles.at(x, y);
    const float* densities = sharp.densities.at(x, y);
    const Floats centre_circle = load(circles);
    const Floats centre_density = load(densities);
    const std::ptrdiff_t stride = sharp.circles.area().width();
    Sum front{Float3(), 0, 0};
    Sum back = front;
    for (const Tap& tap : taps) {
        const std::ptrdiff_t offset = tap.y * stride + tap.x;
        const auto add = [&](Floats weight, Sum& sum) HWY_ATTR {
            const Floats3 color{load(light[0] + offset), load(light[1] + offset), load(light[2] + offset)};
            sum.color = sum.color + color * weight;
            sum.alpha = IsOpaque ? sum.alpha : sum.alpha + load(light[3] + offset) * weight;
            sum.weight = sum.weight + weight;
        };
        const Floats circle = load(circles + offset);
        const Floats density = load(densities + offset);
        const Floats weight = KeepsEnergy ? saturate(abs(least(circle, centre_circle)) + (1 - tap.distance)) *
                                                select(circle < centre_circle, density, centre_density)
                                          : saturate(abs(centre_circle) + 1 - tap.distance);
        const Floats in_front = saturate(foreground_weight(circle, centre_circle));
        if constexpr (!HasForeground) {
            add(KeepsEnergy ? weight : tap.area * weight, back);
        } else if constexpr (KeepsEnergy) {
            add(weight * in_front, front);
            add(weight - weight * in_front, back);
        } else {
            add(tap.area * in_front * saturate(abs(circle) + 1 - tap.distance) * density, front);
            add(tap.area * (1 - in_front) * weight, back);
        }
    }
    if constexpr (IsOpaque) {
        front.alpha = front.weight;
        back.alpha = back.weight;
    }
    return {front, back};
}

/// Turns the sums for a vector of texels into their values in each BlurredPlane. `circle` is their own
/// circle.
HWY_INLINE std::array<Floats, blurred_planes<LinearRgba>> blurred_values(const Gathered& sums, Floats circle,
                                                                         bool is_light) {
    const Floats front = 1 / greatest(sums.front.weight, 1);
    const Floats veil = sums.front.weight * front;
    const Floats back = (1 - veil) / sums.back.weight;
    const Floats3 expanded = sums.front.color * front + sums.back.color * back;
    const Floats weight = 0.002F + smoothstep(1.3F * abs(circle));
    const Floats peak = greatest(greatest(expanded.x, expanded.y), expanded.z);
    const Floats3 color = expanded * (is_light ? weight : weight / (1 + expansion * peak));
    const Floats alpha = (sums.front.alpha * front + sums.back.alpha * back) * weight;
    // A texel far behind the focus is blurred even without a veil. It gets none, because enlarging would
    // spread the veil onto a sharp edge in front of it.
    const Floats needs_veil = 1 - smoothstep(circle - 0.5F);
    // A blurred foreground texel also covers any sharp full-size pixels inside it.
    const Floats covered = greatest(veil * needs_veil, 0.5F * smoothstep(-circle));
    const Floats3 foreground = sums.front.color * (front * needs_veil);
    return {color.x, color.y, color.z, alpha, weight, covered, foreground.x, foreground.y, foreground.z};
}

template <bool IsLight>
bool blur_block_of(const SharpTexels& sharp, Rect block, Neighbourhood around, std::span<const Tap> taps,
                   std::span<ImageOf<float>> blurred) {
    const auto gather_at =
        around.has_foreground
            ? (around.is_opaque ? gather<IsLight, true, true> : gather<IsLight, true, false>)
            : (around.is_opaque ? gather<IsLight, false, true> : gather<IsLight, false, false>);
    bool has_changed = false;
    Gathered sums = gather_at(sharp, block.left, block.top, taps);
    for (int y = block.top; y < block.bottom; ++y) {
        for (int x = block.left; x < block.right; x += int{lanes}) {
            if (!around.is_uniform && (x > block.left || y > block.top)) {
                sums = gather_at(sharp, x, y, taps);
            }
            const auto values = blurred_values(sums, load(sharp.circles.at(x, y)), IsLight);
            for (std::size_t plane = 0; plane < blurred.size(); ++plane) {
                has_changed |= any(load(blurred[plane].at(x, y)) != values[plane]);
                store(values[plane], blurred[plane].at(x, y));
            }
        }
    }
    return has_changed;
}

Rect summarize_block(const SharpTexels& sharp, Rect block, const SavedTexels& before, BlockSummary& summary) {
    std::array<float, 5> first;
    for (std::size_t plane = 0; plane < first.size(); ++plane) {
        first[plane] = *sharp.plane(plane).at(block.left, block.top);
    }
    Floats low = first.back();
    Floats high = low;
    bool is_uniform = true;
    summary.is_opaque = true;
    Rect changed;
    for (int y = block.top; y < block.bottom; ++y) {
        for (int x = block.left; x < block.right; x += int{lanes}) {
            const auto saved = static_cast<std::size_t>(y - block.top) * blur_block.width +
                               static_cast<std::size_t>(x - block.left);
            unsigned differing = 0;
            for (std::size_t plane = 0; plane < first.size(); ++plane) {
                const Floats values = load(sharp.plane(plane).at(x, y));
                differing |= bits_of(values != load(&before.planes[plane][saved]));
                is_uniform = is_uniform && !any(values != first[plane]);
            }
            summary.is_opaque = summary.is_opaque && !any(load(sharp.light[3].at(x, y)) != 1);
            low = least(low, load(sharp.circles.at(x, y)));
            high = greatest(high, load(sharp.circles.at(x, y)));
            changed = changed.joined(
                {x + std::countr_zero(differing), y, x + static_cast<int>(std::bit_width(differing)), y + 1});
        }
    }
    summary.low = least_lane(low);
    summary.high = greatest_lane(high);
    summary.uniform = is_uniform ? std::optional(first) : std::nullopt;
    return changed;
}

} // namespace
} // namespace seedreel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace seedreel {
namespace {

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

} // namespace

SavedTexels::SavedTexels(const SharpTexels& sharp, Rect block) {
    for (std::size_t plane = 0; plane < planes.size(); ++plane) {
        for (int y = block.top; y < block.bottom; ++y) {
            std::memcpy(planes[plane].data() + std::ptrdiff_t{y - block.top} * blur_block.width,
                        sharp.plane(plane).at(block.left, y), sizeof(float) * blur_block.width);
        }
    }
}

Rect summarize(const SharpTexels& sharp, Rect block, const SavedTexels& before, BlockSummary& summary) {
    return SEEDREEL_DISPATCH(summarize_block)(sharp, block, before, summary);
}

template <class Pixel>
void Neighbourhood::add(const BlockSummary& blurred, const BlockSummary& other, float gap) {
    constexpr float rounding = 1e-3F;
    const bool may_be_in_front = HWY_STATIC_DISPATCH(foreground_weight)(other.low, blurred.high) > -rounding;
    // A `Color` texel spreads only over texels that it is in front of.
    const float spread = std::is_same_v<Pixel, LinearRgba> || may_be_in_front ? spread_of<Pixel>(other) : 0;
    if (const float radius = greatest(spread, blurred.widest()); reaches(radius, gap)) {
        reach = greatest(reach, radius);
        has_foreground = has_foreground || may_be_in_front;
        is_opaque = is_opaque && other.is_opaque;
        is_uniform = is_uniform && other.uniform && other.uniform == blurred.uniform;
    }
}

template <class Pixel>
bool blur_discs(const SharpTexels& sharp, Rect block, Neighbourhood around,
                std::span<ImageOf<float>> blurred) {
    constexpr bool is_light = std::is_same_v<Pixel, LinearRgba>;
    static const std::vector<Tap> all = disc_taps(!is_light);
    const std::span<const Tap> taps(all.begin(),
                                    std::ranges::lower_bound(all, around.reach + 1, {}, &Tap::distance));
    return SEEDREEL_DISPATCH(blur_block_of<is_light>)(sharp, block, around, taps, blurred);
}

template void Neighbourhood::add<Color>(const BlockSummary&, const BlockSummary&, float);
template void Neighbourhood::add<LinearRgba>(const BlockSummary&, const BlockSummary&, float);
template bool blur_discs<Color>(const SharpTexels&, Rect, Neighbourhood, std::span<ImageOf<float>>);
template bool blur_discs<LinearRgba>(const SharpTexels&, Rect, Neighbourhood, std::span<ImageOf<float>>);

} // namespace seedreel
#endif
