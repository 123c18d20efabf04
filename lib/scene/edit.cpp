#include "scene/edit.hpp"

#include "scene/load.hpp"
#include "scene/source.hpp"
#include "system/interrupt.hpp"

#include <fmt/format.h>
#include <utility>

namespace seedreel {
namespace {

class EditSimulation final : public Simulation {
public:
    explicit EditSimulation(const Settings& settings) : shots_(settings.shots), seed_(settings.seed) {}

    void seek(const Fraction& time, int threads) override {
        const std::size_t index = shot_at(shots_, time);
        const Scene whole = shots_[index].scene_for(seed_);
        const Fraction offset = time - shots_[index].cue;
        if (const std::pair wanted{index, whole.lap_start(offset)};
            std::exchange(current_, wanted) != wanted) {
            own_ = whole.model->simulate(whole.hearing_later(wanted.second).settings);
        }
        own_->seek(whole.time_at(offset), threads);
    }

    [[nodiscard]] std::uint64_t hash() const override { return own_->hash(); }
    [[nodiscard]] Value state() const override { return own_->state(); }
    [[nodiscard]] Geometry describe(const View& view) const override { return own_->describe(view); }

private:
    std::vector<Shot> shots_;
    std::int64_t seed_;
    /// The shot that `own_` is of, and the start of its lap.
    std::optional<std::pair<std::size_t, Fraction>> current_;
    std::unique_ptr<Simulation> own_;
};

class EditModel final : public Model {
public:
    Keys keys() override { return {}; }

    [[nodiscard]] std::vector<Conflict> conflicts(const Settings& settings,
                                                  const Fraction& latest) const override {
        std::vector<Conflict> found;
        if (settings.strongest_lens().aperture > 0) {
            found.push_back(
                {"lens.aperture",
                 R"(an edit has no depth to blur by; give a shot set = { "lens.aperture" = 0.02 })"});
        }
        if (settings.animation.find("background")) {
            found.push_back({"keyframes", "an edit's background cannot change; keyframe that of a shot"});
        }
        for (std::size_t i = 0; i < settings.shots.size(); ++i) {
            const Shot& shot = settings.shots[i];
            const Shot& next = settings.shots[(i + 1) % settings.shots.size()];
            const Fraction seen =
                (&shot == &settings.shots.back() ? std::max(latest - shot.cue, *shot.duration)
                                                 : *shot.duration) +
                *next.transition_time;
            for (const Conflict& own : shot.scene_for(settings.seed).conflicts(seen)) {
                if (!own.is_warning) {
                    found.push_back({"shots", fmt::format("in shot {}: {}", i + 1, own.message)});
                }
            }
        }
        return found;
    }

    [[nodiscard]] FrameDefaults defaults() const override { return {rgb(0)}; }

    [[nodiscard]] std::unique_ptr<Simulation> simulate(const Settings& settings) const override {
        return std::make_unique<EditSimulation>(settings);
    }
};

/// Half a second unless it says otherwise, and never longer than the shot.
Fraction transition_time_of(const Shot& shot) {
    if (shot.transition == ShotTransition::cut) {
        return 0;
    }
    if (shot.transition_time && shot.duration && *shot.transition_time > *shot.duration) {
        throw InputError(fmt::format("this transition takes {}, which is longer than its shot's {}",
                                     time_text(*shot.transition_time), time_text(*shot.duration)));
    }
    return shot.transition_time.value_or(std::min(Fraction(1, 2), shot.duration.value_or(1)));
}

Scene load_shot(const Shot& shot, const ShotSetting& setting, const std::optional<Color>& background,
                Kinds kinds, Diagnostics& warnings, AssetStore* assets) {
    const Settings& edit = setting.edit;
    std::vector<Edit> edits = shot.set;
    edits.push_back(make_edit("size", size_text(edit.size), shot.where));
    edits.push_back(make_edit("fps", edit.fps.text(), shot.where));
    if (edit.bpm) {
        edits.push_back(make_edit("bpm", edit.bpm->text(), shot.where));
    }
    if (background) {
        edits.push_back(make_edit("background", color_text(*background), shot.where));
    }
    const auto* name = shot.source.as<std::string>();
    if (name == nullptr) {
        return load_scene(shot.source, edits, kinds, warnings, assets, &setting);
    }
    const Origin origin = shot.source.origin();
    if (origin.is_recipe || assets == nullptr || *name == "-") {
        throw InputError(shot.source.where(),
                         *name == "-" ? "a shot cannot be standard input"
                                      : "a recipe holds each shot's scene, and cannot name another file");
    }
    const Source source = located(shot.source.where(), [&] {
        return origin.is_built_in ? Source::built_in(*name) : Source::open(*name, origin.folder);
    });
    return source.load(edits, kinds, warnings, *assets, &setting);
}

/// The shot's scene without the keys that it takes from its edit.
Value own_keys(const Scene& scene, const Settings& edit) {
    Value recipe = scene.recipe();
    for (const char* key :
         {"format", "size", "fps", "stamp", "audio", "sound", "repeat", edit.bpm ? "bpm" : ""}) {
        recipe.erase(key);
    }
    return recipe;
}

} // namespace

const Kind& edit_kind() {
    static constexpr Kind kind{"shots",
                               []() -> std::unique_ptr<Model> { return std::make_unique<EditModel>(); },
                               Artwork::shaded, Depth::none};
    return kind;
}

Fraction length_of_shots(const Settings& edit) { return edit.shots.back().cue + *edit.shots.back().duration; }

void load_shots(Scene& edit, Kinds kinds, Diagnostics& warnings, AssetStore* assets) {
    Settings& settings = edit.settings;
    std::vector<Shot>& shots = settings.shots;
    const auto load_all = [&](const std::function<std::optional<Color>(const Shot&)>& background_of) {
        Diagnostics errors;
        Fraction cue = 0;
        for (std::size_t i = 0; i < shots.size(); ++i) {
            throw_if_interrupted();
            Shot& shot = shots[i];
            attempt(errors, shot.where, [&] {
                const Shot& next = shots[(i + 1) % shots.size()];
                const Fraction overlap =
                    next.transition == ShotTransition::cut ? 0 : next.transition_time.value_or(1);
                const Scene scene = load_shot(shot, {settings, cue - settings.start, shot.duration, overlap},
                                              background_of(shot), kinds, warnings, assets);
                shot.scene = std::make_shared<const Scene>(scene);
                shot.duration = shot.duration.value_or(scene.settings.duration);
                shot.transition_time = transition_time_of(shot);
                shot.cue = std::exchange(cue, cue + *shot.duration);
                if (cue > max_seconds) {
                    throw InputError("the shots would run past the limit of 24 hours");
                }
            });
        }
        throw_if_any(errors);
    };
    load_all([&](const Shot&) { return settings.background.from; });
    // A video has alpha either always or never, so a clear shot among others is shown on black.
    const auto is_clear = [](const Shot& shot) { return shot.scene->is_transparent(); };
    if (std::ranges::all_of(shots, is_clear)) {
        settings.background.from = transparent;
    } else if (std::ranges::any_of(shots, is_clear)) {
        load_all([&](const Shot& shot) { return is_clear(shot) ? std::optional(rgb(0)) : std::nullopt; });
    }
    for (Shot& shot : shots) {
        shot.source = own_keys(*shot.scene, settings);
        shot.set.clear();
        std::ranges::copy(shot.scene->files, std::back_inserter(edit.files));
    }
}

} // namespace seedreel
