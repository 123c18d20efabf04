#pragma once

#include "image/image.hpp"

#include <array>
#include <vector>

namespace seedreel {

/// The mean of up to 64 pictures in linear light, weighed by their alpha. All have straight alpha and one
/// size.
class Exposure {
public:
    void add(ImageView picture);
    /// Also begins the next exposure.
    void finish(MutableImageView image);

private:
    std::vector<std::array<std::uint32_t, 4>> sums_;
    std::uint32_t count_ = 0;
};

} // namespace seedreel
