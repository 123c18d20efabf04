#include "post/text/font.hpp"

#include "core/base/error.hpp"
#include "core/base/hash.hpp"
#include "core/base/text.hpp"
#include "core/system/file.hpp"
#include "post/text/characters.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fmt/format.h>
#include <functional>
#include <hb-ot.h>
#include <hb.h>
#include <map>
#include <mutex>

namespace seedreel {
namespace {

/// Collects the outline that HarfBuzz draws for a glyph, as cubic curves in ems with y down.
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

    // Adds a quadratic curve as a cubic one. HarfBuzz could convert it, but would round differently on Arm.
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

/// Returns whether every table of a font's face lies wholly within the file. The check is needed because
/// HarfBuzz treats a truncated table as empty, and would draw blanks.
bool has_whole_tables(std::string_view bytes, std::size_t face) {
    const auto number = [bytes](std::size_t at, std::size_t width) {
        std::size_t value = 0;
        for (const char byte : bytes.substr(std::min(at, bytes.size()), width)) {
            value = value << 8U | static_cast<unsigned char>(byte);
        }
        return value;
    };
    // A collection begins with the offsets of its fonts. A font has a header of 12 bytes, and 16 for each
    // table.
    const std::size_t start = bytes.starts_with("ttcf") ? number(12 + 4 * face, 4) : 0;
    for (std::size_t table = 0; table < number(start + 4, 2); ++table) {
        const std::size_t record = start + 12 + 16 * table;
        if (std::max(record + 16, number(record + 8, 4) + number(record + 12, 4)) > bytes.size()) {
            return false;
        }
    }
    return true;
}

using Blob = std::unique_ptr<hb_blob_t, decltype(&hb_blob_destroy)>;
using Face = std::unique_ptr<hb_face_t, decltype(&hb_face_destroy)>;

Blob blob_of(const std::string& bytes) {
    return {hb_blob_create(bytes.data(), static_cast<unsigned>(bytes.size()), HB_MEMORY_MODE_READONLY,
                           nullptr, nullptr),
            hb_blob_destroy};
}

bool has_table(hb_face_t* face, const char* tag) {
    const Blob table(hb_face_reference_table(face, hb_tag_from_string(tag, -1)), hb_blob_destroy);
    return hb_blob_get_length(table.get()) > 0;
}

std::string name_in(hb_face_t* face, hb_ot_name_id_t id) {
    std::string name(256, ' ');
    auto size = static_cast<unsigned>(name.size());
    hb_ot_name_get_utf8(face, id, hb_language_from_string("en", -1), &size, name.data());
    return name.substr(0, size);
}

} // namespace

Font::Font(std::shared_ptr<const std::string> bytes, unsigned index, std::optional<int> weight)
    : bytes_(std::move(bytes)), font_(nullptr, hb_font_destroy) {
    const Blob blob = blob_of(*bytes_);
    const Face face(hb_face_create(blob.get(), index), hb_face_destroy);
    if (hb_face_count(blob.get()) == 0) {
        throw InputError(bytes_->starts_with("wOF")
                             ? "this is a web font; use its .ttf or .otf file"
                             : "this is not a TrueType or OpenType font, or it is damaged");
    }
    if (!has_whole_tables(*bytes_, index) || hb_face_get_glyph_count(face.get()) == 0) {
        throw InputError("this font is damaged or cut short");
    }
    has_outlines_ =
        has_table(face.get(), "glyf") || has_table(face.get(), "CFF") || has_table(face.get(), "CFF2");
    if (!has_outlines_ && hb_ot_color_has_png(face.get()) == 0) {
        throw InputError("this font has neither outlines nor colour bitmaps, so it cannot be drawn");
    }
    font_.reset(hb_font_create(face.get()));
    if (weight && has_weights()) {
        const hb_variation_t variation{HB_OT_TAG_VAR_AXIS_WEIGHT, static_cast<float>(*weight)};
        hb_font_set_variations(handle(), &variation, 1);
    }
    unit_ = 1.0 / hb_face_get_upem(face.get());
    has_color_ = std::ranges::any_of(std::array{"COLR", "CBDT", "sbix", "SVG"},
                                     [&face](const char* tag) { return has_table(face.get(), tag); });
}

Font::~Font() = default;

std::vector<Words> Font::face_names() const {
    constexpr unsigned most_faces = 256;
    const Blob blob = blob_of(*bytes_);
    std::vector<Words> all;
    for (unsigned index = 0; index < std::min(hb_face_count(blob.get()), most_faces); ++index) {
        const Face face(hb_face_create(blob.get(), index), hb_face_destroy);
        const auto name = std::bind_front(name_in, face.get());
        all.push_back({name(HB_OT_NAME_ID_FULL_NAME), name(HB_OT_NAME_ID_POSTSCRIPT_NAME),
                       name(HB_OT_NAME_ID_FONT_FAMILY) + ' ' + name(HB_OT_NAME_ID_FONT_SUBFAMILY),
                       name(HB_OT_NAME_ID_FONT_FAMILY)});
    }
    return all;
}

bool Font::has_weights() const {
    hb_ot_var_axis_info_t axis;
    return hb_ot_var_find_axis_info(hb_font_get_face(handle()), HB_OT_TAG_VAR_AXIS_WEIGHT, &axis) != 0;
}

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
    const auto has_ink = [this](const hb_glyph_info_t& glyph) { return !inks(glyph.codepoint).empty(); };
    return std::ranges::count(glyphs, 0U, &hb_glyph_info_t::codepoint) == 0 &&
           (!has_color_ || std::ranges::all_of(cluster, is_blank) || std::ranges::any_of(glyphs, has_ink));
}

std::vector<Ink> Font::inks(unsigned glyph) const {
    const Blob png(hb_ot_color_glyph_reference_png(handle(), glyph), hb_blob_destroy);
    unsigned size = 0;
    const char* bytes = hb_blob_get_data(png.get(), &size);
    if (hb_glyph_extents_t box{}; size > 0 && hb_font_get_glyph_extents(handle(), glyph, &box) != 0) {
        return {
            {{},
             std::nullopt,
             std::string(bytes, size),
             {{box.x_bearing * unit_, -box.y_bearing * unit_}, {box.width * unit_, -box.height * unit_}}}};
    }
    hb_face_t* face = hb_font_get_face(handle());
    unsigned count = hb_ot_color_glyph_get_layers(face, glyph, 0, nullptr, nullptr);
    // A glyph without colour is treated as one layer, with a colour index that no palette has.
    std::vector<hb_ot_color_layer_t> layers(std::max(count, 1U), {glyph, UINT16_MAX});
    hb_ot_color_glyph_get_layers(face, glyph, 0, &count, layers.data());
    std::vector<Ink> found;
    for (const hb_ot_color_layer_t layer : layers) {
        hb_color_t packed = 0;
        unsigned colors = 1;
        const bool is_colored =
            layer.color_index < hb_ot_color_palette_get_colors(face, 0, layer.color_index, &colors, &packed);
        // HarfBuzz packs a colour as blue, green, red and alpha, from the highest byte down.
        const auto byte = [packed](unsigned shift) { return static_cast<std::uint8_t>(packed >> shift); };
        const Color color{byte(8), byte(16), byte(24), byte(0)};
        found.push_back({outline(layer.glyph), is_colored ? std::optional(color) : std::nullopt});
        found.back().is_layer = count > 0;
    }
    std::erase_if(found, [](const Ink& ink) { return ink.curves.empty(); });
    return found;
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

namespace {

/// A font that the program depends on. Its hash is fixed, since another version would give other pixels.
struct FixedFont {
    const char* name;
    std::uint64_t hash;
    /// The hash of another build of the same font, which differs only in its dates.
    std::uint64_t rebuilt_hash = hash;
};

std::shared_ptr<const Font> load_fixed_font(FixedFont file, const char* debian_folder, const char* package) {
    static std::map<std::uint64_t, std::shared_ptr<const Font>> loaded;
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<const Font>& font = loaded[file.hash];
    if (!font) {
        const char* folder = std::getenv("SEEDREEL_FONT_DIR");
        const Path path = Path(folder != nullptr ? folder : debian_folder) / file.name;
        std::string bytes = start_of_file(path, std::size_t{1} << 20U);
        if (const std::uint64_t hash = hash_text(bytes); hash != file.hash && hash != file.rebuilt_hash) {
            throw MachineError(fmt::format("the default font {} {}\n    install it with: apt install {}; or "
                                           "name a folder with that package's files in SEEDREEL_FONT_DIR",
                                           in_quotes(path.string()),
                                           bytes.empty() ? "is missing" : "is another version", package));
        }
        font = std::make_shared<const Font>(std::move(bytes));
    }
    return font;
}

} // namespace

std::shared_ptr<const Font> default_font(Weight weight) {
    constexpr std::array<FixedFont, 5> files{{{"OpenSans-Light.ttf", 0xcc6410a5b716425d},
                                              {"OpenSans-Regular.ttf", 0x67cf16f48bd2b33b},
                                              {"OpenSans-Semibold.ttf", 0x1bd6a170dced3720},
                                              {"OpenSans-Bold.ttf", 0x6cf23fa1dbf352ea},
                                              {"OpenSans-ExtraBold.ttf", 0xf4ef93bf81eaa81f}}};
    return load_fixed_font(files[static_cast<std::size_t>(weight)], "/usr/share/fonts/truetype/open-sans",
                           "fonts-open-sans");
}

const Font& fallback_font() {
    // The two hashes are those of the font's builds in Debian 12 and Debian 13.
    return *load_fixed_font({"DejaVuSans.ttf", 0x916988f36c01da7a, 0x7cf9bb290ef185a6},
                            "/usr/share/fonts/truetype/dejavu", "fonts-dejavu-core");
}

} // namespace seedreel
