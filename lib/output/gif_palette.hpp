#pragma once

#include "output/sink.hpp"

#include <memory>

struct AVFrame;

namespace seedreel {

/// One palette for a whole GIF, through libavfilter. It is first a sink for sample frames; once that is
/// finished, it maps any frame to the colours that it fitted.
class GifPalette final : public Sink {
public:
    explicit GifPalette(Size size);
    ~GifPalette() override;

    void write(const Frame& frame) override;
    void finish() override;

    /// The result lasts until the next call.
    AVFrame* map(const Image& image);

private:
    class Graph;

    Size size_;
    std::unique_ptr<Graph> graph_;
};

} // namespace seedreel
