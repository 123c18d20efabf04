#include "output/png_reader.hpp"

#include "core/error.hpp"

#include <fmt/core.h>
#include <spng.h>

#include <cstring>
#include <memory>

namespace seedreel {
namespace {

/// Feeds libspng, which is C and must not be unwound.
struct Feed {
    InputFile& file;
    std::string buffer;
    std::size_t used = 0;
    bool ran_out = false;
    std::exception_ptr failure = nullptr;

    static int read(spng_ctx* /*context*/, void* user, void* target, std::size_t count) {
        Feed& feed = *static_cast<Feed*>(user);
        try {
            if (feed.buffer.size() - feed.used < count) {
                feed.buffer =
                    feed.buffer.substr(feed.used) + feed.file.read(std::max<std::size_t>(count, 1U << 16U));
                feed.used = 0;
            }
        } catch (...) {
            feed.failure = std::current_exception();
            return SPNG_IO_ERROR;
        }
        if (feed.buffer.size() - feed.used < count) {
            feed.ran_out = true;
            return SPNG_IO_EOF;
        }
        std::memcpy(target, feed.buffer.data() + feed.used, count);
        feed.used += count;
        return 0;
    }
};

PngNotes notes_in(spng_ctx* context) {
    PngNotes notes;
    std::uint32_t count = 0;
    spng_get_text(context, nullptr, &count);
    std::vector<spng_text> texts(count);
    if (count > 0 && spng_get_text(context, texts.data(), &count) == 0) {
        for (const spng_text& text : texts) {
            const std::string_view keyword = text.keyword;
            if (keyword == PngNotes::recipe_keyword && text.text != nullptr) {
                notes.recipe = text.text;
            } else if (keyword == PngNotes::state_keyword && text.text != nullptr) {
                notes.state = text.text;
            }
        }
    }
    return notes;
}

} // namespace

PngFile read_png(InputFile& file, std::string head, const std::string& name) {
    Feed feed{file, std::move(head)};
    const auto check = [&](int status) {
        if (feed.failure) {
            std::rethrow_exception(feed.failure);
        }
        if (status == SPNG_ESIGNATURE) {
            throw InputError(name, "this is not a PNG file");
        }
        if (status != 0) {
            throw InputError(name,
                             fmt::format("this PNG is damaged: {}",
                                         status == SPNG_IO_EOF ? "it is cut short" : spng_strerror(status)));
        }
    };
    const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> owner(spng_ctx_new(0), spng_ctx_free);
    spng_ctx* context = owner.get();
    constexpr std::size_t most_chunk_bytes = std::size_t{64} << 20U;
    check(spng_set_chunk_limits(context, most_chunk_bytes, most_chunk_bytes));
    check(spng_set_png_stream(context, Feed::read, &feed));
    spng_ihdr header{};
    check(spng_get_ihdr(context, &header));
    if (header.width > max_side || header.height > max_side ||
        std::size_t{header.width} * header.height > max_pixels) {
        throw InputError(name,
                         fmt::format("this PNG is {}x{}, past the limit of {} pixels a side and {} in all",
                                     header.width, header.height, max_side, max_pixels));
    }

    PngFile png{Image({static_cast<int>(header.width), static_cast<int>(header.height)}), {}, {}};
    const std::span<Color> pixels = png.image.pixels();
    if (header.bit_depth == 16) {
        png.deep.resize(pixels.size() * 4);
        check(spng_decode_image(context, png.deep.data(), png.deep.size() * 2, SPNG_FMT_RGBA16,
                                SPNG_DECODE_TRNS));
        std::ranges::transform(png.deep, reinterpret_cast<std::uint8_t*>(pixels.data()),
                               [](int level) { return static_cast<std::uint8_t>((level + 128) / 257); });
    } else {
        check(
            spng_decode_image(context, pixels.data(), pixels.size_bytes(), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
    }
    check(spng_decode_chunks(context));
    // libspng forgives a file that ends inside its last chunk.
    check(feed.ran_out ? SPNG_IO_EOF : 0);
    png.notes = notes_in(context);
    return png;
}

PngFile read_png(const Path& path) {
    InputFile file(path);
    return read_png(file, {}, path.string());
}

} // namespace seedreel
