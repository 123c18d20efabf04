#include "io/image/image_file.hpp"
#include "io/image/panorama_file.hpp"
#include "io/image/png_writer.hpp"

#include <gtest/gtest.h>
#include <zlib.h>

namespace seedreel {
namespace {

std::string four_bytes(std::uint64_t number) {
    return {static_cast<char>(number >> 24U), static_cast<char>(number >> 16U),
            static_cast<char>(number >> 8U), static_cast<char>(number)};
}

/// A PNG of one colour, with a chunk added after its header.
std::string png_with_chunk(Color color, const std::string& type, const std::string& data) {
    const std::string body = type + data;
    constexpr std::size_t end_of_header = 33;
    return std::string(PngWriter(false).encode(Image({2, 1}, color)))
        .insert(end_of_header,
                four_bytes(data.size()) + body +
                    four_bytes(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size())));
}

std::string corpus_file(const std::string& name) {
    return InputFile(SEEDREEL_TESTS "/fuzz/corpus/" + name).read(SIZE_MAX);
}

TEST(ChangedImages, AreThoseWhoseTagsChangeTheirPixels) {
    using enum ProfileUse;
    const Color brick = rgb(0xc8503c);
    const std::string display_p3{12, 13, 0, 1};
    EXPECT_TRUE(image_changed_since_1_1(png_with_chunk(brick, "cICP", display_p3), convert));
    EXPECT_FALSE(image_changed_since_1_1(png_with_chunk(brick, "cICP", display_p3), ignore));
    EXPECT_FALSE(image_changed_since_1_1(png_with_chunk(rgb(0x808080), "cICP", display_p3), convert));
    EXPECT_TRUE(image_changed_since_1_1(png_with_chunk(brick, "gAMA", four_bytes(100'000)), convert));
    EXPECT_FALSE(image_changed_since_1_1(png_with_chunk(brick, "gAMA", four_bytes(45'455)), convert));

    // This is Exif data with one entry, the orientation.
    const auto exif = [](char code) {
        return std::string("MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0", 19) + code + std::string(6, '\0');
    };
    EXPECT_TRUE(image_changed_since_1_1(png_with_chunk(brick, "eXIf", exif(6)), ignore));
    EXPECT_FALSE(image_changed_since_1_1(png_with_chunk(brick, "eXIf", exif(1)), convert));

    for (const char* name : {"picture/a.png", "artwork/inks.jpg", "artwork/wide.webp", "artwork/logo.svg"}) {
        EXPECT_FALSE(image_changed_since_1_1(corpus_file(name), convert)) << name;
    }
}

TEST(ChangedPanoramas, AreThoseWhoseHeadersChangeTheirLight) {
    const std::string radiance = corpus_file("panorama/sky.hdr");
    const auto with_line = [&radiance](const char* line) {
        return std::string(radiance).insert(radiance.find('\n') + 1, line);
    };
    EXPECT_TRUE(panorama_changed_since_1_1(with_line("EXPOSURE=2\n")));
    EXPECT_FALSE(panorama_changed_since_1_1(with_line("EXPOSURE=1.0\n")));
    EXPECT_FALSE(panorama_changed_since_1_1(radiance));

    const std::string exr = corpus_file("panorama/sky.exr");
    const auto with_primaries = [&exr](std::array<float, 8> points) {
        const std::string attribute("chromaticities\0chromaticities\0\x20\0\0\0", 34);
        return std::string(exr).insert(8, attribute + std::string(as_text(std::span(points).subspan(0))));
    };
    EXPECT_TRUE(panorama_changed_since_1_1(
        with_primaries({0.64F, 0.33F, 0.21F, 0.71F, 0.15F, 0.06F, 0.3127F, 0.329F})));
    EXPECT_FALSE(panorama_changed_since_1_1(
        with_primaries({0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F})));
    // These are sRGB's primaries adapted to D50, as Photoshop writes them.
    EXPECT_FALSE(panorama_changed_since_1_1(
        with_primaries({0.6484F, 0.3309F, 0.3212F, 0.5979F, 0.1559F, 0.066F, 0.3457F, 0.3585F})));
    EXPECT_FALSE(panorama_changed_since_1_1(exr));
}

} // namespace
} // namespace seedreel
