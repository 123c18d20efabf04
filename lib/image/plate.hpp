#pragma once

// How pictures go from one stage of a frame to the next. Damage flows only forward: a stage is told where
// its input changed, redoes what that reaches, and says where its own output changed.

#include "image/change_map.hpp"

#include <optional>
#include <utility>
#include <variant>

namespace seedreel {

/// A picture in the memory of whoever made it, valid until that makes the next. Outside its damage, it is the
/// same as the last.
template <class Pixel> struct Plate {
    ImageSpan<const Pixel> image;
    Damage damage;

    [[nodiscard]] Size size() const { return image.size(); }
};

/// Counts a stage's memory only if the scene uses that stage.
inline std::size_t bytes_if(bool is_used, std::size_t bytes) { return is_used ? bytes : 0; }

/// The picture that a stage keeps from frame to frame. `Settings` is all that the stage depends on besides
/// its input; when that changes, the whole picture is made again.
template <class Pixel, class Settings = std::monostate> class StageOutput {
public:
    /// Calls `paint(area, picture)` for each area that is out of date.
    template <class Paint>
    Plate<Pixel> repainted(const Settings& settings, Size size, Damage damage, const Paint& paint) {
        return remade(settings, size, std::move(damage), [&](const Damage& areas, ImageSpan<Pixel> picture) {
            for (const Rect area : areas) {
                paint(area, picture);
            }
        });
    }

    /// The same, with one call of `make(areas, picture)` for them all.
    template <class Make>
    Plate<Pixel> remade(const Settings& settings, Size size, Damage damage, const Make& make) {
        if (image_.size() != size) {
            image_ = ImageOf<Pixel>(size);
            settings_.reset();
        }
        if (settings_ != settings) {
            settings_ = settings;
            damage = whole(size);
        }
        make(damage, ImageSpan<Pixel>(image_));
        return {image_, std::move(damage)};
    }

    /// For a stage that has nothing to do in this frame: hands its input on, at no cost.
    Plate<Pixel> bypassed(Plate<Pixel> input) {
        if (std::exchange(settings_, std::nullopt)) {
            input.damage = whole(input.size());
        }
        return input;
    }

private:
    ImageOf<Pixel> image_;
    /// Nothing unless `image_` was the last output.
    std::optional<Settings> settings_;
};

} // namespace seedreel
