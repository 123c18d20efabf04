#include "kinds/pipes/look.hpp"

#include "kinds/pipes/section.hpp"
#include "kinds/pipes/step_progress.hpp"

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
class PipeDescriber {
public:
    PipeDescriber(const Options& options, const Growth& growth, const Shot& shot,
                  const StepProgress& progress, Pass pass)
        : options_(options), growth_(growth), shot_(std::make_shared<const Shot>(shot)), progress_(progress),
          done_(progress.done()), pass_(pass) {}

    /// Adds what came to rest as each step from `first` on ended, and is still at rest.
    void add_resting(std::int64_t first, Shapes& shapes) const {
        for (std::int64_t step = std::max(first, growth_.first_step()); step < done_; ++step) {
            if (const std::int64_t until = step + progress_.lifetime(); until > done_) {
                add_groups(step, &Section::add_grown, 1, until, shapes);
            }
            if (const std::int64_t taken = step - progress_.lag(); progress_.ornament_rests(taken)) {
                add_ornaments(taken, 1, shapes);
            }
        }
    }

    void add_changing(Shapes& shapes) const {
        add_groups(done_, &Section::add_grown, progress_.tip(done_), StepProgress::forever, shapes);
        if (growth_.lifetime()) {
            add_groups(done_ - progress_.lifetime(), &Section::add_remnant, progress_.tip(done_),
                       StepProgress::forever, shapes);
        }
        const std::int64_t swelling = std::max(done_ - progress_.lag(), growth_.first_step());
        for (std::int64_t step = growth_.first_step(); step < swelling && !progress_.ornament_rests(step);
             ++step) {
            add_ornaments(step, progress_.swollen(step), shapes);
        }
        for (std::int64_t step = swelling; step <= done_; ++step) {
            add_ornaments(step, progress_.swollen(step), shapes);
        }
    }

    [[nodiscard]] std::vector<Occluder> occluders(bool with_ornaments) const {
        std::vector<Occluder> all;
        for (std::int64_t step = growth_.first_step(); step <= done_; ++step) {
            for (const Piece& piece : growth_.taken_in(step)) {
                Section(options_, growth_, piece, shot_)
                    .add_occluders(progress_.tail(step), progress_.tip(step),
                                   with_ornaments ? progress_.swollen(step) : 0, all);
            }
        }
        return all;
    }

private:
    using Part = void (Section::*)(double, Shapes&) const;

    /// Adds one part of each of a step's pieces that has it, and that the camera may see.
    void add_groups(std::int64_t step, Part part, double amount, std::int64_t until, Shapes& shapes) const {
        for (const Piece& piece : growth_.taken_in(step)) {
            if (shot_->camera.clips &&
                !shot_->camera.may_see(to_vector(piece.cell), Section::reach(options_))) {
                continue;
            }
            const Section section(options_, growth_, piece, shot_);
            if (part == &Section::add_ornament && !section.has_ornament()) {
                continue;
            }
            shapes.emplace_back(ShapeGroup{[section, part, amount, pass = pass_](Shapes& made) {
                                               (section.*part)(amount, made);
                                               if (pass == Pass::id) {
                                                   paint_as_id(made, 0, section.id());
                                               }
                                           },
                                           until});
        }
    }

    void add_ornaments(std::int64_t step, double size, Shapes& shapes) const {
        if (size > 0) {
            add_groups(step, &Section::add_ornament, size, progress_.shrinks_from(step), shapes);
        }
    }

    const Options& options_;
    const Growth& growth_;
    std::shared_ptr<const Shot> shot_;
    StepProgress progress_;
    std::int64_t done_;
    Pass pass_;
};

} // namespace

void describe_pipes(const Options& options, const Growth& growth, const Shot& shot, double swell_steps,
                    DrawList& list) {
    // Keyframes may have moved the camera since the last frame, and are then likely to again.
    const bool is_moving = shot.is_moving || (list.camera && list.camera != shot.camera);
    list.camera = shot.camera;
    list.focus = shot.focus;
    list.shading = {options.finish, with_opacity(list.background, options.fog), shot.fog_range};

    const StepProgress progress(growth, swell_steps);
    const PipeDescriber pipes(options, growth, shot, progress, list.pass);
    const std::int64_t shown = list.begin(growth.round_number(), is_moving ? 0 : progress.done());
    pipes.add_resting(shown, is_moving ? list.live : list.settled);
    pipes.add_changing(list.live);
    if (is_moving) {
        // The chords of an elbow lie up to this far inside its curve.
        constexpr double sag = 0.018;
        list.cores = pipes.occluders(false);
        std::ranges::for_each(list.cores, [](Occluder& core) { core.radius -= sag; });
    }
    if (options.lighting == Lighting::studio) {
        list.studio = {normalized(options.light),
                       options.softness,
                       options.roughness,
                       options.radius,
                       options.shadow_catcher(),
                       list.pass == Pass::color ? pipes.occluders(true) : std::vector<Occluder>()};
    }
    if (list.pass == Pass::color) {
        list.fade = transition_mask(options, growth, list.size);
    }
}

} // namespace seedreel::pipes
