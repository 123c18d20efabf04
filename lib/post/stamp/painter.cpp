#include "post/stamp/painter.hpp"

#include "core/image/path.hpp"
#include "post/stamp/code.hpp"
#include "post/text/font.hpp"
#include "post/text/text_block.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

constexpr Color stamp_black = rgb(0x000000);
constexpr Color stamp_white = rgb(0xffffff);

Bounds one_cell(int column, int row) { return {to_vector({column, row}), {1, 1}}; }

} // namespace

StampPainter::StampPainter(const StampSource& source) : source_(source) {
    const auto add_box = [this](Bounds cells, double radius, Color color) {
        std::vector<Curve> curves;
        add_rounded_rectangle(placed(cells), radius * stamp_cell(source_.size), curves);
        fixed_.push_back(tinted(fill_path(curves, Rect::of(source_.size)), color));
    };
    add_box(stamp_plate, 0.9, stamp_black);
    for (int column = 0; column < code_columns; column += 2) {
        for (const int row : track_rows) {
            add_box(one_cell(column, row), 0, stamp_white);
        }
    }
    for (std::size_t i = 0; i < patch_colors.size(); ++i) {
        // Each patch but the last extends under the next one, so that no seam shows.
        Bounds patch = patch_bounds(i);
        patch.size.x += i + 1 < patch_colors.size() ? 1 : 0;
        add_box(patch, 0, patch_colors[i]);
    }
    const Vec2 half = half_frame_in_cells(source.size);
    for (const Vec2 corner : {half, half * -1, Vec2{half.x, -half.y}, Vec2{-half.x, half.y}}) {
        add_box({stamp_middle + corner - Vec2{2, 2}, {4, 4}}, 0.9, stamp_black);
        add_box({stamp_middle + corner - Vec2{1, 1}, {2, 2}}, 0.15, stamp_white);
    }
}

Bounds StampPainter::placed(Bounds cells) const { return cells_to_pixels(cells, source_.size); }

Plate<Color> StampPainter::operator()(const Plate<Color>& picture, std::int64_t number) {
    std::vector<Rect> stamp_areas;
    std::ranges::transform(fixed_, std::back_inserter(stamp_areas), &Sprite::area);
    return output_.remade({}, picture.size(), joined(picture.size(), picture.dirty, stamp_areas),
                          [&](const DirtyRegion& dirty, MutableImageView result) {
                              for (const Rect area : dirty) {
                                  copy(area, picture.image, result);
                              }
                              paint(number, result);
                          });
}

void StampPainter::write(const std::string& text, double align, MutableImageView image) const {
    const Bounds line = placed({{0, -3.3}, {code_columns, 2.6}});
    TextLayout layout = TextBlock(text, {default_font(Weight::semibold)})
                            .lay_out({.size = 2.1 * stamp_cell(source_.size), .wraps = false});
    const Vec2 spare = line.size - layout.size;
    layout.place(line.corner + Vec2{spare.x * align, spare.y / 2});
    lay_over(tinted(fill_path(layout.curves(), Rect::of(source_.size)), stamp_white), 1, image);
}

Rect StampPainter::field_mark_area() const { return placed(field_mark).pixels_in(Rect::of(source_.size)); }

void StampPainter::paint(std::int64_t number, MutableImageView image) const {
    for (const Sprite& sprite : fixed_) {
        lay_over(sprite, 1, image);
    }
    const CodeCells cells = StampCode{number, source_}.cells();
    std::vector<Curve> curves;
    for (int i = 0; i < code_columns * code_rows; ++i) {
        if (cells[static_cast<std::size_t>(i)]) {
            add_rounded_rectangle(placed(one_cell(i % code_columns, first_code_row + i / code_columns)), 0,
                                  curves);
        }
    }
    lay_over(tinted(fill_path(curves, Rect::of(source_.size)), stamp_white), 1, image);
    write(std::to_string(number), 0, image);
    write(timecode(number, source_.rate), 1, image);
}

std::string timecode(std::int64_t number, const Fraction& rate) {
    const std::int64_t seconds = (number / rate).floor();
    return fmt::format("{:02}:{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60,
                       (number - rate * seconds).floor());
}

} // namespace seedreel
