#pragma once

#include "formats/encoder.hpp"

namespace seedreel {

/// Each packet is a whole JPEG file, and is shown at its frame's position.
std::unique_ptr<Encoder> make_jpeg_encoder(EncoderSetup setup);

/// One of those files, with `recipe` in place of `old`. Nothing if another program has rearranged it.
std::optional<std::string> jpeg_with_recipe(std::string file, const std::string& old,
                                            const std::string& recipe);

} // namespace seedreel
