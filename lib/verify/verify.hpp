#pragma once

#include "report/plot.hpp"
#include "stamp/code.hpp"
#include "system/file.hpp"
#include "verify/faults.hpp"

#include <map>

namespace seedreel {

struct Verdict {
    /// Nothing if a damaged file showed no stamp.
    std::optional<StampSource> source;
    /// The file's, and how many of those were read.
    std::int64_t frames = 0;
    std::int64_t frames_read = 0;
    Size size;
    /// The first of each kind, and the count of all.
    std::vector<Fault> faults;
    std::int64_t fault_count = 0;
    /// The largest of each, in seconds, where it could be measured.
    std::optional<double> drift;
    std::optional<double> sound_offset;
    /// For each test that could not be made, why not.
    std::map<std::string, std::string> skipped;

    Plot lateness{"Milliseconds late"};
    /// By position: the first frame, and the first few at which something went wrong.
    std::map<std::int64_t, Image> pictures;
};

/// Holds a video or a folder of frames against what its stamps say. Throws an InputError if it is whole and
/// has none.
Verdict verify_footage(const Path& path, const Intent& intent, int threads, bool keeps_pictures);

} // namespace seedreel
