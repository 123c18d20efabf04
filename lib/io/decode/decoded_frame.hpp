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

/// The weights of red and blue in luma, which define a conversion between RGB and YCbCr.
struct YuvMatrix {
    double red;
    double blue;

    /// Converts RGB to YCbCr. RGB and luma run from 0 to 255, and chroma is centred on 0.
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
    /// The bits in each sample. Integer samples have up to 16, and 32 means floats in which white is 1.
    int bits = 8;
    bool has_full_range = true;
    bool has_alpha = false;
    /// The width and height of the block of pixels that shares one chroma sample.
    Size chroma_block{1, 1};

    [[nodiscard]] bool is_float() const { return bits == 32; }
    [[nodiscard]] double highest() const { return is_float() ? 1 : (1 << bits) - 1; }
    /// Returns the offset and the factor that convert a plane's samples to 8-bit levels, as
    /// `(sample - offset) * factor`. The offset is the sample for black, or in a chroma plane for no colour.
    [[nodiscard]] std::pair<double, double> scale_of(std::size_t plane) const;
};

/// A video frame in the format that its decoder gave it: grey, YCbCr or RGB, of any depth. Copies share the
/// samples. Untagged YCbCr is taken to be BT.709 in limited range, as seedreel writes it.
class DecodedFrame {
public:
    /// Wraps a libav frame. Integer samples are shared with it, and not copied.
    explicit DecodedFrame(const AVFrame& frame);
    explicit DecodedFrame(ImageView image);
    /// Copies a still image's float samples if it has them, and otherwise its 8-bit pixels.
    explicit DecodedFrame(const Picture& picture);

    [[nodiscard]] Size size() const;
    [[nodiscard]] bool is_rgb() const;
    [[nodiscard]] bool has_matrix_tag() const;
    /// Returns libav's name for the frame's pixel format, such as "yuv420p".
    [[nodiscard]] std::string format() const;

    /// Fills `levels` with the luma, from 0 to 255, of the pixels from (x, y) to the right. For an RGB frame
    /// it reads the green channel.
    void read_luma(int x, int y, std::span<std::uint8_t> levels) const;
    /// Returns the mean RGB colour of an area, from 0 to 255, in the frame's primaries and transfer function.
    [[nodiscard]] Vec3 mean_color(Rect area) const;
    /// Divides an area of the frame into a grid, and returns each cell's mean RGB colour as `mean_color`
    /// does, with its alpha from 0 to 255. A cell that reaches beyond the frame has an alpha of 0.
    [[nodiscard]] ImageOf<Rgba> reduced(Bounds area, Size grid) const;
    /// Converts the frame to 8-bit RGBA, and scales it down if a side is longer than `longest` pixels.
    [[nodiscard]] Image to_image(int longest) const;

    /// Converts the frame to an RGBA picture. A grey or RGB frame of over 8 bits keeps its full precision.
    [[nodiscard]] Picture to_picture() const;

    /// Returns the frame converted to the pixel format, matrix and range of `other`. Alpha may be lost.
    [[nodiscard]] DecodedFrame converted_like(const DecodedFrame& other) const;
    /// Returns the frame converted to YCbCr 4:4:4, without alpha.
    [[nodiscard]] DecodedFrame with_full_chroma() const;

    [[nodiscard]] SampleFormat sample_format() const;
    /// Returns libav's names for the frame's primaries, its transfer function and, for YCbCr, its matrix. A
    /// missing tag is reported as "bt709".
    [[nodiscard]] Words color_tags() const;
    /// Returns the frame's colour tags as H.273 codes. A missing tag is `ColorTags::unspecified`.
    [[nodiscard]] ColorTags tags() const;
    /// Returns the frame resized to `new_size` with a bicubic filter.
    [[nodiscard]] DecodedFrame scaled_to(Size new_size) const;
    /// Copies one plane's samples into `samples`, unscaled. Grey has one colour plane, RGB and YCbCr have
    /// three, and any alpha plane follows them.
    void read_plane(std::size_t index, ImageOf<float>& samples) const;

private:
    /// Returns the frame converted to the AVPixelFormat `format`, with the matrix and range of `tags`.
    [[nodiscard]] DecodedFrame converted_to(int format, const AVFrame& tags) const;
    /// Fills `samples` from a row of one component. `x` and `y` count that component's samples, which are
    /// fewer than the pixels if it is subsampled.
    void read_row(int component, int x, int y, std::span<std::uint16_t> samples) const;
    /// Returns the mean of one component's samples in each cell of a grid over an area, as 8-bit levels.
    [[nodiscard]] ImageOf<float> reduced_component(int component, Bounds area, Size grid) const;
    /// Converts the 8-bit levels of the first three components to RGB.
    [[nodiscard]] Vec3 rgb_of(Vec3 stored) const;
    /// Returns the rectangle of a component's samples that covers an area of pixels, allowing for
    /// subsampling.
    [[nodiscard]] Rect samples_of(int component, Rect area) const;
    /// The frame as it was decoded if its samples are floats, and null otherwise.
    std::shared_ptr<const AVFrame> floats_;
    /// The frame with integer samples of 8 to 16 bits, converted if it was decoded to anything else.
    std::shared_ptr<const AVFrame> frame_;
    const AVPixFmtDescriptor* layout_;
};

} // namespace seedreel
