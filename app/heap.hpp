#pragma once

namespace seedreel::app {

/// Tunes the C library's heap for canvases and frames. Call it before drawing, and before any thread starts.
void prepare_heap();

} // namespace seedreel::app
