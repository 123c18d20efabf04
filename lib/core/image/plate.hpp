#pragma once

#include "core/image/image.hpp"

#include <cstdint>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

namespace seedreel {

/// Where a picture has changed: areas that do not overlap, each made of whole blocks of a ChangeMap.
using DirtyRegion = std::vector<Rect>;

inline DirtyRegion whole(Size frame) { return {Rect::of(frame)}; }
inline bool touches(const DirtyRegion& dirty, Rect area) {
    return std::ranges::any_of(dirty, [area](Rect part) { return !part.within(area).empty(); });
}
/// Covers two sets of any areas, which may overlap and reach outside the frame.
DirtyRegion joined(Size frame, std::span<const Rect> some, std::span<const Rect> others);

/// Counts the frames that one worker has drawn, from 1.
using Serial = std::uint32_t;

/// For each block of an image, the serial of the last frame that changed it. Whoever holds something
/// made from an earlier frame, however much earlier, can ask what to make again.
class ChangeMap {
public:
    /// Pixels a side. Even, so that a block holds whole chroma samples.
    static constexpr int block = 16;

    ChangeMap() = default;
    explicit ChangeMap(Size size);
    static std::size_t blocks_in(Size size);

    /// `area` may reach outside the image.
    void mark(Rect area, Serial serial);
    void mark(std::span<const Rect> areas, Serial serial);
    /// Every block marked later than `serial`.
    [[nodiscard]] DirtyRegion since(Serial serial) const;

    /// One serial for each block, for copying a map between processes.
    [[nodiscard]] std::span<Serial> serials() { return serials_; }
    [[nodiscard]] std::span<const Serial> serials() const { return serials_; }

private:
    Size size_;
    int columns_ = 0;
    std::vector<Serial> serials_;
};

// How pictures go from one stage of a frame to the next. DirtyRegion flows only forward: a stage is told
// where its input changed, redoes what that reaches, and says where its own output changed.

/// A picture in the memory of whoever made it, valid until that makes the next. Outside its damage, it is the
/// same as the last.
template <class Pixel> struct Plate {
    ImageSpan<const Pixel> image;
    DirtyRegion dirty;

    [[nodiscard]] Size size() const { return image.size(); }
};

/// Counts a stage's memory only if the scene uses that stage.
std::size_t bytes_if(bool is_used, std::integral auto bytes) {
    return is_used ? static_cast<std::size_t>(bytes) : 0;
}

/// The picture that a stage keeps from frame to frame. `Settings` is all that the stage depends on besides
/// its input; when that changes, the whole picture is made again.
template <class Pixel, class Settings = std::monostate> class StageOutput {
public:
    /// Calls `paint(area, picture)` for each area that is out of date.
    template <class Paint>
    Plate<Pixel> repainted(const Settings& settings, Size size, DirtyRegion dirty, const Paint& paint) {
        return remade(settings, size, std::move(dirty),
                      [&](const DirtyRegion& areas, ImageSpan<Pixel> picture) {
                          for (const Rect area : areas) {
                              paint(area, picture);
                          }
                      });
    }

    /// The same, with one call of `make(areas, picture)` for them all.
    template <class Make>
    Plate<Pixel> remade(const Settings& settings, Size size, DirtyRegion dirty, const Make& make) {
        if (image_.size() != size) {
            image_ = ImageOf<Pixel>(size);
            settings_.reset();
        }
        if (settings_ != settings) {
            settings_ = settings;
            dirty = whole(size);
        }
        make(dirty, ImageSpan<Pixel>(image_));
        return {image_, std::move(dirty)};
    }

    /// For a stage that has nothing to do in this frame: hands its input on, at no cost.
    Plate<Pixel> bypassed(Plate<Pixel> input) {
        if (std::exchange(settings_, std::nullopt)) {
            input.dirty = whole(input.size());
        }
        return input;
    }

private:
    ImageOf<Pixel> image_;
    /// Nothing unless `image_` was the last output.
    std::optional<Settings> settings_;
};

} // namespace seedreel
