// This file draws SVG files with librsvg, which runs in a child process for each drawing. librsvg starts
// threads, which a later fork would lose; it aborts on some files; and a small file can keep it busy for
// hours.

#include "io/image/svg.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/system/child_process.hpp"
#include "core/system/library.hpp"
#include "io/image/svg/rewriter.hpp"

#include <fmt/format.h>
#include <librsvg/rsvg.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

namespace seedreel {
namespace {

/// Returns librsvg, and loads it on first use. Cairo's and GLib's functions are found through it too.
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
    /// The reason why the SVG could not be drawn, as a C string. It is empty after a success.
    std::array<char, 200> failure{};
};

/// Returns an SVG's intrinsic size in pixels, from its width and height, or else from its viewBox.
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

/// Returns a message about the first element that librsvg left out, or an empty string if it left out none.
/// `log` is the file descriptor of librsvg's log.
std::string dropped_element_in(int log) {
    std::string text(std::size_t{1} << 20U, '\0');
    text.resize(static_cast<std::size_t>(std::max<ssize_t>(pread(log, text.data(), text.size(), 0), 0)));
    for (const std::string_view line : split(text, '\n')) {
        if (line.find("is in error") != std::string_view::npos) {
            return "librsvg finds an invalid attribute " + replaced(line, " id=None", "");
        }
    }
    return "";
}

/// Draws an SVG into `pixels` with librsvg. It runs in the child process, and frees nothing, since that
/// process ends straight afterwards.
SvgAnswer draw_svg(std::string_view bytes, Bounds viewport, Size size, std::uint8_t* pixels) {
    // Disable the machine's plug-ins, and send librsvg's log to a file in memory so that its complaints can
    // be returned as a failure.
    setenv("GDK_PIXBUF_MODULE_FILE", "/dev/null", 1);
    setenv("GIO_MODULE_DIR", "/dev/null", 1);
    setenv("GIO_EXTRA_MODULES", "", 1);
    setenv("RSVG_LOG", "1", 1);
    dup2(memfd_create("log", 0), STDOUT_FILENO);
    close(STDERR_FILENO);
    SvgAnswer answer;
    GError* error = nullptr;
    // With no base URL, librsvg follows no link. The flag lifts libxml2's limit of 10 MB on an embedded
    // image.
    GInputStream* stream =
        SEEDREEL_RSVG(g_memory_input_stream_new_from_data)(bytes.data(), std::ssize(bytes), nullptr);
    if (RsvgHandle* handle = SEEDREEL_RSVG(rsvg_handle_new_from_stream_sync)(
            stream, nullptr, RSVG_HANDLE_FLAG_UNLIMITED, nullptr, &error)) {
        SEEDREEL_RSVG(rsvg_handle_set_dpi)(handle, 96);
        answer.size = size_of(handle);
        cairo_surface_t* surface = SEEDREEL_RSVG(cairo_image_surface_create_for_data)(
            pixels, CAIRO_FORMAT_ARGB32, size.width, size.height, 4 * size.width);
        const RsvgRectangle area{viewport.corner.x, viewport.corner.y, viewport.size.x, viewport.size.y};
        SEEDREEL_RSVG(rsvg_handle_render_document)(handle, SEEDREEL_RSVG(cairo_create)(surface), &area,
                                                   &error);
        SEEDREEL_RSVG(cairo_surface_flush)(surface);
    }
    const std::string failure = error != nullptr ? error->message : dropped_element_in(STDOUT_FILENO);
    failure.copy(answer.failure.data(), answer.failure.size() - 1);
    return answer;
}

/// Draws an SVG into `sprite` in a child process, stretched over `bounds`, and returns the SVG's intrinsic
/// size. Throws an InputError if that fails, or takes over `most_seconds` of processor time.
Vec2 draw_apart(std::string_view bytes, Bounds bounds, rlim_t most_seconds, Sprite& sprite) {
    rsvg();
    const Rect area = sprite.area();
    const SharedMemory memory(sprite.pixels().size_bytes());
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
    for (const std::uint8_t* bgra = pixels; Color & pixel : sprite.pixels()) {
        const auto level = [bgra](int channel) { return static_cast<float>(bgra[channel]); };
        pixel = straight(Rgba{level(2), level(1), level(0), level(3) / 255});
        bgra += 4;
    }
    return answer.size;
}

#undef SEEDREEL_RSVG

/// A test drawing of an SVG on a square, which is used to check the file and to compare versions of it.
struct TrialDrawing {
    TrialDrawing(std::string_view markup, int side, rlim_t most_seconds)
        : sprite(Rect::of({side, side})),
          size(draw_apart(markup, {{}, to_vector(Size{side, side})}, most_seconds, sprite)) {}

    Sprite sprite;
    /// The SVG's intrinsic size, in pixels.
    Vec2 size;
};

/// Whether two pictures of one size differ throughout some block of 3x3 pixels, and so not only along edges.
bool differ_in_an_area(const Sprite& first, const Sprite& second) {
    const auto differs = [&](int x, int y) {
        const Rgba change = premultiplied(*first.at(x, y)) - premultiplied(*second.at(x, y));
        return std::max({std::abs(change[0]), std::abs(change[1]), std::abs(change[2]),
                         255 * std::abs(change[3])}) > 4;
    };
    for (int y = 0; y + 2 < first.area().bottom; ++y) {
        for (int x = 0, columns = 0; x < first.area().right; ++x) {
            columns = differs(x, y) && differs(x, y + 1) && differs(x, y + 2) ? columns + 1 : 0;
            if (columns == 3) {
                return true;
            }
        }
    }
    return false;
}

} // namespace

bool looks_like_svg(std::string_view bytes) {
    // A byte order mark and blanks may come first, in UTF-8 or UTF-16.
    const std::size_t first = bytes.find_first_not_of(std::string_view("\xef\xbb\xbf\xff\xfe \t\r\n\0", 10));
    return first != std::string_view::npos && bytes[first] == '<';
}

SvgDrawing read_svg(std::string_view bytes) {
    constexpr int trial_side = 256;
    constexpr rlim_t most_seconds = 3;
    const svg::Document document(bytes);
    svg::Rewritten rewritten = svg::rewrite(document, svg::CompoundClips::as_paths);
    const TrialDrawing trial(rewritten.markup, trial_side, most_seconds);
    const Vec2 size = trial.size;
    if (constexpr double most = 1e6; std::isnan(size.x + size.y) || std::min(size.x, size.y) < 1 / most ||
                                     std::max(size.x, size.y) > most) {
        throw InputError("this SVG needs a viewBox, or a width and a height, above 0 and up to 1000000");
    }
    if (rewritten.has_compound_clips) {
        svg::Rewritten masked = svg::rewrite(document, svg::CompoundClips::as_masks);
        if (differ_in_an_area(trial.sprite,
                              TrialDrawing(masked.markup, trial_side, 10 * most_seconds).sprite)) {
            rewritten = std::move(masked);
        }
    }
    return {std::move(rewritten.markup), size};
}

Sprite render_svg(const SvgDrawing& drawing, Bounds bounds, Rect clip) {
    Sprite sprite(bounds.size.x > 0 && bounds.size.y > 0 ? bounds.pixels_in(clip) : Rect{});
    if (sprite.area().empty()) {
        return sprite;
    }
    // librsvg allocates a whole image for each group, however little of it shows. So a drawing that is past
    // the size limits is drawn smaller and then enlarged.
    const double excess = std::max(std::max(bounds.size.x, bounds.size.y) / max_side,
                                   std::sqrt(bounds.size.x * bounds.size.y / max_pixels));
    if (excess > 1) {
        const Size size{ceil_to_int(bounds.size.x / excess / 2), ceil_to_int(bounds.size.y / excess / 2)};
        const Sprite smaller = render_svg(drawing, {{}, to_vector(size)}, Rect::of(size));
        return resampled({smaller.at(0, 0), size}, bounds, clip);
    }
    draw_apart(drawing.markup, bounds, 600, sprite);
    return sprite;
}

bool svg_changed_since_1_1(std::string_view bytes, bool uses_intrinsic_size) {
    // Version 1.1 left these to librsvg, whose result depended on the locale of the run or on its own
    // version. Neither is known now.
    for (const char* feature : {"systemLanguage", "var("}) {
        if (bytes.find(feature) != std::string_view::npos) {
            return true;
        }
    }
    constexpr int side = 512;
    constexpr rlim_t most_seconds = 60;
    const TrialDrawing now(read_svg(bytes).markup, side, most_seconds);
    try {
        const TrialDrawing before(bytes, side, most_seconds);
        const bool has_same_shape = std::abs(cross(normalized(before.size), normalized(now.size))) < 1e-6;
        return !(uses_intrinsic_size ? before.size == now.size : has_same_shape) ||
               !std::ranges::equal(before.sprite.pixels(), now.sprite.pixels());
    } catch (const InputError&) {
        // librsvg left an element out, or could not draw the file at every size.
        return true;
    }
}

} // namespace seedreel
