#pragma once

#include "verify/verify.hpp"

namespace seedreel {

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
