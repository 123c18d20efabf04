#pragma once

#include "check/verify/verify.hpp"

namespace seedreel {

/// The inputs of the pipeline under test: either one file for all its outputs, or a folder with one file for
/// each output.
class PipelineInputs {
public:
    /// If `is_folder` is set, an output's input is the file in that folder with the same name, apart from its
    /// extension. The name of the output's folder may match instead, as is usual for a playlist.
    PipelineInputs(Path path, bool is_folder, int threads)
        : path_(std::move(path)), is_folder_(is_folder), threads_(threads) {}

    /// Returns the input file that an output was made from. Throws an InputError if no file matches, or
    /// several do.
    [[nodiscard]] Path file_for(const Path& output) const;
    /// Verifies the input of `output`, and returns its verdict, which stays valid until the next call. Throws
    /// an InputError if the input has no stamp.
    const Verdict& verdict_for(const Path& output);
    /// Returns a `missing` fault for each video in the folder that none of `outputs` was made from, with its
    /// path.
    [[nodiscard]] std::vector<std::pair<Path, Fault>> without_results(std::span<const Path> outputs) const;

private:
    Path path_;
    bool is_folder_;
    int threads_;
    /// The path of the input that was verified last, whose result `verdict_` holds.
    Path read_;
    Verdict verdict_;
};

} // namespace seedreel
