#include "run/batch/soundtrack.hpp"

#include "core/params/units.hpp"
#include "core/system/pending_file.hpp"
#include "post/stamp/code.hpp"
#include "run/batch/parts.hpp"
#include "scene/asset_store.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

bool is_copy_of(const Asset& audio, const Path& copy) {
    std::error_code error;
    return std::filesystem::is_regular_file(copy, error) && file_hash(copy) == audio.hash;
}

[[noreturn]] void refuse_changed_sound(const Asset& audio) {
    std::error_code error;
    throw MachineError(
        fmt::format("the sound {} {} during the run; put it back and use --resume, or use --update to "
                    "continue with a different sound",
                    in_quotes(audio.path.string()),
                    std::filesystem::exists(audio.path, error) ? "changed" : "was taken away"));
}

} // namespace

Path kept_sound_path(const Path& video, std::size_t track) {
    return parts_folder(video) / (track == 0 ? "sound" : fmt::format("sound{}", track));
}

bool is_kept_sound_name(const std::string& name) {
    return name == "sound" || (name.starts_with("sound") && is_digits(name.substr(5)));
}

void keep_sound(const Asset& audio, const Path& copy) {
    if (is_copy_of(audio, copy)) {
        return;
    }
    Diagnostics unreadable;
    if (!attempt(unreadable, {}, [&] { copy_whole_file(audio.path, copy); }) || !is_copy_of(audio, copy)) {
        remove_output(copy);
        refuse_changed_sound(audio);
    }
}

std::shared_ptr<SoundEncoder> start_soundtrack(const Settings& settings, const Encoding& encoding,
                                               std::optional<std::int64_t> first, std::int64_t count,
                                               WorkMeter& meter, std::vector<Chapter> chapters) {
    if (!first || encoding.type->sound_encoder.empty() || (settings.audio.empty() && !settings.stamp)) {
        return nullptr;
    }
    const Fraction start = *first / encoding.rate;
    const Fraction length = count / encoding.rate;
    if (settings.audio.empty()) {
        return start_encoding({stamp_tones(start, encoding.format.channels), 0, length}, encoding, meter);
    }
    const auto require_unchanged = [tracks = settings.audio] {
        for (const Asset& track : tracks) {
            if (!is_copy_of(track, track.path)) {
                refuse_changed_sound(track);
            }
        }
    };
    try {
        return start_encoding({open_edited(settings.track_paths(), settings.sound_edit,
                                           settings.frame_count() / settings.fps, encoding.format.channels),
                               start, length, require_unchanged, std::move(chapters)},
                              encoding, meter);
    } catch (const InputError&) {
        require_unchanged();
        throw;
    }
}

std::shared_ptr<SoundEncoder> start_kept_soundtrack(Settings settings, const VideoRecord& record,
                                                    const Path& video, WorkMeter& meter) {
    const std::vector<Asset> originals = settings.audio;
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
    // A join has not loaded the sound, so it reads the titles and lengths from the copies. A track with no
    // title is named by its original file.
    Settings named = settings;
    if (settings.sound_edit.chapters && !settings.sound && !originals.empty() && record.unbroken_from()) {
        named.sound = AssetStore().sound(settings.audio);
    }
    named.audio = originals;
    return start_soundtrack(settings, record.encoding, record.unbroken_from(), record.layout.frame_count,
                            meter,
                            named.chapters(record.unbroken_from().value_or(0), record.layout.frame_count));
}

} // namespace seedreel
