#pragma once

#include "formats/encoder.hpp"

#include <map>

namespace seedreel {

/// Keeps wholly clear and wholly opaque frames exact in VP9. Its alpha is a second lossy stream, in which
/// such a frame would otherwise show traces of the frames before it. This class replaces the alpha packet of
/// each such frame with a lossless key frame, which is tiny because the plane is flat.
class FlatAlpha {
public:
    explicit FlatAlpha(const Encoding& encoding) : encoding_(encoding) {}

    /// Is given each frame before it is encoded. Returns true if the frame must be encoded as a key frame,
    /// which is so after a replaced packet: the decoder no longer has the frames that the encoder refers to.
    bool add_frame(ImageView image, std::int64_t shown_at);
    /// Replaces the packet's alpha if its frame was wholly clear or wholly opaque.
    void correct(Packet& packet);

private:
    Encoding encoding_;
    /// The alpha of each flat frame that the encoder still holds, by the frame's time.
    std::map<std::int64_t, std::uint8_t> pending_;
    /// The lossless packet for each of the two alpha values, encoded when it is first needed.
    std::map<std::uint8_t, std::string> packets_;
    bool last_was_flat_ = false;
};

} // namespace seedreel
