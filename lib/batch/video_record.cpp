#include "batch/video_record.hpp"

#include "params/fields.hpp"
#include "params/number_list.hpp"
#include "scene/recipe.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

constexpr std::int64_t most_frames = max_seconds * max_fps;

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
        {"frame_count", field::integer(record.frame_count, 1, most_frames), ""},
        {"segment_frames", field::integer(record.segment_frames, 1, most_frames), ""},
    };
}

Value encoding_of(VideoRecord record) { return write_table(encoding_keys(record)); }

} // namespace

std::pair<VideoRecord, std::int64_t> VideoRecord::read(std::string_view text, const std::string& name) {
    Value root = parse_recipe(text, name);
    VideoRecord record;
    record.recipe = root["scene"];
    const Keys keys = encoding_keys(record);
    Diagnostics errors;
    read_table(root["video"], keys, "video.", errors);
    if (const Value* format = record.recipe.find("video")) {
        read_table(*format, record.encoding.format.keys(), "video.", errors);
    }
    if (!errors.empty() || root["video"].as<Value::Table>()->size() != keys.size() ||
        record.recipe.find("format") == nullptr) {
        throw InputError(name, "this segment's record cannot be read");
    }
    return located(name, [&] {
        record.encoding.check();
        return std::pair{record, read_integer(root["index"], 0, record.segment_count() - 1)};
    });
}

std::string VideoRecord::text(std::int64_t index) const {
    return fmt::format("index = {}\nvideo = {}\nscene = {}\n", index, to_toml(encoding_of(*this)),
                       to_toml(recipe));
}

std::optional<std::int64_t> VideoRecord::unbroken_from() const {
    // A single moment is stored as a time, which ends in its unit.
    return frames.ends_with('s') ? std::nullopt : NumberList::read(frames).unbroken_from();
}

VideoMetadata VideoRecord::metadata() const {
    return {to_toml_file(recipe), to_toml_file(encoding_of(*this))};
}

std::string VideoRecord::difference_from(const VideoMetadata& stored, Kinds kinds, const Path& path) const {
    if (stored.recipe.empty()) {
        return "it holds no recipe";
    }
    const auto in_scene = recipe_differences(parse_recipe(stored.recipe, path.string()), recipe, kinds);
    // The encoding repeats the scene's size, rate and length, so it is named only where the scenes agree.
    return differences_text(in_scene.empty() ? differences(parse_recipe(stored.encoding, path.string()),
                                                           parse_recipe(metadata().encoding, ""))
                                             : in_scene);
}

} // namespace seedreel
