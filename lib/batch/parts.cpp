#include "batch/parts.hpp"
#include "batch/soundtrack.hpp"
#include "scene/recipe.hpp"
#include "system/scratch.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_named = 50;

/// A video's segments, without their records, which are mostly the same.
struct Survey {
    struct Group {
        Segment first;
        std::vector<std::int64_t> members;
    };

    /// By their metadata and stream header.
    std::map<std::string, Group> groups;
    int delay = 0;
    /// For each segment, the one that has its packets, and that one's header. Add them in order.
    std::map<std::int64_t, std::pair<std::int64_t, StreamHeader>> originals;

    void add(std::int64_t index, Segment segment, Kinds kinds) {
        const auto copy_of = segment.summary.copy_of;
        if (copy_of && !originals.contains(*copy_of)) {
            // That one is named, as missing or damaged.
            return;
        }
        originals[index] = copy_of ? originals[*copy_of] : std::pair{index, segment.summary.header};
        segment.summary.header = originals[index].second;
        segment.record.recipe = upgraded_recipe(segment.record.recipe, kinds);
        delay = std::max(delay, segment.summary.delay);
        const std::string key = segment.record.text(0) + segment.summary.header.parameter_sets;
        groups.try_emplace(key, Group{std::move(segment), {}}).first->second.members.push_back(index);
    }

    /// The video is whatever most segments say it is; on a tie, what the earliest says.
    [[nodiscard]] const Group& majority() const {
        return std::ranges::max_element(groups, {},
                                        [](const auto& entry) {
                                            return std::pair{entry.second.members.size(),
                                                             -entry.second.members.front()};
                                        })
            ->second;
    }
};

void name_foreign(const Path& video, const Survey& survey, Kinds kinds, Diagnostics& errors) {
    const Survey::Group& own = survey.majority();
    for (const auto& [key, group] : survey.groups) {
        if (&group == &own) {
            continue;
        }
        const std::string difference =
            own.first.record.difference_from(group.first.record.metadata(), kinds, video);
        for (const std::int64_t index : group.members) {
            errors.push_back(
                {segment_path(video, index).string(),
                 fmt::format("this segment is foreign: {}",
                             difference.empty()
                                 ? "another version of the encoder made it; run its shard again with --resume"
                                 : difference)});
        }
    }
}

/// How many frames the video has, if it is whole and is the one that `record` describes. Without a record,
/// any whole video of seedreel's will do.
std::optional<std::int64_t> frames_if_joined(const Path& video, const VideoRecord* record, Kinds kinds) {
    try {
        const VideoMetadata stored = read_video_metadata(video);
        const std::int64_t frames =
            read_integer(parse_document(stored.encoding, "")["frame_count"], 1, INT64_MAX);
        const bool is_same = record == nullptr || record->difference_from(stored, kinds, video).empty();
        return is_same && is_whole_video(video, frames) ? std::optional(frames) : std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

} // namespace

Path parts_folder(const Path& video) { return video.string() + ".parts"; }

Path segment_path(const Path& video, std::int64_t index) {
    return parts_folder(video) / fmt::format("{:05}.segment", index);
}

bool is_part_name(const std::string& name) {
    return is_kept_sound_name(name) || name.ends_with(".segment") || is_scratch_name(name);
}

std::map<std::int64_t, Path> find_segments(const Path& video) {
    std::map<std::int64_t, Path> found;
    std::error_code error;
    for (fs::directory_iterator entry(parts_folder(video), error), end; !error && entry != end;
         entry.increment(error)) {
        const std::string stem = entry->path().stem();
        if (is_digits(stem) && stem.size() < 10 && entry->path() == segment_path(video, std::stoll(stem))) {
            found[std::stoll(stem)] = entry->path();
        }
    }
    return found;
}

Segment Segment::read(const Path& path, std::int64_t index) {
    SegmentSummary summary = read_segment(path);
    auto [record, own_index] = VideoRecord::read(summary.record, path.string());
    if (own_index != index) {
        throw InputError(
            path.string(),
            fmt::format("this segment is foreign: it is number {} under another name", own_index));
    }
    if (summary.copy_of) {
        if (*summary.copy_of < 0 || *summary.copy_of >= index ||
            record.frames_in(*summary.copy_of) != record.frames_in(index)) {
            throw InputError(path.string(), "this segment is damaged");
        }
    } else if (record.encoding.format.timing == Timing::variable && summary.frames > 0) {
        // Its packets' times have gaps, which say nothing of their order.
        summary.delay = record.encoding.most_delay();
    } else if (summary.frames != record.frames_in(index)) {
        throw InputError(path.string(), "this segment is cut short");
    }
    return {std::move(record), std::move(summary)};
}

std::int64_t join_segments(const Path& video, Kinds kinds) {
    const auto paths = find_segments(video);
    if (paths.empty()) {
        std::error_code error;
        const bool is_left_empty =
            fs::is_directory(parts_folder(video), error) && fs::is_empty(parts_folder(video), error);
        if (const auto frames = is_left_empty ? frames_if_joined(video, nullptr, kinds) : std::nullopt) {
            remove_parts(video);
            return *frames;
        }
        throw InputError(
            parts_folder(video).string(),
            fs::exists(video, error)
                ? "there are no segments here; the video exists, so they may have been joined already"
                : "there are no segments here; `render --shard K/N` with the same output makes them");
    }
    Survey survey;
    Diagnostics errors;
    for (const auto& entry : paths) {
        attempt(errors, {},
                [&] { survey.add(entry.first, Segment::read(entry.second, entry.first), kinds); });
    }
    if (survey.groups.empty()) {
        throw InputError(errors.empty()
                             ? Diagnostics{{segment_path(video, 0).string(),
                                            "this segment is missing; run its shard again with --resume"}}
                             : errors);
    }
    name_foreign(video, survey, kinds, errors);
    const Segment& first = survey.majority().first;
    const VideoRecord& record = first.record;
    if (errors.empty() && std::ssize(paths) < record.segment_count() &&
        frames_if_joined(video, &record, kinds)) {
        remove_parts(video);
        return record.frame_count;
    }
    for (std::int64_t index = 0; index < record.segment_count() && errors.size() < most_named; ++index) {
        if (!paths.contains(index)) {
            errors.push_back(
                {segment_path(video, index).string(),
                 fmt::format("this segment is missing, of {} in all; run its shard again with --resume",
                             record.segment_count())});
        }
    }
    throw_if_any(errors);

    VideoWriter writer(video, record.encoding, first.summary.header, survey.delay, record.metadata(),
                       soundtrack_for(record, video, kinds));
    for (const auto& [index, original] : survey.originals) {
        read_segment(paths.at(original.first), [&, start = index * record.segment_frames](Packet packet) {
            packet.shown_at += start;
            writer.write(packet);
        });
    }
    writer.finish();
    remove_parts(video);
    return record.frame_count;
}

void remove_parts(const Path& video, std::int64_t first) {
    std::error_code error;
    if (fs::is_directory(parts_folder(video), error)) {
        for (const auto& [index, path] : find_segments(video)) {
            if (index >= first) {
                fs::remove(path, error);
            }
        }
        if (first == 0) {
            std::ranges::for_each(kept_sounds(video), remove_output);
            // No other run is at work here now, so even another machine's scratch files are leftovers.
            for (const fs::directory_entry& entry : fs::directory_iterator(parts_folder(video), error)) {
                if (is_scratch_name(entry.path().filename())) {
                    fs::remove(entry.path(), error);
                }
            }
            fs::remove(parts_folder(video), error);
        }
    }
}

} // namespace seedreel
