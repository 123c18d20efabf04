#pragma once

#include "check/report/plot.hpp"
#include "check/verify/faults.hpp"
#include "check/verify/picture/thumbnail.hpp"
#include "check/verify/playlist/rung.hpp"
#include "check/verify/sound/scan.hpp"
#include "core/system/file.hpp"
#include "post/stamp/code.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace seedreel {

/// The source frame number for each frame of a file, or nothing for a frame that does not have the source's
/// stamp. The numbers are stored as runs, so a file with no faults takes one run.
class FrameSources {
public:
    void add(std::optional<std::int64_t> number) {
        if (!runs_.empty() && runs_.back().at(runs_.back().length) == number) {
            ++runs_.back().length;
        } else {
            runs_.push_back({number, 1});
        }
    }

    template <class Use> void for_each(const Use& use) const {
        for (const Run& run : runs_) {
            for (std::int64_t i = 0; i < run.length; ++i) {
                use(run.at(i));
            }
        }
    }

private:
    struct Run {
        std::optional<std::int64_t> first;
        std::int64_t length;

        [[nodiscard]] std::optional<std::int64_t> at(std::int64_t index) const {
            return first ? std::optional(*first + index) : std::nullopt;
        }
    };

    std::vector<Run> runs_;
};

struct Verdict {
    /// The source video that the stamps describe. It is empty if the file showed no stamp.
    std::optional<StampSource> source;
    /// The number of frames in the file, and how many of them had the source's stamp.
    std::int64_t frames = 0;
    std::int64_t frames_read = 0;
    Size size;
    /// The faults that were found, up to a limit for each kind. `fault_count` also counts those past the
    /// limit.
    std::vector<Fault> faults;
    std::int64_t fault_count = 0;
    /// The largest timestamp drift and the largest sound offset, in seconds. Each is empty if it could not be
    /// measured.
    std::optional<double> drift;
    std::optional<double> sound_offset;
    /// Maps the name of each test that could not be run to the reason.
    std::map<std::string, std::string> skipped;

    Plot lateness{"Timestamp error, in ms late"};
    /// Snapshots of the first frame and of the first few frames at which something went wrong, keyed by
    /// position in the file.
    std::map<std::int64_t, Image> pictures;
    FrameSources frame_sources;
    /// The number of dropped frames, out of the `spanned_frames` source frames that the file covers. Drops,
    /// repeats and freezes are measured even if they are tolerated.
    std::int64_t dropped_frames = 0;
    std::int64_t spanned_frames = 0;
    std::int64_t repeated_frames = 0;
    /// The longest time for which one frame was shown, in seconds.
    std::optional<double> longest_freeze;
    int video_tracks = 1;

    // The members below are used when this file is a pipeline's input, to judge the files that were made from
    // it.

    bool is_hdr = false;
    bool is_interlaced = false;
    SoundScan sound;
    /// By how many seconds the sound outlasts the picture.
    double sound_overrun = 0;
    /// The names of the frames' primaries and transfer function.
    Words color_system;
    std::optional<ThumbnailStore> thumbnails;
};

/// One frame rate that a pipeline was meant to give: a number of frames a second, or a multiple of the
/// source's.
struct AllowedRate {
    Fraction value;
    bool is_multiple = false;
};

struct VerifyOptions {
    /// What the pipeline was meant to do. `verify_video` sets the rate itself, from `rates`.
    Intent intent;
    /// The options for the video reader. `verify_video` sets their `listener` itself.
    VideoReaderOptions reading;
    /// The verdict on what went into the pipeline, if that is known. Only new faults then count.
    const Verdict* input = nullptr;
    /// The rates that the video may have. It is judged at the nearest. If there are none, it is the source's.
    // NOLINTNEXTLINE(readability-redundant-member-init): may be left out of literals
    std::vector<AllowedRate> rates = {};
    bool keeps_pictures = false;
    /// Whether to store the frames' thumbnails, which are needed if this file is the input that others are
    /// judged against.
    bool keeps_thumbnails = false;
};

/// Checks a video or a folder of frames against what its stamps say. If it has no stamps, the verdict has no
/// `source`.
Verdict verify_video(const Rung& rung, const VerifyOptions& options);

/// The error message for a file that is undamaged but has no readable stamp.
inline constexpr const char* no_stamp_text =
    "no frame has a readable stamp; make the pipeline's input with `seedreel render --stamp`; if you did, a "
    "crop may have cut the stamp";

} // namespace seedreel
