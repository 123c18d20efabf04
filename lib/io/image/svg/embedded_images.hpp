#pragma once

#include "core/base/math.hpp"

#include <map>
#include <string>
#include <string_view>

namespace seedreel::svg {

struct EmbeddedImage {
    /// A data: URL of a PNG or a JPEG that is upright and in sRGB, with the right media type.
    std::string url;
    Vec2 size;
};

/// Checks and converts the images in one SVG file, each only once.
class EmbeddedImages {
public:
    /// Returns the image in a data: URL, converted for librsvg. The format is judged by the bytes, whatever
    /// the URL says. `link` must outlive this object. Throws an InputError if `link` is not a data: URL, or
    /// if the image is damaged.
    const EmbeddedImage& read(std::string_view link);

private:
    std::map<std::string_view, EmbeddedImage> images_;
};

} // namespace seedreel::svg
