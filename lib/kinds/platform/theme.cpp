#include "kinds/platform/theme.hpp"

#include <array>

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

} // namespace seedreel::platform
