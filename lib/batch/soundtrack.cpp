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

Soundtrack soundtrack_for(const VideoRecord& record, const Path& video) {
    const auto first = record.unbroken_from();
    const Value* audio = record.recipe.find("audio");
    const Value* stamp = record.recipe.find("stamp");
    if (!first || (audio == nullptr && (stamp == nullptr || !read_boolean(*stamp)))) {
        return {};
    }
    const Fraction start = *first / record.encoding.rate;
    const Fraction length = record.frame_count / record.encoding.rate;
    if (audio == nullptr) {
        return {stamp_tones(start), 0, length};
    }
    const Asset track = Asset::read(*audio);
    if (!is_copy_of(track, kept_sound_path(video))) {
        throw InputError(
            kept_sound_path(video).string(),
            fmt::format("this copy of the sound {} is missing or damaged; run any shard again with --resume",
                        in_quotes(track.path.string())));
    }
    return {open_sound(kept_sound_path(video)), start, length};
}

} // namespace seedreel
