#include "kinds/pipes/look.hpp"

#include "kinds/pipes/fittings.hpp"

namespace seedreel::pipes {
namespace {

/// The part of a pipe inside one cell.
class Section {
public:
    Section(const Options& options, const Schedule& schedule, const Growth& growth, Shapes& shapes,
            double pixels)
        : options_(options), mesher_(shapes, pixels, pipe_color(options, schedule, growth.pipe)),
          random_(schedule.stream(Stream::details).fork(growth.pipe).fork(growth.index)),
          centre_(to_vector(growth.cell)) {
        const std::vector<Cell>& cells = schedule.round().pipes[static_cast<std::size_t>(growth.pipe)];
        const auto index = static_cast<std::size_t>(growth.index);
        in_ = index > 0 ? centre_ - to_vector(cells[index - 1]) : Vec3{};
        out_ = index + 1 < cells.size() ? to_vector(cells[index + 1]) - centre_ : Vec3{};
        const bool is_end = in_ == Vec3{} || out_ == Vec3{};
        const bool wants_ball =
            random_.chance(0.3) ? options.joints != Joints::elbow : options.joints == Joints::ball;
        has_ball_ = is_end || (in_ != out_ && wants_ball);
        has_fitting_ = random_.chance(options.fittings) && !is_end && in_ == out_;
    }

    /// The pipe as far as its tip has come, `fraction` of the way through the cell.
    void add_body(double fraction) const {
        const double radius = options_.radius;
        const Vec3 entry = centre_ - in_ * 0.5;
        Vec3 tip = entry + in_ * fraction;
        if (has_ball_) {
            mesher_.tube(entry, in_, in_ == Vec3{} ? 0 : std::min(fraction, 0.5), radius);
            mesher_.tube(centre_, out_, out_ == Vec3{} ? 0 : fraction - 0.5, radius);
            if (fraction > 0.5) {
                mesher_.ball(centre_, radius);
                tip = centre_ + out_ * (fraction - 0.5);
            }
        } else if (in_ == out_) {
            mesher_.tube(entry, in_, fraction, radius);
        } else {
            tip = mesher_.bend(entry, in_, out_, 0.5, radius, fraction);
        }
        if (fraction < 1) {
            // A new pipe buds from a smaller ball.
            mesher_.ball(tip, in_ == Vec3{} ? radius * std::min(0.25 + 1.5 * fraction, 1.0) : radius);
        }
    }

    /// The ball or the fitting, which swells once the tip has gone by.
    void add_ornament(double grown) const {
        if (grown <= 0) {
            return;
        }
        if (has_ball_) {
            const double full = std::clamp(0.5, 1.06 * options_.radius, 1.42 * options_.radius);
            mesher_.ball(centre_, mix(options_.radius, full, grown));
        } else if (has_fitting_) {
            add_fitting(mesher_, centre_, in_, options_.radius, grown, random_);
        }
    }

private:
    const Options& options_;
    Mesher mesher_;
    Random random_;
    Vec3 centre_;
    /// The directions of travel; zero at the pipe's ends.
    Vec3 in_;
    Vec3 out_;
    bool has_ball_ = false;
    bool has_fitting_ = false;
};

FadeMask transition_mask(const Options& options, const Schedule& schedule, Size size) {
    const double cleared = schedule.cleared();
    const auto amount = [](double fraction) {
        return static_cast<std::uint16_t>(round_to_int(256 * smoothstep(fraction)));
    };
    if (cleared == 0) {
        return {};
    }
    if (options.transition == Transition::fade) {
        return {0, 1, {amount(cleared)}};
    }
    // Squares go out one by one, in a loose sweep from the top left.
    constexpr double fade_of_one = 0.25;
    constexpr int squares = 36;
    const auto spanning = [&](int pixels) {
        return (pixels * squares + size.short_side() - 1) / size.short_side();
    };
    FadeMask mask{squares, spanning(size.width), {}};
    const int rows = spanning(size.height);
    for (int row = 0; row < rows; ++row) {
        Random random = schedule.stream(Stream::dissolve).fork(row);
        for (int column = 0; column < mask.columns; ++column) {
            const double turn =
                mix(random.unit(), static_cast<double>(row + column) / (rows + mask.columns), 0.5);
            mask.amounts.push_back(amount((cleared - turn * (1 - fade_of_one)) / fade_of_one));
        }
    }
    return mask;
}

} // namespace

Color pipe_color(const Options& options, const Schedule& schedule, int pipe) {
    Random random = schedule.stream(Stream::colors);
    const int first = random.below(5040);
    return options.colors.pick(static_cast<std::size_t>(first) + static_cast<std::size_t>(pipe),
                               random.fork(pipe));
}

void describe_round(const Options& options, const Schedule& schedule, const Camera& camera, DrawList& list) {
    list.shading = {options.finish, with_opacity(list.background, options.fog)};
    list.camera = camera;

    // An ornament swells for an eighth of a second, and settles that many steps after its cell.
    constexpr double swell_start = 0.8;
    const double swell = std::clamp(options.speed / 8, 0.2, 8.0);
    const int lag = ceil_to_int(swell_start + swell) - 1;
    const Round& round = schedule.round();
    const std::int64_t done = std::min(floor_to_long(schedule.elapsed()), round.steps() + lag);
    const bool moving = options.camera == View::orbit;
    // An orbit changes the depth of the nearest corner, but must not change how finely pipes are cut.
    const double pixels = camera.focal_length /
                          (moving ? 0.3 * (camera.near + camera.far) : mix(camera.near, camera.far, 0.15));
    // Adds a group that calls `add` for each cell that a pipe took in a step.
    const auto sections = [&](std::int64_t step, Shapes& shapes, auto add) {
        if (const std::span<const Growth> cells = round.during(step, step + 1); !cells.empty()) {
            shapes.emplace_back(ShapeGroup{[&options, &schedule, cells, pixels, add](Shapes& made) {
                for (const Growth& growth : cells) {
                    add(Section(options, schedule, growth, made, pixels));
                }
            }});
        }
    };

    Shapes& finished = moving ? list.live : list.settled;
    for (std::int64_t step = list.begin(schedule.number(), moving ? 0 : done); step < done; ++step) {
        sections(step, finished, [](const Section& section) { section.add_body(1); });
        sections(step - lag, finished, [](const Section& section) { section.add_ornament(1); });
    }
    const auto age = [&](std::int64_t step) { return schedule.elapsed() - static_cast<double>(step); };
    sections(done, list.live, [grown = age(done)](const Section& section) { section.add_body(grown); });
    for (std::int64_t step = done - lag; step <= done; ++step) {
        const double swollen = smoothstep((age(step) - swell_start) / swell);
        sections(step, list.live, [swollen](const Section& section) { section.add_ornament(swollen); });
    }
    list.fade = transition_mask(options, schedule, list.size);
}

} // namespace seedreel::pipes
