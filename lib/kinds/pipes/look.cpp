#include "kinds/pipes/look.hpp"

#include "kinds/pipes/section.hpp"

namespace seedreel::pipes {
namespace {

FadeMask transition_mask(const Options& options, const Growth& growth, Size size) {
    const double cleared = growth.cleared();
    const auto amount = [](double fraction) {
        return static_cast<std::uint16_t>(round_to_int(256 * smoothstep(fraction)));
    };
    if (cleared == 0 || options.transition == Transition::retract) {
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
        Random random = growth.stream(Stream::dissolve).fork(row);
        for (int column = 0; column < mask.columns; ++column) {
            const double turn =
                mix(random.unit(), static_cast<double>(row + column) / (rows + mask.columns), 0.5);
            mask.amounts.push_back(amount((cleared - turn * (1 - fade_of_one)) / fade_of_one));
        }
    }
    return mask;
}

/// Turns the pieces of pipe into geometry. It separates the static pieces, whose drawing can be kept between
/// frames, from the dynamic ones, which are still changing.
class PipeDescriber {
public:
    PipeDescriber(const Options& options, const Growth& growth, double swell_steps)
        : options_(options), growth_(growth), progress_(growth, swell_steps), done_(progress_.done()) {}

    [[nodiscard]] std::int64_t done() const { return done_; }

    /// Adds the parts that became static at the end of step `first` or of a later step, and are still static.
    void operator()(std::int64_t first, Objects& objects) const {
        for (std::int64_t step = std::max(first, growth_.first_step()); step < done_; ++step) {
            if (const std::int64_t until = step + progress_.lifetime(); until > done_) {
                add_parts(step, &Section::grown, 1, until, objects);
            }
            if (const std::int64_t taken = step - progress_.lag(); progress_.is_ornament_static(taken)) {
                add_ornaments(taken, 1, objects);
            }
        }
    }

    [[nodiscard]] Objects dynamic_objects() const {
        Objects objects;
        add_parts(done_, &Section::grown, progress_.tip(done_), StepProgress::forever, objects);
        if (growth_.lifetime()) {
            add_parts(done_ - progress_.lifetime(), &Section::remnant, progress_.tip(done_),
                      StepProgress::forever, objects);
        }
        const std::int64_t swelling = std::max(done_ - progress_.lag(), growth_.first_step());
        for (std::int64_t step = growth_.first_step(); step < swelling && !progress_.is_ornament_static(step);
             ++step) {
            add_ornaments(step, progress_.swollen(step), objects);
        }
        for (std::int64_t step = swelling; step <= done_; ++step) {
            add_ornaments(step, progress_.swollen(step), objects);
        }
        return objects;
    }

private:
    /// Calls `part` with `amount` for each piece that was taken in `step`, and adds the results to `objects`.
    /// They stay valid until step `until`. Pieces with no ornament are skipped when `part` is the ornament.
    void add_parts(std::int64_t step, Part (Section::*part)(double) const, double amount, std::int64_t until,
                   Objects& objects) const {
        for (const Piece& piece : growth_.taken_in(step)) {
            if (const Section section(options_, growth_, piece);
                part != &Section::ornament || section.has_ornament()) {
                objects.parts.emplace_back((section.*part)(amount)).until = until;
            }
        }
    }

    void add_ornaments(std::int64_t step, double size, Objects& objects) const {
        if (size > 0) {
            add_parts(step, &Section::ornament, size, progress_.shrinks_from(step), objects);
        }
    }

    const Options& options_;
    const Growth& growth_;
    StepProgress progress_;
    std::int64_t done_;
};

} // namespace

Geometry describe_pipes(const Options& options, const Growth& growth, const Viewpoint& viewpoint,
                        double swell_steps, const View& view) {
    Geometry geometry;
    const PipeDescriber pipes(options, growth, swell_steps);
    geometry.static_objects = {growth.round_number(), pipes.done(), pipes};
    geometry.dynamic_objects = pipes.dynamic_objects();
    geometry.fade = transition_mask(options, growth, view.size);
    geometry.subject_distance = viewpoint.focus;
    geometry.space = {viewpoint.camera,
                      viewpoint.is_moving,
                      viewpoint.magnification,
                      {options.studio.common_finish(), options.fog, viewpoint.fog_range},
                      std::nullopt};
    if (options.lighting == Lighting::studio) {
        geometry.space->studio = options.studio.studio(options.radius, backdrop_distance);
    }
    return geometry;
}

} // namespace seedreel::pipes
