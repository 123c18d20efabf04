#include "formats/jpeg/jpeg_writer.hpp"

#include "base/text.hpp"
#include "formats/jpeg/jpeg_reader.hpp"
#include "formats/revision.hpp"
#include "system/stopwatch.hpp"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb/stb_image_write.h>

namespace seedreel {
namespace {

constexpr std::size_t end_of_jfif_header = 20;

std::string jpeg_segment(char marker, std::string_view keyword, std::string_view text) {
    const std::size_t length = 2 + keyword.size() + text.size();
    return std::string{'\xff', marker, static_cast<char>(length >> 8U), static_cast<char>(length)}
        .append(keyword)
        .append(text);
}

std::string comment_segments(std::string_view recipe) {
    constexpr std::size_t longest_part = 65'000;
    std::string segments;
    for (const std::string_view part : utf8_pieces(recipe, longest_part)) {
        segments += jpeg_segment('\xfe', jpeg_recipe_keyword, part);
    }
    return segments;
}

class JpegEncoder final : public Encoder {
public:
    explicit JpegEncoder(EncoderSetup setup) : setup_(std::move(setup)) {}

    void write(const Frame& frame) override {
        // Above 90, stb keeps the colour of every pixel, which small coloured letters need.
        constexpr int quality = 92;
        std::string file;
        {
            const Stopwatch stopwatch(Phase::compress);
            const auto keep = [](void* context, void* bytes, int count) {
                static_cast<std::string*>(context)->append(static_cast<const char*>(bytes),
                                                           static_cast<std::size_t>(count));
            };
            const Size size = frame.image().size();
            stbi_write_jpg_to_func(keep, &file, size.width, size.height, 4, frame.image().at(0, 0), quality);
        }
        const FrameMetadata metadata = setup_.metadata(frame);
        file.insert(end_of_jfif_header,
                    comment_segments(metadata.recipe) +
                        jpeg_segment('\xef', jpeg_revision_keyword, revision_text(metadata.revision)));
        setup_.deliver({frame.position, true, file});
    }

private:
    EncoderSetup setup_;
};

} // namespace

std::optional<std::string> jpeg_with_recipe(std::string file, const std::string& old,
                                            const std::string& recipe) {
    const std::string segments = comment_segments(old);
    if (file.find(segments) != end_of_jfif_header) {
        return std::nullopt;
    }
    return file.replace(end_of_jfif_header, segments.size(), comment_segments(recipe));
}

std::unique_ptr<Encoder> make_jpeg_encoder(EncoderSetup setup) {
    return std::make_unique<JpegEncoder>(std::move(setup));
}

} // namespace seedreel
