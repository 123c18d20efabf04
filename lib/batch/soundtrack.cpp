#include "batch/soundtrack.hpp"

#include "batch/parts.hpp"
#include "params/units.hpp"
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

Path kept_sound_path(const Path& video) { return parts_folder(video) / "sound"; }

void keep_sound(const Asset& audio, const Path& video) {
    if (is_copy_of(audio, kept_sound_path(video))) {
        return;
    }
    Diagnostics unreadable;
    if (!attempt(unreadable, {}, [&] { copy_whole_file(audio.path, kept_sound_path(video)); }) ||
        !is_copy_of(audio, kept_sound_path(video))) {
        remove_output(kept_sound_path(video));
        throw MachineError(
            fmt::format("the sound {} {} during the run; put it back and use --resume, or use --update "
                        "to go on with another",
                        in_quotes(audio.path.string()), unreadable.empty() ? "changed" : "was taken away"));
    }
}

Soundtrack soundtrack_of(const Settings& settings, const Encoding& encoding,
                         std::optional<std::int64_t> first, std::int64_t count) {
    if (!first || encoding.type->sound_encoder.empty() || (!settings.audio && !settings.stamp)) {
        return {};
    }
    const Fraction start = *first / encoding.rate;
    const Fraction length = count / encoding.rate;
    if (!settings.audio) {
        return {stamp_tones(start, encoding.format.channels), 0, length};
    }
    return {open_sound(settings.audio->path), start, length};
}

Soundtrack soundtrack_for(const VideoRecord& record, const Path& video) {
    Settings settings;
    const Value* stamp = record.recipe.find("stamp");
    settings.stamp = stamp != nullptr && read_boolean(*stamp);
    if (const Value* audio = record.recipe.find("audio"); audio != nullptr && record.unbroken_from()) {
        Asset& track = settings.audio.emplace(Asset::read(*audio));
        if (!is_copy_of(track, kept_sound_path(video))) {
            throw InputError(
                kept_sound_path(video).string(),
                fmt::format(
                    "this copy of the sound {} is missing or damaged; run any shard again with --resume",
                    in_quotes(track.path.string())));
        }
        track.path = kept_sound_path(video);
    }
    return soundtrack_of(settings, record.encoding, record.unbroken_from(), record.frame_count);
}

} // namespace seedreel
