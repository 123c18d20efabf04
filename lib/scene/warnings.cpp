#include "scene/warnings.hpp"

#include "core/params/units.hpp"
#include "post/layers/text_fit.hpp"
#include "scene/sequence.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

/// Returns the file or the flag of a source location, without its line and column.
std::string_view file_of(std::string_view where) {
    for (int numbers = 0; numbers < 2 && is_digits(where.substr(where.rfind(':') + 1)); ++numbers) {
        where = where.substr(0, where.rfind(':'));
    }
    return where;
}

/// Warns where a flag, a column or a file gives a key a value that keyframes from elsewhere replace at once.
void warn_of_overridden_keys(const Value& root, const Settings& settings, Diagnostics& warnings) {
    for (const KeyframeTable& table : settings.keyframes) {
        for (const Override& entry : table.at == 0 ? std::span(table.set) : std::span<const Override>()) {
            const Value* given = find_dotted(root, entry.key);
            if (given != nullptr && file_of(given->where()) != file_of(table.at_where)) {
                warnings.push_back(
                    {given->where(), fmt::format("{} is never shown with this value: the keyframe at {} sets "
                                                 "it from time 0; change that keyframe",
                                                 entry.key, printable(table.at_where))});
            }
        }
    }
}

void warn_of_silence(const Value& root, const Settings& settings, Diagnostics& warnings) {
    for (const auto& [name, layer] : settings.layers) {
        if (layer.spectrum.bars && settings.audio.empty()) {
            warnings.push_back(
                {place_of(root, layer_prefix(name) + "spectrum"),
                 R"(the bars stay still, since there is no sound; name one with audio = "FILE" or --audio FILE)"});
        }
        if (layer.captions.shows_track && settings.audio.empty()) {
            warnings.push_back(
                {place_of(root, layer_prefix(name) + "track"),
                 R"(no title shows, since there is no sound; name one with audio = "FILE" or --audio FILE)"});
        }
    }
    if (settings.sound_edit.chapters && settings.audio.empty()) {
        warnings.push_back(
            {place_of(root, "sound.chapters"),
             R"(there are no chapters, since there is no sound; name the tracks with audio = ["FILE", "FILE"])"});
    }
}

/// Warns if a key reacts to the beat in a loop that is not a whole number of beats long.
void warn_of_cut_beat(const Settings& settings, Diagnostics& warnings) {
    const auto reaction = std::ranges::find_if(settings.reactions, &Reaction::is_to_beat);
    if (reaction != settings.reactions.end() && settings.bpm && settings.loop && !settings.is_repeated() &&
        !settings.lasts_whole_beats()) {
        warnings.push_back({reaction->where, "the loop is not a whole number of beats, so its last beat is "
                                             "cut short; give the duration in beats"});
    }
}

/// Warns of each text that had to shrink a great deal because its anchor is close to the frame's edge.
void warn_of_squeezed_texts(const Value& root, const Settings& settings, Diagnostics& warnings) {
    for (const auto& [name, layer] : settings.layers) {
        if (is_squeezed_by_edge(layer, settings.size)) {
            warnings.push_back(
                {place_of(root, layer_prefix(name) + "position"),
                 fmt::format("the text {} is so near the frame's edge that it shrinks to less than half its "
                             "size; set its anchor to that side, or give it a box to let it run off the edge",
                             in_quotes(name))});
        }
    }
}

/// Returns whether the user wrote a value, as opposed to a built-in scene or a recipe.
bool is_users(const Value* value) {
    return value != nullptr && !value->origin().is_built_in && !value->origin().is_recipe;
}

/// Warns where `duration` is changed on a scene that already repeats, since `repeat` then multiplies it.
void warn_of_multiplied_duration(const Value& root, std::span<const Override> overrides,
                                 const Settings& settings, Diagnostics& warnings) {
    const Value* duration = root.find("duration");
    const Value* repeat = root.find("repeat");
    const auto is_overridden = [overrides](const char* key) {
        return std::ranges::count(overrides, key, &Override::key) > 0;
    };
    if (settings.is_repeated() && repeat != nullptr && is_users(duration) && !is_overridden("repeat") &&
        (!is_users(repeat) || is_overridden("duration"))) {
        warnings.push_back(
            {duration->where(),
             fmt::format(
                 "duration is the length of one loop, and this scene has repeat = {}, so the video will "
                 "last {}; set repeat too, as in --repeat 1",
                 to_toml(*repeat), seconds_text(settings.length().real()))});
    }
}

/// Warns of keys in a sequence that only a scene with a kind can use, and of those that a shot's transition
/// does not use.
void warn_of_ignored_sequence_keys(const Value& root, const Settings& sequence, Diagnostics& warnings) {
    for (const auto& [key, is_changed] :
         {std::pair{"antialias", !sequence.antialias}, {"travel", sequence.travel}}) {
        if (is_changed) {
            warnings.push_back(
                {place_of(root, key),
                 fmt::format("{} is ignored on a scene with shots; put it in each shot's set", key)});
        }
    }
    if (const auto* tables = root.find("shots")->as<Value::List>()) {
        for (std::size_t i = 0; i < tables->size(); ++i) {
            ShotKeys shot = sequence.shots[i];
            std::ranges::copy(unused_keys((*tables)[i], shot.keys(), "shots."), std::back_inserter(warnings));
        }
    }
    for (const auto& [name, layer] : sequence.layers) {
        const std::string key = layer_prefix(name) + "z";
        if (const auto track = sequence.animation.find(key); (track ? track->least() : layer.z) < 0) {
            warnings.push_back(
                {place_of(root, key),
                 fmt::format(
                     "the layer {} will lie in front of the shots although its z is below 0; to put it "
                     "behind, add it to each shot's set",
                     in_quotes(name))});
        }
    }
}

} // namespace

void warn_of_surprises(const Value& root, std::span<const Override> overrides, const Settings& settings,
                       Diagnostics& warnings) {
    warn_of_overridden_keys(root, settings, warnings);
    warn_of_silence(root, settings, warnings);
    warn_of_cut_beat(settings, warnings);
    warn_of_squeezed_texts(root, settings, warnings);
    warn_of_multiplied_duration(root, overrides, settings, warnings);
    if (!settings.shots.empty()) {
        warn_of_ignored_sequence_keys(root, settings, warnings);
    }
}

std::string place_to_blame(const Value& root, const Words& suspects) {
    const auto users = std::ranges::find_if(
        suspects, [&root](const std::string& each) { return is_users(find_dotted(root, each)); });
    return place_of(root, users != suspects.end() ? *users : suspects.front());
}

void warn_of_cut_endings(const Value& root, const Scene& scene, Diagnostics& warnings) {
    const Settings& settings = scene.settings;
    const auto check = [&warnings](const Layers& layers, const Fraction& shown, const char* noun,
                                   const auto& place) {
        for (const auto& [name, layer] : layers) {
            // A countdown that `show` takes away in time is cut off on purpose.
            if (layer.letters.countdown && *layer.letters.countdown > shown &&
                !(layer.show && layer.show->second <= shown)) {
                warnings.push_back(
                    {place(layer_prefix(name) + "countdown"),
                     fmt::format("the countdown {} starts at {}, but the {} ends after {}, so it "
                                 "will not reach zero",
                                 in_quotes(name), seconds_text(layer.letters.countdown->real()), noun,
                                 seconds_text(shown.real()))});
            }
            // Cues and track titles make their own exits, wherever `show` ends.
            if (layer.show && layer.show->second > shown && layer.exit.move != Move::none &&
                !layer.captions.has_source()) {
                const std::string key = layer_prefix(name) + "show";
                warnings.push_back(
                    {place(key), fmt::format("the layer {} shows until {}, but the {} ends after {}, so its "
                                             "exit is cut off; end {} earlier",
                                             in_quotes(name), seconds_text(layer.show->second.real()), noun,
                                             seconds_text(shown.real()), key)});
            }
        }
    };
    // The layer may be a built-in scene's, and then the user has changed the length.
    check(settings.layers, settings.length(), "video",
          [&root](const std::string& key) { return place_to_blame(root, {key, "repeat", "duration"}); });
    for (std::size_t i = 0; i < settings.shots.size(); ++i) {
        const Shot& shot = scene.shots()[i];
        check(shot.scene.settings.layers, scene.sequence->time_shown(i, settings.end_time()), "shot",
              [&shot](const std::string& /*key*/) { return shot.where; });
    }
}

void warn_of_ignored_shot_keys(const ShotKeys& shot, const Settings& sequence, Diagnostics& warnings) {
    Words sequence_keys{sequence.bpm ? "bpm" : "", sequence.background.from ? "background" : ""};
    for (const Key& key : Settings().keys()) {
        if (key.field.scope != Scope::scene) {
            sequence_keys.push_back(key.name);
        }
    }
    const auto check = [&](std::string_view dotted_key, const Value& value) {
        const std::string key(split(dotted_key, '.').front());
        if (std::ranges::count(sequence_keys, key) > 0) {
            warnings.push_back(
                {value.where(),
                 fmt::format("{} is ignored in a shot; the scene that has the shots decides {} "
                             "for all of them",
                             dotted_key, key)});
        }
    };
    for (const Override& each : shot.set) {
        check(each.key, each.value);
    }
    // Only an inline scene is checked, because a scene from another file may need these keys when it is
    // rendered alone. An inline scene that `info` or `init` wrote has the sequence's background, which does
    // no harm.
    if (const auto* table = shot.source.as<Value::Table>()) {
        for (const Member& member : *table) {
            if (member.key != "background") {
                check(member.key, member.value);
            }
        }
    }
}

} // namespace seedreel
