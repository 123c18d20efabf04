#include "kinds/pipes/limits.hpp"

#include "kinds/pipes/camera_rig.hpp"
#include "kinds/pipes/endless.hpp"

#include <fmt/format.h>

namespace seedreel::pipes {
namespace {

using Conflicts = std::vector<Conflict>;

void check_rounds(const Options& options, const Settings& settings, const Speed& speed, Conflicts& found) {
    if (options.round_time && *options.round_time <= options.pause()) {
        found.push_back(
            {"pipes.round_time",
             fmt::format(
                 "a round of {} leaves no time to grow before the hold and the transition, which take {}; "
                 "lengthen it, or shorten pipes.hold or pipes.transition_time",
                 time_text(*options.round_time), time_text(options.pause()))});
    }
    if (!settings.loop) {
        return;
    }
    if (options.transition == Transition::cut) {
        found.push_back(
            {"pipes.transition",
             R"(cannot loop: a cut would jump from the last frame to the first; set pipes.transition to "fade" or "dissolve")"});
    } else if (settings.duration <= options.pause() ||
               speed.distance(settings.duration - options.pause()) < 1) {
        found.push_back(
            {"duration",
             fmt::format(
                 "cannot loop: {} leaves no time to grow before the hold and the transition, which take "
                 "{}; lengthen the duration, or shorten pipes.hold or pipes.transition_time",
                 time_text(settings.duration), time_text(options.pause()))});
    }
    if (options.round_time) {
        // Stretched beats may have been rounded to the microsecond.
        const std::int64_t rounds =
            std::max<std::int64_t>((settings.duration / *options.round_time).round(), 1);
        if (std::abs((settings.duration / rounds).real() - options.round_time->real()) > 1e-6) {
            found.push_back(
                {"pipes.round_time",
                 fmt::format("cannot loop: {} is not a whole number of rounds of {}; use a round_time of {}",
                             time_text(settings.duration), time_text(*options.round_time),
                             time_text(settings.duration / rounds))});
        }
    }
}

void check_studio(const Options& options, const Settings& settings, Conflicts& found) {
    options.studio.check_finishes("pipes", options.colors.from, found);
    if (options.lighting != Lighting::studio) {
        if (options.studio.common_finish() != Material::plastic &&
            options.studio.common_finish() != Material::metal) {
            found.push_back({"pipes.finish", R"(this finish needs pipes.lighting = "studio")"});
        }
        return;
    }
    options.studio.check_lights("pipes", settings, found);
    if (options.studio.backdrop == Backdrop::wall &&
        (options.camera == CameraMode::orbit || options.camera == CameraMode::fly)) {
        found.push_back(
            {"pipes.backdrop",
             R"(a wall is for a camera in front of it; use a "floor" with one that circles or flies)"});
    }
}

void check_masks(const Options& options, const Settings& settings, Conflicts& found) {
    Words names;
    std::ranges::transform(settings.layers, std::back_inserter(names), &Layers::value_type::first);
    const bool is_steered = std::ranges::any_of(
        std::array{"zoom", "yaw", "pitch", "roll", "distance", "target", "fov"},
        [&](const char* key) { return settings.keyframed.find(std::string("pipes.") + key) != nullptr; });
    const std::size_t known = found.size();
    const char* last_key = nullptr;
    std::vector<std::pair<const char*, std::string>> named;
    for (const std::string& name : options.avoid) {
        named.emplace_back("pipes.avoid", name);
    }
    named.emplace_back("pipes.fill", options.fill);
    for (const auto& [key, name] : named) {
        if (name.empty()) {
            continue;
        }
        last_key = key;
        if (std::ranges::count(names, name) == 0) {
            found.push_back(
                {key, fmt::format("{}: no layer is named {}{}", key, in_quotes(name),
                                  suggestion(name, names,
                                             fmt::format("; add a table [layers.{}]", printable(name))))});
        } else if (is_steered ||
                   (options.camera != CameraMode::front && options.camera != CameraMode::manual)) {
            found.push_back(
                {key,
                 fmt::format(
                     R"({} needs a fixed camera; set pipes.camera to "front" or "manual", and give it no keyframes)",
                     key)});
        }
    }
    const bool are_loaded =
        std::ranges::all_of(settings.layers, [](const auto& entry) { return entry.second.is_loaded(); });
    if (last_key != nullptr && found.size() == known && are_loaded &&
        Grid(options, settings).capacity() == 0) {
        found.push_back(
            {last_key,
             fmt::format("{} leaves no cell for the pipes; raise pipes.grid_side, or change the layer's size",
                         last_key)});
    }
}

void check_endless_loop(const Options& options, const Settings& settings, std::int64_t capacity,
                        Conflicts& found) {
    constexpr std::int64_t most_cells = std::int64_t{1} << 22U;
    const EndlessSize size(options, settings, capacity);
    if (size.period < EndlessSize::fewest_loop_steps) {
        found.push_back(
            {"duration",
             fmt::format("cannot loop: the pipes would grow {} cells, and an endless loop needs {}; "
                         "lengthen the duration, or raise pipes.speed",
                         size.period, EndlessSize::fewest_loop_steps)});
    } else if (size.period * size.growers > most_cells) {
        found.push_back(
            {"duration",
             fmt::format("an endless loop would take {} cells in all, past the limit of {}; shorten "
                         "the duration, or lower pipes.speed or pipes.concurrent",
                         size.period * size.growers, most_cells)});
    }
}

} // namespace

std::vector<Conflict> find_conflicts(const Options& options, const Settings& settings,
                                     const Fraction& latest) {
    constexpr double most_cells = 120'000;
    constexpr double most_growth = 0x1p29;
    const Vec3 grid = to_vector(options.grid_for(settings));
    const double capacity = grid.x * grid.y * grid.z;
    const double cells =
        std::min(capacity, static_cast<double>(options.max_length) * options.pipes_per_round);
    const Speed speed(settings.animation, "pipes.speed", options.speed);
    const double growth = latest.times(speed.greatest()) * options.concurrent;

    Conflicts found;
    if (cells > most_cells) {
        found.push_back(
            {"pipes.max_length", fmt::format("a round could hold {:.0f} cells, past the limit of {:.0f}; "
                                             "lower max_length, pipes_per_round or grid",
                                             cells, most_cells)});
    }
    if (growth > most_growth) {
        found.push_back({"pipes.speed", fmt::format("speed x concurrent x seconds of scene time is "
                                                    "{:.0f}, past the limit of {:.0f}; lower one of them",
                                                    growth, most_growth)});
    }
    if (const double least = std::max<double>(FlightPath::least_side, 2 * options.corridor + 2);
        options.camera == CameraMode::fly && std::min(grid.x, grid.z) < least) {
        found.push_back({"pipes.camera",
                         fmt::format("a flight needs a grid at least {:.0f} cells wide and deep, and this is "
                                     "{:.0f} by {:.0f}; enlarge pipes.grid or pipes.grid_depth",
                                     std::ceil(least), grid.x, grid.z)});
    }
    check_studio(options, settings, found);
    check_masks(options, settings, found);
    if (options.cycle == Cycle::rounds) {
        check_rounds(options, settings, speed, found);
    } else if (settings.loop) {
        check_endless_loop(options, settings, floor_to_long(capacity), found);
    }
    return found;
}

} // namespace seedreel::pipes
