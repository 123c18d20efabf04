#pragma once

#include "run/batch/batch.hpp"

namespace seedreel {

struct SheetLayout {
    Size picture;
    /// The size of one grid cell, which holds a thumbnail with its label and margin.
    Size cell;
    int columns = 0;
    Size whole;
};

/// Lays out a contact sheet with one thumbnail for each of `seeds` jobs. Throws an InputError if they do not
/// fit in one image.
SheetLayout sheet_layout(std::int64_t seeds, Size frame);
/// Lays out a strip with one thumbnail for each frame. Throws an InputError if they do not fit in one image.
SheetLayout strip_layout(std::int64_t frames, Size frame);

/// Writes the contact sheet, which has one thumbnail for each job, labelled with its seed or its variant. A
/// thumbnail shows the middle frame of the selection. If that frame is nearly empty, as when a round of pipes
/// begins, it shows the last full frame before it.
void write_sheet(const Batch& batch, WorkerPool& pool);

/// Writes a contact sheet with one thumbnail for each scene, labelled with its name. It forks, so call it
/// before any thread starts.
void write_sheet_of_scenes(const Path& path, const std::vector<Scene>& scenes, Resources resources);

/// Writes the `--strip` image: rows of thumbnails, one for each selected frame, labelled with its number.
void write_strip(const Batch& batch, WorkerPool& pool);

} // namespace seedreel
