#include "params/fields.hpp"
#include "pipeline/parts.hpp"

#include <fmt/core.h>

namespace seedreel {
namespace {

constexpr std::int64_t most_frames = max_seconds * max_fps;

Keys encoding_keys(VideoRecord& record) {
    VideoSettings& settings = record.settings;
    return {
        {"container", field::choice(settings.container, container_names()), ""},
        {"codec", field::choice(settings.codec, codec_names()), ""},
        {"crf", field::integer(settings.crf, 0, 63), ""},
        {"preset", field::choice(settings.preset, preset_names()), ""},
        {"size", field::size(settings.size), ""},
        {"fps", field::rate(settings.rate), ""},
        {"alpha", field::boolean(settings.alpha), ""},
        {"frames", field::text(record.frames), ""},
        {"frame_count", field::integer(record.frame_count, 1, most_frames), ""},
        {"segment_frames", field::integer(record.segment_frames, 1, most_frames), ""},
    };
}

Value encoding_of(VideoRecord record) { return write_table(encoding_keys(record)); }

} // namespace

VideoRecord VideoRecord::of(const Plan& plan, const Output& output, const Scene& scene) {
    const std::int64_t count = plan.selection.count();
    return {scene.recipe(), output.video, plan.selection.text(), count, std::min(plan.segment_frames, count)};
}

std::pair<VideoRecord, std::int64_t> VideoRecord::read(std::string_view text, const std::string& name) {
    Value root = parse_record(text, name);
    VideoRecord record;
    record.recipe = root["scene"];
    const Keys keys = encoding_keys(record);
    Diagnostics errors;
    read_table(root["video"], keys, "video.", errors);
    if (!errors.empty() || root["video"].as<Value::Table>()->size() != keys.size() ||
        record.recipe.find("kind") == nullptr) {
        throw InputError(name, "this segment's record cannot be read");
    }
    return located(name, [&] {
        record.settings.check();
        return std::pair{record, read_integer(root["index"], 0, record.segment_count() - 1)};
    });
}

std::string VideoRecord::text(std::int64_t index) const {
    return fmt::format("index = {}\nvideo = {}\nscene = {}\n", index, to_toml(encoding_of(*this)),
                       to_toml(recipe));
}

VideoNotes VideoRecord::notes() const { return {recipe_text(recipe), recipe_text(encoding_of(*this))}; }

std::string first_difference(const VideoNotes& there, const VideoNotes& here, const std::string& name) {
    const auto differ = [&](const std::string& a, const std::string& b) {
        return a == b ? "" : first_difference(parse_record(a, name), parse_record(b, name));
    };
    const std::string in_scene = differ(there.recipe, here.recipe);
    return in_scene.empty() ? differ(there.encoding, here.encoding) : in_scene;
}

} // namespace seedreel
