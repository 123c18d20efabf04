#include "check/verify/picture/judge.hpp"

#include "check/verify/picture/color_map.hpp"
#include "check/verify/picture/limits.hpp"
#include "check/verify/picture/tiles.hpp"
#include "core/base/quantile.hpp"

#include <fmt/format.h>

#include <map>
#include <numeric>
#include <utility>

namespace seedreel {
namespace {

/// Returns each tile's detail, raised where a neighbour has far more. An encoder smears an edge into the flat
/// area beside it.
ImageOf<TileDetail> with_neighbours(const ImageOf<TileDetail>& detail) {
    ImageOf<TileDetail> spread = detail;
    compute<TileDetail>(detail.area(), spread, [&](int x, int y) {
        TileDetail most = *detail.at(x, y);
        for (const auto& [across, down] : {std::pair{-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
            const TileDetail other = detail.nearest(x + across, y + down);
            most.luma = std::max(most.luma, 0.5F * other.luma);
            most.chroma = std::max(most.chroma, 0.5F * other.chroma);
            most.greatest_grain = std::max(most.greatest_grain, other.greatest_grain);
        }
        return most;
    });
    return spread;
}

/// How each tile has changed since the previous frame, in the source and in the result.
struct TileChanges {
    ImageOf<TileDifference> source;
    ImageOf<TileDifference> result;
};

/// One frame's thumbnail beside the source's.
class ThumbnailPair {
public:
    /// `leeway` multiplies the differences that are allowed. `motion` has a further allowance for each tile,
    /// or is empty.
    ThumbnailPair(const Thumbnail& source, const Thumbnail& result, float leeway,
                  ImageOf<TileDifference> motion)
        : result_(result), differences_(differences_between(source, result)), expected_(detail_of(source)),
          found_(detail_of(result)), nearby_(with_neighbours(expected_)), motion_(std::move(motion)),
          leeway_(leeway) {
        std::vector<float> lumas;
        std::vector<float> chromas;
        for (std::size_t i = 0; i < count(); ++i) {
            if (is_detailed(i)) {
                lumas.push_back(differences_.pixels()[i].luma);
                chromas.push_back(differences_.pixels()[i].chroma);
            }
        }
        // The lower third of the tiles show the encoder's own error, even if a fault covers half of the
        // picture.
        const float baseline = quantile(lumas, 1.0 / 3);
        is_blocky_ = baseline > picture_limits::most_baseline * leeway;
        baseline_ = {true, std::min(baseline, picture_limits::most_baseline),
                     std::min(quantile(chromas, 1.0 / 3), picture_limits::most_baseline)};
    }

    /// Returns by what factor a tile's difference exceeds what scaling and compression explain.
    [[nodiscard]] float excess(std::size_t tile) const {
        using namespace picture_limits;
        const TileDifference& difference = differences_.pixels()[tile];
        const TileDetail& detail = nearby_.pixels()[tile];
        const TileDifference moved = motion_.pixels().empty() ? TileDifference() : motion_.pixels()[tile];
        // An encoder errs less in a flat area, where a fault also shows most.
        const float busy = std::min(0.4F + detail.luma / 16, 1.0F);
        const float luma =
            least_luma + share_of_detail * detail.luma + busy * times_baseline * baseline_.luma + moved.luma;
        const float chroma = least_chroma + share_of_detail * detail.chroma +
                             busy * times_baseline * baseline_.chroma + moved.chroma;
        const float lost_detail = expected_.pixels()[tile].luma - found_.pixels()[tile].luma;
        const float loss = least_lost_detail + share_of_lost_detail * detail.luma +
                           times_baseline / 2 * baseline_.luma + moved.luma;
        return difference.is_known
                   ? std::max({difference.luma / luma, difference.chroma / chroma, lost_detail / loss}) /
                         leeway_
                   : 0;
    }

    /// Returns by what factor a tile's grain exceeds what the source's explains. `downscale` is how many of
    /// the source's pixels one pixel of the frame spans.
    [[nodiscard]] float grain_excess(std::size_t tile, float downscale) const {
        const float allowed = picture_limits::more_grain +
                              1.5F * std::max(downscale, 1.0F) * nearby_.pixels()[tile].greatest_grain;
        return differences_.pixels()[tile].is_known ? found_.pixels()[tile].least_grain / allowed / leeway_
                                                    : 0;
    }

    /// Returns the share of the source's detail that the frame keeps in some tiles.
    [[nodiscard]] float sharpness(std::span<const Rect> tiles) const {
        return (mean(tiles, found_, &TileDetail::luma) + 1) / (mean(tiles, expected_, &TileDetail::luma) + 1);
    }

    /// Returns whether most of the tiles that have clear detail in the source have lost it.
    [[nodiscard]] bool is_blurred() const {
        std::vector<float> kept;
        for (std::size_t i = 0; i < count(); ++i) {
            if (is_detailed(i)) {
                kept.push_back((found_.pixels()[i].luma + 1) / (expected_.pixels()[i].luma + 1));
            }
        }
        return !kept.empty() && quantile(kept, 0.6) < picture_limits::least_sharpness;
    }

    /// Returns whether the source's smooth areas, such as its sky, have been cut into steps.
    [[nodiscard]] bool is_banded() const {
        double smooth = 0;
        double stepped = 0;
        for (std::size_t i = 0; i < count(); ++i) {
            if (differences_.pixels()[i].is_known && nearby_.pixels()[i].luma < picture_limits::band_step) {
                ++smooth;
                stepped +=
                    found_.pixels()[i].luma > nearby_.pixels()[i].luma + picture_limits::band_step ? 1 : 0;
            }
        }
        constexpr double few_tiles = 10;
        return stepped > few_tiles + picture_limits::banded_share * smooth;
    }

    /// Returns whether some differing tiles stay sharp and still while the source's change.
    [[nodiscard]] bool is_frozen(std::span<const Rect> tiles, const TileChanges& changes) const {
        return !flat_color(tiles) &&
               4 * mean(tiles, changes.result, &TileDifference::luma) + 1 <
                   mean(tiles, changes.source, &TileDifference::luma) &&
               sharpness(tiles) > picture_limits::least_sharpness;
    }

    /// Returns the words that say what some differing tiles look like, if they are not frozen.
    [[nodiscard]] std::string look_of(std::span<const Rect> tiles) const {
        const float error = mean(tiles, differences_, &TileDifference::luma);
        if (const auto color = flat_color(tiles)) {
            return "filled with " + color_text(*color);
        }
        if (mean(tiles, differences_, &TileDifference::chroma) > 2 * error && keeps_its_shapes(tiles)) {
            return "discoloured";
        }
        return sharpness(tiles) < picture_limits::least_sharpness
                   ? "smeared"
                   : "showing different content from the source";
    }

    /// Returns the colour that most of some tiles have all over, if they have one.
    [[nodiscard]] std::optional<Color> flat_color(std::span<const Rect> tiles) const {
        std::map<std::uint32_t, std::size_t> counts;
        for (const Rect tile : tiles) {
            const int x = tile.left * Thumbnail::tile_side + 2;
            const int y = tile.top * Thumbnail::tile_side + 2;
            const Thumbnail::Cell cell = *result_.cells.at(x / 2, y / 2);
            const Color color =
                nearest_color(bt709.to_rgb({1.0 * *result_.luma.at(x, y), 1.0 * cell.blue, 1.0 * cell.red}));
            if (found_.at(tile.left, tile.top)->luma < 2 &&
                3 * ++counts[std::bit_cast<std::uint32_t>(color) & 0xf0f0f0U] > tiles.size()) {
                return color;
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] Rect grid() const { return differences_.area(); }
    [[nodiscard]] std::size_t count() const { return differences_.pixels().size(); }
    [[nodiscard]] bool is_blocky() const { return is_blocky_; }

private:
    [[nodiscard]] bool is_detailed(std::size_t tile) const {
        constexpr float clear_detail = 6;
        return differences_.pixels()[tile].is_known && expected_.pixels()[tile].luma > clear_detail;
    }

    /// Returns whether the steps in luma within some tiles are still the source's.
    [[nodiscard]] bool keeps_its_shapes(std::span<const Rect> tiles) const {
        return mean(tiles, differences_, &TileDifference::luma) <
               0.5F * mean(tiles, expected_, &TileDetail::luma) + picture_limits::least_luma / 2;
    }

    template <class Tile>
    static float mean(std::span<const Rect> tiles, const ImageOf<Tile>& values, float Tile::* member) {
        float sum = 0;
        for (const Rect tile : tiles) {
            sum += values.at(tile.left, tile.top)->*member;
        }
        return sum / static_cast<float>(std::max<std::size_t>(tiles.size(), 1));
    }

    const Thumbnail& result_;
    ImageOf<TileDifference> differences_;
    ImageOf<TileDetail> expected_;
    ImageOf<TileDetail> found_;
    ImageOf<TileDetail> nearby_;
    ImageOf<TileDifference> motion_;
    float leeway_;
    /// The difference that the frame's scaling and compression cause in a tile with detail.
    TileDifference baseline_;
    bool is_blocky_ = false;
};

/// The tiles that a fault covers, and the sum of their excesses.
struct DamagedRegion {
    std::vector<Rect> tiles;
    float weight = 0;
};

/// Returns all the groups of touching tiles with an excess above 1 that weigh enough to be a fault.
template <class Excess> DamagedRegion damaged_region_in(Rect grid, const Excess& excess) {
    ImageOf<float> excesses(grid);
    ImageOf<std::uint8_t> marks(grid);
    bool has_any = false;
    for (std::size_t i = 0; i < marks.pixels().size(); ++i) {
        excesses.pixels()[i] = excess(i);
        marks.pixels()[i] = excesses.pixels()[i] > 1 ? 1 : 0;
        has_any = has_any || marks.pixels()[i] != 0;
    }
    DamagedRegion all;
    for (const std::vector<Rect>& tiles :
         has_any ? connected_tiles(marks) : std::vector<std::vector<Rect>>()) {
        const float weight = std::accumulate(tiles.begin(), tiles.end(), 0.0F, [&](float sum, Rect tile) {
            return sum + *excesses.at(tile.left, tile.top);
        });
        if (weight > picture_limits::least_weight) {
            all.tiles.insert(all.tiles.end(), tiles.begin(), tiles.end());
            all.weight += weight;
        }
    }
    return all;
}

/// Converts a rectangle from one grid over the picture to another, rounding outwards.
Rect rescaled(Rect area, Size from, Size to) {
    const auto scaled = [](int at, int old_length, int length) {
        return static_cast<double>(at) * length / old_length;
    };
    return Rect{floor_to_int(scaled(area.left, from.width, to.width)),
                floor_to_int(scaled(area.top, from.height, to.height)),
                ceil_to_int(scaled(area.right, from.width, to.width)),
                ceil_to_int(scaled(area.bottom, from.height, to.height))}
        .within(Rect::of(to));
}

/// Marks the cells of a thumbnail that an area of the source touches as not known, so that they are not
/// compared.
void leave_out(Thumbnail& thumbnail, Rect area, Size source) {
    for (const Rect cell : divided(rescaled(area.grown(2), source, thumbnail.cells.size()), {1, 1})) {
        thumbnail.cells.at(cell.left, cell.top)->is_known = false;
    }
}

/// Leaves out a part of the stamp, which is given in the stamp's cells.
void leave_out(Thumbnail& thumbnail, Bounds stamp_part, Size source) {
    leave_out(thumbnail, cells_to_pixels(stamp_part, source).pixels_in(Rect::of(source)), source);
}

/// Returns the correlation of two thumbnails' steps in luma outside the stamp, so that a smooth area that
/// both have, such as a sky, counts for little.
double gradient_correlation(const Thumbnail& a, const Thumbnail& b, Size source) {
    const Vec2 half = half_frame_in_cells(source);
    const Size size = a.luma.size();
    const auto is_picture = [&](int x, int y) {
        const Vec2 offset{(2.0 * x / size.width - 1) * half.x, (2.0 * y / size.height - 1) * half.y};
        const bool is_on_corner = std::abs(offset.x) > half.x - 4 && std::abs(offset.y) > half.y - 4;
        const Vec2 at = stamp_middle + offset;
        return !is_on_corner && stamp_plate.grown(2).coverage(at.x, at.y) == 0 &&
               a.cells.at(x / 2, y / 2)->is_known;
    };
    constexpr int step = 3;
    Vec2 energy{1, 1};
    double product = 0;
    for (int y = 0; y < size.height; ++y) {
        for (int x = step; x < size.width; ++x) {
            const Vec2 steps{1.0 * (*a.luma.at(x, y) - *a.luma.at(x - step, y)),
                             1.0 * (*b.luma.at(x, y) - *b.luma.at(x - step, y))};
            if (is_picture(x, y)) {
                energy = energy + Vec2{steps.x * steps.x, steps.y * steps.y};
                product += steps.x * steps.y;
            }
        }
    }
    // A picture with far less or far more detail is damaged, and not another video's.
    const bool has_like_detail = energy.y > energy.x / 6 && energy.y < 6 * energy.x;
    return has_like_detail ? product / std::sqrt(energy.x * energy.y) : 1;
}

} // namespace

Words color_system_of(const DecodedFrame& frame) {
    Words tags = frame.color_tags();
    tags.resize(2);
    return tags;
}

Thumbnail PictureJudge::source_thumbnail(std::int64_t number, Size source) const {
    Thumbnail thumbnail = reference_.thumbnails.get(number);
    for (const Rect area : ignored_) {
        leave_out(thumbnail, area, source);
    }
    // The field mark is in one field only, so a deinterlacer rightly changes it.
    if (reference_.is_interlaced) {
        leave_out(thumbnail, field_mark, source);
    }
    return thumbnail;
}

std::optional<PictureFault> PictureJudge::fault_in(const DecodedFrame& frame, const FoundStamp& stamp,
                                                   bool is_recolored) {
    const Size size = stamp.code.source.size;
    const std::int64_t number = stamp.code.number;
    const Thumbnail result(frame, stamp);
    Thumbnail source = source_thumbnail(number, size);
    // An interlaced frame holds two moments, of which a deinterlaced one shows either.
    ImageOf<TileDifference> motion;
    if (reference_.is_interlaced) {
        motion = differences_between(source, reference_.thumbnails.get(number > 0 ? number - 1 : 1));
    }
    const bool is_converted = is_recolored || color_system_of(frame) != reference_.color_system;
    if (is_converted) {
        source = recolored_like(source, result);
        // The fit can be far off for the stamp's vivid patches, which a tone mapper may clip. They are left
        // to the check of the stamp's colours.
        for (std::size_t patch = 0; patch < patch_colors.size(); ++patch) {
            leave_out(source, patch_bounds(patch), size);
        }
    }
    const auto before = std::exchange(previous_, Thumbnails{source, result});
    const auto downscale = static_cast<float>(stamp_cell(size) / std::abs(stamp.placement.cell.x));
    const float side = static_cast<float>(size.short_side()) / downscale;
    const float leeway = std::clamp(picture_limits::baseline_side / side, picture_limits::least_leeway,
                                    picture_limits::most_leeway);
    const ThumbnailPair pair(source, result, leeway * (is_converted ? picture_limits::converted : 1),
                             std::move(motion));
    const auto fault = [&](const DamagedRegion& region, const std::string& look) {
        Rect bounds;
        std::ranges::for_each(region.tiles, [&](Rect tile) { bounds = bounds.joined(tile); });
        const std::optional<Color> color = pair.flat_color(region.tiles);
        const bool is_black = color && std::max({color->r, color->g, color->b}) < 28;
        const bool spans = bounds.width() == pair.grid().width() || bounds.height() == pair.grid().height();
        return PictureFault{FaultKind::picture, look, region.weight > picture_limits::certain_weight * leeway,
                            is_black && spans ? black_bars : "", rescaled(bounds, pair.grid().size(), size)};
    };

    const DamagedRegion different =
        damaged_region_in(pair.grid(), [&](std::size_t tile) { return pair.excess(tile); });
    const DamagedRegion noisy =
        damaged_region_in(pair.grid(), [&](std::size_t tile) { return pair.grain_excess(tile, downscale); });
    if (noisy.weight > std::max(different.weight, picture_limits::certain_weight)) {
        return fault(noisy, "noisy or drawn over");
    }
    // A picture that is smaller than 240p, and not much larger than a thumbnail, has little detail to keep.
    const bool is_large = side > 230;
    if (is_large && pair.is_blurred()) {
        return PictureFault{FaultKind::picture, "blurred all over", !different.tiles.empty()};
    }
    if (!different.tiles.empty()) {
        const bool is_frozen =
            pair.is_frozen(different.tiles, {differences_between(before ? before->source : source, source),
                                             differences_between(before ? before->result : result, result)});
        if (constexpr double unrelated = 0.25;
            !is_frozen && gradient_correlation(source, result, size) < unrelated) {
            return PictureFault{FaultKind::foreign,
                                "from another video: the stamp matches the source, but the picture does not"};
        }
        return fault(different, is_frozen ? "frozen" : pair.look_of(different.tiles));
    }
    if (pair.is_banded()) {
        return PictureFault{FaultKind::picture, "banded: smooth gradients have visible steps", false};
    }
    if (is_large && pair.is_blocky() && !reference_.is_interlaced) {
        return PictureFault{FaultKind::picture, "blocky all over, probably from too low a bit rate", false};
    }
    return std::nullopt;
}

} // namespace seedreel
