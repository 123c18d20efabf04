#pragma once

#include "core/system/file.hpp"

namespace seedreel {

/// Whether an MP4, QuickTime, Matroska or RIFF file ends before its headers say that it does. libav reads
/// such a file as far as it goes, and does not tell.
bool is_cut_short(const Path& path);

/// Whether an AIFF file was written to a pipe, so that the length in its header means nothing.
bool is_streamed_aiff(const Path& path);

} // namespace seedreel
