#include "output/png_encoder.hpp"

#include "core/stopwatch.hpp"
#include "core/vector_code.hpp"
#include "output/stb_png.hpp"

#include <isa-l/crc.h>
#include <libdeflate.h>

#include <memory>

namespace seedreel {
namespace {

constexpr int band_rows = 16;

SEEDREEL_VECTOR_CODE void drop_alpha(const Color* __restrict pixels, std::uint8_t* __restrict packed,
                                     std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        packed[3 * i] = pixels[i].r;
        packed[3 * i + 1] = pixels[i].g;
        packed[3 * i + 2] = pixels[i].b;
    }
}

/// ISA-L codes a long run as many far matches, which for flat art is a third of the file.
std::vector<std::uint8_t> deflate_runs(std::span<std::uint8_t> data) {
    thread_local const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)>
        compressor(libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!compressor) {
        throw std::bad_alloc();
    }
    thread_local std::vector<std::uint8_t> room;
    room.resize(libdeflate_zlib_compress_bound(compressor.get(), data.size()));
    return {room.data(), room.data() + libdeflate_zlib_compress(compressor.get(), data.data(), data.size(),
                                                                room.data(), room.size())};
}

std::string big_endian(std::size_t number) {
    return {static_cast<char>(number >> 24U), static_cast<char>(number >> 16U),
            static_cast<char>(number >> 8U), static_cast<char>(number)};
}

std::string text_chunk(const char* keyword, const std::string& text) {
    if (text.empty()) {
        return {};
    }
    const std::string body = std::string("tEXt") + keyword + '\0' + text;
    return big_endian(body.size() - 4) + body +
           big_endian(crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(body.data()), body.size()));
}

} // namespace

std::string PngEncoder::encode(const Frame& frame, const PngNotes& notes) {
    std::string file = encode(frame.image, frame.changes.since(serial_), notes);
    serial_ = frame.serial;
    return file;
}

std::string PngEncoder::encode(const Image& image, const PngNotes& notes) {
    serial_ = 0;
    return encode(image, std::array{Rect::of(image.size())}, notes);
}

std::string PngEncoder::encode(const Image& image, std::span<const Rect> changes, const PngNotes& notes) {
    const Stopwatch stopwatch(Stage::compress);
    if (image.size() != size_) {
        size_ = image.size();
        packed_.resize(channels_ == 3 ? size_.area() * 3 : 0);
        deflate_.reset(Size{size_.width * channels_ + 1, band_rows}.area(),
                       static_cast<std::size_t>((size_.height + band_rows - 1) / band_rows));
    }
    for (const Rect area : changes) {
        for (int y = area.top; y < area.bottom && channels_ == 3; ++y) {
            const Color* pixels = image.at(area.left, y);
            drop_alpha(pixels, packed_.data() + (pixels - image.at(0, 0)) * 3,
                       static_cast<std::size_t>(area.width()));
        }
        // The filter makes the row below depend on them too.
        for (int band = area.top / band_rows; band <= std::min(area.bottom, size_.height - 1) / band_rows;
             ++band) {
            deflate_.mark_changed(static_cast<std::size_t>(band));
        }
    }
    const auto* pixels =
        channels_ == 3 ? packed_.data() : reinterpret_cast<const std::uint8_t*>(image.at(0, 0));
    std::string file =
        flat_art_ ? stb_png(pixels, size_, channels_, RowFilter::none, deflate_runs)
                  : stb_png(pixels, size_, channels_, RowFilter::up,
                            [this](std::span<std::uint8_t> data) { return deflate_.compress(data); });
    constexpr std::size_t end_of_header = 33;
    file.insert(end_of_header, text_chunk(PngNotes::recipe_keyword, notes.recipe) +
                                   text_chunk(PngNotes::state_keyword, notes.state));
    return file;
}

} // namespace seedreel
