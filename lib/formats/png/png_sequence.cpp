#include "formats/png/png_sequence.hpp"

#include "formats/png/png_writer.hpp"

#include <utility>

namespace seedreel {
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
