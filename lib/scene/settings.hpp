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

    /// The shot's scene, as a name, a path, or a table of the scene's keys. A recipe always has a table.
    Value source;
    std::vector<Override> set;
    /// The time until the next shot begins. If it is empty, the shot's scene gives the duration.
    std::optional<Fraction> duration;
    ShotTransition transition = ShotTransition::cut;
    std::optional<Fraction> transition_time;
    /// The direction towards which a wipe runs, in degrees clockwise from up.
    double angle = 90;
    /// The table's source location, for error messages.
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
    /// How many times a loop plays. If this is fractional, the last repetition is cut short.
    Fraction repeat = 1;
    /// Whether a short loop must keep moving, so that every layer scrolls and worms cross the view. It has an
    /// effect only in a loop.
    bool travel = false;
    /// The background colour. Where it is "auto", the kind chooses it.
    AutoColor background;
    bool antialias = true;
    /// How many times as finely the simulation is drawn, along each side.
    int supersample = 1;
    bool stamp = false;
    /// The moment that a still shows, in seconds after `start`.
    std::optional<Fraction> at;

    /// The tempo, in beats a minute.
    std::optional<Fraction> bpm;
    /// The time in the sound of the first beat, in seconds.
    Fraction first_beat = 0;
    /// The number of beats in the loop, if they were stretched so that the loop is a whole number of frames.
    std::optional<Fraction> stretched_beats;
    /// The audio tracks, which play one after another.
    std::vector<Asset> audio;
    SoundEdit sound_edit;
    /// In a shot of a sequence that has sound, the seconds from the sequence's frame 0 to the shot's first
    /// frame. It is 0 in any other scene.
    Fraction cue = 0;
    /// The stretch of sound that reactions treat as a loop. It is set for a loop that plays once, so that its
    /// reactions have no seam when a player repeats it.
    std::optional<AudioLoop> audio_loop;
    /// The format and total length of the audio tracks. It is set once the scene's assets are loaded, if
    /// there are tracks.
    std::optional<SoundFacts> sound;
    Lens lens;
    VideoFormat video;
    Layers layers;
    std::vector<ShotKeys> shots;
    /// The keys that `--table` fills in. Each value is a template, in which a column's name in braces is
    /// replaced by the row's cell.
    std::vector<Override> columns;
    std::vector<KeyframeTable> keyframes;
    std::vector<Reaction> reactions;
    /// A track for each key that has keyframes, without the reactions to audio.
    Animation keyframed;
    /// A track for each key that changes, with both its keyframes and its reactions to audio.
    Animation animation;

    Keys keys();
    /// Returns the duration if the scene loops, and otherwise nothing.
    [[nodiscard]] std::optional<Fraction> loop_length() const {
        return loop ? std::optional(duration) : std::nullopt;
    }
    /// Returns the length of a beat in seconds, or null if the scene has no `bpm`.
    [[nodiscard]] std::shared_ptr<const Fraction> beat() const;
    /// Returns whether the scene has a `bpm`, and its duration is a whole number of beats.
    [[nodiscard]] bool lasts_whole_beats() const { return bpm && (duration / *beat()).is_whole(); }
    /// Returns whether the scene sets or animates its background, as opposed to leaving it to the kind.
    [[nodiscard]] bool has_background() const { return background.from || animation.find("background"); }

    [[nodiscard]] bool is_repeated() const { return loop && repeat != 1; }
    /// Returns the output's length in seconds, including all repetitions of a loop.
    [[nodiscard]] Fraction length() const { return loop ? duration * repeat : duration; }
    /// Returns the output's length in frames, which is at least 1.
    [[nodiscard]] std::int64_t frame_count() const;
    /// Returns the moment that is `offset` seconds after frame 0.
    [[nodiscard]] FrameTime time_at(const Fraction& offset) const;
    /// Returns the moment that is `delay` seconds after another, as for a second field or a shutter sample.
    [[nodiscard]] FrameTime time_after(const FrameTime& time, const Fraction& delay) const;
    /// Returns the scene time at which the output ends, or at which a loop wraps.
    [[nodiscard]] Fraction end_time() const { return loop ? duration : start + duration; }
    /// Returns the time within the sound that plays at frame 0, in seconds.
    [[nodiscard]] Fraction audio_start() const { return sound_edit.start + cue; }
    /// Returns the sound's length in seconds if the sound loops, and otherwise nothing.
    [[nodiscard]] std::optional<Fraction> sound_period() const {
        return sound && sound_edit.loop ? std::optional(sound->length) : std::nullopt;
    }
    [[nodiscard]] std::vector<Path> track_paths() const;

    /// Returns the greatest value that a numeric key ever has. `constant` is the key's value if it has no
    /// track.
    [[nodiscard]] double peak(const std::string& key, double constant) const {
        const auto track = animation.find(key);
        return track ? track->greatest() : constant;
    }

    /// Returns the lens with each number at the greatest value that it ever has, which shows what effects are
    /// used.
    [[nodiscard]] Lens strongest_lens() const;

    /// Returns whether a key reacts to the beat, unless the scene is a loop of whole beats whose pulses
    /// repeat with it.
    [[nodiscard]] bool pulses_across_repeats() const;
    /// Returns whether a key depends on the position in the sound: it reacts to the scene's audio, or
    /// `pulses_across_repeats` holds.
    [[nodiscard]] bool reacts() const;
    /// Returns whether `reacts` holds, or there is a sound that a spectrum, captions or a track title follow.
    [[nodiscard]] bool follows_audio() const;

    /// Returns the layer with this name, which must exist.
    [[nodiscard]] const Layer& layer_named(const std::string& name) const {
        return layers[index_named(layers, name)].second;
    }
    /// Returns the name of a layer, and then those of all the layers whose places depend on it.
    [[nodiscard]] Words layer_and_dependents(const std::string& layer) const;
    /// Returns a cue for each audio track, with its title and its times in the sound. The sound must be
    /// loaded.
    [[nodiscard]] std::vector<Cue> track_cues() const;
    /// Returns the chapters of a video that has `count` frames from the frame `first` on. There are none
    /// without `sound.chapters`.
    [[nodiscard]] std::vector<Chapter> chapters(std::int64_t first, std::int64_t count) const;

    /// Returns whether the layer with this name ever lies behind the simulation, by having a z below 0. That
    /// is never so in a sequence.
    [[nodiscard]] bool is_ever_behind(const std::string& layer) const;
    /// Returns whether any layer ever lies behind the simulation.
    [[nodiscard]] bool has_layers_behind() const;

    /// Returns the files that the common keys name: the audio tracks, and the layers' images, captions and
    /// fonts.
    [[nodiscard]] NamedAssets assets() const;
    /// Returns the frame's half width and half height, in units where its short side spans -1 to 1. The
    /// result depends only on the aspect ratio.
    [[nodiscard]] Vec2 half_view() const;
};

} // namespace seedreel
