#include "batch/soundtrack.hpp"

#include "batch/parts.hpp"
#include "params/units.hpp"
#include "scene/load.hpp"
#include "stamp/tones.hpp"
#include "system/pending_file.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

bool is_copy_of(const Asset& audio, const Path& copy) {
    std::error_code error;
    return std::filesystem::is_regular_file(copy, error) && file_hash(copy) == audio.hash;
}

} // namespace

Path kept_sound_path(const Path& video, std::size_t track) {
    return parts_folder(video) / (track == 0 ? "sound" : fmt::format("sound{}", track));
}

bool is_kept_sound_name(const std::string& name) {
    return name == "sound" || (name.starts_with("sound") && is_digits(name.substr(5)));
}

std::vector<Path> kept_sounds(const Path& video) {
    std::vector<Path> found;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(parts_folder(video), error)) {
        if (is_kept_sound_name(entry.path().filename())) {
            found.push_back(entry.path());
        }
    }
    return found;
}

void keep_sound(const Asset& audio, const Path& copy) {
    if (is_copy_of(audio, copy)) {
        return;
    }
    Diagnostics unreadable;
    if (!attempt(unreadable, {}, [&] { copy_whole_file(audio.path, copy); }) || !is_copy_of(audio, copy)) {
        remove_output(copy);
        throw MachineError(
            fmt::format("the sound {} {} during the run; put it back and use --resume, or use --update "
                        "to go on with another",
                        in_quotes(audio.path.string()), unreadable.empty() ? "changed" : "was taken away"));
    }
}

Soundtrack soundtrack_of(const Settings& settings, const Encoding& encoding,
                         std::optional<std::int64_t> first, std::int64_t count) {
    if (!first || encoding.type->sound_encoder.empty() || (settings.audio.empty() && !settings.stamp)) {
        return {};
    }
    const Fraction start = *first / encoding.rate;
    const Fraction length = count / encoding.rate;
    if (settings.audio.empty()) {
        return {stamp_tones(start, encoding.format.channels), 0, length};
    }
    return {open_edited(settings.track_paths(), settings.sound_edit, settings.frame_count() / settings.fps),
            start, length};
}

Soundtrack soundtrack_for(const VideoRecord& record, const Path& video, Kinds kinds) {
    Diagnostics warnings;
    Settings settings = load_scene(record.recipe, {}, kinds, warnings).settings;
    for (std::size_t i = 0; i < settings.audio.size() && record.unbroken_from(); ++i) {
        Asset& track = settings.audio[i];
        if (!is_copy_of(track, kept_sound_path(video, i))) {
            throw InputError(
                kept_sound_path(video, i).string(),
                fmt::format(
                    "this copy of the sound {} is missing or damaged; run any shard again with --resume",
                    in_quotes(track.path.string())));
        }
        track.path = kept_sound_path(video, i);
    }
    return soundtrack_of(settings, record.encoding, record.unbroken_from(), record.frame_count);
}

} // namespace seedreel
