#pragma once

// Reads from a container's headers what libav does not report.

#include "core/image/image.hpp"
#include "core/system/file.hpp"

namespace seedreel {

/// Whether an MP4, QuickTime, Matroska or RIFF file ends before its headers say that it does. libav reads
/// such a file as far as it goes, and reports no error.
bool is_cut_short(const Path& path);

/// Whether an AIFF file was written to a pipe, so that the length in its header means nothing.
bool is_streamed_aiff(const Path& path);

/// Returns how many pixels a Matroska file asks a player to hide at each side of its first video track, which
/// FFmpeg 5.1 does not report. All four numbers are 0 for a file of any other format.
Rect matroska_crop(const Path& path);

} // namespace seedreel
