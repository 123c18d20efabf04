#include "run/batch/names.hpp"

#include "core/base/hash.hpp"
#include "core/system/file_guards.hpp"
#include "run/batch/parts.hpp"

#include <fmt/format.h>

#include <charconv>
#include <set>
#include <unordered_map>

namespace seedreel {
namespace {

class Names {
public:
    explicit Names(Inputs inputs) : inputs_(std::move(inputs)) {}

    [[nodiscard]] const Inputs& inputs() const { return inputs_; }

    void claim(const Path& path, const Variant& owner) {
        // A name may have 255 bytes, and a video's folder of segments adds ".parts" to the video's name.
        constexpr std::size_t longest_name = 249;
        if (!owner.where.empty() &&
            std::ranges::any_of(path, [](const Path& part) { return part.native().size() > longest_name; })) {
            throw InputError(owner.where, fmt::format("the name {} is past the limit of {} bytes",
                                                      in_quotes(path.string()), longest_name));
        }
        // Resolving a path asks the file system, so it is done once for consecutive names in one folder.
        if (const Path folder = folder_of(path); folder != folder_) {
            folder_ = folder;
            real_folder_ =
                ++folders_ < most_resolved ? resolved(folder) : (start_ / folder).lexically_normal();
        }
        std::error_code error;
        const Path real =
            std::filesystem::is_symlink(path, error) ? resolved(path) : real_folder_ / path.filename();
        if (inputs_.holds(real)) {
            inputs_.require_apart(path);
        }
        const auto [earlier, is_new] = taken_.emplace(hash_text(real.native()), &owner);
        if (!is_new && earlier->second != &owner) {
            throw InputError(owner.where,
                             fmt::format("the name {} would collide with that of {}; put {{row}}, or a "
                                         "column or key that differs, in the output's name",
                                         in_quotes(path.string()), printable(earlier->second->where)));
        }
        if (!is_new) {
            throw InputError(path.string(), "two outputs would collide on this name; give each its own, with "
                                            "text between {seed} and {frame}");
        }
        latest_.push_back(earlier->first);
    }

    /// Begins a group of claims that `release_group` can take back.
    void begin_group() { latest_.clear(); }

    /// Frees the names that were claimed since `begin_group`.
    void release_group() {
        for (const std::uint64_t name : latest_) {
            taken_.erase(name);
        }
    }

private:
    static constexpr int most_resolved = 2000;

    Inputs inputs_;
    Path start_ = resolved(".");
    Path folder_;
    Path real_folder_;
    int folders_ = 0;
    std::unordered_map<std::uint64_t, const Variant*> taken_;
    std::vector<std::uint64_t> latest_;
};

/// Throws an InputError if a numbered frame would overwrite an input. It is for outputs with too many frames
/// to check each name, so it checks only the frame numbers that appear in an input's path.
void require_apart_by_number(const Plan& plan, const Output& output, const Inputs& inputs) {
    constexpr std::string_view digits = "0123456789";
    const NumberList seeds = plan.all_seeds();
    for (const Path& input : inputs.paths()) {
        const std::string path = resolved(input);
        for (std::size_t at = 0, end = 0; (at = path.find_first_of(digits, end)) != std::string::npos;) {
            end = path.find_first_not_of(digits, at);
            std::int64_t frame = INT64_MAX;
            std::from_chars(path.data() + at, path.data() + path.size(), frame);
            const Selection& frames = output.selection;
            for (std::int64_t i = 0;
                 i < seeds.size() && frame >= frames.frame(0) && frame <= frames.frame(frames.count() - 1);
                 ++i) {
                inputs.require_apart(output.name.path(seeds[i], frame));
            }
        }
    }
}

void claim_names(const Plan& plan, const Output& output, Names& names) {
    constexpr std::int64_t most_names = 200'000;
    const NumberList seeds = plan.all_seeds();
    names.inputs().require_apart(output.path(seeds[0]));
    // Beyond `most_names` names, only the first frames are checked. That is enough, because names cannot
    // repeat if text separates their numbers.
    const std::int64_t frames = output.name.has_frame() ? plan.selection.count() : 1;
    const std::int64_t tried =
        std::min(frames, most_names / seeds.size() / static_cast<std::int64_t>(plan.variant.siblings));
    if (tried < frames && seeds.size() > 1 && output.name.numbers_touch()) {
        throw InputError(output.argument, "these names could collide; put text between {seed} and {frame}");
    }
    if (tried < frames) {
        require_apart_by_number(plan, output, Inputs(plan.variant.scene.files));
    }
    for (std::int64_t i = 0; i < seeds.size(); ++i) {
        if (output.type().storage == Storage::segments) {
            names.inputs().require_apart(parts_folder(output.path(seeds[i])), is_part_name);
        }
        for (std::int64_t position = 0; position < tried; ++position) {
            names.claim(output.path(seeds[i], position), plan.variant);
        }
    }
}

} // namespace

std::vector<Plan> with_distinct_names(std::vector<Plan> plans,
                                      const std::function<void(const Plan&, const InputError&)>& refuse) {
    const RunOptions& common = plans.front().options;
    Inputs inputs;
    inputs.add(common.table);
    for (const Plan& plan : plans) {
        for (const Path& file : plan.variant.scene.files) {
            inputs.add(file);
        }
    }
    Names names(inputs);
    for (const Path& path : common.summaries()) {
        inputs.require_apart(path);
        names.claim(path, plans.front().variant);
    }
    std::vector<Plan*> accepted;
    for (Plan& plan : plans) {
        names.begin_group();
        try {
            for (const Output& output : plan.outputs) {
                if (output.type().is_file()) {
                    claim_names(plan, output, names);
                }
            }
            accepted.push_back(&plan);
        } catch (const InputError& error) {
            names.release_group();
            refuse(plan, error);
        }
    }
    std::vector<Plan> kept;
    kept.reserve(accepted.size());
    for (Plan* plan : accepted) {
        kept.push_back(std::move(*plan));
    }
    return kept;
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

    const std::int64_t frames = plan.variant.scene.settings.frame_count();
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
