#pragma once

#include "core/fraction.hpp"
#include "output/sink.hpp"

#include <string>
#include <string_view>

namespace seedreel {

/// Frames on standard output: YUV4MPEG2, or bare RGBA if `raw`.
class StreamSink final : public Sink {
public:
    StreamSink(Size size, const Fraction& rate, bool raw);

    [[nodiscard]] bool takes_patches() const override { return !raw_; }
    void write(const Frame& frame) override;

private:
    bool raw_;
    std::string header_;
    Size size_;
    std::vector<std::uint8_t> yuv_;
    Serial serial_ = 0;
};

/// Writes to standard output, and notices a signal even while a pipe's reader is asleep.
void write_standard_output(std::string_view bytes);

} // namespace seedreel
