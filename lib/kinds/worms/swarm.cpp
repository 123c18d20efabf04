#include "kinds/worms/swarm.hpp"

#include "core/system/interrupt.hpp"
#include "core/system/parallel.hpp"

#include <valarray>

namespace seedreel::worms {
namespace {

/// Returns a trait's value after one press of `key`. A value that the scene set beyond the limits of presses
/// does not jump back to them.
double pressed(double value, const Press& press, char key) {
    if (key == press.up) {
        return std::max(value, std::min(value + press.step, press.most));
    }
    return key == press.down ? std::min(value, std::max(value - press.step, press.step)) : value;
}

} // namespace

Timeline::Timeline(const Traits& first, std::vector<Event> events, const Animation& animation)
    : first_(first), peak_(first) {
    std::ranges::stable_sort(events, {}, &Event::at);
    for (std::size_t i = 0; i < all_traits.size(); ++i) {
        const Trait& trait = all_traits[i];
        ramps_[i].push_back({0, 0, first.*trait.member, first.*trait.member});
        for (const Event& event : events) {
            if (!event.changes(i)) {
                continue;
            }
            const auto tick = static_cast<double>((event.at * ticks_per_second).ceil());
            const double from = value(i, tick);
            double to = event.set[i].value_or(from);
            for (const char key : lowered(event.presses)) {
                to = pressed(to, trait.press, key);
            }
            ramps_[i].push_back({tick, event.over.times(ticks_per_second), from, to});
            peak_.*trait.member = std::max(peak_.*trait.member, to);
        }
    }

    const auto follow = [&](const std::string& name, double Traits::* member) {
        if (auto track = animation.find("worms." + name)) {
            peak_.*member = track->greatest();
            tracks_.emplace_back(member, std::move(track));
        }
    };
    for (const Trait& trait : all_traits) {
        follow(trait.name, trait.member);
    }
    follow("scale", &Traits::scale);
    follow("variety", &Traits::variety);
    follow("roam", &Traits::roam);
}

double Timeline::value(std::size_t trait, double tick) const {
    const Ramp& ramp = *std::prev(std::ranges::upper_bound(ramps_[trait], tick, {}, &Ramp::tick));
    return tick - ramp.tick < ramp.ticks ? mix(ramp.from, ramp.to, (tick - ramp.tick) / ramp.ticks) : ramp.to;
}

Traits Timeline::at(double tick, double seconds) const {
    Traits traits = first_;
    for (std::size_t i = 0; i < all_traits.size(); ++i) {
        traits.*all_traits[i].member = value(i, tick);
    }
    for (const auto& [member, track] : tracks_) {
        traits.*member = track->number_at(seconds);
    }
    return traits;
}

namespace {

constexpr int octaves = 3;
constexpr double lacunarity = 2.375;

/// Over this many ticks at the end of a loop, the noise cross-fades to the noise from just before the loop's
/// start.
constexpr double closing_ticks = 8 * ticks_per_second;

/// Returns how far the point at which a worm reads the noise moves in one tick. Its falling x passes the
/// bends down the body.
Vec3 lookup_step(const Traits& traits) {
    return {-2 * traits.speed, traits.lateral_speed, traits.lateral_speed};
}

} // namespace

double Body::half_width(double along) const {
    const double from_middle = std::abs(2 * along / static_cast<double>(joints.size() - 1) - 1);
    double power = from_middle;
    for (int i = 1; i < taper; ++i) {
        power *= from_middle;
    }
    return thickness * std::sqrt(1 - power);
}

Swarm::Swarm(const Options& options, const Settings& settings)
    : options_(options), timeline_(options.traits, options.events, settings.animation),
      half_view_(settings.half_view()),
      loop_ticks_(settings.loop ? settings.duration.times(ticks_per_second) : 0),
      travels_(settings.loop && settings.travel && options.flow == 0 && timeline_.peak().speed > 0),
      pauses_hidden_worms_(!settings.animation.find("worms.count")) {
    if (settings.loop &&
        (settings.animation.find("worms.speed") || settings.animation.find("worms.lateral_speed"))) {
        loop_lookup_.emplace();
        for (std::int64_t whole = 0; static_cast<double>(whole) < loop_ticks_; ++whole) {
            const auto tick = static_cast<double>(whole);
            loop_lookup_ =
                *loop_lookup_ + lookup_step(timeline_.at(tick)) * std::min(loop_ticks_ - tick, 1.0);
        }
    }
    Random random = Random(static_cast<std::uint64_t>(settings.seed)).fork(-2);
    const Vec2 origin{random.unit(), random.unit()};
    for (int index = 0; index < round_to_int(timeline_.peak().count); ++index) {
        Worm& worm = worms_.emplace_back(make_worm(index, settings.seed));
        if (travels_) {
            worm.course = choose_course(random.fork(index));
        }
        if (timeline_.at(0).roam > 0 || options.flow > 0) {
            // Homes follow the R2 low-discrepancy sequence, so any number of them are evenly spread.
            const Vec2 home = origin + Vec2{0.7548776662466927, 0.5698402909980532} * index;
            worm.first.head = worm.pose.head =
                wrapped({2 * home.x * half_view_.x, 2 * home.y * half_view_.y});
        }
    }
    if (options.flow > 0) {
        const Current current(Random(static_cast<std::uint64_t>(settings.seed)).fork(-3), half_view_ * 2,
                              options.flow_scale);
        std::ranges::for_each(worms_, [&](Worm& worm) { plan_route(worm, current); });
    }
}

void Swarm::plan_route(Worm& worm, const Current& current) const {
    const Traits first = timeline_.at(0);
    const double scale = worm.scale(first);
    const auto steering = [current, flow = options_.flow, noise = worm.noise, lookup = worm.first.lookup,
                           bends = first.twistiness / (first.segment_length * scale)](Vec2 point,
                                                                                      double distance) {
        const Vec2 shared = current.direction_at(point);
        return flow == 1 ? shared
                         : normalized(mix(direction(noise(lookup - Vec3{distance * bends, 0, 0})) * -1,
                                          shared, flow));
    };
    worm.route.emplace(worm.first.head, tightest_radius(options_, first.thickness * scale), steering);
    if (const double wanted = crawl_in_loop() * scale; wanted > 0) {
        worm.circuit = worm.route->close(wanted, longest_circuit(options_, wanted), half_view_ * 2);
    }
}

std::vector<Vec2> Swarm::joints_on_route(Worm& worm, const Pose& pose, const Traits& traits,
                                         double tick) const {
    // An open route has room for the longest body behind the head's first place.
    const Traits& peak = timeline_.peak();
    const double longest = (peak.segments + 1) * peak.segment_length * peak.scale * (1 + peak.variety);
    const double crawled = (worm.first.lookup.x - pose.lookup.x) / 2 * worm.scale(timeline_.at(0));
    const double head = worm.circuit > 0 ? worm.circuit * loop_progress(worm, pose, tick) : longest + crawled;
    worm.route->forget_before(head - longest);
    const Vec2 shift = wrapped(worm.route->at(head)) - worm.route->at(head);
    std::vector<Vec2> joints;
    for (int joint = 0; joint <= round_to_int(traits.segments); ++joint) {
        joints.push_back(worm.route->at(head - joint * traits.segment_length * worm.scale(traits)) + shift);
    }
    return joints;
}

double Swarm::crawl_in_loop() const {
    return loop_lookup_ ? -loop_lookup_->x / 2 : timeline_.at(0).speed * loop_ticks_;
}

double Swarm::loop_progress(const Worm& worm, const Pose& pose, double tick) const {
    const bool has_keyed_pace = loop_lookup_ && loop_lookup_->x < 0;
    return has_keyed_pace ? (pose.lookup.x - worm.first.lookup.x) / loop_lookup_->x : tick / loop_ticks_;
}

Swarm::Worm Swarm::make_worm(int index, std::int64_t seed) const {
    Random random = Random(static_cast<std::uint64_t>(seed)).fork(index);
    const double stature = random.between(-1, 1);
    if (options_.seeding == Seeding::classic) {
        const int j = static_cast<int>((seed % 65536 + index) % 65536);
        const Vec2 head{value_noise(j + 1000, j + 2000, j + 3000) * half_view_.x,
                        value_noise(j + 1001, j + 2001, j + 3001) * half_view_.y};
        return {Perlin(j, octaves, lacunarity), stature, {head, Vec3{7, 1163, 409} * (1.0 / 2048)}};
    }
    // A braced list is evaluated from left to right.
    return {Perlin(random.below(65536), octaves, lacunarity),
            stature,
            {{random.between(-1, 1) * half_view_.x, random.between(-1, 1) * half_view_.y},
             {random.between(0, 1024), random.between(0, 1024), random.between(0, 1024)}}};
}

template <class Read> auto Swarm::looped_noise(const Traits& traits, double tick, const Read& read) const {
    const Vec3 step = loop_lookup_ ? *loop_lookup_ * (1 / loop_ticks_) : lookup_step(traits);
    return repeating(tick, loop_ticks_, closing_ticks,
                     [&](double when) { return read(step * (when - tick)); });
}

Vec2 Swarm::heading(const Worm& worm, double turns) const {
    if (!travels_) {
        return direction(turns);
    }
    // A travelling worm only weaves about its course.
    constexpr double weave = 0.3;
    const Vec2 astern = normalized(worm.course) * -1;
    const Vec2 bend = direction(weave * turns);
    return astern * bend.x + perpendicular(astern) * bend.y;
}

Vec2 Swarm::choose_course(Random random) const {
    // The course is about as long as the worm would crawl in the loop, but at least long enough to give a
    // choice of directions.
    const double natural = 0.7 * timeline_.at(0).scale * crawl_in_loop();
    const double reach = std::max(natural, 1.5 * std::max(half_view_.x, half_view_.y));
    const Vec2 wish = direction(random.unit()) * reach;
    const auto whole_views = [](double distance, double half) {
        return 2 * half * round_to_int(distance / (2 * half));
    };
    return {whole_views(wish.x, half_view_.x), whole_views(wish.y, half_view_.y)};
}

Vec2 Swarm::clamped(Vec2 point) const {
    return {std::clamp(point.x, -half_view_.x, half_view_.x),
            std::clamp(point.y, -half_view_.y, half_view_.y)};
}

Vec2 Swarm::wrapped(Vec2 point) const {
    const auto inside = [](double x, double half) {
        return std::abs(x) <= half ? x : wrap(x + half, 2 * half) - half;
    };
    return {inside(point.x, half_view_.x), inside(point.y, half_view_.y)};
}

Vec2 Swarm::next_head(const Worm& worm, Vec2 head, Vec2 backwards, const Traits& traits) const {
    const double pace = traits.speed * worm.scale(traits);
    head = head - backwards * pace;
    if (traits.roam > 0 && !travels_) {
        // The head is pulled towards its home. At the distance `roam`, the pull equals the worm's pace.
        head = mix(head, worm.first.head, std::min(pace / traits.roam, 1.0));
    }
    return options_.edges == Edges::clamp ? clamped(head) : head;
}

Swarm::Pose Swarm::next_pose(const Worm& worm, const Traits& traits, double tick) const {
    if (worm.route) {
        return {worm.pose.head, worm.pose.lookup + lookup_step(traits)};
    }
    const double turns =
        looped_noise(traits, tick, [&](Vec3 offset) { return worm.noise(worm.pose.lookup + offset); });
    return {next_head(worm, worm.pose.head, heading(worm, turns), traits),
            worm.pose.lookup + lookup_step(traits)};
}

/// Advances worm `index` by one tick for each element of `ticks`, starting at tick `first`. The lookup point
/// does not depend on the head, so the noise is read for all the ticks at once.
void Swarm::walk(std::size_t index, std::int64_t first, std::span<const Traits> ticks) {
    Worm& worm = worms_[index];
    const auto takes_part = [this, index](const Traits& traits) {
        return !pauses_hidden_worms_ || static_cast<double>(index + 1) <= traits.count + 0.5;
    };
    // A worm on a route needs no noise. Its lookup point alone says how far it has crawled.
    if (worm.route) {
        for (const Traits& traits : ticks) {
            if (takes_part(traits)) {
                worm.pose.lookup = worm.pose.lookup + lookup_step(traits);
            }
        }
        return;
    }
    // A loop has no events, so all its worms take every tick.
    if (loop_ticks_ > 0 && static_cast<double>(first + std::ssize(ticks)) > loop_ticks_ - closing_ticks) {
        for (const Traits& traits : ticks) {
            worm.pose = next_pose(worm, traits, static_cast<double>(first++));
        }
        return;
    }
    Pose pose = worm.pose;
    NoisePath path;
    for (const Traits& traits : ticks) {
        if (takes_part(traits)) {
            path.add(pose.lookup);
            pose.lookup = pose.lookup + lookup_step(traits);
        }
    }
    std::array<double, NoisePath::most> angles;
    worm.noise.sample(path, angles);
    const double* angle = angles.data();
    for (const Traits& traits : ticks) {
        if (takes_part(traits)) {
            pose.head = next_head(worm, pose.head, heading(worm, *angle++), traits);
        }
    }
    worm.pose = pose;
}

/// Returns a worm's pose at a fractional `tick`, which must lie between the current tick and the next.
Swarm::Pose Swarm::pose_at(const Worm& worm, double tick) const {
    const auto now = static_cast<double>(tick_);
    if (tick == now) {
        return worm.pose;
    }
    const Pose next = next_pose(worm, timeline_.at(now), now);
    return {mix(worm.pose.head, next.head, tick - now), mix(worm.pose.lookup, next.lookup, tick - now)};
}

void Swarm::advance_to(std::int64_t tick, int threads) {
    if (tick < tick_) {
        tick_ = 0;
        for (Worm& worm : worms_) {
            worm.pose = worm.first;
        }
    }
    // No worm affects another, so a long advance is split among threads by worm.
    constexpr std::int64_t worth_a_thread = 100'000;
    const bool is_long = (tick - tick_) * std::ssize(worms_) > worth_a_thread;
    const std::size_t parts = is_long ? std::min(static_cast<std::size_t>(threads), worms_.size()) : 1;
    parallel_for(parts, threads, [&](std::size_t part) {
        const std::size_t first = worms_.size() * part / parts;
        const std::size_t last = worms_.size() * (part + 1) / parts;
        std::vector<Traits> ticks;
        for (std::int64_t start = tick_; start < tick; start += std::ssize(ticks)) {
            throw_if_interrupted();
            ticks.clear();
            for (std::int64_t step = start; step < tick && ticks.size() < NoisePath::most; ++step) {
                ticks.push_back(timeline_.at(static_cast<double>(step)));
            }
            for (std::size_t index = first; index < last; ++index) {
                walk(index, start, ticks);
            }
        }
    });
    tick_ = tick;
}

void Swarm::measure_drift(int threads) {
    advance_to(floor_to_long(loop_ticks_), threads);
    for (Worm& worm : worms_) {
        const Vec2 drift = pose_at(worm, loop_ticks_).head - worm.first.head;
        worm.drift = options_.edges == Edges::wrap ? wrapped(drift) : drift;
        if (travels_) {
            const Vec2 ahead = normalized(worm.course);
            const double covered = dot(drift, ahead);
            // A worm that made almost no headway is not sped up. The drift correction carries it along its
            // course instead.
            worm.haste = covered > 0.05 * length(drift) ? length(worm.course) / covered : 1;
            worm.drift = drift + ahead * (covered * (worm.haste - 1)) - worm.course;
        }
    }
    drift_measured_ = true;
}

Vec2 Swarm::head_in_loop(const Worm& worm, const Pose& pose, double tick) const {
    // The distance by which the head would miss its starting point is subtracted gradually over the loop.
    const Vec2 head = pose.head - worm.drift * loop_progress(worm, pose, tick);
    if (!travels_) {
        return head;
    }
    const Vec2 ahead = normalized(worm.course);
    return head + ahead * (dot(pose.head - worm.first.head, ahead) * (worm.haste - 1));
}

/// Adds a body's joints behind its head. Each segment takes its direction from the noise, which is read along
/// a line that starts at `lookup`.
void Swarm::add_joints(const Worm& worm, Vec3 lookup, const Traits& traits, double tick,
                       std::vector<Vec2>& joints) const {
    constexpr int batch = NoisePath::most;
    const int segments = round_to_int(traits.segments);
    for (int first = 0; first < segments; first += batch) {
        const auto read = [&](Vec3 offset) {
            NoisePath path;
            for (int segment = first; segment < std::min(first + batch, segments); ++segment) {
                path.add(lookup + Vec3{segment * traits.twistiness, 0, 0} + offset);
            }
            std::valarray<double> values(path.count);
            worm.noise.sample(path, values);
            return values;
        };
        for (const double turns : looped_noise(traits, tick, read)) {
            joints.push_back(joints.back() +
                             heading(worm, turns) * (traits.segment_length * worm.scale(traits)));
        }
    }
}

void Swarm::seek(const Fraction& time, int threads) {
    if (loop_ticks_ > 0 && options_.flow == 0 && !drift_measured_) {
        measure_drift(threads);
    }
    const double tick = time.times(ticks_per_second);
    advance_to(floor_to_long(tick), threads);
    const Traits traits = timeline_.at(tick, time.real());
    bodies_.resize(static_cast<std::size_t>(round_to_int(traits.count)));
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
        Worm& worm = worms_[i];
        const Pose pose = pose_at(worm, tick);
        Body& body = bodies_[i];
        body.thickness = traits.thickness * worm.scale(traits);
        body.length = round_to_int(traits.segments) * traits.segment_length * worm.scale(traits);
        body.taper = options_.taper;
        if (worm.route) {
            body.joints = joints_on_route(worm, pose, traits, tick);
            continue;
        }
        const Vec2 head = loop_ticks_ > 0 ? head_in_loop(worm, pose, tick) : pose.head;
        body.joints.assign(1, options_.edges == Edges::wrap ? wrapped(head) : clamped(head));
        add_joints(worm, pose.lookup, traits, tick, body.joints);
    }
}

} // namespace seedreel::worms
