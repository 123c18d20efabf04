#include "check/compare/folder_comparison.hpp"

#include "check/compare/comparison.hpp"
#include "core/system/file_guards.hpp"
#include "core/system/interrupt.hpp"
#include "core/system/parallel.hpp"
#include "core/system/pending_file.hpp"
#include "io/decode/video_reader.hpp"

#include <fmt/format.h>
#include <map>
#include <set>

namespace seedreel {
namespace {

/// Adds the relative paths of all pictures in and below `folder` to `names`, and warns about other files.
/// Hidden files and folders are skipped.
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

std::optional<Picture> read_side(const Path& path, Outcome::Status if_absent, Outcome& outcome) {
    try {
        if (std::error_code error; std::filesystem::exists(path, error)) {
            return read_image(path);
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

CaseResults compare_folders(const Path& expected, const Path& actual, const Tolerance& tolerance,
                            const ReportPictures& pictures, int threads, Diagnostics& warnings) {
    std::set<Path> names;
    // The expected folder does not exist before the first update.
    if (std::error_code error; std::filesystem::exists(expected, error)) {
        list_pictures(expected, names, warnings);
    }
    list_pictures(actual, names, warnings);
    if (names.empty()) {
        throw InputError(expected.string(), "neither folder holds a picture");
    }
    CaseResults result;
    for (const Path& name : names) {
        result.push_back({name, std::vector<Outcome>(1)});
    }
    parallel_for(names.size(), threads, [&](std::size_t index) {
        throw_if_interrupted();
        const std::string& name = result[index].name;
        Outcome& outcome = result[index].outcomes.front();
        const auto golden = read_side(expected / name, Outcome::Status::unexpected, outcome);
        const auto actual_picture = read_side(actual / name, Outcome::Status::missing, outcome);
        outcome.has_actual = actual_picture.has_value();
        outcome.golden = (outcome.status == Outcome::Status::unexpected ? actual : expected) / name;
        if (golden && actual_picture &&
            !outcome.comparison.emplace(Comparison::measured(*golden, *actual_picture, tolerance)).passes()) {
            outcome.status = Outcome::Status::different;
            outcome.message = outcome.comparison->text();
        }
        if (outcome.failed() && actual_picture) {
            outcome.pictures = illustrate(pictures, index, std::nullopt, *actual_picture,
                                          golden ? &*golden : nullptr, tolerance);
        }
    });
    return result;
}

void update_expected(const Path& expected, const Path& actual, CaseResults& result, Diagnostics& warnings) {
    Inputs sources;
    for (const CaseResult& each : result) {
        sources.add(actual / each.name);
    }
    const auto is_due = [](const CaseResult& each) {
        return each.failed() && each.outcomes.front().has_actual;
    };
    // Goldens that are links to one file can be updated only if that file is to get the same bytes for each.
    std::map<Path, const CaseResult*> first_users;
    for (const CaseResult& each : result) {
        if (is_due(each)) {
            sources.require_apart(expected / each.name);
        }
        const CaseResult& first =
            *first_users.try_emplace(resolved(expected / each.name), &each).first->second;
        if (&first != &each && (is_due(first) || is_due(each)) &&
            !(is_due(first) && is_due(each) &&
              file_hash(actual / first.name) == file_hash(actual / each.name))) {
            throw InputError((expected / each.name).string(), linked_goldens_message(expected / first.name));
        }
    }
    for (CaseResult& each : result) {
        Outcome& outcome = each.outcomes.front();
        if (is_due(each)) {
            outcome.golden = expected / each.name;
            copy_whole_file(actual / each.name, outcome.golden);
            outcome.message =
                outcome.status == Outcome::Status::unexpected ? "the picture is new" : outcome.message;
            outcome.status = Outcome::Status::updated;
        } else if (outcome.status == Outcome::Status::missing) {
            warnings.push_back(
                {outcome.golden.string(),
                 "this file has no partner, so it will still fail; remove it if it is no longer wanted"});
            outcome.status = Outcome::Status::left;
        }
    }
}

Similarity overall_similarity(const CaseResults& result) {
    Similarity sum;
    for (const CaseResult& each : result) {
        sum += each.outcomes.front().comparison.value_or(Comparison{}).measures.similarity;
    }
    return sum;
}

} // namespace seedreel
