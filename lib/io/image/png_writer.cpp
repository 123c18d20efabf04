#include "io/image/png_writer.hpp"

#include "core/base/vector_code.hpp"
#include "core/system/stopwatch.hpp"
#include "io/encoder.hpp"
#include "io/image/png_reader.hpp"
#include "io/image/stb_writers.hpp"

#include <array>
#include <isa-l/crc.h>
#include <utility>

namespace seedreel {
namespace {

SEEDREEL_VECTOR_CODE void drop_alpha(const Color* __restrict pixels, std::uint8_t* __restrict packed,
                                     std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        packed[3 * i] = pixels[i].r;
        packed[3 * i + 1] = pixels[i].g;
        packed[3 * i + 2] = pixels[i].b;
    }
}

std::string big_endian_word(std::size_t number) {
    return {static_cast<char>(number >> 24U), static_cast<char>(number >> 16U),
            static_cast<char>(number >> 8U), static_cast<char>(number)};
}

/// Returns a whole PNG chunk, by adding the length and the CRC to `body`, which is the chunk's type and data.
std::string chunk(const std::string& body) {
    return big_endian_word(body.size() - 4) + body +
           big_endian_word(
               crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(body.data()), body.size()));
}

std::string text_chunk(const char* keyword, const std::string& text) {
    if (text.empty()) {
        return {};
    }
    // A tEXt chunk is Latin-1. An iTXt chunk is UTF-8, and has four more fields, all empty here.
    const bool is_ascii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
    const std::string body =
        std::string(is_ascii ? "tEXt" : "iTXt") + keyword + std::string(is_ascii ? 1 : 5, '\0') + text;
    return chunk(body);
}

constexpr std::size_t end_of_header = 33;

std::string with_metadata(std::string file, const FrameMetadata& metadata) {
    return file.insert(end_of_header, text_chunk(png_recipe_keyword, metadata.recipe) +
                                          text_chunk(png_state_keyword, metadata.state) +
                                          text_chunk(png_pass_keyword, metadata.pass) +
                                          text_chunk(png_revision_keyword, revision_text(metadata.revision)));
}

} // namespace

std::string PngWriter::encode(ImageView image, const FrameMetadata& metadata) {
    return encode(image, std::array{Rect::of(image.size())}, metadata);
}

std::string PngWriter::encode(ImageView image, std::span<const Rect> changes, const FrameMetadata& metadata) {
    const Stopwatch stopwatch(Phase::compress);
    // Each band of rows has a separate Huffman table. Flat art compresses so well that many tables would be
    // much of the file, so it gets taller bands.
    const int band_rows = flat_art_ ? 256 : 32;
    // The window is tiny, since distant matches in filtered rows take time and save nothing, and ISA-L would
    // code long runs as distant matches.
    const std::uint16_t window_bits = flat_art_ ? 1 : 4;
    if (image.size() != size_) {
        size_ = image.size();
        packed_.resize(channels_ == 3 ? size_.area() * 3 : 0);
        deflate_.reset(Size{size_.width * channels_ + 1, band_rows}.area(),
                       static_cast<std::size_t>((size_.height + band_rows - 1) / band_rows), window_bits);
    }
    for (const Rect area : changes) {
        for (int y = area.top; y < area.bottom && channels_ == 3; ++y) {
            const Color* pixels = image.at(area.left, y);
            drop_alpha(pixels, packed_.data() + (pixels - image.at(0, 0)) * 3,
                       static_cast<std::size_t>(area.width()));
        }
        // The row below a changed area changes too, since the filter predicts each row from the one above.
        for (int band = area.top / band_rows; band <= std::min(area.bottom, size_.height - 1) / band_rows;
             ++band) {
            deflate_.mark_changed(static_cast<std::size_t>(band));
        }
    }
    const auto* pixels =
        channels_ == 3 ? packed_.data() : reinterpret_cast<const std::uint8_t*>(image.at(0, 0));
    std::string file = stb_png(pixels, size_, channels_, flat_art_ ? RowFilter::paeth : RowFilter::up,
                               [this](std::span<std::uint8_t> data) { return deflate_.compress(data); });
    return with_metadata(std::move(file), metadata);
}

std::optional<std::string> png_with_recipe(std::string file, const std::string& old,
                                           const std::string& recipe) {
    const std::string old_chunk = text_chunk(png_recipe_keyword, old);
    if (file.find(old_chunk) != end_of_header) {
        return std::nullopt;
    }
    return file.replace(end_of_header, old_chunk.size(), text_chunk(png_recipe_keyword, recipe));
}

std::string id_png(ImageSpan<const Id> ids, const FrameMetadata& metadata) {
    const Stopwatch stopwatch(Phase::compress);
    std::vector<std::uint8_t> big_endian_ids;
    for (const Id id : ids.pixels()) {
        big_endian_ids.push_back(static_cast<std::uint8_t>(id.number >> 8U));
        big_endian_ids.push_back(static_cast<std::uint8_t>(id.number));
    }
    BandedDeflate deflate;
    deflate.reset(Size{2 * ids.size().width + 1, ids.size().height}.area(), 1, 4);
    // stb writes only 8 bits a channel, but two such channels are filtered just as one of 16 bits is.
    std::string file = stb_png(big_endian_ids.data(), ids.size(), 2, RowFilter::up,
                               [&deflate](std::span<std::uint8_t> data) { return deflate.compress(data); });
    constexpr std::string_view sixteen_bits_of_grey{"\x10\0\0\0\0", 5};
    file.replace(8, end_of_header - 8, chunk(file.substr(12, 12).append(sixteen_bits_of_grey)));
    return with_metadata(std::move(file), metadata);
}

namespace {

class PngEncoder final : public Encoder {
public:
    explicit PngEncoder(EncoderSetup setup)
        : setup_(std::move(setup)), writer_(setup_.encoding.alpha, setup_.artwork) {}

    void write(const Frame& frame) override {
        if (setup_.encoding.pass == Pass::id) {
            setup_.deliver({frame.position, true, id_png(frame.image<Id>(), setup_.metadata(frame))});
            return;
        }
        const std::vector<Rect> changes = frame.changed_since(std::exchange(last_, frame.id));
        setup_.deliver(
            {frame.position, true, writer_.encode(frame.image(), changes, setup_.metadata(frame))});
    }

private:
    EncoderSetup setup_;
    PngWriter writer_;
    FrameId last_;
};

} // namespace

std::unique_ptr<Encoder> make_png_encoder(EncoderSetup setup) {
    return std::make_unique<PngEncoder>(std::move(setup));
}

} // namespace seedreel
