#pragma once

#include "core/image/frame.hpp"
#include "core/image/yuv.hpp"
#include "io/encoding.hpp"

#include <memory>

namespace seedreel {

/// Turns frames into the YCbCr planes that an encoding stores: turned, squeezed, and in its colours.
///
/// Plain BT.709 goes through seedreel's own integer code, which gives the same bytes everywhere and redoes
/// only what changed. All else goes through zimg.
class YuvConverter {
public:
    explicit YuvConverter(const Encoding& encoding);
    YuvConverter(const YuvConverter&) = delete;
    YuvConverter& operator=(const YuvConverter&) = delete;
    ~YuvConverter();

    /// Converts a frame into `planes`. They must still hold the result of the previous call, since unchanged
    /// areas may be skipped.
    void convert(const Frame& frame, const Planes& planes);

private:
    class Zimg;

    Encoding encoding_;
    FrameId converted_;
    std::unique_ptr<Zimg> zimg_;
};

/// Returns the size of one stored plane (Y, Cb, Cr or alpha), as bytes in a row and the number of rows.
Size plane_bytes(const Encoding& encoding, std::size_t plane);

} // namespace seedreel
