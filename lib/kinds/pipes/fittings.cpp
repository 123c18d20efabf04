#include "kinds/pipes/fittings.hpp"

namespace seedreel::pipes {
namespace {

void add_flange(const Mesher& mesher, Trim trim, Vec3 centre, Vec3 along, double radius, double grown) {
    const double outer = radius * mix(0.9, 1.62, grown);
    for (const double side : {-1.0, 1.0}) {
        mesher.collar(centre + along * (side * 0.19 * radius), along, 0.17 * radius, outer);
        for (int bolt = 0; bolt < 6; ++bolt) {
            const Vec2 angle = direction(bolt / 6.0);
            const Vec3 outward = square_to(along) * angle.x + cross(along, square_to(along)) * angle.y;
            mesher.in(trim.bolt).ball(centre + along * (side * 0.37 * radius) + outward * (0.8 * outer),
                                      0.14 * radius);
        }
    }
}

void add_valve(const Mesher& mesher, Trim trim, Vec3 centre, Vec3 along, Vec3 up, double radius,
               double grown) {
    mesher.ball(centre, radius * mix(0.9, 1.3, grown));
    const double size = radius * mix(0.3, 1.0, grown);
    const Vec3 hub = centre + up * (2.5 * size);
    mesher.collar(centre + up * (1.25 * size), up, 0.35 * size, 0.58 * size);
    mesher.in(trim.bolt).tube(centre, up, 2.5 * size, 0.2 * size);
    mesher.in(trim.bolt).ball(hub, 0.3 * size);
    const Mesher wheel = mesher.in(trim.wheel);
    const double rim = 1.25 * size;
    for (int quarter = 0; quarter < 4; ++quarter) {
        const Vec3 onward = cross(up, along);
        wheel.tube(hub, along, rim, 0.12 * size);
        wheel.bend(hub + along * rim, onward, along * -1, rim, 0.2 * size);
        along = onward;
    }
}

enum class FittingType : std::uint8_t { flange, sleeve, valve };

/// Also gives the direction in which a valve's stem would point.
std::pair<FittingType, Vec3> choose_fitting(Vec3 along, Random random) {
    const double pick = random.unit();
    Vec3 up = square_to(along);
    for (int turns = random.below(4); turns > 0; --turns) {
        up = cross(along, up);
    }
    return {pick < 0.4 ? FittingType::flange : (pick < 0.75 ? FittingType::sleeve : FittingType::valve), up};
}

} // namespace

void add_fitting(const Mesher& mesher, Trim trim, Vec3 centre, Vec3 along, double radius, double grown,
                 Random random) {
    const auto [type, up] = choose_fitting(along, random);
    if (type == FittingType::flange) {
        add_flange(mesher, trim, centre, along, radius, grown);
    } else if (type == FittingType::sleeve) {
        mesher.collar(centre, along, std::min(1.1 * radius, 0.3), radius * mix(0.9, 1.24, grown));
    } else {
        add_valve(mesher, trim, centre, along, up, radius, grown);
    }
}

void add_fitting_occluders(const Occluder& core, Vec3 along, double grown, Random random,
                           std::vector<Occluder>& occluders) {
    const auto add = [&](Vec3 from, Vec3 to, double radius) {
        occluders.push_back({core.from + from, core.from + to, radius, core.color, core.body});
    };
    const auto [type, up] = choose_fitting(along, random);
    add({}, {}, core.radius * mix(0.9, type == FittingType::flange ? 1.5 : 1.24, grown));
    if (type == FittingType::valve) {
        const double size = core.radius * mix(0.3, 1.0, grown);
        const Vec3 hub = up * (2.5 * size);
        const auto rim = [&, onward = cross(up, along)](int sixth) {
            const Vec2 angle = direction(sixth / 6.0);
            return hub + (along * angle.x + onward * angle.y) * (1.3 * size);
        };
        add({}, hub, 0.25 * size);
        for (int sixth = 0; sixth < 6; ++sixth) {
            add(rim(sixth), rim(sixth + 1), 0.2 * size);
        }
    }
}

} // namespace seedreel::pipes
