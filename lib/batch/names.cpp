#include "batch/names.hpp"

#include "base/hash.hpp"

#include <fmt/format.h>

#include <unordered_set>

namespace seedreel {
namespace {

[[noreturn]] void refuse_input(const Path& path) {
    throw InputError(path.string(),
                     "this output is also an input, which it would replace; choose another name");
}

class Names {
public:
    explicit Names(std::span<const Path> inputs) {
        std::ranges::transform(inputs, std::back_inserter(inputs_), resolved);
    }

    void claim(const Path& path) {
        // Resolving asks the file system, so it is done once for each run of names in one folder.
        if (const Path folder = folder_of(path); folder != folder_) {
            folder_ = folder;
            real_folder_ =
                ++folders_ < most_resolved ? resolved(folder) : (start_ / folder).lexically_normal();
        }
        std::error_code error;
        const Path real =
            std::filesystem::is_symlink(path, error) ? resolved(path) : real_folder_ / path.filename();
        if (std::ranges::count(inputs_, real) > 0) {
            refuse_input(path);
        }
        if (!taken_.insert(hash_text(real.native())).second) {
            throw InputError(path.string(), "two outputs would collide on this name; give each its own, with "
                                            "text between {seed} and {frame}");
        }
    }

private:
    static constexpr int most_resolved = 2000;

    std::vector<Path> inputs_;
    Path start_ = resolved(".");
    Path folder_;
    Path real_folder_;
    int folders_ = 0;
    std::unordered_set<std::uint64_t> taken_;
};

} // namespace

void require_safe_output(const Path& output, std::span<const Path> inputs) {
    std::error_code error;
    if (std::filesystem::is_directory(output, error) || !output.has_filename()) {
        throw InputError(output.string(), "this is a folder; name a file");
    }
    for (const Path& input : inputs) {
        if (std::filesystem::equivalent(output, input, error)) {
            refuse_input(output);
        }
    }
}

void require_distinct_names(const Plan& plan, const NumberList& all_seeds) {
    constexpr std::int64_t most_names = 200'000;
    const std::vector<Path>& inputs = plan.request.scene.files;
    Names names(inputs);
    for (const Path& path : plan.request.summaries()) {
        require_safe_output(path, inputs);
        names.claim(path);
    }
    for (const Output& output : plan.outputs) {
        if (!output.type().is_file()) {
            continue;
        }
        require_safe_output(output.path(all_seeds[0]), inputs);
        // Past this many names, only the first frames are tried: a name whose numbers are apart cannot
        // repeat.
        const std::int64_t frames = output.name.has_frame() ? plan.selection.count() : 1;
        const std::int64_t tried = std::min(frames, most_names / all_seeds.size());
        if (tried < frames && all_seeds.size() > 1 && output.name.numbers_touch()) {
            throw InputError(output.argument,
                             "these names could collide; put text between {seed} and {frame}");
        }
        for (std::int64_t i = 0; i < all_seeds.size(); ++i) {
            for (std::int64_t position = 0; position < tried; ++position) {
                names.claim(output.path(all_seeds[i], position));
            }
        }
    }
}

void report_stray_frames(const Plan& plan, const Output& output, std::int64_t seed, Diagnostics& warnings) {
    constexpr std::string_view field = "{frame}";
    const std::string pattern = output.name.pattern(seed);
    const std::size_t field_at = pattern.find(field);
    if (field_at == std::string::npos) {
        return;
    }
    // The first number may be in the name of a folder.
    const std::size_t name_at = pattern.rfind('/', field_at) + 1;
    const auto name_in = [name_at](const std::string& path) {
        return path.substr(name_at, path.find('/', name_at) - name_at);
    };
    const std::string start = pattern.substr(name_at, field_at - name_at);
    const std::string ending = name_in(pattern).substr(start.size() + field.size());

    const std::int64_t frames = plan.request.scene.settings.frame_count();
    std::vector<std::int64_t> later;
    Words repadded;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder_of(pattern.substr(0, field_at) + 'x'), error), end;
         !error && entry != end; entry.increment(error)) {
        const std::string found = entry->path().filename();
        if (!found.starts_with(start) || !found.ends_with(ending)) {
            continue;
        }
        const std::string digits = found.substr(start.size(), found.size() - ending.size() - start.size());
        if (!is_digits(digits) || digits.size() > 18) {
            continue;
        }
        const std::int64_t number = std::stoll(digits);
        if (number >= frames && number != output.selection.frame(0)) {
            later.push_back(number);
        } else if (found != name_in(output.name.path(seed, number))) {
            repadded.push_back(found);
        }
    }
    if (!later.empty()) {
        const auto [first, last] = std::ranges::minmax(later);
        warnings.push_back(
            {pattern,
             fmt::format("{} left by an earlier, longer run, numbered {} to {}; this scene ends at frame {}",
                         counted(later.size(), "frame"), first, last, frames - 1)});
    }
    if (!repadded.empty()) {
        const auto [first, last] = std::ranges::minmax(repadded);
        warnings.push_back(
            {pattern,
             fmt::format("{} left by an earlier run with another count of digits, {} to {}; this run "
                         "writes names such as {}, so remove the old ones",
                         counted(repadded.size(), "frame"), in_quotes(first), in_quotes(last),
                         in_quotes(name_in(output.path(seed))))});
    }
}

} // namespace seedreel
