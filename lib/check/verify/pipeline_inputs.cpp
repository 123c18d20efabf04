#include "check/verify/pipeline_inputs.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace seedreel {
namespace {

/// Returns whether a file in a folder of sources is a video, and not a sound, a manifest or a note beside
/// them.
bool is_video_name(const Path& path) {
    constexpr std::array extensions{"mp4", "m4v", "mov", "mkv", "webm", "ts",  "m2ts", "mts",  "y4m",
                                    "gif", "avi", "mxf", "mpg", "mpeg", "flv", "ogv",  "wmv",  "3gp",
                                    "nut", "ivf", "vob", "m2v", "asf",  "dv",  "h264", "h265", "hevc"};
    return std::ranges::count(extensions, extension_of(path)) > 0 &&
           !path.filename().native().starts_with('.');
}

} // namespace

Path PipelineInputs::file_for(const Path& output) const {
    if (!is_folder_) {
        return path_;
    }
    const Path output_path = output.has_filename() ? output : output.parent_path();
    for (const Path& name : {output_path.stem(), resolved(output_path).parent_path().filename()}) {
        Words found;
        std::error_code error;
        for (const auto& entry : std::filesystem::directory_iterator(path_, error)) {
            if (entry.path().stem() == name && entry.is_regular_file(error) &&
                (is_video_name(entry.path()) || entry.path().filename() == output_path.filename())) {
                found.push_back(entry.path());
            }
        }
        std::ranges::sort(found);
        if (std::ranges::count(found, (path_ / output_path.filename()).string()) > 0) {
            return path_ / output_path.filename();
        }
        if (found.size() > 1) {
            throw InputError(output.string(),
                             fmt::format("its source could be {}; keep one of them there", one_of(found)));
        }
        if (!found.empty()) {
            return found.front();
        }
    }
    throw InputError(output.string(),
                     fmt::format("the folder {} has no source named {}", in_quotes(path_.string()),
                                 in_quotes(output_path.stem().string())));
}

const Verdict& PipelineInputs::verdict_for(const Path& output) {
    if (const Path file = file_for(output); std::exchange(read_, file) != file) {
        VerifyOptions options;
        options.reading.threads = threads_;
        options.keeps_thumbnails = true;
        verdict_ = verify_video({{file}}, options);
        if (!verdict_.source) {
            throw InputError(file.string(), no_stamp_text);
        }
    }
    return verdict_;
}

std::vector<std::pair<Path, Fault>> PipelineInputs::without_results(std::span<const Path> outputs) const {
    std::set<Path> unused;
    std::error_code error;
    for (const auto& entry : is_folder_ ? std::filesystem::directory_iterator(path_, error)
                                        : std::filesystem::directory_iterator()) {
        if (entry.is_regular_file(error) && is_video_name(entry.path())) {
            unused.insert(entry.path());
        }
    }
    for (const Path& output : outputs) {
        unused.erase(file_for(output));
    }
    std::vector<std::pair<Path, Fault>> faults;
    faults.reserve(unused.size());
    for (const Path& source : unused) {
        faults.emplace_back(source,
                            Fault{FaultKind::missing,
                                  {},
                                  std::nullopt,
                                  fmt::format("none of the files to verify was made from the source {}",
                                              in_quotes(source.string()))});
    }
    return faults;
}

} // namespace seedreel
