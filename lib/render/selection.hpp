#pragma once

#include "core/params/units.hpp"
#include "scene/scene.hpp"

namespace seedreel {

/// The frames of a scene that a run shows: a list of frame numbers, or one moment. A position is an index
/// into that list, so with `--frames 10,20`, position 1 is frame 20.
class Selection {
public:
    /// The whole timeline.
    explicit Selection(const Scene& scene);
    /// The moment `at` if the scene has that key, and else `otherwise`.
    static Selection still_or(const Scene& scene, const Selection& otherwise);
    /// These throw an InputError if the scene cannot show them.
    Selection(const Scene& scene, NumberList frames);
    Selection(const Scene& scene, const Fraction& at);

    [[nodiscard]] std::int64_t count() const { return frames_.size(); }
    /// For a time between frames, the number of the one before it.
    [[nodiscard]] std::int64_t frame(std::int64_t position) const { return frames_[position]; }
    /// The time after the scene's start.
    [[nodiscard]] Fraction offset(std::int64_t position) const {
        return at_ ? *at_ : frames_[position] / fps_;
    }
    /// The first frame's number, if the frames follow each other with no gap, and so can have sound.
    [[nodiscard]] std::optional<std::int64_t> unbroken_from() const {
        return at_ ? std::nullopt : frames_.unbroken_from();
    }
    /// The flag that chooses one position alone.
    [[nodiscard]] std::string flag_for(std::int64_t position) const {
        return at_ ? "--at " + text() : "--frames " + std::to_string(frame(position));
    }
    /// "0-299", or a time.
    [[nodiscard]] std::string text() const { return at_ ? time_text(*at_) : frames_.text(); }

private:
    NumberList frames_;
    Fraction fps_;
    std::optional<Fraction> at_;
};

/// The values of `--frames` and `--at`, which mean nothing until there is a scene.
struct FrameChoice {
    std::optional<Value> frames;
    std::optional<Value> at;

    /// Nothing if neither was given. Throws InputError.
    [[nodiscard]] std::optional<Selection> of(const Scene& scene) const;
};

/// Lets a flag's value be a time in the scene's beats.
Value in_beats_of(const Scene& scene, Value value);

/// Positions from `first` up to `end`.
struct FrameRange {
    std::int64_t first = 0;
    std::int64_t end = 0;

    [[nodiscard]] std::int64_t count() const { return end - first; }
    [[nodiscard]] bool holds(std::int64_t position) const { return position >= first && position < end; }
};

/// Throws an InputError with the scene's conflicts, if it has any up to `offset`.
void require_showable(const Scene& scene, const Fraction& offset);

} // namespace seedreel
