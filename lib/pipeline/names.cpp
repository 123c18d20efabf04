// Checks on the names that a run would write.

#include "core/hash.hpp"
#include "pipeline/plan.hpp"

#include <fmt/core.h>

#include <unordered_set>

namespace seedreel {
namespace {

[[noreturn]] void refuse_input(const Path& path) {
    throw InputError(path.string(),
                     "this output is also an input, which it would replace; choose another name");
}

class Names {
public:
    explicit Names(const Path& input) : input_(input.empty() ? input : resolved(input)) {}

    void claim(const Path& path) {
        // Resolving asks the file system, so it is done once for each run of names in one folder.
        if (const Path folder = folder_of(path); folder != folder_) {
            folder_ = folder;
            real_folder_ =
                ++folders_ < most_resolved ? resolved(folder) : (start_ / folder).lexically_normal();
        }
        const Path real = real_folder_ / path.filename();
        if (real == input_) {
            refuse_input(path);
        }
        if (!taken_.insert(hash_text(real.native())).second) {
            throw InputError(path.string(), "two outputs would collide on this name; give each its own, with "
                                            "text between {seed} and {frame}");
        }
    }

private:
    static constexpr int most_resolved = 2000;

    Path input_;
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
    const std::array inputs{plan.request.input};
    Names names(plan.request.input);
    for (const Path& path : {plan.request.sheet, plan.request.manifest}) {
        if (!path.empty()) {
            require_safe_output(path, inputs);
            names.claim(path);
        }
    }
    for (const Output& output : plan.outputs) {
        if (output.type == Output::Type::stream) {
            continue;
        }
        require_safe_output(plan.path(output, all_seeds[0]), inputs);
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
                names.claim(plan.path(output, all_seeds[i], position));
            }
        }
    }
}

} // namespace seedreel
