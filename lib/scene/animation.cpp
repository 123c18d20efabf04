#include "scene/animation.hpp"
#include <utility>

namespace seedreel {

double AudioSync::shift_at(const FrameTime& time) const {
    const Fraction shift = lead ? time.audio - time.scene - *lead : 0;
    return (period ? shift.modulo(*period) : shift).real();
}

void Animation::add(const std::string& key, Track track) {
    tracks_[key] = std::make_shared<const Track>(std::move(track));
}

std::shared_ptr<const Track> Animation::find(const std::string& key) const {
    const auto found = tracks_.find(key);
    return found != tracks_.end() ? found->second : nullptr;
}

Animation Animation::with_audio_shift(double seconds) const {
    Animation later;
    for (const auto& [key, track] : tracks_) {
        later.add(key, track->with_audio_shift(seconds));
    }
    return later;
}

Animator::Animator(const Animation& animation, const Keys& keys, const std::string& prefix)
    : sync_(animation.sync) {
    for (const Key& key : keys) {
        if (auto track =
                key.field.motion != Keyframing::fixed ? animation.find(prefix + key.name) : nullptr) {
            bound_.emplace_back(std::move(track), key.field);
        }
    }
}

void Animator::apply(const Fraction& time, double audio_shift) const {
    for (const auto& [track, field] : bound_) {
        track->at(time.real(), audio_shift).apply(field);
    }
}

ChangeWatch::ChangeWatch(const Animation& animation, const Keys& keys, const std::string& prefix)
    : sync_(animation.sync) {
    for (const Key& key : keys) {
        const bool is_look = key.field.motion == Keyframing::keyed || key.field.motion == Keyframing::turning;
        if (auto track = is_look ? animation.find(prefix + key.name) : nullptr) {
            tracks_.push_back(std::move(track));
        }
    }
}

bool ChangeWatch::has_changed(const FrameTime& time) {
    std::vector<Track::Blend> blends;
    blends.reserve(tracks_.size());
    for (const auto& track : tracks_) {
        blends.push_back(track->at(time.scene.real(), sync_.shift_at(time)));
    }
    return std::exchange(last_, blends) != blends;
}

Travel::Travel(Speed speed, const std::optional<Fraction>& loop, double grain, std::int64_t fewest_grains)
    : speed_(std::move(speed)), loop_(loop) {
    if (const double length = loop ? speed_.distance(*loop) : 0; length > 0) {
        period_ =
            grain > 0
                ? grain * static_cast<double>(std::max(floor_to_long(length / grain + 0.5), fewest_grains))
                : length;
    }
}

double Travel::at(const Fraction& time) const {
    if (!loop_) {
        return speed_.distance(time);
    }
    if (period_ == 0 || speed_.track() == nullptr) {
        return time.times(period_ / loop_->real());
    }
    return speed_.distance(time) / speed_.distance(*loop_) * period_;
}

} // namespace seedreel
