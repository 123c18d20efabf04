#pragma once

// The sinks behind each type of output. They refer to the plan and the scene, which must outlive them.

#include "output/gif_palette.hpp"
#include "output/png_encoder.hpp"
#include "pipeline/plan.hpp"
#include "pipeline/studio.hpp"

namespace seedreel {

PngEncoder png_encoder(const Scene& scene);
PngNotes png_notes(const Scene& scene, const Fraction& offset, const Frame& frame);

std::unique_ptr<Sink> png_sink(const Plan& plan, const Output& output, const Scene& scene);
/// It must get whole segments.
std::unique_ptr<Sink> segment_sink(const Plan& plan, const Output& output, const Scene& scene);
std::unique_ptr<Sink> gif_sink(const Path& path, const VideoSettings& settings,
                               std::unique_ptr<GifPalette> palette);

/// Fits a palette to a few frames spread over the selection.
std::unique_ptr<GifPalette> fit_palette(Studio& studio, const Scene& scene, const Selection& selection);

} // namespace seedreel
