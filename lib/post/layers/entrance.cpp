#include "post/layers/entrance.hpp"

#include "core/params/track.hpp"

namespace seedreel {
namespace {

/// How far a slide moves, as a share of the frame's short side.
constexpr double slide_distance = 0.06;

/// Returns the pose at `t`, which runs from 0 to 1 over a move.
LayerPose pose_in(Move move, double t, bool is_exit) {
    // An entrance starts fast and settles slowly. An exit gathers speed, and a pop overshoots.
    static const Ease settling({0.16, 1}, {0.3, 1});
    static const Ease leaving({0.55, 0}, {0.8, 0.2});
    static const Ease springing({0.3, 1.6}, {0.55, 1});
    static const Ease sweeping({0.55, 0}, {0.15, 1});
    const double present = is_exit ? 1 - t : t;
    const double away = is_exit ? leaving.at(t) : settling.at(t) - 1;
    LayerPose pose;
    // A layer that also moves is opaque for most of the way.
    const double moving_opacity = smoothstep(present / (is_exit ? 0.7 : 0.45));
    const auto slide = [&](Vec2 towards) {
        return LayerPose{moving_opacity, towards * (slide_distance * away)};
    };
    switch (move) {
    case Move::none:
        break;
    case Move::fade:
        pose.opacity = smoothstep(present);
        break;
    case Move::slide_up:
        return slide({0, -1});
    case Move::slide_down:
        return slide({0, 1});
    case Move::slide_left:
        return slide({-1, 0});
    case Move::slide_right:
        return slide({1, 0});
    case Move::pop:
        pose.opacity = smoothstep(present / 0.3);
        pose.scale = mix(0.4, 1.0, is_exit ? 1 - away : springing.at(t));
        break;
    case Move::wipe:
        (is_exit ? pose.wiped_from : pose.wiped_to) = sweeping.at(t);
        pose.opacity = present > 0 ? 1 : 0;
        break;
    case Move::type:
        pose.reveal = present;
        break;
    }
    return pose;
}

} // namespace

LayerPose pose_between(const TimedMove& enter, const TimedMove& exit, const Fraction& since,
                       const Fraction& until) {
    const double both = (enter.length() + exit.length()).real();
    const double share = both > 0 ? std::min((since + until).real() / both, 1.0) : 0;
    if (const double length = enter.length().real() * share; since.real() < length) {
        return pose_in(enter.move, since.real() / length, false);
    }
    if (const double length = exit.length().real() * share; until.real() < length) {
        return pose_in(exit.move, 1 - until.real() / length, true);
    }
    return {};
}

} // namespace seedreel
