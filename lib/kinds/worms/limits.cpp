#include "kinds/worms/limits.hpp"

#include "kinds/worms/pile.hpp"

#include <fmt/format.h>

namespace seedreel::worms {
namespace {

void limit(const char* key, const char* what, double amount, double most, std::vector<Conflict>& found) {
    if (amount > most) {
        found.push_back({key, fmt::format("{} is {:.0f}, past the limit of {:.0f}; lower one of them", what,
                                          std::ceil(amount), most)});
    }
}

void check_flow(const Options& options, const Traits& peak, const Settings& settings, const Fraction& latest,
                std::vector<Conflict>& found) {
    if (options.edges == Edges::clamp) {
        found.push_back(
            {"worms.flow",
             R"(a current cannot carry worms across edges that stop them; set worms.edges to "wrap")"});
    }
    const double scale = peak.scale * (1 + peak.variety);
    const double distance =
        latest.times(ticks_per_second) * peak.speed * scale + peak.segments * peak.segment_length * scale;
    const double step = tightest_radius(options, 0) / Route::steps_in_a_radius;
    // A loop keeps the whole of each route in memory.
    limit("worms.flow", "count x the steps of a route, which grow with speed and time,",
          peak.count * (settings.loop ? longest_circuit(options, distance) : distance) / step,
          settings.loop ? 0x1p24 : 0x1p29, found);
}

/// Checks the studio and the limits of solid worms. `least_zoom` is the lowest value that `worms.zoom` ever
/// has, at which the most copies of the world show.
void check_solids(const Options& options, const Traits& peak, const Settings& settings, double least_zoom,
                  std::vector<Conflict>& found) {
    options.studio.check_finishes("worms", options.colors.from, found);
    options.studio.check_lights("worms", settings, found);
    const double length = peak.segments * peak.segment_length * peak.scale;
    const double half_width = peak.thickness * peak.scale;
    const Vec2 half_view = settings.half_view();
    limit("worms.count", "the depth of the pile of solid worms, count x length x width over the view's area,",
          peak.count * length * half_width / (2 * half_view.x * half_view.y), 8, found);
    limit("worms.count", "count x a solid body's length in half widths, over the square of any zoom below 1,",
          peak.count * spine_step_count(length, half_width) / std::min(least_zoom * least_zoom, 1.0), 0x1p18,
          found);
}

} // namespace

std::vector<Conflict> find_conflicts(const Options& options, const Settings& settings,
                                     const Fraction& latest) {
    const Traits peak = Timeline(options.traits, options.events, settings.animation).peak();
    const double scale = peak.scale * (1 + peak.variety);
    const double length = peak.segments * peak.segment_length * scale;
    const double width = 2 * peak.thickness * scale;
    std::vector<Conflict> found;
    limit("worms.count", "count x segments", peak.count * peak.segments, 0x1p20, found);
    limit("worms.segments", "a body's length, segments x segment_length x scale,", length, 64, found);
    limit("worms.thickness", "a body's width, 2 x thickness x scale,", width, 2, found);
    limit("worms.count", "the worms' area, count x length x width,", peak.count * (length + width) * width,
          4096, found);
    limit("worms.count", "count x ticks of scene time", peak.count * latest.times(ticks_per_second), 0x1p31,
          found);
    // Zooming out of a world that wraps shows copies of it.
    const auto zoom_track = settings.animation.find("worms.zoom");
    const double zoom = zoom_track ? zoom_track->least() : options.zoom;
    if (zoom < 1 && options.edges == Edges::wrap) {
        limit("worms.zoom", "count x segments over the square of the zoom",
              peak.count * peak.segments / (zoom * zoom), 0x1p20, found);
    }
    for (std::size_t i = 0; i < all_traits.size(); ++i) {
        const std::string key = std::string("worms.") + all_traits[i].name;
        if (settings.animation.find(key) &&
            std::ranges::any_of(options.events, [i](const Event& event) { return event.changes(i); })) {
            found.push_back({"worms.events",
                             key + " is changed by both events and keyframes; use only one of them for it"});
        }
    }
    if (settings.loop && settings.travel && options.edges == Edges::clamp) {
        found.push_back(
            {"travel", R"(worms cannot cross a view whose edges stop them; set worms.edges to "wrap")"});
    }
    if (settings.loop && !options.events.empty()) {
        found.push_back(
            {"worms.events", "cannot loop: events change the worms for good; remove the events or the loop"});
    }
    if (options.flow > 0) {
        check_flow(options, peak, settings, latest, found);
    }
    if (options.style == Style::solid) {
        check_solids(options, peak, settings, zoom, found);
    }
    return found;
}

} // namespace seedreel::worms
