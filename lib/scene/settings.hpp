#pragma once

#include "core/base/fraction.hpp"
#include "core/base/math.hpp"
#include "core/image/color.hpp"
#include "core/image/image.hpp"
#include "core/params/document.hpp"
#include "core/params/fields.hpp"
#include "core/params/keys.hpp"
#include "io/audio/sound_edit.hpp"
#include "io/video/video_format.hpp"
#include "post/layers/layer.hpp"
#include "post/lens/lens.hpp"
#include "scene/keyframes.hpp"
#include "scene/reactions.hpp"

#include <memory>
#include <optional>

namespace seedreel {

enum class ShotTransition : std::uint8_t { cut, fade, wipe };

/// One [[shots]] table, as a scene file gives it. Times are in seconds.
struct ShotKeys {
    static constexpr std::size_t most = 1000;

    /// A name or a path; or, as in a recipe, the scene's own table.
    Value source;
    std::vector<Override> set;
    /// Without it, the scene's own.
    std::optional<Fraction> duration;
    ShotTransition transition = ShotTransition::cut;
    std::optional<Fraction> transition_time;
    /// Degrees clockwise from up, towards which a wipe runs.
    double angle = 90;
    /// The table's place in the file.
    std::string where;

    Keys keys();
};

Field shots_field(std::vector<ShotKeys>& shots);

/// The newest scene format that this program reads.
inline constexpr std::int64_t scene_format = 1;

/// A stretch of the sound, in seconds, that reactions treat as a loop: its start follows on from its end.
struct AudioLoop {
    Fraction start;
    Fraction length;
};

/// The top-level keys that every kind has.
struct Settings {
    std::int64_t seed = 0;
    Size size{1920, 1080};
    Fraction fps = 30;
    Fraction duration = 10;
    Fraction start = 0;
    bool loop = false;
    /// How many times a loop plays; the last may be cut short.
    Fraction repeat = 1;
    /// In a loop, whether everything must be seen to move.
    bool travel = false;
    /// Where it is "auto", the kind chooses.
    AutoColor background;
    bool antialias = true;
    bool stamp = false;
    /// After `start`: the moment that a still shows.
    std::optional<Fraction> at;

    /// Beats a minute.
    std::optional<Fraction> bpm;
    /// For a loop whose beats were stretched to fit whole frames, how many it has.
    std::optional<Fraction> stretched_beats;
    /// Tracks, which play one after another.
    std::vector<Asset> audio;
    SoundEdit sound_edit;
    /// For a shot of an edit that has sound, the seconds from the edit's frame 0 to the shot's first frame.
    Fraction cue = 0;
    /// This is set for a loop that plays once, so that its reactions have no seam when a player repeats it.
    std::optional<AudioLoop> audio_loop;
    /// What all the tracks come to, once the scene's assets are loaded.
    std::optional<SoundFacts> sound;
    Lens lens;
    VideoFormat video;
    Layers layers;
    std::vector<ShotKeys> shots;
    /// Keys, each with a text in which a table's cells take the place of their columns' names.
    std::vector<Override> columns;
    std::vector<KeyframeTable> keyframes;
    std::vector<Reaction> reactions;
    /// A track for each key that changes: with the keyframes alone, and with the reactions too.
    Animation keyframed;
    Animation animation;

    Keys keys();
    /// The duration, if the scene loops.
    [[nodiscard]] std::optional<Fraction> loop_length() const {
        return loop ? std::optional(duration) : std::nullopt;
    }
    /// The seconds in a beat; null without `bpm`.
    [[nodiscard]] std::shared_ptr<const Fraction> beat() const;
    /// Whether the scene gives its own background at any time.
    [[nodiscard]] bool has_background() const { return background.from || animation.find("background"); }

    [[nodiscard]] bool is_repeated() const { return loop && repeat != 1; }
    /// The output's, in seconds and in frames.
    [[nodiscard]] Fraction length() const { return loop ? duration * repeat : duration; }
    [[nodiscard]] std::int64_t frame_count() const;
    /// The moment that is `offset` seconds after frame 0.
    [[nodiscard]] FrameTime time_at(const Fraction& offset) const;
    /// The moment that is `delay` seconds after another, as for a second field or a shutter sample.
    [[nodiscard]] FrameTime time_after(const FrameTime& time, const Fraction& delay) const;
    /// The scene time at which the output ends, or at which a loop wraps.
    [[nodiscard]] Fraction end_time() const { return loop ? duration : start + duration; }
    /// The place in the sound that plays at frame 0.
    [[nodiscard]] Fraction audio_start() const { return sound_edit.start + cue; }
    /// The length of the sound, if it plays again whenever it ends.
    [[nodiscard]] std::optional<Fraction> sound_period() const {
        return sound && sound_edit.loop ? std::optional(sound->length) : std::nullopt;
    }
    [[nodiscard]] std::vector<Path> track_paths() const;

    /// The greatest value that a number ever has. `own` is its value without a track.
    [[nodiscard]] double peak(const std::string& key, double own) const {
        const auto track = animation.find(key);
        return track ? track->greatest() : own;
    }

    /// The lens with each number at the greatest value that it ever has, which tells what effects are used.
    [[nodiscard]] Lens strongest_lens() const;

    /// Whether there is a sound, and a key reacts to it.
    [[nodiscard]] bool reacts() const { return !audio.empty() && !reactions.empty(); }
    /// Whether there is a sound, and a reaction, a spectrum or captions follow it.
    [[nodiscard]] bool follows_audio() const;

    /// Whether the layer of this name ever lies behind the scene; and whether any does.
    [[nodiscard]] bool is_ever_behind(const std::string& layer) const;
    [[nodiscard]] bool has_layers_behind() const;

    /// The files that its own keys name.
    [[nodiscard]] NamedAssets assets() const;
    /// The frame's half width and half height where its short side spans -1 to 1.
    /// The same for every size with this aspect ratio.
    [[nodiscard]] Vec2 half_view() const;
};

} // namespace seedreel
