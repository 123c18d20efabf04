#include "scene/corrections.hpp"

#include "io/image/panorama_file.hpp"
#include "scene/layer_assets.hpp"
#include "scene/sequence.hpp"

#include <map>

namespace seedreel {
namespace {

/// Returns whether a test holds for the scene, or for the scene of any of its shots.
bool in_any_scene(const Scene& scene, const std::function<bool(const Scene&)>& holds) {
    return holds(scene) ||
           std::ranges::any_of(scene.shots(), [&holds](const Shot& shot) { return holds(shot.scene); });
}

/// Returns whether a test holds for any layer, of the scene or its shots, that affects this pass. Every layer
/// affects the colour pass, and a layer that shapes the simulation affects all passes.
bool in_any_layer(const Scene& scene, Pass pass, const std::function<bool(const Layer&)>& holds) {
    return in_any_scene(scene, [&](const Scene& each) {
        return std::ranges::any_of(each.settings.layers, [&](const auto& entry) {
            return (pass == Pass::color || each.is_shaped_by(entry.first)) && holds(entry.second);
        });
    });
}

/// Returns whether revision 0 may have decided wrongly if the reactions of shot `index` loop. It decided that
/// from a guess at how long a looping shot is shown.
bool misjudged_looping_shot(const Scene& scene, std::size_t index) {
    const Settings& settings = scene.settings;
    const Shot& shot = scene.shots()[index];
    const Shot& next = scene.sequence->after(index);
    const Settings& shot_settings = shot.scene.settings;
    if (!shot_settings.reacts() || !shot_settings.loop || settings.is_repeated()) {
        return false;
    }
    if (!shot_settings.audio_loop) {
        return shot.duration + next.transition_time <= shot_settings.duration;
    }
    // A recipe does not show whether these two values were defaults, which is when they were misjudged.
    const bool has_default_transition = next.transition_time == std::min(Fraction(1, 2), next.duration);
    const bool repeats_for_sound =
        settings.loop && ((settings.sound->length - settings.sound_edit.start) * settings.fps).round() ==
                             settings.frame_count();
    return (has_default_transition && shot.duration + 1 > shot_settings.duration) || repeats_for_sound;
}

bool has_shot_out_of_sync(const Scene& scene, const Encoding& /*encoding*/) {
    const Settings& settings = scene.settings;
    for (std::size_t i = 0; i < settings.shots.size() && settings.sound; ++i) {
        const Settings& shot_settings = scene.shots()[i].scene.settings;
        const bool has_captions = std::ranges::any_of(
            shot_settings.layers, [](const auto& entry) { return entry.second.captions.file.has_value(); });
        const bool begins_with_sound =
            shot_settings.audio_start() == 0 && !settings.is_repeated() && !settings.sound_edit.loop;
        if ((has_captions && !begins_with_sound) || misjudged_looping_shot(scene, i) ||
            (shot_settings.follows_audio() && scene.sequence->crosses_loop_point(settings, i))) {
            return true;
        }
    }
    return false;
}

/// Returns whether a frame that follows the sound may span two repetitions of a loop. That happens when its
/// later shutter samples, or its second field, lie in the next repetition.
bool has_frame_across_repetitions(const Scene& scene, const Encoding& encoding) {
    const Settings& settings = scene.settings;
    const double shutter = settings.strongest_lens().shutter;
    const bool has_fields = encoding.format.interlace != Interlace::progressive;
    const bool crosses =
        (settings.start * settings.fps).is_whole() ? has_fields && shutter > 180 : has_fields || shutter > 0;
    if (settings.is_repeated() && crosses && (settings.reacts() || scene.has_shots_following_audio())) {
        return true;
    }
    return std::ranges::any_of(scene.shots(), [&](const Shot& shot) {
        const Settings& shot_settings = shot.scene.settings;
        const bool is_aligned =
            ((shot_settings.start + settings.start - shot.start) * shot_settings.fps).is_whole() &&
            shutter == 0 && !has_fields;
        return shot_settings.loop && shot_settings.reacts() && !shot_settings.audio_loop &&
               shot_settings.strongest_lens().shutter > 0 && !is_aligned;
    });
}

bool has_mixed_tracks(const Scene& scene) {
    return scene.settings.sound && scene.settings.sound->has_mixed_channels;
}

bool plays_mixed_tracks(const Scene& scene, const Encoding& encoding) {
    return has_mixed_tracks(scene) && encoding.type != nullptr && !encoding.type->sound_encoder.empty();
}

bool follows_mixed_tracks(const Scene& scene, const Encoding& encoding) {
    return has_mixed_tracks(scene) &&
           (in_any_scene(scene, [](const Scene& each) { return each.settings.reacts(); }) ||
            in_any_layer(scene, encoding.pass,
                         [](const Layer& layer) { return layer.spectrum.bars.has_value(); }));
}

/// Returns the result of `examine`, and caches it, so that an asset is examined only once however many rows
/// of a table name it. `question` distinguishes different tests of one file.
bool remembered_for(const Asset& asset, const std::string& question, const std::function<bool()>& examine) {
    static std::map<std::pair<std::string, std::string>, bool> answers;
    const auto known = answers.find({asset.hash, question});
    return (known != answers.end() ? known
                                   : answers.emplace(std::pair{asset.hash, question}, examine()).first)
        ->second;
}

bool has_misread_image(const Scene& scene, const Encoding& encoding) {
    return in_any_layer(scene, encoding.pass, [](const Layer& layer) {
        return layer.image.loaded &&
               remembered_for(
                   *layer.image.file, layer.image.profile == ProfileUse::convert ? "converted" : "raw",
                   [&] { return image_changed_since_1_1(layer.image.loaded->bytes, layer.image.profile); });
    });
}

bool has_misdrawn_svg(const Scene& scene, const Encoding& encoding) {
    return in_any_layer(scene, encoding.pass, [](const Layer& layer) {
        const bool has_file_size = !layer.width && !layer.height && !layer.box;
        return layer.image.loaded && layer.image.loaded->is_svg &&
               remembered_for(*layer.image.file, has_file_size ? "size" : "shape", [&] {
                   return svg_changed_since_1_1(layer.image.loaded->bytes, has_file_size);
               });
    });
}

bool has_misread_captions(const Scene& scene, const Encoding& encoding) {
    return in_any_layer(scene, encoding.pass, [](const Layer& layer) {
        return layer.captions.file && layer.captions.cues &&
               remembered_for(*layer.captions.file, "captions", [&] {
                   return captions_changed_since_1_1(
                       start_of_file(layer.captions.file->path, Captions::most_bytes));
               });
    });
}

bool has_text_cut_off(const Scene& scene, const Encoding& encoding) {
    return in_any_scene(scene, [&encoding](const Scene& each) {
        const bool shows_layers =
            encoding.pass == Pass::color || in_any_layer(each, encoding.pass, &Layer::has_letters);
        return shows_layers && texts_changed_since_1_1(each.settings);
    });
}

bool has_misread_panorama(const Scene& scene, const Encoding& encoding) {
    return encoding.pass == Pass::color && in_any_scene(scene, [](const Scene& each) {
               // The only files that a kind names are panoramas.
               return std::ranges::any_of(
                   each.model ? each.model->assets() : NamedAssets(), [](const auto& entry) {
                       const Asset& file = entry.second;
                       return remembered_for(file, "panorama", [&] {
                           return panorama_changed_since_1_1(start_of_file(file.path, most_panorama_bytes));
                       });
                   });
           });
}

bool is_bottom_first_h264(const Scene& /*scene*/, const Encoding& encoding) {
    return encoding.format.interlace == Interlace::bottom_first && encoding.is(Codec::h264);
}

bool is_hlg(const Scene& /*scene*/, const Encoding& encoding) {
    return encoding.format.color == ColorSystem::hlg;
}

/// Returns whether the output is VP9 with alpha. Older versions encoded such a video wrongly if it had a
/// wholly clear or opaque frame. Only rendering could tell whether it has one, so every such video is redone.
bool is_vp9_with_alpha(const Scene& /*scene*/, const Encoding& encoding) {
    return encoding.alpha && encoding.is(Codec::vp9);
}

/// The table of corrections. To add one, raise `current_revision` if the last one has been released, add a
/// row here, and name it in the changelog.
constexpr std::array corrections{
    Correction{1, Correction::Part::frames, "made a shot follow the wrong part of the sound",
               has_shot_out_of_sync},
    Correction{1, Correction::Part::frames,
               "followed the wrong part of the sound at the end of each repetition",
               has_frame_across_repetitions},
    Correction{1, Correction::Part::sound, "played a track too quietly in a list", plays_mixed_tracks},
    Correction{1, Correction::Part::frames, "measured a track as too quiet in a list", follows_mixed_tracks},
    Correction{1, Correction::Part::frames, "misread an image's colours or orientation", has_misread_image},
    Correction{1, Correction::Part::frames, "drew an SVG differently than a browser does", has_misdrawn_svg},
    Correction{1, Correction::Part::frames, "misread the words or the times of captions",
               has_misread_captions},
    Correction{1, Correction::Part::frames, "let a text run off the frame", has_text_cut_off},
    Correction{1, Correction::Part::frames, "ignored a panorama's primaries or exposure, or misread it",
               has_misread_panorama},
    Correction{1, Correction::Part::frames, "marked some frames as top field first", is_bottom_first_h264},
    Correction{1, Correction::Part::frames, "did not follow BT.2100 for HLG", is_hlg},
    Correction{1, Correction::Part::frames, "could leave traces in a wholly clear or opaque VP9 frame",
               is_vp9_with_alpha},
};

} // namespace

Corrections::Corrections(const Scene& scene, const Encoding& encoding) {
    for (const Correction& row : corrections) {
        if (row.changes(scene, encoding)) {
            rows_.push_back(&row);
        }
    }
}

std::string Corrections::reason_against(int revision, bool has_sound) const {
    Words reasons;
    for (const Correction* row : rows_) {
        if (row->revision > revision && (has_sound || row->part == Correction::Part::frames)) {
            reasons.emplace_back(row->reason);
        }
    }
    return reasons.empty() ? "" : "an earlier version " + joined(reasons, ", and ");
}

int Corrections::oldest_equal_revision() const {
    int oldest = 0;
    for (const Correction* row : rows_) {
        oldest = row->part == Correction::Part::frames ? std::max(oldest, row->revision) : oldest;
    }
    return oldest;
}

} // namespace seedreel
