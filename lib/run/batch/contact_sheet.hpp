#pragma once

#include "run/batch/batch.hpp"

namespace seedreel {

struct SheetLayout {
    Size picture;
    /// A picture with its label and margin.
    Size cell;
    int columns = 0;
    Size whole;
};

/// These throw an InputError if the pictures do not fit one image.
SheetLayout sheet_layout(std::int64_t seeds, Size frame);
SheetLayout strip_layout(std::int64_t frames, Size frame);

/// One small picture for each job, labelled with its seed or its variant, of the middle frame of the
/// selection. Where that is all but empty, as when a round of pipes begins, it is the last full picture
/// before it.
void write_sheet(const Batch& batch, WorkerPool& pool);

/// One small picture for each frame of the selection, in rows, labelled with its number.
void write_strip(const Batch& batch, WorkerPool& pool);

} // namespace seedreel
