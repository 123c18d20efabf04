#pragma once

#include "kinds/noise/perlin.hpp"
#include "kinds/worms/events.hpp"
#include "kinds/worms/flow.hpp"
#include "kinds/worms/options.hpp"
#include "scene/animation.hpp"
#include "scene/settings.hpp"

namespace seedreel::worms {

/// Gives the worms' traits at any time, as events and keyframes change them. No trait is changed by both.
class Timeline {
public:
    Timeline(const Traits& first, std::vector<Event> events, const Animation& animation);

    /// Returns the traits at a tick. An event takes effect at the first tick that is not before it.
    [[nodiscard]] Traits at(double tick) const { return at(tick, tick / ticks_per_second); }
    /// Returns the traits at a moment that is given both in ticks, for events, and in seconds, for keyframes.
    /// This avoids the rounding of a conversion.
    [[nodiscard]] Traits at(double tick, double seconds) const;
    /// Returns the highest value that each trait ever has.
    [[nodiscard]] const Traits& peak() const { return peak_; }

private:
    /// A linear change of one trait, which starts at `tick` and takes `ticks`. Its final value holds until
    /// the trait's next ramp begins.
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
    /// The points of the body's spine, from head to tail. With wrapping edges the head is inside the view,
    /// and the rest may trail out of it.
    std::vector<Vec2> joints;
    double length = 0;
    double thickness = 0;
    int taper = 1;

    /// Returns half the body's width, in world units. `along` runs from 0 at the head to the number of
    /// segments at the tail.
    [[nodiscard]] double half_width(double along) const;
};

/// Returns the radius of the tightest bend in a route through the current. `half_width` is that of the worm.
inline double tightest_radius(const Options& options, double half_width) {
    return std::max(3.5 * half_width, options.flow_scale / 10);
}

/// Returns the longest route that is tried for a loop in which a worm would crawl `distance`. It allows for a
/// lap of a large eddy.
inline double longest_circuit(const Options& options, double distance) {
    return 1.3 * distance + 12 * options.flow_scale;
}

/// Simulates the motion of all the worms, and gives their bodies at any time.
class Swarm {
public:
    /// The swarm keeps a reference to `options`, which must outlive it.
    Swarm(const Options& options, const Settings& settings);

    void seek(const Fraction& time, int threads);
    [[nodiscard]] const std::vector<Body>& bodies() const { return bodies_; }

private:
    struct Pose {
        /// The head's position in world units, before it is wrapped at the view's edges. A worm on a route
        /// does not update it.
        Vec2 head;
        /// The point in noise space that gives the head its direction.
        Vec3 lookup;
    };

    struct Worm {
        Perlin noise;
        /// A random factor from -1 to 1 that says how much `variety` shrinks or enlarges this worm.
        double stature;
        Pose first;
        Pose pose = first;
        /// How far from its starting point the head would end a loop if it were not corrected.
        Vec2 drift{};
        /// The worm's displacement over a loop with `travel`. It is a whole number of view widths and
        /// heights.
        Vec2 course{};
        /// The factor on the worm's pace along its course that makes it cover the course in one loop.
        double haste = 1;
        /// The worm's route, if there is flow. In a loop, `circuit` is the distance that the worm covers on
        /// it.
        std::optional<Route> route = std::nullopt;
        double circuit = 0;

        [[nodiscard]] double scale(const Traits& traits) const {
            return traits.scale * (1 + traits.variety * stature);
        }
    };

    [[nodiscard]] Worm make_worm(int index, std::int64_t seed) const;
    void plan_route(Worm& worm, const Current& current) const;
    /// Returns the joints of a body that lies along its worm's route.
    std::vector<Vec2> joints_on_route(Worm& worm, const Pose& pose, const Traits& traits, double tick) const;
    /// Returns how far a worm of scale 1 crawls in the loop.
    [[nodiscard]] double crawl_in_loop() const;
    /// Returns the share of the loop's crawling that is done. It slows when the worm does.
    [[nodiscard]] double loop_progress(const Worm& worm, const Pose& pose, double tick) const;
    void advance_to(std::int64_t tick, int threads);
    void walk(std::size_t index, std::int64_t first, std::span<const Traits> ticks);
    void measure_drift(int threads);
    [[nodiscard]] Vec2 choose_course(Random random) const;
    /// Returns the head's position after the corrections that bring it back to its starting point at the end
    /// of a loop.
    [[nodiscard]] Vec2 head_in_loop(const Worm& worm, const Pose& pose, double tick) const;
    void add_joints(const Worm& worm, Vec3 lookup, const Traits& traits, double tick,
                    std::vector<Vec2>& joints) const;
    /// Returns the noise for `tick`, cross-faded near the end of a loop so that it repeats. `read(offset)`
    /// must return the noise at the wanted lookup points, each moved by `offset`.
    template <class Read> auto looped_noise(const Traits& traits, double tick, const Read& read) const;
    /// Returns the unit direction, pointing towards the tail, that the noise value `turns` gives a segment of
    /// this worm.
    [[nodiscard]] Vec2 heading(const Worm& worm, double turns) const;
    [[nodiscard]] Vec2 next_head(const Worm& worm, Vec2 head, Vec2 backwards, const Traits& traits) const;
    [[nodiscard]] Pose next_pose(const Worm& worm, const Traits& traits, double tick) const;
    [[nodiscard]] Pose pose_at(const Worm& worm, double tick) const;
    [[nodiscard]] Vec2 clamped(Vec2 point) const;
    [[nodiscard]] Vec2 wrapped(Vec2 point) const;

    const Options& options_;
    Timeline timeline_;
    Vec2 half_view_;
    /// The length of the loop in ticks, or 0 if the scene does not loop.
    double loop_ticks_;
    bool travels_;
    /// Whether a worm whose index is beyond the current `count` stands still. It does unless `count` is
    /// keyframed.
    bool pauses_hidden_worms_;
    /// How far the noise lookup point moves over the whole loop. It is set only if the scene loops and a
    /// speed is keyframed.
    std::optional<Vec3> loop_lookup_;
    bool drift_measured_ = false;
    std::vector<Worm> worms_;
    std::int64_t tick_ = 0;
    std::vector<Body> bodies_;
};

} // namespace seedreel::worms
