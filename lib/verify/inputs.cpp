#include "verify/inputs.hpp"

#include <fmt/format.h>
#include <utility>

namespace seedreel {

Path PipelineInputs::file_for(const Path& output) const {
    if (!is_folder_) {
        return path_;
    }
    const Path own = output.has_filename() ? output : output.parent_path();
    for (const Path& name : {own.stem(), resolved(own).parent_path().filename()}) {
        Words found;
        std::error_code error;
        for (const auto& entry : std::filesystem::directory_iterator(path_, error)) {
            if (entry.path().stem() == name && entry.is_regular_file(error) &&
                extension_of(entry.path()) != "wav") {
                found.push_back(entry.path());
            }
        }
        std::ranges::sort(found);
        if (std::ranges::count(found, (path_ / own.filename()).string()) > 0) {
            return path_ / own.filename();
        }
        if (found.size() > 1) {
            throw InputError(output.string(),
                             fmt::format("its source could be {}; keep one of them there", one_of(found)));
        }
        if (!found.empty()) {
            return found.front();
        }
    }
    throw InputError(output.string(), fmt::format("the folder {} has no source named {}",
                                                  in_quotes(path_.string()), in_quotes(own.stem().string())));
}

const Verdict& PipelineInputs::verdict_for(const Path& output) {
    if (const Path file = file_for(output); std::exchange(read_, file) != file) {
        VerifyOptions options;
        options.reading.threads = threads_;
        options.keeps_thumbprints = true;
        verdict_ = verify_footage({file}, options);
        if (!verdict_.source) {
            throw InputError(file.string(), no_stamp_text);
        }
    }
    return verdict_;
}

} // namespace seedreel
