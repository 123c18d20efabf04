#include "kinds/platform/props.hpp"

namespace seedreel::platform {
namespace {

void draw_cactus(const Pen& pen, Color color, double side) {
    pen.stroke({0, 0}, {0, 1.9}, 0.24, color);
    for (const Vec2 elbow : {Vec2{0.56 * side, 0.75}, Vec2{-0.54 * side, 1.1}}) {
        pen.stroke({0, elbow.y}, elbow, 0.16, color);
        pen.stroke(elbow, elbow + Vec2{0, 0.55}, 0.16, color);
    }
}

} // namespace

void draw_tree(const Pen& pen, const Theme& theme, Random random) {
    const double side = random.chance(0.5) ? 1 : -1;
    const Color leaves = blend(theme.leaves, theme.grass, random.between(0, 0.2));
    switch (theme.tree) {
    case Tree::leafy:
        pen.box({0, 0.8}, {0.15, 0.9}, 0, theme.bark);
        pen.stroke({0, 0.9}, {0.5 * side, 1.5}, 0.07, theme.bark);
        pen.disc({0.62 * side, 1.9}, 0.62, darker(leaves, 0.22));
        pen.disc({-0.6 * side, 1.95}, 0.68, darker(leaves, 0.14));
        pen.disc({0, 2.45}, 0.85, leaves);
        pen.disc({0.25, 2.72}, 0.42, lighter(leaves, 0.14));
        break;
    case Tree::pine:
        pen.box({0, 0.3}, {0.13, 0.4}, 0, theme.bark);
        pen.peak({0, 0.5}, 1.7, 0.95, darker(leaves, 0.25));
        pen.peak({0, 1.25}, 1.45, 0.75, darker(leaves, 0.1));
        pen.peak({0, 1.95}, 1.25, 0.55, leaves);
        pen.peak({0, 2.72}, 0.5, 0.225, theme.grass);
        break;
    case Tree::cactus:
        draw_cactus(pen, leaves, side);
        pen.stroke({0.08, 0.3}, {0.08, 1.85}, 0.035, lighter(leaves, 0.25));
        pen.disc({0.06, 2.15}, 0.1, theme.flower);
        break;
    }
}

void draw_far_tree(const Pen& pen, Tree tree, Color color) {
    switch (tree) {
    case Tree::leafy:
        pen.box({0, 0.3}, {0.11, 0.9}, 0, color);
        pen.box({0, 1.6}, {0.7, 0.95}, 0.7, color);
        break;
    case Tree::pine:
        pen.peak({0, -0.4}, 3.1, 0.85, color);
        break;
    case Tree::cactus:
        draw_cactus(pen, color, 1);
        break;
    }
}

void draw_undergrowth(const Pen& pen, const Theme& theme, Random random) {
    const double pick = random.unit();
    if (pick < 0.45) {
        for (const Vec2 tip : {Vec2{-0.13, 0.17}, Vec2{0.0, 0.26}, Vec2{0.14, 0.19}}) {
            pen.stroke({tip.x * 0.4, -0.02}, tip, 0.028, darker(theme.grass, 0.15));
        }
    } else if (pick < 0.72) {
        const Vec2 bloom{random.between(-0.08, 0.08), random.between(0.28, 0.42)};
        pen.stroke({0, -0.02}, bloom, 0.022, theme.leaves);
        pen.disc(bloom, 0.1, theme.flower);
        pen.disc(bloom, 0.04, lighter(theme.flower, 0.8));
    } else if (pick < 0.84) {
        pen.dome({-0.08, 0}, 0.25, theme.stone);
        pen.dome({0.17, 0}, 0.15, darker(theme.stone, 0.18));
    } else {
        pen.dome({-0.26, 0.05}, 0.24, darker(theme.leaves, 0.15));
        pen.dome({0.26, 0.04}, 0.22, darker(theme.leaves, 0.08));
        pen.dome({0, 0.14}, 0.33, theme.leaves);
    }
}

void draw_flag(const Pen& pen, const Theme& theme) {
    constexpr double square = 0.22;
    pen.box({-2 * square, 1.9}, {2 * square, 1.5 * square}, 0, theme.flag);
    for (int cell = 0; cell < 12; ++cell) {
        const int column = cell % 4;
        const int row = cell / 4;
        if ((column + row) % 2 == 0) {
            pen.box({-(column + 0.5) * square, 1.9 + (row - 1) * square}, {square / 2, square / 2}, 0,
                    theme.checks);
        }
    }
    pen.stroke({0, 0}, {0, 2.3}, 0.045, theme.pole);
    pen.disc({0, 2.36}, 0.1, theme.finial);
}

void draw_runner(const Pen& pen, const Theme& theme, const Runner& runner, double stride) {
    const double air = runner.airborne;
    const Vec2 hip{-0.03, 0.42 + 0.03 * direction(2 * stride).x * (1 - air)};
    const Vec2 neck = hip + Vec2{0.07, 0.3};
    const Vec2 head = neck + Vec2{0.03, 0.24};
    const auto limbs = [&](double side, double shade) {
        const Vec2 swing = direction(-stride) * side;
        const Vec2 foot = mix(Vec2{0.2 * swing.x - 0.03, 0.075 + 0.17 * std::max(swing.y, 0.0)},
                              Vec2{0.19 * side - 0.03, 0.17 - 0.03 * side}, air);
        const Vec2 knee = mix(hip, foot, 0.5) + Vec2{0.04 + 0.4 * (foot.y - 0.075), 0.02};
        pen.stroke(hip, knee, 0.07, darker(theme.trousers, shade));
        pen.stroke(knee, foot, 0.06, darker(theme.trousers, shade));
        pen.stroke(foot, foot + Vec2{0.06, 0}, 0.065, darker(theme.shoes, shade));
        const Vec2 hand = neck + mix(Vec2{-0.19 * swing.x, -0.2}, Vec2{-0.2 * side, -0.04}, air);
        pen.stroke(neck + Vec2{0, -0.06}, hand, 0.055, darker(theme.coat, shade + 0.15));
        pen.disc(hand, 0.06, darker(theme.skin, shade));
    };
    limbs(-1, 0.25);
    const double trail = std::clamp(-0.05 * runner.climb * air, -0.12, 0.12);
    const Vec2 fold = neck + Vec2{-0.16, 0.04 + 0.5 * trail + 0.02 * direction(2 * stride).y};
    pen.stroke(neck + Vec2{0, 0.04}, fold, 0.05, theme.scarf);
    pen.stroke(fold, neck + Vec2{-0.32, 0.06 + trail + 0.045 * direction(2 * stride - 0.25).y}, 0.042,
               theme.scarf);
    pen.stroke(hip + Vec2{0, 0.06}, neck + Vec2{0, -0.07}, 0.14, theme.coat);
    limbs(1, 0);
    pen.disc(head + Vec2{-0.03, 0.035}, 0.215, theme.coat);
    pen.disc(head + Vec2{-0.17, 0.22}, 0.065, theme.shoes);
    pen.disc(head + Vec2{0.035, -0.01}, 0.16, theme.skin);
    pen.disc(head + Vec2{0.11, 0.015}, 0.03, theme.trousers);
    pen.stroke(neck + Vec2{-0.08, 0.04}, neck + Vec2{0.09, 0.03}, 0.05, theme.scarf);
}

} // namespace seedreel::platform
