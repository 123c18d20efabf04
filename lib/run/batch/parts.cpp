#include "run/batch/parts.hpp"
#include "core/system/pending_file.hpp"
#include "run/batch/soundtrack.hpp"
#include "scene/load.hpp"
#include "scene/recipe.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_named = 50;

/// The result of scanning a video's segments. It sorts them into groups whose members can be joined together.
struct SegmentScan {
    struct Group {
        /// The record that the group's segments share, with its recipe upgraded to this version's keys.
        VideoRecord record;
        StreamHeader header;
        std::vector<std::int64_t> members;
    };

    /// The groups of segments. The key is a number that identifies the recipe and encoding, and the stream
    /// header's parameter sets.
    std::map<std::pair<std::size_t, std::string>, Group> groups;
    int delay = 0;
    /// For each segment index, the index and stream header of the segment that stores its packets. That is
    /// the segment itself, unless it is a copy. Segments must be added in ascending order.
    std::map<std::int64_t, std::pair<std::int64_t, StreamHeader>> originals;
    /// For each segment, the record that it stores.
    std::map<std::int64_t, const VideoRecord*> records;

    void add(std::int64_t index, const Segment& segment, Kinds kinds) {
        const auto copy_of = segment.summary.copy_of;
        if (copy_of && !originals.contains(*copy_of)) {
            // The original of this copy is missing or damaged, and the error names the original.
            return;
        }
        originals[index] = copy_of ? originals[*copy_of] : std::pair{index, segment.summary.header};
        records[index] = segment.record;
        delay = std::max(delay, segment.summary.delay);
        const StreamHeader& header = originals[index].second;
        const auto& [number, record] = upgraded(*segment.record, kinds);
        const std::pair key{number, header.parameter_sets};
        if (!groups.contains(key)) {
            groups.emplace(key, Group{record, header, {}});
        }
        groups.at(key).members.push_back(index);
    }

    /// Returns the group with the most segments, which is taken to be the intended video. On a tie, the group
    /// with the earliest segment wins.
    [[nodiscard]] const Group& majority() const {
        return std::ranges::max_element(groups, {},
                                        [](const auto& entry) {
                                            return std::pair{entry.second.members.size(),
                                                             -entry.second.members.front()};
                                        })
            ->second;
    }

private:
    /// Returns a number that identifies the video, and the record with its recipe upgraded. Records that are
    /// equal after the upgrade get the same number. Each record is upgraded only once.
    const std::pair<std::size_t, VideoRecord>& upgraded(const VideoRecord& stored, Kinds kinds) {
        if (!upgraded_.contains(&stored)) {
            VideoRecord record = stored;
            record.recipe = upgraded_recipe(stored.recipe, kinds);
            const VideoMetadata metadata = record.metadata();
            const auto number =
                numbers_.try_emplace(metadata.recipe + metadata.encoding, numbers_.size()).first;
            upgraded_.try_emplace(&stored, number->second, std::move(record));
        }
        return upgraded_.at(&stored);
    }

    std::map<const VideoRecord*, std::pair<std::size_t, VideoRecord>> upgraded_;
    std::map<std::string, std::size_t> numbers_;
};

/// Adds an error for each segment that an earlier version drew wrongly, if other segments have the
/// correction. Returns the revision of the joined video. If all segments are old, the video gets their old
/// revision, so --update can redo it.
int name_outdated(const Path& video, const SegmentScan& scan, Diagnostics& errors) {
    int newest = 0;
    int needed = 0;
    for (const auto& [index, record] : scan.records) {
        newest = std::max(newest, record->revision);
        needed = std::max(needed, record->oldest_equal_revision);
    }
    for (const auto& [index, record] : scan.records) {
        if (record->revision < needed && errors.size() < most_named) {
            errors.push_back(
                {segment_path(video, index).string(),
                 "an earlier version made this segment wrongly, and others are corrected; run its "
                 "shard again with --resume"});
        }
    }
    return newest;
}

void name_foreign(const Path& video, const SegmentScan& scan, Kinds kinds, Diagnostics& errors) {
    const SegmentScan::Group& majority = scan.majority();
    for (const auto& [key, group] : scan.groups) {
        if (&group == &majority) {
            continue;
        }
        std::string difference = majority.record.difference_from(group.record.metadata(), kinds, video);
        if (!difference.empty() && group.record.revision != majority.record.revision) {
            difference +=
                "; two versions of seedreel made the segments, so run the older shards again with --resume";
        }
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

/// Returns the frame count of the joined video, if that file is complete and matches `record`, and otherwise
/// nothing. If `record` is null, any complete video that seedreel wrote matches.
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
    return is_kept_sound_name(name) || VideoRecord::is_recipe_name(name) || name.ends_with(".segment") ||
           is_scratch_name(name);
}

std::vector<Path> side_files(const Path& video) {
    std::vector<Path> found;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(parts_folder(video), error)) {
        if (const std::string name = entry.path().filename();
            is_kept_sound_name(name) || VideoRecord::is_recipe_name(name)) {
            found.push_back(entry.path());
        }
    }
    return found;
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

std::int64_t join_segments(const Path& video, Kinds kinds, ProgressCounts& counts,
                           std::shared_ptr<SoundEncoder> sound) {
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
    SegmentReader reader;
    SegmentScan scan;
    Diagnostics errors;
    for (const auto& entry : paths) {
        attempt(errors, {}, [&] { scan.add(entry.first, reader.read(entry.second, entry.first), kinds); });
    }
    if (scan.groups.empty()) {
        throw InputError(errors.empty()
                             ? Diagnostics{{segment_path(video, 0).string(),
                                            "this segment is missing; run its shard again with --resume"}}
                             : errors);
    }
    name_foreign(video, scan, kinds, errors);
    VideoRecord record = scan.majority().record;
    record.revision = name_outdated(video, scan, errors);
    if (errors.empty() && std::ssize(paths) < record.layout.count() &&
        frames_if_joined(video, &record, kinds)) {
        remove_parts(video);
        return record.layout.frame_count;
    }
    for (std::int64_t index = 0; index < record.layout.count() && errors.size() < most_named; ++index) {
        if (!paths.contains(index)) {
            errors.push_back(
                {segment_path(video, index).string(),
                 fmt::format("this segment is missing, of {} in all; run its shard again with --resume",
                             record.layout.count())});
        }
    }
    throw_if_any(errors);

    if (Diagnostics warnings; !sound) {
        sound = start_kept_soundtrack(load_scene(record.recipe, {}, kinds, warnings).settings, record, video,
                                      counts.sound);
    }
    VideoWriter writer(video, record.encoding, scan.majority().header, scan.delay, record.metadata(),
                       std::move(sound));
    counts.join.expect(record.layout.frame_count);
    for (const auto& [index, original] : scan.originals) {
        const auto start = WorkMeter::Clock::now();
        const FrameRange frames = record.layout.frames_of(index);
        read_segment(paths.at(original.first), [&](Packet packet) {
            packet.shown_at += frames.first;
            writer.write(packet);
        });
        counts.join.record(frames.count(), start);
    }
    writer.finish();
    remove_parts(video);
    return record.layout.frame_count;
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
            std::ranges::for_each(side_files(video), remove_output);
            // The caller holds the lock, so even another machine's scratch files are leftovers.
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
