#include "formats/raw/raw_encoders.hpp"

#include "image/yuv.hpp"
#include "system/file.hpp"
#include "system/stopwatch.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

class Y4mEncoder final : public Encoder {
public:
    explicit Y4mEncoder(EncoderSetup setup)
        : setup_(std::move(setup)), bytes_(marker.size() + yuv420_bytes(setup_.encoding.size)) {
        std::ranges::copy(marker, bytes_.begin());
    }

    void write(const Frame& frame) override {
        {
            const Stopwatch stopwatch(Phase::convert);
            const Planes planes = packed_planes(&bytes_[marker.size()], setup_.encoding.size);
            for (const Rect area : frame.changed_since(std::exchange(converted_, frame.id))) {
                to_yuv420(frame.image(), area, planes);
            }
        }
        setup_.deliver({frame.position, true, as_text(std::span(bytes_))});
    }

    [[nodiscard]] StreamHeader header() const override {
        const Encoding& own = setup_.encoding;
        return {0, 0,
                fmt::format("YUV4MPEG2 W{} H{} F{}:{} Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n", own.size.width,
                            own.size.height, own.rate.numerator(), own.rate.denominator())};
    }

private:
    static constexpr std::string_view marker = "FRAME\n";

    EncoderSetup setup_;
    /// The marker, and then the planes of the frame `converted_`.
    std::vector<std::uint8_t> bytes_;
    FrameId converted_;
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
