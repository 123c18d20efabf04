#pragma once

#include "kinds/noise/perlin.hpp"
#include "kinds/worms/events.hpp"
#include "kinds/worms/options.hpp"
#include "scene/animation.hpp"
#include "scene/settings.hpp"

namespace seedreel::worms {

/// The traits at any time, as events and keyframes change them. No trait has both.
class Timeline {
public:
    Timeline(const Traits& first, std::vector<Event> events, const Animation& animation);

    /// An event takes effect at the first tick that is not before it.
    [[nodiscard]] Traits at(double tick) const { return at(tick, tick / ticks_per_second); }
    /// The same moment in both units, each as exact as it can be.
    [[nodiscard]] Traits at(double tick, double seconds) const;
    /// The most that each trait ever is.
    [[nodiscard]] const Traits& peak() const { return peak_; }

private:
    /// It lasts until the trait's next ramp begins.
    struct Ramp {
        double tick;
        double ticks;
        double from;
        double to;
    };

    [[nodiscard]] double value(std::size_t trait, double tick) const;

    std::array<std::vector<Ramp>, all_traits.size()> ramps_;
    std::vector<std::pair<double Traits::*, std::shared_ptr<const Track>>> tracks_;
    Traits first_;
    Traits peak_;
};

/// A worm's shape at one moment, in world units with y up.
struct Body {
    /// From the head. With wrapping edges the head is inside the view, and the rest may trail out of it.
    std::vector<Vec2> joints;
    double thickness = 0;
    int taper = 1;

    /// `along` runs from 0 at the head to the number of segments at the tail.
    [[nodiscard]] double half_width(double along) const;
};

/// The rules of motion.
class Swarm {
public:
    /// The options must outlive it.
    Swarm(const Options& options, const Settings& settings);

    void seek(const Fraction& time, int threads);
    [[nodiscard]] const std::vector<Body>& bodies() const { return bodies_; }

private:
    struct Pose {
        /// Not wrapped.
        Vec2 head;
        /// Where the head reads the noise.
        Vec3 lookup;
    };

    struct Worm {
        Perlin noise;
        /// From -1 to 1: how far `variety` changes its size.
        double stature;
        Pose first;
        Pose pose = first;
        /// In a loop, how far from home it would end if it were left alone.
        Vec2 drift{};
        /// In a travelling loop, the whole views that it crosses, and how much faster than its own pace that
        /// is.
        Vec2 course{};
        double haste = 1;

        [[nodiscard]] double scale(const Traits& traits) const {
            return traits.scale * (1 + traits.variety * stature);
        }
    };

    [[nodiscard]] Worm make_worm(int index, std::int64_t seed) const;
    void advance_to(std::int64_t tick, int threads);
    void walk(std::size_t index, std::int64_t first, std::span<const Traits> ticks);
    void measure_drift(int threads);
    [[nodiscard]] Vec2 choose_course(Random random) const;
    /// The head's place once a loop's corrections are made, which bring it home.
    [[nodiscard]] Vec2 head_in_loop(const Worm& worm, const Pose& pose, double tick) const;
    [[nodiscard]] Vec2 heading(const Worm& worm, Vec3 lookup, const Traits& traits, double tick) const;
    /// The same for a reading of the noise.
    [[nodiscard]] Vec2 heading(const Worm& worm, double turns) const;
    [[nodiscard]] Vec2 next_head(const Worm& worm, Vec2 head, Vec2 backwards, const Traits& traits) const;
    [[nodiscard]] Pose next_pose(const Worm& worm, const Traits& traits, double tick) const;
    [[nodiscard]] Pose pose_at(const Worm& worm, double tick) const;
    [[nodiscard]] Vec2 clamped(Vec2 point) const;
    [[nodiscard]] Vec2 wrapped(Vec2 point) const;

    const Options& options_;
    Timeline timeline_;
    Vec2 half_view_;
    /// 0 unless the scene loops.
    double loop_ticks_;
    bool travels_;
    /// Whether a worm outside `count` stands still, as it does for events.
    bool pauses_hidden_worms_;
    /// Where keyframes change a speed in a loop, how far the lookup point moves in the whole of it.
    std::optional<Vec3> loop_lookup_;
    bool drift_measured_ = false;
    std::vector<Worm> worms_;
    std::int64_t tick_ = 0;
    std::vector<Body> bodies_;
};

} // namespace seedreel::worms
