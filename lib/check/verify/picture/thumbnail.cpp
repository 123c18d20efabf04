#include "check/verify/picture/thumbnail.hpp"

#include "core/base/error.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace seedreel {
namespace {

Size thumbnail_size(Size source) {
    constexpr double tiles = 880;
    const double side = std::sqrt(static_cast<double>(source.area()) / tiles);
    const auto length = [side](int pixels) {
        return std::max(round_to_int(pixels / side), 1) * Thumbnail::tile_side;
    };
    return {length(source.width), length(source.height)};
}

/// Returns where the source's picture lies in a frame, in the frame's pixels.
Bounds picture_bounds(const DecodedFrame& frame, const FoundStamp& stamp) {
    const Placement& placement = stamp.placement;
    const Vec2 half = half_frame_in_cells(stamp.code.source.size);
    const Size size = placement.turned(Rect::of(frame.size())).size();
    // The stamp places the picture's edges only roughly. They are at whole pixels, and usually the frame's
    // own.
    const auto ends = [](double middle, double reach, int length) {
        const auto snapped_to = [reach](double edge, double border) {
            return std::abs(edge - border) < 1 + 0.015 * reach ? border : std::round(edge);
        };
        const double low = snapped_to(middle - reach, 0);
        return std::pair{low, std::max(snapped_to(middle + reach, length) - low, 1.0)};
    };
    const Vec2 middle = placement.at(stamp_middle);
    const auto [left, width] = ends(middle.x, std::abs(half.x * placement.cell.x), size.width);
    const auto [top, height] = ends(middle.y, std::abs(half.y * placement.cell.y), size.height);
    return placement.is_transposed ? Bounds{{top, left}, {height, width}}
                                   : Bounds{{left, top}, {width, height}};
}

/// Returns the mean step between neighbouring pixels in each cell of a grid. It samples one row of each cell.
ImageOf<std::uint8_t> grain_in(const DecodedFrame& frame, Bounds area, Size grid) {
    ImageOf<std::uint8_t> grain(grid);
    const Size size = frame.size();
    std::vector<std::uint8_t> row(static_cast<std::size_t>(size.width));
    const auto border = [&](int x) {
        return static_cast<std::size_t>(
            std::clamp(round_to_int(area.corner.x + area.size.x * x / grid.width), 1, size.width));
    };
    for (int y = 0; y < grid.height; ++y) {
        frame.read_luma(0,
                        std::clamp(floor_to_int(area.corner.y + area.size.y * (y + 0.5) / grid.height), 0,
                                   size.height - 1),
                        row);
        for (int x = 0; x < grid.width; ++x) {
            int sum = 0;
            const std::size_t first = border(x);
            const std::size_t end = border(x + 1);
            for (std::size_t i = first; i < end; ++i) {
                sum += std::abs(row[i] - row[i - 1]);
            }
            *grain.at(x, y) =
                static_cast<std::uint8_t>(end > first ? sum / static_cast<int>(end - first) : 0);
        }
    }
    return grain;
}

/// Undoes the rotation or mirroring `shown`, so that the image is upright, as the source is.
template <class Pixel> ImageOf<Pixel> upright(ImageOf<Pixel> stored, Orientation shown) {
    if (shown == Orientation()) {
        return stored;
    }
    const Orientation back =
        shown.is_transposed ? Orientation{shown.mirrors_y, shown.mirrors_x, true} : shown;
    ImageOf<Pixel> image(Rect::of(back.of(stored.size())));
    back.turn(stored, stored.size(), image);
    return image;
}

Vec3 yuv_of(Rgba color) { return bt709.to_yuv({color[0], color[1], color[2]}); }

} // namespace

Thumbnail::Thumbnail(Size source)
    : luma(thumbnail_size(source)), cells(Size{luma.size().width / 2, luma.size().height / 2}) {}

Thumbnail::Thumbnail(const DecodedFrame& frame, const FoundStamp& stamp) : Thumbnail(stamp.code.source.size) {
    const Orientation shown = stamp.placement.orientation();
    const Bounds area = picture_bounds(frame, stamp);
    const ImageOf<Rgba> colors = upright(frame.reduced(area, shown.of(luma.size())), shown);
    const ImageOf<std::uint8_t> grain = upright(grain_in(frame, area, shown.of(cells.size())), shown);
    std::ranges::transform(colors.pixels(), luma.pixels().begin(),
                           [](Rgba color) { return nearest_level(static_cast<float>(yuv_of(color).x)); });
    compute<Cell>(cells.area(), cells, [&](int x, int y) {
        const Rgba mean = (*colors.at(2 * x, 2 * y) + *colors.at(2 * x + 1, 2 * y) +
                           *colors.at(2 * x, 2 * y + 1) + *colors.at(2 * x + 1, 2 * y + 1)) *
                          0.25F;
        const auto chroma = [](double level) {
            return static_cast<std::int8_t>(nearest_level(static_cast<float>(level + 128)) - 128);
        };
        const Vec3 yuv = yuv_of(mean);
        return Cell{chroma(yuv.y), chroma(yuv.z), *grain.at(x, y), mean[3] > 254};
    });
}

ThumbnailStore::ThumbnailStore(Size source) : source_(source) {
    const char* folder = std::getenv("TMPDIR");
    folder_ = folder != nullptr && *folder != '\0' ? folder : "/tmp";
    std::string name = folder_ / "seedreel-XXXXXX";
    file_ = Descriptor(mkostemp(name.data(), O_CLOEXEC));
    if (!file_) {
        fail_to_write(folder_);
    }
    unlink(name.c_str());
}

void ThumbnailStore::put(std::int64_t number, const Thumbnail& thumbnail) {
    const std::string_view luma = as_text(thumbnail.luma.pixels());
    const std::string_view cells = as_text(thumbnail.cells.pixels());
    lseek(file_.number(), number * (std::ssize(luma) + std::ssize(cells)), SEEK_SET);
    write_all(file_.number(), luma, folder_);
    write_all(file_.number(), cells, folder_);
}

Thumbnail ThumbnailStore::get(std::int64_t number) const {
    Thumbnail thumbnail(source_);
    const auto luma = std::as_writable_bytes(thumbnail.luma.pixels());
    const auto cells = std::as_writable_bytes(thumbnail.cells.pixels());
    const std::int64_t start = number * (std::ssize(luma) + std::ssize(cells));
    // A frame that was never put reads as zeros, or lies past the file's end.
    if (pread(file_.number(), luma.data(), luma.size(), start) < 0 ||
        pread(file_.number(), cells.data(), cells.size(), start + std::ssize(luma)) < 0) {
        throw MachineError("cannot read a temporary file in " + in_quotes(folder_.string()));
    }
    return thumbnail;
}

} // namespace seedreel
