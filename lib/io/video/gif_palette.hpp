#pragma once

#include "core/image/image.hpp"

#include <memory>

struct AVFrame;

namespace seedreel {

/// Fits one palette to a whole GIF and maps frames to it, through libavfilter.
class GifPalette {
public:
    explicit GifPalette(Size size);
    GifPalette(const GifPalette&) = delete;
    GifPalette& operator=(const GifPalette&) = delete;
    ~GifPalette();

    /// Adds a sample frame's colours to those that the palette is fitted to. All samples must be added before
    /// the first call of `map`, which fits the palette.
    void add_sample(ImageView image);
    /// Returns the image dithered to the palette's colours. The result is valid until the next call.
    AVFrame* map(ImageView image);

private:
    class Graph;
    void fit();

    Size size_;
    std::unique_ptr<Graph> graph_;
    bool is_fitted_ = false;
};

} // namespace seedreel
