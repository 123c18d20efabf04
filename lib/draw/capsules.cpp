#include "draw/capsules.hpp"

namespace seedreel {
namespace {

/// A capsule for each straight stretch of a pipe, or three for an elbow, each `shrunk` thinner than it is.
void add_chords(const Part& part, const Pipe& pipe, double shrunk, std::vector<Occluder>& capsules) {
    const double from = pipe.is_remnant ? pipe.fraction : 0;
    const double to = pipe.is_remnant ? 1 : pipe.fraction;
    const int chords = pipe.in == pipe.out ? 1 : (pipe.is_cornered ? 2 : 3);
    for (int chord = 0; chord < chords && pipe.end_radius > 0; ++chord) {
        const double start = std::max(static_cast<double>(chord) / chords, from);
        if (const double end = std::min((chord + 1.0) / chords, to); start < end) {
            capsules.push_back({pipe.point_at(start), pipe.point_at(end), pipe.end_radius - shrunk,
                                part.color, part.id, part.material});
        }
    }
}

} // namespace

void add_occluders(std::span<const Part> parts, std::vector<Occluder>& capsules) {
    for (const Part& part : parts) {
        if (const auto* pipe = std::get_if<Pipe>(&part.solid)) {
            add_chords(part, *pipe, 0, capsules);
        } else if (const auto* ball = std::get_if<Ball>(&part.solid)) {
            capsules.push_back(
                {ball->centre, ball->centre, ball->radius, part.color, part.id, part.material});
        } else {
            const Assembly assembly = std::get<std::function<Assembly()>>(part.solid)();
            for (const Rod& rod : assembly.outline) {
                capsules.push_back({rod.from, rod.to, rod.radius, part.color, part.id, part.material});
            }
        }
    }
}

void add_interiors(std::span<const Part> parts, std::vector<Occluder>& capsules) {
    // The chords of an elbow lie up to this far inside its curve.
    constexpr double sag = 0.018;
    for (const Part& part : parts) {
        if (const auto* pipe = std::get_if<Pipe>(&part.solid)) {
            add_chords(part, *pipe, sag, capsules);
        }
    }
}

} // namespace seedreel
