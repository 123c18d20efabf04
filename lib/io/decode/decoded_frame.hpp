#pragma once

#include "core/base/text.hpp"
#include "core/image/image.hpp"
#include "io/image/picture.hpp"
#include "io/video/video_format.hpp"

#include <memory>
#include <optional>
#include <string>

struct AVFrame;
struct AVPixFmtDescriptor;

namespace seedreel {

/// Red's and blue's shares of luma, which define a conversion between RGB and YCbCr.
struct YuvMatrix {
    double red;
    double blue;

    /// RGB and luma run from 0 to 255, and chroma is about 0.
    [[nodiscard]] Vec3 to_yuv(Vec3 color) const {
        const double luma = dot(color, {red, 1 - red - blue, blue});
        return {luma, (color.z - luma) / (2 - 2 * blue), (color.x - luma) / (2 - 2 * red)};
    }
    [[nodiscard]] Vec3 to_rgb(Vec3 yuv) const {
        const double r = yuv.x + yuv.z * (2 - 2 * red);
        const double b = yuv.x + yuv.y * (2 - 2 * blue);
        return {r, (yuv.x - red * r - blue * b) / (1 - red - blue), b};
    }
};
inline constexpr YuvMatrix bt601{0.299, 0.114};
inline constexpr YuvMatrix bt709{0.2126, 0.0722};
inline constexpr YuvMatrix bt2020{0.2627, 0.0593};

/// How a frame's samples are stored.
struct SampleFormat {
    enum class Model : std::uint8_t { grey, rgb, yuv };

    Model model = Model::rgb;
    /// Whole numbers have up to 16 bits. With 32, they are floats and white is 1.
    int bits = 8;
    bool has_full_range = true;
    bool has_alpha = false;
    /// How many pixels share a sample of chroma, across and down.
    Size chroma_block{1, 1};

    [[nodiscard]] bool is_float() const { return bits == 32; }
    [[nodiscard]] double highest() const { return is_float() ? 1 : (1 << bits) - 1; }
    /// The sample of a colour plane that is black or has no colour, and how many of 255 levels each step from
    /// there is.
    [[nodiscard]] std::pair<double, double> scale_of(std::size_t plane) const;
};

/// A picture as a decoder left it: grey, YCbCr or RGB, of any depth. Copies share its samples. YCbCr that has
/// no tag counts as BT.709 in limited range, as seedreel writes it.
class DecodedFrame {
public:
    /// Shares the frame's samples.
    explicit DecodedFrame(const AVFrame& frame);
    explicit DecodedFrame(ImageView image);
    /// Keeps the picture's floats, if it has them, and otherwise takes its 8-bit pixels.
    explicit DecodedFrame(const Picture& picture);

    [[nodiscard]] Size size() const;
    [[nodiscard]] bool is_rgb() const;
    [[nodiscard]] bool has_matrix_tag() const;
    /// libav's name for it, such as "yuv420p".
    [[nodiscard]] std::string format() const;

    /// Part of a row, from 0 to 255. For RGB, it is the green channel.
    void read_luma(int x, int y, std::span<std::uint8_t> levels) const;
    /// The mean colour of an area in its own primaries and curve, from 0 to 255.
    [[nodiscard]] Vec3 mean_color(Rect area) const;
    /// In RGBA, and made smaller if a side is over `longest`.
    [[nodiscard]] Image to_image(int longest) const;

    /// In RGBA, at its own depth.
    [[nodiscard]] Picture to_picture() const;

    /// The same picture in the other's format; and in YCbCr with chroma for every pixel. These may lose its
    /// alpha.
    [[nodiscard]] DecodedFrame converted_like(const DecodedFrame& other) const;
    [[nodiscard]] DecodedFrame with_full_chroma() const;

    [[nodiscard]] SampleFormat sample_format() const;
    /// Its primaries, its transfer function and any matrix, in libav's words. What has no tag counts as
    /// BT.709.
    [[nodiscard]] Words color_tags() const;
    /// The same as numbers, where no tag stays unspecified.
    [[nodiscard]] ColorTags tags() const;
    /// Resized bicubically.
    [[nodiscard]] DecodedFrame scaled_to(Size new_size) const;
    /// Grey has one plane and the others three. Any alpha follows them.
    void read_plane(std::size_t index, ImageOf<float>& samples) const;

private:
    /// libav's own number for a pixel format.
    [[nodiscard]] DecodedFrame converted_to(int format, const AVFrame& tags) const;
    /// Part of one component's row, in that component's own coordinates.
    void read_row(int component, int x, int y, std::span<std::uint16_t> samples) const;
    /// The samples of a component that belong to an area of pixels.
    [[nodiscard]] Rect samples_of(int component, Rect area) const;
    /// As it was decoded, if its samples are floats; else null.
    std::shared_ptr<const AVFrame> floats_;
    /// In whole numbers.
    std::shared_ptr<const AVFrame> frame_;
    const AVPixFmtDescriptor* layout_;
};

} // namespace seedreel
