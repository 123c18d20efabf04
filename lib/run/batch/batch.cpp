#include "run/batch/batch.hpp"

#include "core/system/interrupt.hpp"
#include "run/batch/contact_sheet.hpp"
#include "run/batch/names.hpp"
#include "scene/effects.hpp"

#include <fmt/format.h>

#include <set>

namespace seedreel {
namespace {

/// Expands the placeholders in the names of the contact sheet, the strip, the manifest and the depfile. A run
/// has at most one of each, so this throws an InputError if a name would stand for several files.
void name_summaries(RunOptions& options, const Plan& first) {
    const NumberList all_seeds = first.all_seeds();
    const Shard shard = options.shard.value_or(Shard{});
    const std::string manifest = options.manifest;
    if (manifest == "-") {
        throw InputError("--manifest", "name a file; --json prints a run's result");
    }
    if (!manifest.empty() && shard.count > 1 && manifest.find("{shard}") == std::string::npos) {
        throw InputError(
            "--manifest",
            "each shard lists its own outputs, so they would collide on this name; put {shard} in it");
    }
    for (Path* path : {&options.sheet, &options.strip, &options.manifest, &options.depfile}) {
        const NameTemplate name(replaced(path->string(), "{shard}", std::to_string(shard.number)),
                                first.variant.scene.name, false);
        if (name.has_frame() || (name.has_seed() && (all_seeds.size() > 1 || first.variant.siblings > 1))) {
            throw InputError(path->string(),
                             fmt::format("this one file is for the whole run, so its name cannot hold {}",
                                         name.has_frame() ? "{frame}" : "{seed}"));
        }
        *path = name.path(all_seeds[0], 0);
    }
}

void check_summaries(const Batch& batch) {
    const RunOptions& options = batch.options;
    if (!options.strip.empty()) {
        if (extension_of(options.strip) != "png" || options.shard || batch.jobs.size() > 1) {
            throw InputError("--strip", extension_of(options.strip) != "png"
                                            ? "a strip's name must end in .png"
                                            : "a strip shows the frames of one seed; make it without "
                                              "--seeds, --table, --vary and --shard");
        }
        located("--strip", [&] {
            return strip_layout(batch.plans.front().selection.count(), batch.scene().settings.size);
        });
    }
    if (!options.sheet.empty()) {
        if (extension_of(options.sheet) != "png" || options.shard) {
            throw InputError("--sheet",
                             options.shard
                                 ? "a shard has only some of the seeds; make the sheet in a run of its own"
                                 : "a contact sheet's name must end in .png");
        }
        located("--sheet", [&] { return sheet_layout(std::ssize(batch.jobs), batch.scene().settings.size); });
    }
}

/// Collects the errors or warnings of all variants. A message that several variants give is reported once,
/// for the first of them, unless `names_each` is set. A message that every variant gives is about the scene
/// or the flags, so it names no variant, unless there is only one.
class Messages {
public:
    Messages(std::size_t variants, bool names_each) : variants_(variants), names_each_(names_each) {}

    void add(const Diagnostics& found, const Variant& variant) {
        constexpr std::size_t most = 200;
        for (const Diagnostic& diagnostic : found) {
            std::set<const Variant*>& givers = givers_[{diagnostic.where, diagnostic.message}];
            if (names_each_ || (givers.empty() && firsts_.size() < most)) {
                firsts_.emplace_back(diagnostic, variant.where);
            }
            givers.insert(&variant);
        }
    }

    [[nodiscard]] Diagnostics all() const {
        Diagnostics all;
        std::set<std::pair<std::string, std::string>> listed;
        for (const auto& [diagnostic, variant] : firsts_) {
            const auto& [where, message, key] = diagnostic;
            const bool is_common = variants_ > 1 && givers_.at({where, message}).size() == variants_;
            if (is_common || variant.empty() || (!where.empty() && variant.starts_with(where))) {
                if (listed.emplace(where, message).second) {
                    all.push_back(diagnostic);
                }
            } else {
                all.push_back(
                    {variant, where.empty() ? message : fmt::format("{}: {}", where, message), key});
            }
        }
        return all;
    }

private:
    std::size_t variants_;
    bool names_each_;
    /// Each distinct message, with the location (such as a table row) of the first variant that gave it.
    std::vector<std::pair<Diagnostic, std::string>> firsts_;
    std::map<std::pair<std::string, std::string>, std::set<const Variant*>> givers_;
};

/// Warns of each flag that has no effect, because every row or value of --vary sets the same key.
void warn_of_overridden_flags(const RunOptions& options, const std::vector<Variant>& variants,
                              Diagnostics& warnings) {
    for (const Override& flag : options.overrides) {
        if (std::ranges::all_of(variants, [&flag](const Variant& variant) {
                return std::ranges::count(variant.overrides, flag.key, &Override::key) > 0;
            })) {
            warnings.push_back(
                {flag.value.where(),
                 fmt::format("this is ignored, since the table or --vary sets {} for every job", flag.key)});
        }
    }
}

LoadedVariant load_variant(const Variant& variant, const RunOptions& options, const Source& source,
                           AssetStore& assets, Diagnostics& warnings) {
    if (options.seeds && std::ranges::count(variant.overrides, "seed", &Override::key) > 0) {
        throw InputError("--seeds and a column or --vary both choose seeds; give one of them");
    }
    std::vector<Override> overrides = options.overrides;
    overrides.insert(overrides.end(), variant.overrides.begin(), variant.overrides.end());
    LoadedVariant loaded{variant, source.load(overrides, options.kinds, warnings, assets), 0, 1,
                         std::nullopt};
    loaded.chosen_frames = options.frames.of(loaded.scene);
    return loaded;
}

} // namespace

void require_an_output(const RunOptions& options) {
    if (options.outputs.empty() && options.sheet.empty() && options.strip.empty()) {
        throw InputError("say where to write, such as -o video.mp4, -o frames/ or -o still.png --at 5s");
    }
}

Batch::Batch(RunOptions run_options, const Source& source, AssetStore assets, std::vector<Variant> variants,
             Diagnostics& warnings)
    : options(std::move(run_options)) {
    if (const auto seeds = options.seeds ? std::min(options.seeds->size(), max_seeds + 1) : 1;
        variants.size() > 1 && seeds * std::ssize(variants) > max_seeds) {
        throw InputError("--seeds", fmt::format("seeds x rows are past the limit of {} in a run", max_seeds));
    }
    require_an_output(options);
    warn_of_overridden_flags(options, variants, warnings);
    Messages errors(variants.size(), options.keep_going);
    Messages cautions(variants.size(), false);
    std::ranges::for_each(variants, [&](const Variant& variant) { errors.add(variant.errors, variant); });
    const auto throw_unless_going_on = [&](bool has_work) {
        if (!(options.keep_going && has_work) && !errors.all().empty()) {
            throw InputError(errors.all());
        }
    };
    throw_unless_going_on(true);
    for (std::size_t index = 0; index < variants.size(); ++index) {
        throw_if_interrupted();
        Variant& variant = variants[index];
        if (!variant.errors.empty()) {
            continue;
        }
        if (!variant.placeholders.empty()) {
            variant.placeholders.try_emplace("row", std::to_string(index + 1));
        }
        Diagnostics variant_errors;
        Diagnostics variant_warnings;
        attempt(variant_errors, {}, [&] {
            LoadedVariant loaded = load_variant(variant, options, source, assets, variant_warnings);
            loaded.index = index;
            loaded.siblings = variants.size();
            plans.emplace_back(options, std::move(loaded), variant_warnings);
        });
        errors.add(variant_errors, variant);
        cautions.add(variant_warnings, variant);
    }
    throw_unless_going_on(!plans.empty());
    name_summaries(options, plans.front());
    plans = with_distinct_names(std::move(plans), [&](const Plan& plan, const InputError& error) {
        errors.add(error.diagnostics(), variants[plan.variant.index]);
        throw_unless_going_on(true);
    });
    throw_unless_going_on(!plans.empty());
    left_out = errors.all();
    std::ranges::copy(cautions.all(), std::back_inserter(warnings));
    std::map<std::string, std::size_t> first_with_images;
    for (Plan& plan : plans) {
        plan.image_scene =
            first_with_images.try_emplace(image_key(plan.variant.scene), plan.variant.index).first->second;
        for (const std::int64_t seed : plan.seeds) {
            jobs.push_back({&plan, seed});
        }
    }
    check_summaries(*this);
}

std::int64_t Batch::frame_count() const {
    std::int64_t sum = 0;
    for (const Plan& plan : plans) {
        sum += plan.frames_per_seed() * std::ssize(plan.seeds);
    }
    return sum;
}

} // namespace seedreel
