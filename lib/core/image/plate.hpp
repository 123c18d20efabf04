#pragma once

#include "core/image/cells.hpp"
#include "core/image/image.hpp"

#include <cstdint>
#include <cstring>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

namespace seedreel {

/// The areas in which an image has changed. They do not overlap, and each is made of whole blocks of a
/// ChangeMap.
using DirtyRegion = std::vector<Rect>;

inline DirtyRegion whole(Size frame) { return {Rect::of(frame)}; }
inline bool touches(const DirtyRegion& dirty, Rect area) {
    return std::ranges::any_of(dirty, [area](Rect part) { return !part.within(area).empty(); });
}
/// Returns a dirty region that covers two sets of areas. The areas may overlap, and may reach outside the
/// frame.
DirtyRegion joined(Size frame, std::span<const Rect> some, std::span<const Rect> others);

/// The number of a frame among those that one worker has drawn, counting from 1.
using Serial = std::uint32_t;

/// Records, for each block of an image, the serial of the last frame that changed it. Code that holds a
/// result from any earlier frame can ask which areas it must update.
class ChangeMap {
public:
    /// The side of a block, in pixels. It is even, so that a block holds whole chroma samples.
    static constexpr int block = 16;

    ChangeMap() = default;
    explicit ChangeMap(Size size);
    static std::size_t blocks_in(Size size);
    /// Returns the columns and rows of the blocks that cover `area`.
    static Rect blocks_covering(Rect area) { return cells_covering(area, {block, block}); }

    /// Records that the frame `serial` changed the blocks that `area` touches. `area` may reach outside the
    /// image.
    void mark(Rect area, Serial serial);
    void mark(std::span<const Rect> areas, Serial serial);
    /// Returns the blocks that have changed in any frame later than `serial`.
    [[nodiscard]] DirtyRegion since(Serial serial) const;

    /// Returns the serial of each block, so that the map can be copied between processes.
    [[nodiscard]] std::span<Serial> serials() { return serials_; }
    [[nodiscard]] std::span<const Serial> serials() const { return serials_; }

private:
    Size size_;
    int columns_ = 0;
    std::vector<Serial> serials_;
};

/// A copy of one row of blocks of an image, taken before they are drawn again. It shows which of them the
/// drawing really changed, which is often few.
template <class Pixel> class SavedBlocks {
public:
    /// Saves `strip`, which must consist of whole blocks of one row. An empty image is ignored.
    void save(ImageSpan<const Pixel> image, Rect strip) {
        image_ = image;
        strip_ = strip;
        pixels_.resize(std::max(pixels_.size(), strip.size().area()));
        for (int y = strip.top; y < strip.bottom && !image.pixels().empty(); ++y) {
            const auto row = std::as_bytes(image.row(y, strip));
            std::memcpy(static_cast<void*>(pixels_.data() + (y - strip.top) * strip.width()), row.data(),
                        row.size());
        }
    }

    /// Returns whether the image now differs from the saved pixels in `block`, which must lie in the strip.
    [[nodiscard]] bool differs(Rect block) const {
        const ImageSpan<const Pixel> saved(pixels_.data(), strip_.size());
        for (int y = block.top; y < block.bottom && !image_.pixels().empty(); ++y) {
            const auto now = std::as_bytes(image_.row(y, block));
            if (std::memcmp(now.data(), saved.at(block.left - strip_.left, y - strip_.top), now.size()) !=
                0) {
                return true;
            }
        }
        return false;
    }

private:
    ImageSpan<const Pixel> image_;
    Rect strip_;
    std::vector<Pixel> pixels_;
};

// The types below pass images from one stage of a frame to the next. Dirty regions flow only forward: a stage
// is told where its input changed, redoes what that affects, and says where its output changed.

/// A view of a stage's output image, with the region that changed since the previous frame. The stage owns
/// the pixels, and they are valid until it makes its next image.
template <class Pixel> struct Plate {
    ImageSpan<const Pixel> image;
    DirtyRegion dirty;

    [[nodiscard]] Size size() const { return image.size(); }
};

/// Returns `bytes` if `is_used`, and otherwise 0. Memory estimates use it to count only the stages that a
/// scene uses.
std::size_t bytes_if(bool is_used, std::integral auto bytes) {
    return is_used ? static_cast<std::size_t>(bytes) : 0;
}

/// The output image that a stage keeps from frame to frame. `Settings` is everything that the stage depends
/// on besides its input. When the settings change, the whole image is made again.
template <class Pixel, class Settings = std::monostate> class StageOutput {
public:
    /// Updates the image by calling `paint(area, image)` for each area that is out of date, and returns it.
    /// Those areas are `dirty`, or the whole image if the settings or the size have changed.
    template <class Paint>
    Plate<Pixel> repainted(const Settings& settings, Size size, DirtyRegion dirty, const Paint& paint) {
        return remade(settings, size, std::move(dirty),
                      [&](const DirtyRegion& areas, ImageSpan<Pixel> picture) {
                          for (const Rect area : areas) {
                              paint(area, picture);
                          }
                      });
    }

    /// Updates the image with one call of `make(areas, image)` for all the areas that are out of date, and
    /// returns it. Those areas are `dirty`, or the whole image if the settings or the size have changed.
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

    /// Returns the input without copying it, for a stage that has nothing to do in this frame. If the stage
    /// was active in the previous frame, the whole result is marked dirty.
    Plate<Pixel> bypassed(Plate<Pixel> input) {
        if (std::exchange(settings_, std::nullopt)) {
            input.dirty = whole(input.size());
        }
        return input;
    }

private:
    ImageOf<Pixel> image_;
    /// The settings with which `image_` was made. This is empty unless `image_` was the stage's last output.
    std::optional<Settings> settings_;
};

} // namespace seedreel
