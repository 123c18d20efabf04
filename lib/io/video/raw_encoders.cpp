#include "io/video/raw_encoders.hpp"

#include "core/system/file.hpp"
#include "io/video/yuv_converter.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

class Y4mEncoder final : public Encoder {
public:
    explicit Y4mEncoder(EncoderSetup setup) : setup_(std::move(setup)), converter_(setup_.encoding) {
        const Encoding& encoding = setup_.encoding;
        bytes_.resize(marker.size() + plane_bytes(encoding, 0).area() + 2 * plane_bytes(encoding, 1).area());
        std::uint8_t* next = std::ranges::copy(marker, bytes_.data()).out;
        for (std::size_t plane = 0; plane < 3; ++plane) {
            planes_.data[plane] = std::exchange(next, next + plane_bytes(encoding, plane).area());
            planes_.stride[plane] = plane_bytes(encoding, plane).width;
        }
    }

    void write(const Frame& frame) override {
        converter_.convert(frame, planes_);
        setup_.deliver({frame.position, true, as_text(std::span(bytes_))});
    }

    [[nodiscard]] StreamHeader header() const override {
        const Encoding& encoding = setup_.encoding;
        const VideoFormat& format = encoding.format;
        const char* chroma = std::array{"420", "422", "444"}[static_cast<std::size_t>(encoding.chroma())];
        const char* siting = encoding.chroma() == Chroma::c420 ? "jpeg" : "";
        return {0, 0,
                fmt::format("YUV4MPEG2 W{} H{} F{}:{} I{} A{}:{} C{}{} XCOLORRANGE={}\n",
                            encoding.stored_size().width, encoding.stored_size().height,
                            encoding.rate.numerator(), encoding.rate.denominator(),
                            "ptb"[static_cast<std::size_t>(format.interlace)],
                            format.pixel_aspect.numerator(), format.pixel_aspect.denominator(), chroma,
                            encoding.depth() > 8 ? "p10" : siting,
                            format.range == SampleRange::full ? "FULL" : "LIMITED")};
    }

private:
    static constexpr std::string_view marker = "FRAME\n";

    EncoderSetup setup_;
    YuvConverter converter_;
    /// One frame as it is written: the line "FRAME", and then the Y, Cb and Cr planes.
    std::vector<std::uint8_t> bytes_;
    Planes planes_;
};

class RgbaEncoder final : public Encoder {
public:
    explicit RgbaEncoder(PacketCallback deliver) : deliver_(std::move(deliver)) {}
    void write(const Frame& frame) override {
        deliver_({frame.position, true, as_text(frame.image().pixels())});
    }

private:
    PacketCallback deliver_;
};

} // namespace

std::unique_ptr<Encoder> make_y4m_encoder(EncoderSetup setup) {
    return std::make_unique<Y4mEncoder>(std::move(setup));
}

std::unique_ptr<Encoder> make_rgba_encoder(EncoderSetup setup) {
    return std::make_unique<RgbaEncoder>(std::move(setup.deliver));
}

} // namespace seedreel
