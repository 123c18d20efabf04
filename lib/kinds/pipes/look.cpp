#include "kinds/pipes/look.hpp"

#include "kinds/pipes/section.hpp"

namespace seedreel::pipes {
namespace {

FadeMask transition_mask(const Options& options, const Growth& growth, Size size) {
    const double cleared = growth.cleared();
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
        Random random = growth.stream(Stream::dissolve).fork(row);
        for (int column = 0; column < mask.columns; ++column) {
            const double turn =
                mix(random.unit(), static_cast<double>(row + column) / (rows + mask.columns), 0.5);
            mask.amounts.push_back(amount((cleared - turn * (1 - fade_of_one)) / fade_of_one));
        }
    }
    return mask;
}

/// Sorts the pieces of pipe into those that are at rest, which can settle, and those that are changing.
///
/// A cell's body changes while the tip or the tail crosses it. Its ornament swells just behind the tip, and
/// in an endless picture shrinks just ahead of the tail.
class PipeDescriber {
public:
    PipeDescriber(const Options& options, const Growth& growth, const Shot& shot, double swell_steps)
        : options_(options), growth_(growth), shot_(std::make_shared<const Shot>(shot)), swell_(swell_steps),
          lag_(ceil_to_int(swell_start + swell_) - 1), lifetime_(growth.lifetime().value_or(forever)),
          done_(std::min(floor_to_long(growth.elapsed()), growth.end_step() + lag_)) {}

    /// The steps that have ended.
    [[nodiscard]] std::int64_t done() const { return done_; }

    /// Adds what came to rest as each step from `first` on ended, and is still at rest.
    void add_resting(std::int64_t first, Shapes& shapes) const {
        for (std::int64_t step = std::max(first, growth_.first_step()); step < done_; ++step) {
            if (const std::int64_t until = step + lifetime_; until > done_) {
                add_bodies(step, until, shapes,
                           [](const Section& section, Shapes& made) { section.add_grown(1, made); });
            }
            if (const std::int64_t taken = step - lag_; ornament_rests(taken)) {
                add_ornaments(taken, 1, shapes);
            }
        }
    }

    void add_changing(Shapes& shapes) const {
        add_bodies(done_, forever, shapes,
                   [t = age(done_)](const Section& section, Shapes& made) { section.add_grown(t, made); });
        if (growth_.lifetime()) {
            add_bodies(
                done_ - lifetime_, forever, shapes,
                [t = age(done_)](const Section& section, Shapes& made) { section.add_remnant(t, made); });
        }
        const std::int64_t swelling = std::max(done_ - lag_, growth_.first_step());
        for (std::int64_t step = growth_.first_step(); step < swelling && !ornament_rests(step); ++step) {
            add_ornaments(step, swollen(step), shapes);
        }
        for (std::int64_t step = swelling; step <= done_; ++step) {
            add_ornaments(step, swollen(step), shapes);
        }
    }

private:
    /// In steps after its cell was taken.
    static constexpr double swell_start = 0.8;
    static constexpr std::int64_t forever = INT64_MAX / 4;

    [[nodiscard]] double age(std::int64_t step) const {
        return growth_.elapsed() - static_cast<double>(step);
    }
    [[nodiscard]] std::int64_t shrinks_from(std::int64_t step) const { return step + lifetime_ - lag_; }
    /// For an ornament that has swollen.
    [[nodiscard]] bool ornament_rests(std::int64_t step) const { return shrinks_from(step) > done_; }

    [[nodiscard]] double swollen(std::int64_t step) const {
        const double until_gone = static_cast<double>(lifetime_ + 1) - age(step);
        return smoothstep((std::min(age(step), until_gone) - swell_start) / swell_);
    }

    /// Those of a step's pieces that the camera may see.
    [[nodiscard]] std::vector<Section> sections(std::int64_t step) const {
        std::vector<Section> found;
        for (const Piece& piece : growth_.taken_in(step)) {
            if (!shot_->camera.clips ||
                shot_->camera.may_see(to_vector(piece.cell), Section::reach(options_))) {
                found.emplace_back(options_, growth_, piece, shot_);
            }
        }
        return found;
    }

    template <class Make>
    void add_bodies(std::int64_t step, std::int64_t until, Shapes& shapes, Make make) const {
        for (const Section& section : sections(step)) {
            shapes.emplace_back(ShapeGroup{[section, make](Shapes& made) { make(section, made); }, until});
        }
    }

    void add_ornaments(std::int64_t step, double size, Shapes& shapes) const {
        for (const Section& section : size > 0 ? sections(step) : std::vector<Section>()) {
            if (section.has_ornament()) {
                shapes.emplace_back(ShapeGroup{
                    [section, size](Shapes& made) { section.add_ornament(size, made); }, shrinks_from(step)});
            }
        }
    }

    const Options& options_;
    const Growth& growth_;
    std::shared_ptr<const Shot> shot_;
    double swell_;
    /// An ornament rests this many steps after its cell's body.
    std::int64_t lag_;
    std::int64_t lifetime_;
    std::int64_t done_;
};

} // namespace

void describe_pipes(const Options& options, const Growth& growth, const Shot& shot, double swell_steps,
                    DrawList& list) {
    list.camera = shot.camera;
    list.shading = {options.finish, with_opacity(list.background, options.fog), shot.fog_range};
    const PipeDescriber pipes(options, growth, shot, swell_steps);
    const std::int64_t shown = list.begin(growth.round_number(), shot.is_moving ? 0 : pipes.done());
    pipes.add_resting(shown, shot.is_moving ? list.live : list.settled);
    pipes.add_changing(list.live);
    list.fade = transition_mask(options, growth, list.size);
}

} // namespace seedreel::pipes
