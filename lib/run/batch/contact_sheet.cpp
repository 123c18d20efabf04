#include "run/batch/contact_sheet.hpp"

#include "core/image/metrics.hpp"
#include "core/image/sprite.hpp"
#include "core/system/pending_file.hpp"
#include "io/image/png_writer.hpp"
#include "post/text/characters.hpp"
#include "post/text/font.hpp"
#include "post/text/text_block.hpp"
#include "run/workers/frame_source.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

constexpr int margin = 8;
constexpr int label_height = 22;
/// The least width of a cell, in pixels. It fits a label of nineteen digits at the smaller digit size.
constexpr int narrowest_cell = 128;
constexpr Color paper = rgb(0x17191f);
constexpr Color ink = rgb(0xe9ecf2);

/// A bitmap font for the digits 0 to 9. Each has seven rows of five dots, with the high bit on the left.
// clang-format off
constexpr std::array<std::array<unsigned, 7>, 10> digit_rows{{
    {14, 17, 17, 17, 17, 17, 14}, {4, 12, 20, 4, 4, 4, 31},   {14, 17, 1, 2, 4, 8, 31},
    {30, 1, 1, 14, 1, 1, 30},     {17, 17, 17, 31, 1, 1, 1},  {31, 16, 16, 30, 1, 1, 30},
    {14, 16, 16, 30, 17, 17, 14}, {31, 1, 1, 2, 4, 4, 4},     {14, 17, 17, 14, 17, 17, 14},
    {14, 17, 17, 15, 1, 1, 14},
}};
// clang-format on

/// Draws a number on the sheet in the built-in bitmap digits. Released versions labelled seeds and frames
/// with these digits, which need no font file.
void add_number(const std::string& digits, int left, int top, int width, Image& sheet) {
    const int dot = std::ssize(digits) * 12 <= width ? 2 : 1;
    for (const char digit : digits) {
        for (int y = 0; y < 7 * dot; ++y) {
            const unsigned row =
                digit_rows[static_cast<std::size_t>(digit - '0')][static_cast<std::size_t>(y / dot)];
            for (int x = 0; x < 5 * dot; ++x) {
                if ((row & (16U >> (x / dot))) != 0) {
                    *sheet.at(left + x, top + y) = ink;
                }
            }
        }
        left += 6 * dot;
    }
}

/// Returns the fonts for a sheet's labels: the default font, and then the fonts of the scene's text layers.
Fonts label_fonts(const Scene& scene) {
    Fonts fonts{default_font(Weight::semibold)};
    for (const auto& [name, layer] : scene.settings.layers) {
        std::ranges::copy_if(layer.letters.loaded_fonts, std::back_inserter(fonts), &Font::has_outlines);
    }
    return fonts;
}

/// Shapes up to 80 characters of a label as one line, with a question mark for each character that the fonts
/// cannot draw.
TextBlock label_text(const std::string& words, const Fonts& fonts) {
    constexpr std::size_t longest = 80;
    std::u32string text;
    for (const char32_t character : to_utf32(words).substr(0, longest)) {
        text += is_line_end(character) ? U' ' : character;
        if (Diagnostics errors; !attempt(errors, {}, [&] { return TextBlock(to_utf8(text), fonts); })) {
            text.back() = '?';
        }
    }
    return {to_utf8(text), fonts};
}

void add_words(const TextBlock& words, int left, int top, int width, Image& sheet) {
    const Bounds room{{static_cast<double>(left), top - 2.0}, {static_cast<double>(width), label_height}};
    TextLayout layout = words.lay_out({.size = 15, .box = room.size, .wraps = false});
    layout.place(room.corner);
    lay_over(tinted(fill_path(layout.curves(), room.pixels_in(Rect::of(sheet.size()))), ink), 1, sheet);
}

/// Copies a thumbnail onto the sheet, over a chequerboard that shows through where it is transparent.
void add_picture(const Image& picture, int left, int top, Image& sheet) {
    for (int y = 0; y < picture.size().height; ++y) {
        for (int x = 0; x < picture.size().width; ++x) {
            const Color pixel = *picture.at(x, y);
            const Color behind = (x / 8 + y / 8) % 2 == 0 ? rgb(0x585c66) : rgb(0x474a52);
            *sheet.at(left + x, top + y) =
                pixel.a == 255 ? pixel : blend(behind, with_opacity(pixel, 1), pixel.a / 255.0);
        }
    }
}

/// Renders a thumbnail from the middle frame of a selection or, if that is nearly empty, a
/// fuller frame before it. `index` is the scene's place in the worker pool. A scene whose aspect ratio
/// differs from the first's is scaled to fit `room`.
Image thumbnail(const Scene& scene, std::size_t index, std::int64_t seed, const Selection& selection,
                Size room, FrameSource& source) {
    const Size natural = sheet_layout(1, scene.settings.size).picture;
    const double scale =
        std::min({1.0, (room.width + 0.49) / natural.width, (room.height + 0.49) / natural.height});
    const Size size = index == 0 ? room
                                 : Size{std::max(floor_to_int(natural.width * scale), 1),
                                        std::max(floor_to_int(natural.height * scale), 1)};
    const auto picture_at = [&](std::int64_t position) {
        Image image(source.draw({index, seed, selection.offset(position), size})->image());
        return std::pair{
            contrast_with(scene.background_at(scene.settings.time_at(selection.offset(position))), image),
            std::move(image)};
    };
    std::int64_t position = selection.count() / 2;
    const auto [middle_contrast, middle] = picture_at(position);
    if (middle_contrast > all_but_empty) {
        return middle;
    }
    // The search steps back a tenth of a second at a time, through the empty frames and then through any
    // fade-out, until the contrast stops rising. A scene that is merely sparse, such as one thin line, has no
    // frame with much more contrast, and keeps its middle frame.
    constexpr int most_steps = 150;
    const std::int64_t step = std::max<std::int64_t>((scene.settings.fps / 10).floor(), 1);
    std::pair best{4 * middle_contrast, middle};
    bool is_climbing = false;
    for (int steps = 0; steps < most_steps && (position -= step) >= 0; ++steps) {
        if (auto earlier = picture_at(position); earlier.first > best.first) {
            best = std::move(earlier);
            is_climbing = best.first > all_but_empty;
        } else if (is_climbing) {
            break;
        }
    }
    return best.second;
}

/// Lays out a grid of `pictures` thumbnails, each at most `longest` pixels on its longer side. Thumbnails
/// shrink if the sheet would be too large. If the smallest do not fit, this throws an InputError that calls
/// them `noun`.
SheetLayout lay_out(std::int64_t pictures, Size frame, double longest, std::string_view noun) {
    const auto count = static_cast<int>(std::min<std::int64_t>(pictures, 1'000'000));
    for (const double side : {longest, 320.0, 240.0, 160.0, 120.0}) {
        const double scale = std::min(side / std::max(frame.width, frame.height), 1.0);
        SheetLayout layout;
        layout.picture = {std::max(round_to_int(frame.width * scale), 1),
                          std::max(round_to_int(frame.height * scale), 1)};
        layout.cell = {std::max(layout.picture.width + margin, narrowest_cell),
                       layout.picture.height + label_height + margin};
        layout.columns =
            std::min(ceil_to_int(std::sqrt(1.4 * count * layout.cell.height / layout.cell.width)), count);
        layout.whole = {layout.columns * layout.cell.width + margin,
                        (count + layout.columns - 1) / layout.columns * layout.cell.height + margin};
        if (std::max(layout.whole.width, layout.whole.height) <= max_side &&
            layout.whole.area() <= max_pixels) {
            return layout;
        }
    }
    throw InputError(fmt::format("a picture of {} {} is past the limit of {} pixels; make several", pictures,
                                 noun, max_pixels));
}

struct SheetCell {
    Image picture;
    std::string label;
    const Scene& scene;
};

/// Writes a PNG with a grid of `count` labelled thumbnails. `cell` renders the thumbnail for an index.
void write_grid(const Path& path, const SheetLayout& layout, std::int64_t count, WorkerPool& pool,
                const std::function<SheetCell(std::int64_t, FrameSource&)>& cell) {
    Image sheet(layout.whole, paper);
    pool.for_each(static_cast<std::size_t>(count), pool.cores(), [&](std::size_t item, FrameSource& source) {
        const int left = margin + static_cast<int>(item) % layout.columns * layout.cell.width;
        const int top = margin + static_cast<int>(item) / layout.columns * layout.cell.height;
        const auto [picture, label, scene] = cell(static_cast<std::int64_t>(item), source);
        add_picture(picture, left, top, sheet);
        const int label_top = top + layout.picture.height + 5;
        if (is_digits(label) && label.size() < 20) {
            add_number(label, left, label_top, layout.cell.width - margin, sheet);
        } else {
            add_words(label_text(label, label_fonts(scene)), left, label_top, layout.cell.width - margin,
                      sheet);
        }
    });
    write_file(path, PngWriter(false).encode(sheet));
}

} // namespace

SheetLayout sheet_layout(std::int64_t seeds, Size frame) { return lay_out(seeds, frame, 320, "seeds"); }

SheetLayout strip_layout(std::int64_t frames, Size frame) {
    return lay_out(frames, frame, frames <= 36 ? 480 : 320, "frames");
}

void write_sheet(const Batch& batch, WorkerPool& pool) {
    const SheetLayout layout = sheet_layout(std::ssize(batch.jobs), batch.scene().settings.size);
    write_grid(batch.options.sheet, layout, std::ssize(batch.jobs), pool,
               [&](std::int64_t index, FrameSource& source) {
                   const auto [plan, seed] = batch.jobs[static_cast<std::size_t>(index)];
                   std::string label = plan->variant.label;
                   if (label.empty() || plan->seeds.size() > 1) {
                       label += fmt::format("{}{}", label.empty() ? "" : ",  seed ", seed);
                   }
                   return SheetCell{thumbnail(plan->variant.scene, plan->variant.index, seed, plan->selection,
                                              layout.picture, source),
                                    label, plan->variant.scene};
               });
}

void write_sheet_of_scenes(const Path& path, const std::vector<Scene>& scenes, Resources resources) {
    const SheetLayout layout = sheet_layout(std::ssize(scenes), scenes.front().settings.size);
    WorkerPool pool(scenes, resources, std::ssize(scenes));
    write_grid(path, layout, std::ssize(scenes), pool, [&](std::int64_t item, FrameSource& source) {
        const auto index = static_cast<std::size_t>(item);
        const Scene& scene = scenes[index];
        return SheetCell{thumbnail(scene, index, scene.settings.seed,
                                   Selection::still_or(scene, Selection(scene)), layout.picture, source),
                         scene.name, scene};
    });
}

void write_strip(const Batch& batch, WorkerPool& pool) {
    const Plan& plan = batch.plans.front();
    const Selection& frames = plan.selection;
    const SheetLayout layout = strip_layout(frames.count(), plan.variant.scene.settings.size);
    write_grid(
        plan.options.strip, layout, frames.count(), pool, [&](std::int64_t position, FrameSource& source) {
            const auto frame = source.draw({0, plan.seeds.front(), frames.offset(position), layout.picture});
            return SheetCell{Image(frame->image()), std::to_string(frames.frame(position)),
                             plan.variant.scene};
        });
}

} // namespace seedreel
