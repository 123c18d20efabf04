#include "kinds/worms/timeline.hpp"

namespace seedreel::worms {
namespace {

/// A value that a file put beyond a stop does not jump back to it.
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
            const auto tick = static_cast<double>(-(event.at * -ticks_per_second).floor());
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

} // namespace seedreel::worms
