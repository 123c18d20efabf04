#include "text/font.hpp"

#include "base/error.hpp"
#include "text/characters.hpp"

#include <algorithm>
#include <array>
#include <hb-ot.h>
#include <hb.h>

namespace seedreel {
namespace {

/// Collects what HarfBuzz draws.
struct OutlinePen {
    double unit;
    std::vector<Curve> curves;

    [[nodiscard]] Vec2 point(float x, float y) const { return Vec2{x, -y} * unit; }

    static void add_line(hb_draw_funcs_t* /*all*/, void* self, hb_draw_state_t* state, float x, float y,
                         void* /*user*/) {
        auto& pen = *static_cast<OutlinePen*>(self);
        const Vec2 from = pen.point(state->current_x, state->current_y);
        const Vec2 to = pen.point(x, y);
        pen.curves.push_back({from, mix(from, to, 1.0 / 3), mix(from, to, 2.0 / 3), to});
    }

    // HarfBuzz could raise this to a cubic itself, but on Arm it would round differently.
    static void add_quadratic(hb_draw_funcs_t* /*all*/, void* self, hb_draw_state_t* state, float x1,
                              float y1, float x, float y, void* /*user*/) {
        auto& pen = *static_cast<OutlinePen*>(self);
        const Vec2 from = pen.point(state->current_x, state->current_y);
        const Vec2 control = pen.point(x1, y1);
        const Vec2 to = pen.point(x, y);
        pen.curves.push_back({from, mix(from, control, 2.0 / 3), mix(to, control, 2.0 / 3), to});
    }

    static void add_cubic(hb_draw_funcs_t* /*all*/, void* self, hb_draw_state_t* state, float x1, float y1,
                          float x2, float y2, float x, float y, void* /*user*/) {
        auto& pen = *static_cast<OutlinePen*>(self);
        pen.curves.push_back({pen.point(state->current_x, state->current_y), pen.point(x1, y1),
                              pen.point(x2, y2), pen.point(x, y)});
    }
};

/// HarfBuzz takes a table that is cut short for an empty one, and would draw blanks.
bool has_whole_tables(std::string_view bytes) {
    const auto number = [bytes](std::size_t at, std::size_t width) {
        std::size_t value = 0;
        for (const char byte : bytes.substr(std::min(at, bytes.size()), width)) {
            value = value << 8U | static_cast<unsigned char>(byte);
        }
        return value;
    };
    // A collection begins with the offsets of its fonts. A font has a header of 12 bytes, and 16 for each
    // table.
    const std::size_t start = bytes.starts_with("ttcf") ? number(12, 4) : 0;
    for (std::size_t table = 0; table < number(start + 4, 2); ++table) {
        const std::size_t record = start + 12 + 16 * table;
        if (std::max(record + 16, number(record + 8, 4) + number(record + 12, 4)) > bytes.size()) {
            return false;
        }
    }
    return true;
}

bool has_table(hb_face_t* face, const char* tag) {
    const std::unique_ptr<hb_blob_t, decltype(&hb_blob_destroy)> table(
        hb_face_reference_table(face, hb_tag_from_string(tag, -1)), hb_blob_destroy);
    return hb_blob_get_length(table.get()) > 0;
}

} // namespace

Font::Font(std::string bytes) : bytes_(std::move(bytes)), font_(nullptr, hb_font_destroy) {
    const std::unique_ptr<hb_blob_t, decltype(&hb_blob_destroy)> blob(
        hb_blob_create(bytes_.data(), static_cast<unsigned>(bytes_.size()), HB_MEMORY_MODE_READONLY, nullptr,
                       nullptr),
        hb_blob_destroy);
    const std::unique_ptr<hb_face_t, decltype(&hb_face_destroy)> face(hb_face_create(blob.get(), 0),
                                                                      hb_face_destroy);
    if (hb_face_count(blob.get()) == 0) {
        throw InputError(bytes_.starts_with("wOF")
                             ? "this is a web font; use its .ttf or .otf file"
                             : "this is not a TrueType or OpenType font, or it is damaged");
    }
    if (!has_whole_tables(bytes_) || hb_face_get_glyph_count(face.get()) == 0) {
        throw InputError("this font is damaged or cut short");
    }
    if (!has_table(face.get(), "glyf") && !has_table(face.get(), "CFF") && !has_table(face.get(), "CFF2")) {
        throw InputError("this font has only bitmaps, and text is drawn from outlines");
    }
    font_.reset(hb_font_create(face.get()));
    unit_ = 1.0 / hb_face_get_upem(face.get());
    has_color_ = std::ranges::any_of(std::array{"COLR", "CBDT", "sbix", "SVG"},
                                     [&face](const char* tag) { return has_table(face.get(), tag); });
}

Font::~Font() = default;

unsigned Font::glyph_for(char32_t character) const {
    hb_codepoint_t glyph = 0;
    hb_font_get_nominal_glyph(handle(), character, &glyph);
    return glyph;
}

bool Font::can_draw(std::u32string_view cluster) const {
    if (!has_color_ && std::ranges::all_of(cluster, [this](char32_t each) { return lists(each); })) {
        return true;
    }
    const ShapingBuffer buffer(hb_buffer_create(), hb_buffer_destroy);
    const std::vector<std::uint32_t> codes(cluster.begin(), cluster.end());
    hb_buffer_add_utf32(buffer.get(), codes.data(), static_cast<int>(codes.size()), 0, -1);
    hb_buffer_set_direction(buffer.get(), HB_DIRECTION_LTR);
    hb_buffer_set_script(buffer.get(), hb_unicode_script(hb_unicode_funcs_get_default(), cluster.front()));
    hb_shape(handle(), buffer.get(), nullptr, 0);
    unsigned count = 0;
    const hb_glyph_info_t* first = hb_buffer_get_glyph_infos(buffer.get(), &count);
    const std::span glyphs(first, count);
    // A glyph that is only in colour has an empty outline.
    const auto has_ink = [this](const hb_glyph_info_t& glyph) { return !outline(glyph.codepoint).empty(); };
    return std::ranges::count(glyphs, 0U, &hb_glyph_info_t::codepoint) == 0 &&
           (!has_color_ || std::ranges::all_of(cluster, is_blank) || std::ranges::any_of(glyphs, has_ink));
}

std::vector<Curve> Font::outline(unsigned glyph) const {
    const std::unique_ptr<hb_draw_funcs_t, decltype(&hb_draw_funcs_destroy)> functions(hb_draw_funcs_create(),
                                                                                       hb_draw_funcs_destroy);
    hb_draw_funcs_set_line_to_func(functions.get(), OutlinePen::add_line, nullptr, nullptr);
    hb_draw_funcs_set_quadratic_to_func(functions.get(), OutlinePen::add_quadratic, nullptr, nullptr);
    hb_draw_funcs_set_cubic_to_func(functions.get(), OutlinePen::add_cubic, nullptr, nullptr);
    OutlinePen pen{unit_, {}};
#if HB_VERSION_ATLEAST(7, 0, 0)
    hb_font_draw_glyph(handle(), glyph, functions.get(), &pen);
#else
    hb_font_get_glyph_shape(handle(), glyph, functions.get(), &pen);
#endif
    return pen.curves;
}

double Font::advance(unsigned glyph) const { return hb_font_get_glyph_h_advance(handle(), glyph) * unit_; }

double Font::cap_height() const {
    constexpr double usual = 0.7;
    hb_position_t height = 0;
    hb_ot_metrics_get_position(handle(), HB_OT_METRICS_TAG_CAP_HEIGHT, &height);
    return height > 0 ? height * unit_ : usual;
}

} // namespace seedreel
