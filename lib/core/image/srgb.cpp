#include "core/image/srgb.hpp"

#include <array>

namespace seedreel {
namespace {

Vec3 linear_rgb(Oklab lab) {
    const Vec3 coordinates{lab.lightness, lab.tint.x, lab.tint.y};
    const auto cubed = [coordinates](Vec3 row) {
        return dot(row, coordinates) * dot(row, coordinates) * dot(row, coordinates);
    };
    const Vec3 cones{cubed({1, 0.3963377774, 0.2158037573}), cubed({1, -0.1055613458, -0.0638541728}),
                     cubed({1, -0.0894841775, -1.2914855480})};
    return {dot({4.0767416621, -3.3077115913, 0.2309699292}, cones),
            dot({-1.2684380046, 2.6097574011, -0.3413193965}, cones),
            dot({-0.0041960863, -0.7034186147, 1.7076147010}, cones)};
}

} // namespace

Oklab to_oklab(Color color) {
    const Vec3 light = light_of(color);
    const auto response = [light](Vec3 cone) { return nth_root(dot(cone, light), 3); };
    const Vec3 cones{response({0.4122214708, 0.5363325363, 0.0514459929}),
                     response({0.2119034982, 0.6806995451, 0.1073969566}),
                     response({0.0883024619, 0.2817188376, 0.6299787005})};
    return {dot({0.2104542553, 0.7936177850, -0.0040720468}, cones),
            {dot({1.9779984951, -2.4285922050, 0.4505937099}, cones),
             dot({0.0259040371, 0.7827717662, -0.8086757660}, cones)}};
}

Color from_oklab(Oklab lab) {
    const Vec3 light = linear_rgb(lab);
    return {level_of(light.x), level_of(light.y), level_of(light.z), 255};
}

Vec3 srgb_levels(Oklab lab) {
    const Vec3 light = linear_rgb(lab);
    return {exact_level_of(light.x), exact_level_of(light.y), exact_level_of(light.z)};
}

Color from_oklab_keeping_hue(Oklab lab) {
    const auto fits = [](Vec3 light) {
        return std::min({light.x, light.y, light.z}) > -0.001 &&
               std::max({light.x, light.y, light.z}) < 1.001;
    };
    for (int step = 0; step < 100 && !fits(linear_rgb(lab)); ++step) {
        lab.tint = lab.tint * 0.96;
    }
    return from_oklab(lab);
}

Color mix_in_oklab(Color from, Color to, double t) {
    if (t == 0 || t == 1 || from == to) {
        return t == 0 ? from : to;
    }
    const double alpha = mix<double>(from.a, to.a, t);
    return with_opacity(from_oklab(mix(to_oklab(from), to_oklab(to), weighted_by_alpha(from.a, to.a, t))),
                        alpha / 255);
}

} // namespace seedreel
