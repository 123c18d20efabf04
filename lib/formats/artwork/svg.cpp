// librsvg runs in a process of its own for each picture. It starts threads, which a later fork would lose; it
// aborts on some files; and a small file can keep it busy for hours.

#include "formats/artwork/svg.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "formats/artwork/svg_rules.hpp"
#include "system/child_process.hpp"
#include "system/library.hpp"
#include "system/shared_memory.hpp"

#include <fmt/format.h>
#include <librsvg/rsvg.h>
#include <sys/resource.h>
#include <unistd.h>

namespace seedreel {
namespace {

/// It is opened when it is first needed, as libav is, and brings Cairo with it.
const Library& rsvg() {
    static const Library library = [] {
        try {
            return Library("librsvg-2.so.2");
        } catch (const MachineError& error) {
            throw MachineError(fmt::format("cannot load librsvg, which an SVG needs: {}\n    {}",
                                           error.what(), library_advice(error.what(), "librsvg2-2")));
        }
    }();
    return library;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a function's
#define SEEDREEL_RSVG(name) rsvg().get<decltype(name)>(#name)

struct SvgAnswer {
    Vec2 size;
    /// Empty if it was drawn.
    std::array<char, 200> failure{};
};

/// By its width and height, or else by its viewBox.
Vec2 size_of(RsvgHandle* handle) {
    Vec2 size;
    if (SEEDREEL_RSVG(rsvg_handle_get_intrinsic_size_in_pixels)(handle, &size.x, &size.y) != 0) {
        return size;
    }
    RsvgRectangle view{};
    SEEDREEL_RSVG(rsvg_handle_get_intrinsic_dimensions)(handle, nullptr, nullptr, nullptr, nullptr, nullptr,
                                                        &view);
    return {view.width, view.height};
}

/// The child's work. It frees nothing, since it ends at once.
SvgAnswer draw_svg(std::string_view bytes, Bounds viewport, Size size, std::uint8_t* pixels) {
    // None of the machine's plug-ins is wanted, and librsvg's own complaints come back as a failure.
    setenv("GDK_PIXBUF_MODULE_FILE", "/dev/null", 1);
    setenv("GIO_MODULE_DIR", "/dev/null", 1);
    setenv("GIO_EXTRA_MODULES", "", 1);
    close(STDERR_FILENO);
    SvgAnswer answer;
    GError* error = nullptr;
    // With no base address, it follows no link.
    if (RsvgHandle* handle = SEEDREEL_RSVG(rsvg_handle_new_from_data)(
            reinterpret_cast<const guint8*>(bytes.data()), bytes.size(), &error)) {
        SEEDREEL_RSVG(rsvg_handle_set_dpi)(handle, 96);
        answer.size = size_of(handle);
        cairo_surface_t* surface = SEEDREEL_RSVG(cairo_image_surface_create_for_data)(
            pixels, CAIRO_FORMAT_ARGB32, size.width, size.height, 4 * size.width);
        const RsvgRectangle area{viewport.corner.x, viewport.corner.y, viewport.size.x, viewport.size.y};
        SEEDREEL_RSVG(rsvg_handle_render_document)(handle, SEEDREEL_RSVG(cairo_create)(surface), &area,
                                                   &error);
        SEEDREEL_RSVG(cairo_surface_flush)(surface);
    }
    if (error != nullptr) {
        std::string_view(error->message).copy(answer.failure.data(), answer.failure.size() - 1);
    }
    return answer;
}

/// Fills the sprite, and gives the file's own size. Throws an InputError.
Vec2 draw_apart(std::string_view bytes, Bounds bounds, rlim_t most_seconds, Sprite& sprite) {
    rsvg();
    const Rect area = sprite.area();
    const SharedMemory memory(sprite.values().size_bytes());
    auto* pixels = reinterpret_cast<std::uint8_t*>(memory.data());
    bounds.corner = bounds.corner - Vec2{static_cast<double>(area.left), static_cast<double>(area.top)};
    const ChildProcess child([&](const Channel& parent) {
        const rlimit time{most_seconds, most_seconds};
        const rlimit no_core{0, 0};
        setrlimit(RLIMIT_CPU, &time);
        setrlimit(RLIMIT_CORE, &no_core);
        static_cast<void>(parent.send(draw_svg(bytes, bounds, area.size(), pixels)));
    });
    SvgAnswer answer;
    if (!child.channel().receive(answer)) {
        throw InputError(fmt::format(
            "this SVG is damaged, or past the limit of {} seconds to draw; simplify it", most_seconds));
    }
    if (answer.failure.front() != 0) {
        throw InputError(
            fmt::format("this SVG cannot be drawn: {}", printable(trimmed(answer.failure.data()))));
    }
    // Cairo's pixels are blue, green, red and alpha, premultiplied.
    for (const std::uint8_t* own = pixels; Color & pixel : sprite.values()) {
        const auto level = [own](int channel) { return static_cast<float>(own[channel]); };
        pixel = straight(Rgba{level(2), level(1), level(0), level(3) / 255});
        own += 4;
    }
    return answer.size;
}

#undef SEEDREEL_RSVG

} // namespace

bool looks_like_svg(std::string_view bytes) {
    // A byte order mark and blanks may come first, in UTF-8 or UTF-16.
    const std::size_t first = bytes.find_first_not_of(std::string_view("\xef\xbb\xbf\xff\xfe \t\r\n\0", 10));
    return first != std::string_view::npos && bytes[first] == '<';
}

Vec2 examine_svg(std::string_view bytes) {
    require_self_contained_svg(bytes);
    constexpr Size trial_size{256, 256};
    Sprite trial(Rect::of(trial_size));
    const Vec2 size = draw_apart(bytes, {{}, to_vector(trial_size)}, 3, trial);
    if (constexpr double most = 1e6; std::isnan(size.x + size.y) || std::min(size.x, size.y) < 1 / most ||
                                     std::max(size.x, size.y) > most) {
        throw InputError("this SVG needs a viewBox, or a width and a height, above 0 and up to 1000000");
    }
    return size;
}

Sprite render_svg(std::string_view bytes, Bounds bounds, Rect clip) {
    Sprite sprite(bounds.size.x > 0 && bounds.size.y > 0 ? bounds.pixels_in(clip) : Rect{});
    if (sprite.area().empty()) {
        return sprite;
    }
    // librsvg makes a whole picture for each group, however little of it shows.
    const double excess = std::max(std::max(bounds.size.x, bounds.size.y) / max_side,
                                   std::sqrt(bounds.size.x * bounds.size.y / max_pixels));
    if (excess > 1) {
        const Size size{ceil_to_int(bounds.size.x / excess / 2), ceil_to_int(bounds.size.y / excess / 2)};
        const Sprite smaller = render_svg(bytes, {{}, to_vector(size)}, Rect::of(size));
        return resampled({smaller.at(0, 0), size}, bounds, clip);
    }
    draw_apart(bytes, bounds, 600, sprite);
    return sprite;
}

} // namespace seedreel
