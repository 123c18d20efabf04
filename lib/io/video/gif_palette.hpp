#pragma once

#include "core/image/image.hpp"

#include <memory>

struct AVFrame;

namespace seedreel {

/// One palette for a whole GIF, through libavfilter.
class GifPalette {
public:
    explicit GifPalette(Size size);
    GifPalette(const GifPalette&) = delete;
    GifPalette& operator=(const GifPalette&) = delete;
    ~GifPalette();

    /// Counts a picture's colours. All samples come before the first `map`, which fits the palette to them.
    void add_sample(ImageView image);
    /// The picture in the palette's colours. The result lasts until the next call.
    AVFrame* map(ImageView image);

private:
    class Graph;
    void fit();

    Size size_;
    std::unique_ptr<Graph> graph_;
    bool is_fitted_ = false;
};

} // namespace seedreel
