#include "kinds/platform/theme.hpp"

#include "core/image/srgb.hpp"

#include <array>
#include <tuple>
#include <vector>

namespace seedreel::platform {

std::span<const Theme> themes() {
    // clang-format off
    static constexpr std::array all{
        Theme{.name = "meadow", .zenith = rgb(0x3f9ee8), .horizon = rgb(0xdaf3f7), .sun = rgb(0xfffbdc),
              .sun_height = 0.17, .stars = false, .cloud = rgb(0xffffff), .far_hill = rgb(0x8fbde0),
              .near_hill = rgb(0x3f9480), .grass = rgb(0x7bcf3f), .earth = rgb(0xb87847),
              .deep_earth = rgb(0x6b3f2e), .leaves = rgb(0x3fa84b), .flower = rgb(0xffe36b), .tree = Tree::leafy},
        Theme{.name = "desert", .zenith = rgb(0x3aa7c4), .horizon = rgb(0xffe9bf), .sun = rgb(0xfffdf0),
              .sun_height = 0.2, .stars = false, .cloud = rgb(0xfff6e6), .far_hill = rgb(0xe8b79c),
              .near_hill = rgb(0xc97a56), .grass = rgb(0xfbd77f), .earth = rgb(0xb8532f),
              .deep_earth = rgb(0x66292b), .leaves = rgb(0x4c9a5b), .flower = rgb(0xff6f91), .tree = Tree::cactus},
        Theme{.name = "snow", .zenith = rgb(0x6f97d6), .horizon = rgb(0xf7e8ee), .sun = rgb(0xffffff),
              .sun_height = 0.24, .stars = false, .cloud = rgb(0xf8faff), .far_hill = rgb(0xc3cdec),
              .near_hill = rgb(0x7d9cc9), .grass = rgb(0xf7fbff), .earth = rgb(0x66739b),
              .deep_earth = rgb(0x2f365c), .leaves = rgb(0x25706d), .flower = rgb(0xe8454f), .tree = Tree::pine},
        Theme{.name = "dusk", .zenith = rgb(0x3a2b73), .horizon = rgb(0xffb070), .sun = rgb(0xfff0c2),
              .sun_height = 0.34, .stars = false, .cloud = rgb(0xf59a95), .far_hill = rgb(0xd9717e),
              .near_hill = rgb(0x3a2159), .grass = rgb(0xe39a4c), .earth = rgb(0x6b3558),
              .deep_earth = rgb(0x27173d), .leaves = rgb(0xd1533f), .flower = rgb(0xffe0a1), .tree = Tree::leafy},
        Theme{.name = "night", .zenith = rgb(0x070b26), .horizon = rgb(0x35579c), .sun = rgb(0xeef3ff),
              .sun_height = 0.16, .stars = true, .cloud = rgb(0x2f4380), .far_hill = rgb(0x263f7d),
              .near_hill = rgb(0x0f1d42), .grass = rgb(0x3fbfa5), .earth = rgb(0x464480),
              .deep_earth = rgb(0x1a1638), .leaves = rgb(0x1f7a7d), .flower = rgb(0xfff29b), .tree = Tree::pine},
    };
    // clang-format on
    return all;
}

// Recolouring is a gradient map, as in a duotone print. The user's colours make a ramp from dark to light,
// and each part of the landscape takes the ramp's colour at a lightness that sets it apart from its
// neighbours.

namespace {

double chroma_of(Color color) { return length(to_oklab(color).tint); }
double lightness_of(Color color) { return to_oklab(color).lightness; }

class Ramp {
public:
    /// `colors` must be sorted from dark to light. The ramp continues to black and to white in the hues of
    /// its ends.
    explicit Ramp(std::span<const Color> colors) {
        stops_.push_back({-0.001, to_oklab(colors.front()).tint * 0.3});
        std::ranges::transform(colors, std::back_inserter(stops_), to_oklab);
        stops_.push_back({1.001, stops_.back().tint * 0.1});
    }

    [[nodiscard]] Color at(double lightness) const {
        const auto above = std::ranges::upper_bound(stops_, lightness, {}, &Oklab::lightness);
        const Oklab below = *std::prev(above);
        const double t = (lightness - below.lightness) / (above->lightness - below.lightness);
        // The straight line between two hues passes near grey, so most of the lost chroma is put back.
        // Opposite hues have nothing handsome between them, so there the darker one holds until the lighter
        // is near.
        const bool is_opposite = dot(normalized(below.tint), normalized(above->tint)) < -0.8;
        const Vec2 tint = mix(below.tint, above->tint, is_opposite ? std::floor(t + 0.15) : t);
        const double chroma = mix(length(tint), mix(length(below.tint), length(above->tint), t), 0.6);
        return from_oklab_keeping_hue({lightness, normalized(tint) * chroma});
    }

private:
    std::vector<Oklab> stops_;
};

struct Tone {
    Color Theme::* part;
    /// The part's Oklab lightness in a day theme and in a night theme.
    double day;
    double night;
    /// Each of the user's colours goes unchanged to the part that is nearest to it in lightness. This penalty
    /// is added to that distance, for parts that are small or that must keep their lightness.
    double reluctance = 0;
};

constexpr std::array tones{
    Tone{&Theme::zenith, 0.62, 0.17},       Tone{&Theme::horizon, 0.91, 0.48, 0.06},
    Tone{&Theme::far_hill, 0.76, 0.39},     Tone{&Theme::near_hill, 0.44, 0.24},
    Tone{&Theme::earth, 0.33, 0.36},        Tone{&Theme::deep_earth, 0.2, 0.19},
    Tone{&Theme::sun, 0.98, 0.95},          Tone{&Theme::leaves, 0.66, 0.6},
    Tone{&Theme::grass, 0.82, 0.76},        Tone{&Theme::cloud, 0.95, 0.38, 0.08},
    Tone{&Theme::flower, 0.9, 0.9, 0.1},    Tone{&Theme::scarf, 0.86, 0.86, 0.1},
    Tone{&Theme::trousers, 0.22, 0.7, 0.3}, Tone{&Theme::checks, 0.2, 0.2, 1},
    Tone{&Theme::finial, 0.8, 0.8, 1},
};

} // namespace

Theme recolored(const Theme& base, std::span<const Color> colors) {
    std::vector<Color> sorted(colors.begin(), colors.end());
    std::ranges::sort(sorted, {},
                      [](Color color) { return std::tuple(lightness_of(color), color.r, color.g, color.b); });
    const Ramp ramp(sorted);
    const auto lightness = [&base](const Tone& tone) { return base.stars ? tone.night : tone.day; };

    Theme theme = base;
    for (const Tone& tone : tones) {
        theme.*tone.part = ramp.at(lightness(tone));
    }
    if (!base.stars) {
        // Haze is pale, whatever its hue.
        Oklab haze = to_oklab(theme.horizon);
        haze.tint = normalized(haze.tint) * std::min(length(haze.tint), 0.065);
        theme.horizon = from_oklab(haze);
    }
    std::vector<Tone> untaken(tones.begin(), tones.end());
    for (const Color color : sorted) {
        const auto nearest = std::ranges::min_element(untaken, {}, [&](const Tone& tone) {
            return std::abs(lightness(tone) - lightness_of(color)) + tone.reluctance;
        });
        theme.*nearest->part = color;
        untaken.erase(nearest);
    }
    // The runner wears the strongest colour, made light enough to stand out from the nearest ridge.
    Oklab coat = to_oklab(std::ranges::max(sorted, {}, chroma_of));
    coat.lightness = std::max(coat.lightness, 0.66);
    theme.coat = from_oklab_keeping_hue(coat);
    return theme;
}

} // namespace seedreel::platform
