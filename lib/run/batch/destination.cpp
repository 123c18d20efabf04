#include "run/batch/destination.hpp"

#include "render/frame_metadata.hpp"

#include <fmt/format.h>

namespace seedreel {

std::unique_ptr<Destination> Destination::of(const Plan& plan, const Output& output, std::int64_t seed) {
    constexpr std::array by_storage{make_frame_files, make_segmented_video, make_single_file,
                                    make_standard_output, make_sound_file};
    return by_storage[static_cast<std::size_t>(output.type().storage)](plan, output, seed);
}

Value::Table Destination::manifest_fields(std::int64_t index) const {
    return {{"frames", output_.selection.count()},
            {"hash", file_hash(file(index))},
            {"recipe", to_toml_file(scene_.recipe())}};
}

std::optional<OutputLock> Destination::lock() const { return OutputLock(output_.path(seed()), 0); }

std::unique_ptr<Encoder> Destination::make_encoder(FrameSource& source, int cores,
                                                   PacketCallback deliver) const {
    const Selection& selection = output_.selection;
    const auto metadata = [this, &selection](const Frame& frame) {
        return metadata_of(scene_, selection.offset(frame.position), frame, output_.encoding.pass);
    };
    const auto leaves_out = [this, &selection](std::int64_t position) {
        return output_.encoding.format.timing == Timing::variable &&
               is_left_out(position, selection.count(), seed());
    };
    auto encoder = output_.type().make_encoder(
        {output_.encoding, std::move(deliver), scene_.artwork(), metadata, cores, leaves_out});
    const std::int64_t previews = std::min<std::int64_t>(selection.count(), output_.type().preview_frames);
    for (std::int64_t i = 1; i <= previews; ++i) {
        encoder->preview(
            *source.draw({plan_.variant.index, seed(), selection.offset(selection.count() * i / previews - 1),
                          scene_.settings.size}));
    }
    return encoder;
}

std::uint64_t Destination::recipe_group(const std::optional<Fraction>& at) const {
    return hash_text(to_toml(scene_.recipe(at)) + stored_name(output_.encoding.pass)) | 1U;
}

bool Destination::is_current(const Path& path, const std::string& difference) const {
    if (!difference.empty() && !plan_.options.update) {
        throw InputError(path.string(),
                         fmt::format("cannot resume, since this output is left from another recipe: {}; use "
                                     "--update in place of --resume to replace it, or choose another output",
                                     difference));
    }
    note_outdated({path, difference});
    return difference.empty();
}

bool Destination::is_correct(const Path& path, int revision, bool has_sound) const {
    const std::string reason = output_.corrections.reason_against(revision, has_sound);
    note_outdated({path, reason, true});
    return reason.empty();
}

void Destination::note_outdated(const Redone& file) const {
    if (const std::scoped_lock lock(mutex_);
        !file.cause.empty() && (!outdated_ || file.path < outdated_->path)) {
        outdated_ = file;
    }
}

std::optional<Redone> Destination::redone() const {
    Redone result = outdated_.value_or(Redone{.path = {}, .cause = {}, .is_new = true});
    result.path = output_.name.has_frame() ? output_.name.pattern(seed()) : output_.path(seed());
    bool makes_any = false;
    for (std::int64_t position = output_.range.first; position < output_.range.end; ++position) {
        if (wants(position) || copies(position)) {
            std::error_code error;
            makes_any = true;
            result.is_new = result.is_new && !std::filesystem::exists(output_.path(seed(), position), error);
            if (!result.is_new || !output_.name.has_frame()) {
                break;
            }
        }
    }
    return makes_any ? std::optional(result) : std::nullopt;
}

} // namespace seedreel
