#pragma once

#include "core/base/frame_time.hpp"
#include "core/params/track.hpp"

#include <map>

namespace seedreel {

/// How a scene's time lines up with the sound that it reacts to. Reactions are stored against scene time, as
/// they are in the scene's first repetition. A later repetition of a loop has the same scene times while the
/// sound has moved on, so its reactions are read with a shift.
struct AudioSync {
    /// The audio time minus the scene time, when the scene first plays. It is empty if nothing reacts.
    std::optional<Fraction> lead;
    /// The length after which the reactions repeat, if the output is a loop that plays once.
    std::optional<Fraction> period;

    /// Returns how many seconds further on the sound is at this moment than in the scene's first repetition.
    [[nodiscard]] double shift_at(const FrameTime& time) const;
};

/// The animation tracks of a scene, by the dotted names of their keys. Copies of an Animation share the
/// tracks.
class Animation {
public:
    void add(const std::string& key, Track track);

    /// Returns a copy whose reactions follow the sound this many seconds further on. A simulation needs
    /// that, since it sums its speeds over all of the scene's time.
    [[nodiscard]] Animation with_audio_shift(double seconds) const;
    /// Returns the track of the key with this dotted name, or null if the key is not animated.
    [[nodiscard]] std::shared_ptr<const Track> find(const std::string& key) const;

    AudioSync sync;

private:
    std::map<std::string, std::shared_ptr<const Track>> tracks_;
};

/// Sets the animated members of one struct to their values at a given time. A simulation has an Animator for
/// its options.
class Animator {
public:
    /// Binds each of a struct's `keys` to its track. The struct must outlive the Animator. `prefix` is the
    /// name of the keys' table, followed by a dot.
    Animator(const Animation& animation, const Keys& keys, const std::string& prefix);

    void apply(const FrameTime& time) const { apply(time.scene, sync_.shift_at(time)); }
    /// Sets the members to their values at a scene time. A simulation uses this overload, because it knows
    /// only the scene time, and its Animation already includes the audio shift.
    void apply(const Fraction& time, double audio_shift = 0) const;

private:
    AudioSync sync_;
    std::vector<std::pair<std::shared_ptr<const Track>, Field>> bound_;
};

/// Tells whether keyframes or reactions have changed how something looks, so that it must be drawn again.
/// Speeds and keys that are only for blending do not count.
class ChangeWatch {
public:
    /// Watches the tracks of `keys`. `prefix` is the name of the keys' table, followed by a dot.
    ChangeWatch(const Animation& animation, const Keys& keys, const std::string& prefix);

    /// Returns whether any watched value has changed since the last call. The first call returns true.
    bool has_changed(const FrameTime& time);

private:
    AudioSync sync_;
    std::vector<std::shared_ptr<const Track>> tracks_;
    std::optional<std::vector<Track::Blend>> last_;
};

/// A speed that may be keyframed, and that gives the distance travelled by any time.
class Speed {
public:
    /// Makes the speed for a key. `steady` is the key's constant value, which is used if the key has no
    /// track. Distances and speeds are returned in multiples of `unit`.
    Speed(const Animation& animation, const std::string& key, double steady, double unit = 1)
        : track_(animation.find(key)), steady_(steady / unit), unit_(unit) {}

    [[nodiscard]] double distance(const Fraction& time) const {
        return track_ ? track_->integral(time.real()) / unit_ : time.times(steady_);
    }
    [[nodiscard]] double greatest() const { return track_ ? track_->greatest() / unit_ : steady_; }
    /// Returns the speed's track, or null if the speed is constant.
    [[nodiscard]] const Track* track() const { return track_.get(); }

private:
    std::shared_ptr<const Track> track_;
    double steady_;
    double unit_;
};

/// The distance that something has travelled over time. In a loop, its speed is scaled so that it covers a
/// whole number of steps of length `grain`, and so comes back to where it began.
class Travel {
public:
    /// `loop` is the loop's length in seconds, if the scene loops. One repetition then covers a whole
    /// multiple of `grain`, and at least `fewest_grains` of them. A `grain` of 0 allows any distance.
    Travel(Speed speed, const std::optional<Fraction>& loop, double grain, std::int64_t fewest_grains = 0);

    [[nodiscard]] double at(const Fraction& time) const;
    /// Returns the distance covered in one repetition of the loop, or 0 if there is no loop.
    [[nodiscard]] double period() const { return period_; }

private:
    Speed speed_;
    std::optional<Fraction> loop_;
    double period_ = 0;
};

} // namespace seedreel
