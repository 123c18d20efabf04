#pragma once

#include "core/params/units.hpp"
#include "scene/scene.hpp"

namespace seedreel {

/// The frames of a scene that a run shows: a list of frame numbers, or one moment. A position is an index
/// into that list, so with `--frames 10,20`, position 1 is frame 20.
class Selection {
public:
    /// Selects every frame of the scene's timeline.
    explicit Selection(const Scene& scene);
    /// Returns a selection of the one moment that the scene's `at` key names, or `otherwise` if that key is
    /// not set.
    static Selection still_or(const Scene& scene, const Selection& otherwise);
    /// Selects frames by number. Throws an InputError if a frame is past the scene's end.
    Selection(const Scene& scene, NumberList frames);
    /// Selects the one moment `at` seconds after frame 0. Throws an InputError if the scene cannot show it.
    Selection(const Scene& scene, const Fraction& at);

    [[nodiscard]] std::int64_t count() const { return frames_.size(); }
    /// Returns the frame number at a position. A moment between two frames has the number of the earlier
    /// frame.
    [[nodiscard]] std::int64_t frame(std::int64_t position) const { return frames_[position]; }
    /// Returns the time of the frame at a position, in seconds after frame 0.
    [[nodiscard]] Fraction offset(std::int64_t position) const {
        return at_ ? *at_ : frames_[position] / fps_;
    }
    /// Returns the first frame's number if the frames are consecutive, which they must be to have sound.
    /// Returns nothing if there is a gap, or if the selection is one moment.
    [[nodiscard]] std::optional<std::int64_t> unbroken_from() const {
        return at_ ? std::nullopt : frames_.unbroken_from();
    }
    /// Returns the command-line flag that selects only the frame at `position`, such as "--frames 20".
    [[nodiscard]] std::string flag_for(std::int64_t position) const {
        return at_ ? "--at " + text() : "--frames " + std::to_string(frame(position));
    }
    /// Returns the selection as text: a list of frames such as "0-299", or the time of a single moment.
    [[nodiscard]] std::string text() const { return at_ ? time_text(*at_) : frames_.text(); }

private:
    NumberList frames_;
    Fraction fps_;
    std::optional<Fraction> at_;
};

/// Reads a list of a scene's frames. Besides what `NumberList` reads, it takes times with a unit, such as
/// "2s" and "2s-4s". A range of times leaves out its end. Throws InputError.
NumberList read_frames(const Value& value, const Scene& scene);

/// The unparsed values of `--frames` and `--at`. They can be interpreted only once a scene is loaded.
struct FrameChoice {
    std::optional<Value> frames;
    std::optional<Value> at;

    /// Returns the frames of `scene` that the flags select, or nothing if neither flag was given. Throws an
    /// InputError if both were given, or if a value is wrong.
    [[nodiscard]] std::optional<Selection> of(const Scene& scene) const;
};

/// Returns a flag's value with the length of the scene's beat attached, so that it can be read as a time in
/// beats.
Value in_beats_of(const Scene& scene, Value value);

/// A range of frame positions, from `first` up to but not including `end`.
struct FrameRange {
    std::int64_t first = 0;
    std::int64_t end = 0;

    [[nodiscard]] std::int64_t count() const { return end - first; }
    [[nodiscard]] bool holds(std::int64_t position) const { return position >= first && position < end; }
};

/// Throws an InputError if the scene has conflicts that prevent it from being rendered up to `offset` seconds
/// after frame 0. Warnings are ignored.
void require_showable(const Scene& scene, const Fraction& offset);

} // namespace seedreel
