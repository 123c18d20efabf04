#include "pipeline/resume.hpp"

#include "core/parallel.hpp"
#include "output/png_reader.hpp"
#include "pipeline/parts.hpp"

#include <fmt/core.h>

namespace seedreel {
namespace {

namespace fs = std::filesystem;

void refuse_if_different(const Path& path, const std::string& difference) {
    if (!difference.empty()) {
        throw InputError(path.string(),
                         fmt::format("cannot resume, since this is left from another recipe: {}; run without "
                                     "--resume to replace it, or choose another output",
                                     difference));
    }
}

/// Nothing if the file is missing or damaged.
template <class Read> auto if_whole(const Path& path, Read read) -> std::optional<decltype(read())> {
    try {
        std::error_code error;
        return fs::is_regular_file(path, error) ? std::optional(read()) : std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

bool keeps_frame(const Path& path, Value recipe, bool loops) {
    const auto png = if_whole(path, [&] { return read_png(path).notes; });
    if (!png) {
        return false;
    }
    refuse_if_different(path, png->recipe.empty() ? "it holds no recipe" : "");
    Value stored = parse_record(png->recipe, path.string());
    if (!loops) {
        // Then the length changes no frame, so a run can be made longer or shorter.
        stored.erase("duration");
        recipe.erase("duration");
    }
    refuse_if_different(path, first_difference(stored, recipe));
    return true;
}

Kept kept_frames(const Plan& plan, const Output& output, const Scene& scene, int threads) {
    Kept kept{false, std::vector<std::uint8_t>(static_cast<std::size_t>(plan.stretch.end))};
    parallel_for(static_cast<std::size_t>(plan.stretch.count()), threads, [&](std::size_t item) {
        const std::int64_t position = plan.stretch.first + static_cast<std::int64_t>(item);
        const bool whole = keeps_frame(plan.path(output, scene.settings.seed, position),
                                       scene.recipe(plan.selection.offset(position)), scene.settings.loop);
        kept.units[static_cast<std::size_t>(position)] = whole ? 1 : 0;
    });
    return kept;
}

Kept kept_video(const Plan& plan, const Output& output, const Scene& scene) {
    const Path video = plan.path(output, scene.settings.seed);
    const VideoRecord record = VideoRecord::of(plan, output, scene);
    Kept kept;
    const auto notes =
        plan.owns_outputs ? if_whole(video, [&] { return read_video_notes(video); }) : std::nullopt;
    if (notes) {
        const std::string difference = notes->recipe.empty()
                                           ? "it holds no recipe"
                                           : first_difference(*notes, record.notes(), video.string());
        kept.whole = difference.empty() && count_video_packets(video) == record.frame_count;
        // Beside a folder of parts, another video is the older one that they were about to replace.
        if (std::error_code error; !fs::exists(parts_folder(video), error)) {
            refuse_if_different(video, difference);
        }
    }
    kept.units.resize(static_cast<std::size_t>(record.segment_count()));
    for (const auto& entry : find_segments(video)) {
        const std::int64_t index = entry.first;
        if (index < record.segment_count() && !plan.stretch.holds(plan.segment(index).first)) {
            continue;
        }
        if (const auto segment = if_whole(entry.second, [&] { return Segment::read(entry.second, index); })) {
            refuse_if_different(entry.second, first_difference(segment->record.notes(), record.notes(),
                                                               entry.second.string()));
            kept.units[static_cast<std::size_t>(index)] = 1;
        }
    }
    return kept;
}

} // namespace

Kept find_kept(const Plan& plan, const Output& output, const Scene& scene, int threads) {
    if (output.type == Output::Type::png) {
        return kept_frames(plan, output, scene, threads);
    }
    // A GIF holds no recipe, so nothing shows that it is this one's.
    return output.type == Output::Type::video ? kept_video(plan, output, scene) : Kept{};
}

void report_later_frames(const Plan& plan, const Output& output, std::int64_t seed, Diagnostics& warnings) {
    const Path pattern = output.name.pattern(seed);
    const std::string name = pattern.filename();
    const std::size_t digits_at = name.find("{frame}");
    if (digits_at == std::string::npos) {
        return;
    }
    const std::string ending = name.substr(digits_at + std::string_view("{frame}").size());
    const std::int64_t frames = plan.request.scene.settings.frame_count();
    std::vector<std::int64_t> later;
    std::error_code error;
    for (fs::directory_iterator entry(folder_of(pattern), error), end; !error && entry != end;
         entry.increment(error)) {
        const std::string found = entry->path().filename();
        if (found.starts_with(name.substr(0, digits_at)) && found.ends_with(ending)) {
            const std::string digits = found.substr(digits_at, found.size() - ending.size() - digits_at);
            if (is_digits(digits) && digits.size() < 19 && std::stoll(digits) >= frames &&
                std::stoll(digits) != plan.selection.frame(0)) {
                later.push_back(std::stoll(digits));
            }
        }
    }
    if (!later.empty()) {
        const auto [first, last] = std::ranges::minmax(later);
        warnings.push_back(
            {pattern.string(),
             fmt::format("{} left by an earlier, longer run, numbered {} to {}; this scene ends at frame {}",
                         counted(later.size(), "frame"), first, last, frames - 1)});
    }
}

} // namespace seedreel
