#include "run/batch/video_record.hpp"

#include "core/base/hash.hpp"
#include "core/params/document.hpp"
#include "core/params/fields.hpp"
#include "core/params/units.hpp"
#include "scene/recipe.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

constexpr std::int64_t most_video_frames = max_seconds * max_fps;

Field container_field(const OutputType*& type) {
    Words names;
    for (const OutputType& each : output_types()) {
        if (each.storage == Storage::segments) {
            names.push_back(each.name);
        }
    }
    return field::choice(
        names, [&type, names](std::size_t index) { type = find_output_type(names[index]); },
        [&type, names] {
            return static_cast<std::size_t>(std::ranges::find(names, type->name) - names.begin());
        });
}

Keys encoding_keys(VideoRecord& record) {
    Encoding& encoding = record.encoding;
    return {
        {"container", container_field(encoding.type), ""},
        {"codec", field::choice(encoding.codec, codec_names()), ""},
        {"crf", field::integer(encoding.crf, 0, 63), ""},
        {"preset", field::choice(encoding.preset, preset_names()), ""},
        {"size", field::size(encoding.size), ""},
        {"fps", field::rate(encoding.rate), ""},
        {"alpha", field::boolean(encoding.alpha), ""},
        {"frames", field::text(record.frames), ""},
        {"frame_count", field::integer(record.layout.frame_count, 1, most_video_frames), ""},
        {"segment_frames", field::integer(record.layout.length, 1, most_video_frames), ""},
        {"segment_period",
         field::omitted_when(field::integer(record.layout.period, 0, most_video_frames),
                             [&record] { return record.layout.period == 0; }),
         ""},
    };
}

Value encoding_of(const VideoRecord& record) {
    VideoRecord fields{{}, record.encoding, record.frames, record.layout};
    return write_table(encoding_keys(fields));
}

std::string recipe_name_for(std::string_view text) {
    return fmt::format("recipe-{}.toml", hash_hex(hash_text(text)));
}

/// Reads the long recipe that the segment at `path` names.
Value read_long_recipe(const Value& name, const Path& path) {
    const std::string wanted = located(path.string(), [&] { return read_text(name); });
    const std::string text =
        VideoRecord::is_recipe_name(wanted) ? start_of_file(folder_of(path) / wanted, max_recipe_bytes) : "";
    if (recipe_name_for(text) != wanted) {
        throw InputError(
            path.string(),
            fmt::format("this segment's recipe, {}, is missing or damaged; run any shard again with "
                        "--resume",
                        in_quotes(wanted)));
    }
    return parse_recipe(text, path.string());
}

} // namespace

bool VideoRecord::is_recipe_name(const std::string& name) {
    return name.starts_with("recipe-") && name.ends_with(".toml") &&
           name.size() == recipe_name_for("").size() && name.find('/') == std::string::npos;
}

VideoRecord::Stored VideoRecord::stored() const {
    constexpr std::size_t longest_inline_recipe = 16 << 10;
    const std::string head = fmt::format("video = {}\nrevision = {}\noldest_equal_revision = {}\n",
                                         to_toml(encoding_of(*this)), revision, oldest_equal_revision);
    const std::string text = to_toml_file(recipe);
    if (text.size() <= longest_inline_recipe) {
        return {fmt::format("{}scene = {}\n", head, to_toml(recipe)), "", ""};
    }
    const std::string name = recipe_name_for(text);
    return {fmt::format("{}scene_file = {}\n", head, to_toml(name)), name, text};
}

VideoRecord VideoRecord::read(std::string_view text, const Path& path) {
    Value root = parse_recipe(text, path.string());
    VideoRecord record;
    const Value* recipe_name = root.find("scene_file");
    record.recipe = recipe_name != nullptr ? read_long_recipe(*recipe_name, path) : root["scene"];
    Diagnostics errors;
    read_table(root["video"], encoding_keys(record), "video.", errors);
    if (const Value* format = record.recipe.find("video")) {
        read_table(*format, record.encoding.format.keys(), "video.", errors);
    }
    if (!errors.empty() || record.encoding.type == nullptr || record.recipe.find("format") == nullptr ||
        root["video"].as<Value::Table>()->size() != encoding_of(record).as<Value::Table>()->size()) {
        throw InputError(path.string(), "this segment's record cannot be read");
    }
    located(path.string(), [&] {
        record.encoding.check();
        const auto revision_at = [&root](const char* key) {
            return root.find(key) != nullptr ? static_cast<int>(read_integer(root[key], 0, INT32_MAX)) : 0;
        };
        record.revision = revision_at("revision");
        record.oldest_equal_revision = revision_at("oldest_equal_revision");
    });
    return record;
}

std::optional<std::int64_t> VideoRecord::unbroken_from() const {
    // A single moment is stored as a time, which ends in its unit.
    return frames.ends_with('s') ? std::nullopt : NumberList::read(frames).unbroken_from();
}

VideoMetadata VideoRecord::metadata() const {
    return {to_toml_file(recipe), to_toml_file(encoding_of(*this)), revision};
}

std::string VideoRecord::difference_from(const VideoMetadata& stored, Kinds kinds, const Path& path) const {
    if (stored.recipe.empty()) {
        return "it holds no recipe";
    }
    const auto in_scene = recipe_differences(parse_recipe(stored.recipe, path.string()), recipe, kinds);
    // The encoding repeats the scene's size, rate and length, so it is named only where the scenes agree.
    if (!in_scene.empty()) {
        return differences_text(in_scene);
    }
    Value theirs = parse_recipe(stored.encoding, path.string());
    Value ours = parse_recipe(to_toml_file(encoding_of(*this)), "");
    // Version 1.1 divided every repeated loop evenly, however far that was from --segment.
    if (layout.period > 0 && theirs.find("segment_period") == nullptr) {
        ours.erase("segment_period");
        ours["segment_frames"] = theirs["segment_frames"];
    }
    return differences_text(differences(theirs, ours));
}

std::string segment_text(std::int64_t index, const std::string& record_text) {
    return fmt::format("index = {}\n{}", index, record_text);
}

Segment SegmentReader::read(const Path& path, std::int64_t index) {
    SegmentSummary summary = read_segment(path);
    const std::string text = std::exchange(summary.record, {});
    const std::size_t record_start = text.find('\n') + 1;
    auto known = records_.find(text.substr(record_start));
    if (known == records_.end()) {
        known = records_.emplace(text.substr(record_start), VideoRecord::read(text, path)).first;
    }
    const VideoRecord& record = known->second;

    const std::int64_t stored_index = located(path.string(), [&] {
        return read_integer(parse_recipe(text.substr(0, record_start), path.string())["index"], 0,
                            record.layout.count() - 1);
    });
    if (stored_index != index) {
        throw InputError(
            path.string(),
            fmt::format("this segment is foreign: it is number {} under another name", stored_index));
    }
    const std::int64_t frames = record.layout.frames_of(index).count();
    if (summary.copy_of) {
        if (*summary.copy_of < 0 || *summary.copy_of >= index ||
            record.layout.frames_of(*summary.copy_of).count() != frames) {
            throw InputError(path.string(), "this segment is damaged");
        }
    } else if (record.encoding.format.timing == Timing::variable && summary.frames > 0) {
        // At a variable rate, the packets' times have gaps, which say nothing of their order.
        summary.delay = record.encoding.most_delay();
    } else if (summary.frames != frames) {
        throw InputError(path.string(), "this segment is cut short");
    }
    return {&record, std::move(summary)};
}

} // namespace seedreel
