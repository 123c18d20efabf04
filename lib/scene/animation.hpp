#pragma once

#include "core/base/frame_time.hpp"
#include "core/params/track.hpp"

#include <map>

namespace seedreel {

/// How a scene's time lines up with the sound that it reacts to. Reactions are stored against scene time, as
/// they sound when the scene first plays. A loop that plays again is at the same scene time while the sound
/// has moved on, so its reactions are read with a shift.
struct AudioSync {
    /// The audio time minus the scene time, when the scene first plays. It is empty if nothing reacts.
    std::optional<Fraction> lead;
    /// The length after which the reactions repeat, if the output is a loop that plays once.
    std::optional<Fraction> period;

    /// How many seconds further on the sound is at this moment than when the scene first played.
    [[nodiscard]] double shift_at(const FrameTime& time) const;
};

/// A scene's tracks, by the dotted names of their keys. Copies share them.
class Animation {
public:
    void add(const std::string& key, Track track);

    /// Returns a copy whose reactions follow the sound this many seconds further on. A simulation needs
    /// that, since it sums its speeds over all of the scene's time.
    [[nodiscard]] Animation with_audio_shift(double seconds) const;
    /// Null if the key has no keyframes.
    [[nodiscard]] std::shared_ptr<const Track> find(const std::string& key) const;

    AudioSync sync;

private:
    std::map<std::string, std::shared_ptr<const Track>> tracks_;
};

/// Keeps the keyframed members of one struct at their values for a time. A simulation has one for its
/// options.
class Animator {
public:
    /// `keys` are the struct's, which must outlive this, and `prefix` is the name of their table with a dot.
    Animator(const Animation& animation, const Keys& keys, const std::string& prefix);

    void apply(const FrameTime& time) const { apply(time.scene, sync_.shift_at(time)); }
    /// A simulation knows only the scene time, and its Animation already has the audio shift.
    void apply(const Fraction& time, double audio_shift = 0) const;

private:
    AudioSync sync_;
    std::vector<std::pair<std::shared_ptr<const Track>, Field>> bound_;
};

/// Tells whether keyframes or reactions have changed how something looks, so that it must be drawn again.
/// Speeds and keys that are only for blending do not count.
class ChangeWatch {
public:
    /// `prefix` is the name of the keys' table with a dot.
    ChangeWatch(const Animation& animation, const Keys& keys, const std::string& prefix);

    /// Since the last call. The first call says yes.
    bool has_changed(const FrameTime& time);

private:
    AudioSync sync_;
    std::vector<std::shared_ptr<const Track>> tracks_;
    std::optional<std::vector<Track::Blend>> last_;
};

/// A speed, keyframed or not, and how far it has taken something by a time.
class Speed {
public:
    /// `steady` is the key's value, which counts if it has no track. `unit` is the length in which distances
    /// are wanted.
    Speed(const Animation& animation, const std::string& key, double steady, double unit = 1)
        : track_(animation.find(key)), steady_(steady / unit), unit_(unit) {}

    [[nodiscard]] double distance(const Fraction& time) const {
        return track_ ? track_->integral(time.real()) / unit_ : time.times(steady_);
    }
    [[nodiscard]] double greatest() const { return track_ ? track_->greatest() / unit_ : steady_; }
    /// Null if it is steady.
    [[nodiscard]] const Track* track() const { return track_.get(); }

private:
    std::shared_ptr<const Track> track_;
    double steady_;
    double unit_;
};

/// How far something has travelled. In a loop, its speed is scaled so that it covers a whole number of
/// `grain`s, and so comes back to where it began.
class Travel {
public:
    /// `loop` is the loop's length, if there is one. A `grain` of 0 allows any distance.
    Travel(Speed speed, const std::optional<Fraction>& loop, double grain, std::int64_t fewest_grains = 0);

    [[nodiscard]] double at(const Fraction& time) const;
    /// The distance in one loop; 0 if there is no loop.
    [[nodiscard]] double period() const { return period_; }

private:
    Speed speed_;
    std::optional<Fraction> loop_;
    double period_ = 0;
};

} // namespace seedreel
