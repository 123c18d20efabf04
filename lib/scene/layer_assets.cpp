#include "scene/layer_assets.hpp"

#include "core/system/interrupt.hpp"
#include "io/image/picture.hpp"
#include "post/layers/text_fit.hpp"
#include "post/text/font_choice.hpp"
#include "scene/sequence.hpp"

#include <fmt/format.h>
#include <map>
#include <set>

namespace seedreel {
namespace {

/// Returns the end of a message about a missing glyph, which says what fonts would draw all of `words`.
std::string font_advice(const std::string& words, const Layer& layer) {
    const FontSearch found = find_installed_fonts(words, layer.letters.loaded_fonts);
    if (!found.missing_package.empty()) {
        return fmt::format("; add a font that has it to the list in `font`, such as one from the package {}",
                           found.missing_package);
    }
    Words names;
    for (const Asset& font : layer.letters.fonts) {
        names.push_back(Layer::is_default_font(font) ? "default" : std::filesystem::absolute(font.path));
    }
    names.insert(names.end(), found.files.begin(), found.files.end());
    return found.files.empty() ? "" : "; to use installed fonts, write font = " + to_toml(list_of(names));
}

void require_glyphs(const std::string& words, const Layer& layer) {
    const TextBlock block(words, layer.letters.loaded_fonts);
    if (std::ranges::any_of(layer.letters.loaded_fonts, &Font::has_color)) {
        for (const Ink& ink : block.lay_out({}).inks) {
            Diagnostics decode_errors;
            if (!ink.png.empty() && !attempt(decode_errors, {}, [&] { decode_image(ink.png); })) {
                throw InputError("the font's picture of an emoji in this text is damaged");
            }
        }
    }
}

void require_drawable(const std::string& words, const Layer& layer) {
    try {
        require_glyphs(words, layer);
    } catch (const InputError& error) {
        throw InputError(error.what() + font_advice(words, layer));
    }
}

/// Returns the index of the face in a font file that has this name, in any letter case. A match of a full
/// name is preferred to a match of a family name.
std::optional<unsigned> find_face(const std::vector<Words>& faces, const std::string& name) {
    for (std::size_t sort = 0; sort < faces.front().size(); ++sort) {
        const auto found = std::ranges::find(faces, lowered(name),
                                             [sort](const Words& names) { return lowered(names[sort]); });
        if (found != faces.end()) {
            return found - faces.begin();
        }
    }
    return std::nullopt;
}

void load_fonts(Layer& layer, const std::string& face_where, AssetStore& store) {
    layer.letters.loaded_fonts.clear();
    Words offered;
    bool has_face = layer.letters.face.empty();
    for (Asset& asset : layer.letters.fonts) {
        if (Layer::is_default_font(asset)) {
            layer.letters.loaded_fonts.push_back(default_font(layer.letters.weight.of_default_font()));
            continue;
        }
        std::optional<unsigned> face;
        if (!layer.letters.face.empty()) {
            const std::vector<Words> faces = store.font(asset)->face_names();
            std::ranges::transform(faces, std::back_inserter(offered),
                                   [](const Words& names) { return names.front(); });
            face = find_face(faces, layer.letters.face);
        }
        has_face = has_face || face;
        layer.letters.loaded_fonts.push_back(
            store.font(asset, face.value_or(0), layer.letters.weight.of_variable_font()));
    }
    if (!has_face) {
        throw InputError(face_where, fmt::format("no face is named {}; {}", in_quotes(layer.letters.face),
                                                 offered.empty() ? "name a collection's file in `font`"
                                                                 : "choose " + printable(one_of(offered))));
    }
}

void load_track_titles(Layer& layer, const Settings& settings, Diagnostics& errors) {
    const std::vector<Cue> cues = settings.track_cues();
    layer.captions.cues = std::make_shared<const Captions>(cues);
    for (std::size_t track = 0; track < cues.size(); ++track) {
        attempt(errors, settings.audio[track].path.string(),
                [&] { require_drawable(content_at(layer, {0, 0, cues[track].start}).words, layer); });
    }
}

void load_words(Layer& layer, AssetStore& store, Diagnostics& errors) {
    if (!layer.captions.file) {
        require_drawable(content_at(layer, {0}).words + (layer.letters.countdown ? "\n0123456789" : ""),
                         layer);
        return;
    }
    layer.captions.cues =
        store.captions(*layer.captions.file, layer.captions.encoding, layer.captions.offset);
    constexpr std::size_t most_errors = 20;
    const std::size_t earlier_errors = errors.size();
    std::string all_words;
    for (const Cue& cue : layer.captions.cues->cues()) {
        throw_if_interrupted();
        all_words += cue.text + '\n';
        if (errors.size() < most_errors) {
            attempt(errors, fmt::format("{}:{}", layer.captions.file->path.string(), cue.line),
                    [&] { require_glyphs(cue.text, layer); });
        }
    }
    if (errors.size() > earlier_errors) {
        errors.back().message += font_advice(all_words, layer);
    }
}

bool has_cue_between(const Captions& captions, const Fraction& from, const Fraction& to) {
    const auto cue = std::ranges::upper_bound(captions.cues(), from, {}, &Cue::end);
    return cue != captions.cues().end() && cue->start < to;
}

/// Adds a warning if the layer has captions and none of them is ever shown. `from` and `to` are the times in
/// the caption file that the video or the shot covers, and `noun` says which of the two it is.
void warn_if_never_shown(const Layer& layer, const Fraction& from, const Fraction& to, const char* noun,
                         Diagnostics& warnings) {
    if (!layer.captions.file || !layer.captions.cues || has_cue_between(*layer.captions.cues, from, to)) {
        return;
    }
    const Fraction first = layer.captions.cues->cues().front().start;
    const std::int64_t hours = ((first - layer.captions.offset) / 3600).floor();
    warnings.push_back(
        {layer.captions.file->where,
         fmt::format(
             "no cue falls inside the {0}: the first begins at {1:g} s, and the {0} covers {2:g} s to "
             "{3:g} s; move the cues with captions_offset{4}",
             noun, first.real(), from.real(), to.real(),
             hours > 0 ? fmt::format(R"( = "-{}h")", hours) : "")});
}

/// Warns of each caption file that none of the shots which use it ever shows. One shot alone may rightly fall
/// between two cues. `from` and `to` are the times in the sound that the whole video covers.
void warn_of_captions_in_shots(const Scene& scene, const Fraction& from, const Fraction& to,
                               Diagnostics& warnings) {
    const Settings& settings = scene.settings;
    std::map<std::string, Diagnostics> by_file;
    std::set<std::string> shown_files;
    for (std::size_t i = 0; i < scene.shots().size(); ++i) {
        const Shot& shot = scene.shots()[i];
        // In a silent sequence, captions count from the start of the shot.
        Fraction begin = settings.sound ? from + shot.start - settings.start : 0;
        Fraction end = begin + scene.sequence->time_shown(i, settings.start + to - from);
        if (settings.sound && (settings.loop || settings.sound_edit.loop)) {
            // A shot of a loop may come round at any time in the sound.
            begin = from;
            end = to;
        }
        for (const auto& [name, layer] : shot.scene.settings.layers) {
            if (!layer.captions.file || !layer.captions.cues) {
                continue;
            }
            if (has_cue_between(*layer.captions.cues, begin, end)) {
                shown_files.insert(layer.captions.file->path.string());
            } else {
                warn_if_never_shown(layer, begin, end, "shot", by_file[layer.captions.file->path.string()]);
            }
        }
    }
    for (const auto& [file, misses] : by_file) {
        if (!shown_files.contains(file)) {
            warnings.push_back(misses.front());
        }
    }
}

} // namespace

void load_layers(Settings& settings, const Value& root, AssetStore& store) {
    Diagnostics errors;
    for (auto& entry : settings.layers) {
        Layer& layer = entry.second;
        const auto place_of = [&](const char* key) {
            const Value* value = root.find("layers")->find(entry.first)->find(key);
            return value != nullptr ? value->where() : "";
        };
        attempt(errors, place_of("text"), [&] {
            if (layer.image.file) {
                layer.image.loaded = store.image(*layer.image.file);
            } else if (layer.has_letters()) {
                load_fonts(layer, place_of("face"), store);
                if (layer.captions.shows_track && settings.sound) {
                    load_track_titles(layer, settings, errors);
                } else {
                    load_words(layer, store, errors);
                }
            } else if (layer.spectrum.bars && settings.sound) {
                layer.spectrum.heights =
                    store.envelopes(settings.audio)
                        .spectrum(*layer.spectrum.bars, layer.spectrum.attack, layer.spectrum.release);
            }
        });
    }
    throw_if_any(errors);
}

void warn_of_captions(const Scene& scene, bool is_shot, Diagnostics& warnings) {
    const Settings& settings = scene.settings;
    for (const auto& [name, layer] : settings.layers) {
        if (layer.captions.cues) {
            std::ranges::copy(layer.captions.cues->warnings(), std::back_inserter(warnings));
        }
    }
    // Only the sequence knows which part of the sound a shot plays.
    if (is_shot) {
        return;
    }
    Fraction from = settings.sound_edit.start;
    Fraction to = from + std::max(settings.length(), settings.at.value_or(0) + 1 / settings.fps);
    if (settings.sound && settings.sound_edit.loop && to > settings.sound->length) {
        from = 0;
        to = settings.sound->length;
    }
    for (const auto& [name, layer] : settings.layers) {
        warn_if_never_shown(layer, from, to, "video", warnings);
    }
    warn_of_captions_in_shots(scene, from, to, warnings);
}

void mark_animated_places(Settings& settings) {
    for (auto& entry : settings.layers) {
        Layer& layer = entry.second;
        const auto is_animated = [&](const char* key) {
            return settings.animation.find(layer_prefix(entry.first) + key) != nullptr;
        };
        layer.neighbours.lines_up = layer.position == Layer().position && !is_animated("position");
        if (!std::ranges::any_of(std::array{"position", "offset", "scale", "rotation", "box", "gap"},
                                 is_animated)) {
            continue;
        }
        for (const std::string& name : settings.layer_and_dependents(entry.first)) {
            settings.layers[index_named(settings.layers, name)].second.is_place_animated = true;
        }
    }
}

bool texts_changed_since_1_1(const Settings& settings) {
    for (const auto& [name, unanimated] : settings.layers) {
        Layer layer = unanimated;
        const Animator animator(settings.keyframed, layer.keys(), layer_prefix(name));
        animator.apply(0);
        if (text_changed_since_1_1(layer, settings.size)) {
            return true;
        }
        // A text that changes is at its largest at one of its keyframes.
        for (const KeyframeTable& table : settings.keyframes) {
            animator.apply(table.at);
            if (text_changed_since_1_1(layer, settings.size)) {
                return true;
            }
        }
    }
    return false;
}

void require_drawable_texts(const Settings& settings) {
    Diagnostics errors;
    for (const auto& entry : settings.layers) {
        const auto track = settings.keyframed.find(layer_prefix(entry.first) + "text");
        for (const Track::Keyframe& keyframe :
             track&& entry.second.is_loaded() ? track->keyframes() : std::span<const Track::Keyframe>()) {
            attempt(errors, keyframe.value.where(),
                    [&] { require_drawable(*keyframe.value.as<std::string>(), entry.second); });
        }
    }
    throw_if_any(errors);
}

} // namespace seedreel
