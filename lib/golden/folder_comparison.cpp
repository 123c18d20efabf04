#include "golden/folder_comparison.hpp"

#include "formats/decode/footage.hpp"
#include "system/interrupt.hpp"
#include "system/parallel.hpp"

#include <fmt/format.h>
#include <set>

namespace seedreel {
namespace {

/// Hidden files and folders do not count.
void list_pictures(const Path& folder, std::set<Path>& names, Diagnostics& warnings) {
    Words others;
    std::error_code error;
    std::error_code ignored;
    for (std::filesystem::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        throw_if_interrupted();
        const Path name = entry->path().lexically_relative(folder);
        if (name.filename().native().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (is_picture_name(name) && !entry->is_directory(ignored)) {
            names.insert(name);
        } else if (!entry->is_directory(ignored) || entry->is_symlink(ignored)) {
            others.push_back(name);
        }
    }
    if (error) {
        throw InputError(folder.string(), error.message());
    }
    if (!others.empty()) {
        warnings.push_back(
            {folder.string(),
             fmt::format("only pictures are compared, which leaves out {}, such as {}",
                         counted(others.size(), "file"), in_quotes(std::ranges::min(others)))});
    }
}

/// PNG and JPEG are read in full depth. The rest go through libav, to 8 bits.
Picture read_any_picture(const Path& path) {
    std::error_code error;
    if (std::filesystem::is_regular_file(path, error) &&
        (extension_of(path) == "png" || looks_like_picture(start_of_file(path, 64)))) {
        return read_picture(path);
    }
    const auto file = open_video_file(path, 1);
    const auto frame = file->next();
    if (!frame || !file->damage().empty()) {
        throw InputError(path.string(), "this picture is damaged or cut short");
    }
    return {frame->picture->to_image(max_side), {}, {}};
}

std::optional<Picture> read_side(const Path& path, Outcome::Status if_absent, Outcome& outcome) {
    try {
        if (std::error_code error; std::filesystem::exists(path, error)) {
            return read_any_picture(path);
        }
        outcome.status = if_absent;
        outcome.message = fmt::format("it is unmatched: there is no {}", printable(path.string()));
    } catch (const InputError& error) {
        outcome.status = Outcome::Status::damaged;
        outcome.message = fmt::format("{}: {}", printable(path.string()), error.what());
    }
    return std::nullopt;
}

} // namespace

SuiteResult compare_folders(const Path& expected, const Path& actual, Tolerance tolerance, const Path& report,
                            int threads, Diagnostics& warnings) {
    std::set<Path> names;
    list_pictures(expected, names, warnings);
    list_pictures(actual, names, warnings);
    if (names.empty()) {
        throw InputError(expected.string(), "neither folder holds a picture");
    }
    SuiteResult result;
    result.suite = actual;
    for (const Path& name : names) {
        result.cases.push_back({name, std::vector<Outcome>(1)});
    }
    parallel_for(names.size(), threads, [&](std::size_t index) {
        throw_if_interrupted();
        const std::string& name = result.cases[index].name;
        Outcome& outcome = result.cases[index].outcomes.front();
        const auto golden = read_side(expected / name, Outcome::Status::unexpected, outcome);
        const auto own = read_side(actual / name, Outcome::Status::missing, outcome);
        outcome.golden = (outcome.status == Outcome::Status::unexpected ? actual : expected) / name;
        if (golden && own &&
            !outcome.comparison.emplace(Comparison::measured(*golden, *own, tolerance)).passes()) {
            outcome.status = Outcome::Status::different;
            outcome.message = outcome.comparison->text();
        }
        if (outcome.failed() && own && !report.empty()) {
            outcome.pictures = fmt::format("case{}", index);
            write_report_pictures(report / outcome.pictures, *own, golden ? &*golden : nullptr, tolerance);
        }
    });
    return result;
}

Similarity overall_similarity(const SuiteResult& result) {
    Similarity sum;
    for (const CaseResult& each : result.cases) {
        sum += each.outcomes.front().comparison.value_or(Comparison{}).similarity;
    }
    return sum;
}

} // namespace seedreel
