#include "kinds/pipes/fittings.hpp"

namespace seedreel::pipes {
namespace {

Assembly flange(const Pipe& pipe, Trim trim, double grown) {
    const Vec3 along = pipe.in;
    const double radius = pipe.radius;
    const double outer = radius * mix(0.9, 1.62, grown);
    Assembly made{{}, {{pipe.centre, pipe.centre, radius * mix(0.9, 1.5, grown)}}};
    for (const double side : {-1.0, 1.0}) {
        made.solids.emplace_back(
            Collar{pipe.centre + along * (side * 0.19 * radius), along, 0.17 * radius, outer, trim.body});
        for (int bolt = 0; bolt < 6; ++bolt) {
            const Vec2 angle = direction(bolt / 6.0);
            const Vec3 outward = square_to(along) * angle.x + cross(along, square_to(along)) * angle.y;
            made.solids.emplace_back(
                Ball{pipe.centre + along * (side * 0.37 * radius) + outward * (0.8 * outer), 0.14 * radius,
                     trim.bolt});
        }
    }
    return made;
}

Assembly sleeve(const Pipe& pipe, Trim trim, double grown) {
    const double outer = pipe.radius * mix(0.9, 1.24, grown);
    return {{Collar{pipe.centre, pipe.in, std::min(1.1 * pipe.radius, 0.3), outer, trim.body}},
            {{pipe.centre, pipe.centre, outer}}};
}

/// Its stem points `up`.
Assembly valve(const Pipe& pipe, Trim trim, double grown, Vec3 up) {
    const Vec3 centre = pipe.centre;
    const double size = pipe.radius * mix(0.3, 1.0, grown);
    const Vec3 stem = up * (2.5 * size);
    const Vec3 hub = centre + stem;
    Assembly made{{Ball{centre, pipe.radius * mix(0.9, 1.3, grown), trim.body},
                   Collar{centre + up * (1.25 * size), up, 0.35 * size, 0.58 * size, trim.body},
                   Tube{centre, up, 2.5 * size, 0.2 * size, trim.bolt}, Ball{hub, 0.3 * size, trim.bolt}},
                  {{centre, centre, pipe.radius * mix(0.9, 1.24, grown)}, {centre, hub, 0.25 * size}}};
    const double rim = 1.25 * size;
    Vec3 spoke = pipe.in;
    for (int quarter = 0; quarter < 4; ++quarter, spoke = cross(up, spoke)) {
        made.solids.emplace_back(Tube{hub, spoke, rim, 0.12 * size, trim.wheel});
        made.solids.emplace_back(
            Bend{hub + spoke * rim, cross(up, spoke), spoke * -1, rim, 0.2 * size, trim.wheel});
    }
    // The wheel's shadow is a hexagon's.
    const auto corner = [&](int sixth) {
        const Vec2 angle = direction(sixth / 6.0);
        return centre + (stem + (pipe.in * angle.x + cross(up, pipe.in) * angle.y) * (1.3 * size));
    };
    for (int sixth = 0; sixth < 6; ++sixth) {
        made.outline.push_back({corner(sixth), corner(sixth + 1), 0.2 * size});
    }
    return made;
}

} // namespace

Assembly fitting_on(const Pipe& pipe, Trim trim, double grown, Random random) {
    const double pick = random.unit();
    Vec3 up = square_to(pipe.in);
    for (int turns = random.below(4); turns > 0; --turns) {
        up = cross(pipe.in, up);
    }
    if (pick < 0.4) {
        return flange(pipe, trim, grown);
    }
    return pick < 0.75 ? sleeve(pipe, trim, grown) : valve(pipe, trim, grown, up);
}

} // namespace seedreel::pipes
