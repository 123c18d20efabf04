#pragma once

#include "check/report/plot.hpp"
#include "check/verify/faults.hpp"
#include "check/verify/likeness.hpp"
#include "check/verify/sound_scan.hpp"
#include "core/system/file.hpp"
#include "post/stamp/code.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace seedreel {

/// The source's number for each frame of a file, or nothing where it could not be read. It is kept as runs,
/// so a faithful file of any length takes one.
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
    /// Nothing if the file showed no stamp.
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
    FrameSources frame_sources;
    /// These count even where they are tolerated. The freeze is in seconds.
    std::int64_t dropped_frames = 0;
    std::int64_t spanned_frames = 0;
    std::int64_t repeated_frames = 0;
    std::optional<double> longest_freeze;
    int video_tracks = 1;

    // The rest is what a file that was made from this one is held against.

    bool is_hdr = false;
    bool is_interlaced = false;
    SoundScan sound;
    /// By how many seconds the sound outlasts the picture.
    double sound_overrun = 0;
    /// By the source's numbers. A long video has them only for every few frames.
    std::map<std::int64_t, Fingerprint> fingerprints;
};

struct VerifyOptions {
    Intent intent;
    /// Its listener is set by `verify_video`.
    VideoReaderOptions reading;
    /// The verdict on what went into the pipeline, if that is known. Only new faults then count.
    const Verdict* input = nullptr;
    bool keeps_pictures = false;
    /// For a file that is itself such an input.
    bool keeps_fingerprints = false;
};

/// Holds a video or a folder of frames against what its stamps say. One that has none has no `source`.
Verdict verify_video(const VideoSource& place, const VerifyOptions& options);

/// What to say of a file that is whole and has no stamp.
inline constexpr const char* no_stamp_text =
    "no frame has a stamp that can be read; make the pipeline's input with `seedreel render --stamp`, or if "
    "it was, a crop may have cut the stamp";

/// What went into a pipeline: one file for all its outputs, or a folder with one for each.
class PipelineInputs {
public:
    /// With `is_folder`, an output's input is the file in it that has the same name but for its extension.
    /// For a playlist, that may also be the name of the playlist's folder.
    PipelineInputs(Path path, bool is_folder, int threads)
        : path_(std::move(path)), is_folder_(is_folder), threads_(threads) {}

    /// Throws an InputError if there is none, or several.
    [[nodiscard]] Path file_for(const Path& output) const;
    /// It holds until the next call. Throws an InputError if the input has no stamp.
    const Verdict& verdict_for(const Path& output);

private:
    Path path_;
    bool is_folder_;
    int threads_;
    /// The last that was read.
    Path read_;
    Verdict verdict_;
};

} // namespace seedreel
