#include "scene/edit.hpp"

#include "scene/load.hpp"
#include "scene/source.hpp"
#include "scene/warnings.hpp"
#include "system/interrupt.hpp"

#include <fmt/format.h>
#include <utility>

namespace seedreel {
namespace {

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

    [[nodiscard]] std::unique_ptr<Simulation> simulate(const Settings& /*settings*/) const override {
        throw std::logic_error("an edit has no simulation but those of its shots");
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

/// Opens the scene that a shot names. A user who names a photo is told how to show one.
Source open_shot_source(const std::string& name, const Path& folder) {
    const Words photo_extensions{"png", "jpg", "jpeg", "webp", "gif", "heic", "heif", "avif", "svg"};
    if (std::error_code error; std::ranges::count(photo_extensions, extension_of(name)) == 0 ||
                               !std::filesystem::exists(folder / name, error)) {
        return Source::open(name, folder);
    }
    std::optional<Source> source;
    Diagnostics no_recipe;
    attempt(no_recipe, {}, [&] { source = Source::open(name, folder); });
    if (!source || source->origin != Source::Origin::recipe) {
        throw InputError(fmt::format(
            R"({} holds no recipe, so it is not a scene; to show a photo in a shot, make it an image layer: )"
            R"(scene = "worms" with set = {{ "layers.photo.image" = {}, "layers.photo.fit" = "cover" }})",
            in_quotes(name), to_toml(name)));
    }
    return *source;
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
        return origin.is_built_in ? Source::built_in(*name) : open_shot_source(*name, origin.folder);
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

std::size_t last_shot_shown(const Settings& edit) {
    return shot_at(edit.shots, edit.duration - 1 / edit.fps / 2);
}

bool is_shown_across_loop_point(const Settings& edit, std::size_t shot) {
    const bool runs_into_first = shot == last_shot_shown(edit) && *edit.shots.front().transition_time > 0;
    return edit.loop && (runs_into_first || edit.start != 0);
}

Fraction time_shown(const Settings& edit, std::size_t shot) {
    const std::vector<Shot>& shots = edit.shots;
    const Fraction until_end = (edit.loop ? 0 : edit.start) + edit.duration - shots[shot].cue;
    const bool is_last = shot + 1 == shots.size();
    return (is_last ? std::max(until_end, *shots[shot].duration) : *shots[shot].duration) +
           *shots[(shot + 1) % shots.size()].transition_time;
}

std::optional<AudioLoop> audio_loop_of_shot(const Settings& edit, std::size_t shot) {
    const Settings& own = edit.shots[shot].scene->settings;
    if (edit.is_repeated()) {
        return std::nullopt;
    }
    if (is_shown_across_loop_point(edit, shot)) {
        return AudioLoop{edit.audio_start(), edit.duration};
    }
    if (own.loop && time_shown(edit, shot) <= own.duration && own.audio_start() >= 0) {
        return AudioLoop{own.audio_start(), own.duration};
    }
    return std::nullopt;
}

void load_shots(Scene& edit, Kinds kinds, Diagnostics& warnings, AssetStore* assets) {
    Settings& settings = edit.settings;
    std::vector<Shot>& shots = settings.shots;
    for (const Shot& shot : shots) {
        warn_of_ignored_shot_keys(shot, settings, warnings);
    }
    const auto load_all = [&](const std::function<std::optional<Color>(const Shot&)>& background_of) {
        Diagnostics errors;
        Fraction cue = 0;
        for (std::size_t i = 0; i < shots.size(); ++i) {
            throw_if_interrupted();
            Shot& shot = shots[i];
            attempt(errors, shot.where, [&] {
                const Scene scene = load_shot(shot, {settings, cue - settings.start}, background_of(shot),
                                              kinds, warnings, assets);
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
