#include "draw/panorama/panorama.hpp"

namespace seedreel {
namespace {

constexpr int sharpest_side = 512;
/// The blur level that is used for integrals over the sphere. It has few texels, but enough detail.
constexpr std::size_t summed_level = 3;

/// Returns two unit vectors at right angles to a ray, and to each other.
std::pair<Float3, Float3> tangents_of(Float3 ray) {
    const Float3 first = unit(std::abs(ray.y) < 0.7F ? Float3{ray.z, 0, -ray.x} : Float3{0, ray.z, -ray.y});
    return {first, cross(ray, first)};
}

/// Returns the weighted mean of `source` over a square grid of rays that is centred on `ray`. The rays are
/// `step` radians apart, and `weights` applies along both axes of the grid.
template <std::size_t Count, class Source>
Rgba mean_around(Float3 ray, float step, const std::array<float, Count>& weights, const Source& source) {
    const auto [across, down] = tangents_of(ray);
    const auto offset = [step](std::size_t index) {
        return step * (static_cast<float>(index) - 0.5F * (Count - 1));
    };
    Rgba sum{};
    for (std::size_t y = 0; y < Count; ++y) {
        for (std::size_t x = 0; x < Count; ++x) {
            sum += source(ray + across * offset(x) + down * offset(y)) * (weights[x] * weights[y]);
        }
    }
    return sum;
}

/// Returns a function that samples an equirectangular picture by direction. The picture is first averaged
/// down to about the sharpest level's detail, so that a small sun cannot fall between two samples.
std::function<Rgba(Float3)> equirectangular(Size size, const Panorama::Pixels& pixels) {
    const Size small{std::min(size.width, 2 * sharpest_side), std::min(size.height, sharpest_side)};
    ImageOf<Rgba> reduced(Rect{-1, 0, small.width + 1, small.height});
    // Some files hold negative values, an infinite sun, or NaNs.
    const auto sane = [](float value) { return value > 0 ? least(value, 1e6F) : 0; };
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const Float3 color = pixels(x, y);
            *reduced.at(x * small.width / size.width, y * small.height / size.height) +=
                Rgba{sane(color.x), sane(color.y), sane(color.z), 1};
        }
    }
    for (int y = 0; y < small.height; ++y) {
        *reduced.at(-1, y) = *reduced.at(small.width - 1, y);
        *reduced.at(small.width, y) = *reduced.at(0, y);
    }
    std::ranges::transform(reduced.pixels(), reduced.pixels().begin(), [](Rgba sum) { return sum / sum[3]; });
    return [reduced = std::move(reduced), small](Float3 ray) {
        const double across = 0.5 + turns_of({-ray.z, ray.x});
        const double down = 2 * turns_of({ray.y, length(Vec2{ray.x, ray.z})});
        return reduced.bilinear({across * small.width - 0.5, down * small.height - 0.5});
    };
}

SphereMap irradiance_from(const SphereMap& radiance) {
    std::vector<std::pair<Float3, Rgba>> sources;
    radiance.for_each(
        [&](Float3 ray, Rgba color, float share) { sources.emplace_back(ray, color * (4 * share)); });
    return {48, [&sources](Float3 normal) {
                Rgba sum{};
                for (const auto& [ray, light] : sources) {
                    sum += light * greatest(dot(ray, normal), 0);
                }
                return sum;
            }};
}

} // namespace

std::vector<SphereMap> Panorama::levels_of(const std::function<Rgba(Float3)>& radiance) {
    std::vector<SphereMap> levels;
    levels.emplace_back(sharpest_side, [&radiance](Float3 ray) {
        return mean_around(ray, 0.7F * least_blur, std::array{0.5F, 0.5F},
                           [&](Float3 sample_ray) { return radiance(unit(sample_ray)); });
    });
    // The binomial weights have a variance of 1.5 steps squared. Together with the blur that a level already
    // has, that doubles the blur.
    constexpr std::array<float, 7> bell{1 / 64.F,  6 / 64.F, 15 / 64.F, 20 / 64.F,
                                        15 / 64.F, 6 / 64.F, 1 / 64.F};
    for (float blur = least_blur; levels.size() < level_count; blur *= 2) {
        SphereMap next(std::max(sharpest_side >> levels.size(), 32), [&](Float3 ray) {
            return mean_around(ray, 1.3F * blur, bell,
                               [&](Float3 sample_ray) { return levels.back().at(sample_ray); });
        });
        levels.push_back(std::move(next));
    }
    return levels;
}

Panorama::Panorama(const std::function<Rgba(Float3)>& radiance)
    : levels_(levels_of(radiance)), irradiance_(irradiance_from(levels_[summed_level])) {
    levels_[summed_level].for_each(
        [this](Float3, Rgba color, float share) { mean = mean + color_of(color) * share; });
    find_source();
}

Panorama::Panorama(Size size, const Pixels& pixels) : Panorama(equirectangular(size, pixels)) {
    is_equirectangular = std::abs(size.width - 2 * size.height) <= 2 + size.width / 20;
}

void Panorama::find_source() {
    const auto brightness = [](Float3 color) { return dot(color, {0.2126F, 0.7152F, 0.0722F}); };
    // The peak is sought in a blurred level, so that it marks the most light and not the brightest speck. If
    // nothing stands out, the source is overhead.
    Float3 peak{0, 1, 0};
    float brightest = 1.02F * brightness(mean);
    levels_[summed_level + 1].for_each([&](Float3 ray, Rgba color, float) {
        if (brightness(color_of(color)) > brightest) {
            brightest = brightness(color_of(color));
            peak = ray;
        }
    });
    constexpr float cosine_of_source = 0.93F;
    Float3 middle = peak * 1e-6F;
    levels_[summed_level].for_each([&](Float3 ray, Rgba color, float share) {
        const float luminance = brightness(color_of(color));
        if (const float excess = luminance - brightness(mean);
            excess > 0.02F * luminance && dot(ray, peak) > cosine_of_source) {
            middle = middle + ray * (excess * share);
            source_light = source_light + color_of(color) * (4 * share * excess / luminance);
        }
    });
    source_direction = normalized(Vec3{middle.x, middle.y, middle.z});
}

} // namespace seedreel
