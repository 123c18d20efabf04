#pragma once

#include "core/image/pixel_types.hpp"
#include "io/video/video_format.hpp"

#include <functional>
#include <memory>
#include <optional>

namespace seedreel {

class Encoder;
struct EncoderSetup;

/// Where an output's encoded frames go. This decides how the output is named, locked, resumed and sharded.
enum class Storage : std::uint8_t {
    /// Each frame is written to a separate file.
    frame_files,
    /// Frames are written to self-contained segments in OUT.parts/, which are then joined into one file.
    segments,
    /// The output is one file, which is written from start to end.
    single_file,
    standard_output,
    /// The output is one sound file, and no frames are drawn for it.
    sound_file,
};

/// One row of the table that says what each type of output is and can do.
struct OutputType {
    /// The type's file extension without the dot, or for standard output the name of the format.
    std::string name;
    Storage storage;
    std::unique_ptr<Encoder> (*make_encoder)(EncoderSetup);

    // The members below have defaults, so that a row may leave them out.
    // NOLINTBEGIN(readability-redundant-member-init)
    /// The codecs that this output type can hold, with the default first. If there are any, the chosen codec
    /// decides whether the output can have alpha, and `has_alpha` is not used.
    std::vector<Codec> codecs = {};
    bool has_alpha = false;
    /// Whether the output type holds uncompressed video in YUV4MPEG2, which needs no codec.
    bool is_y4m = false;
    /// The render passes that the output type can hold. The list is empty for a type that holds only sound.
    std::vector<Pass> passes = {Pass::color};
    /// libav's name for the encoder of the output's sound. It is empty if the type holds no sound.
    std::string sound_encoder = {};
    /// libav's name for the muxer that writes the container. It is empty if libav does not write this type.
    std::string muxer = {};
    std::vector<std::pair<std::string, std::string>> muxer_options = {};
    /// The number of sample frames, spread over the video, that the encoder must see before it writes any.
    int preview_frames = 0;
    /// Returns the bytes of a frame's file with the stored recipe `old` replaced by `recipe`, or nothing if
    /// that fails. The pointer is null if the type cannot change a recipe without rendering again.
    std::optional<std::string> (*with_recipe)(std::string file, const std::string& old,
                                              const std::string& recipe) = nullptr;
    // NOLINTEND(readability-redundant-member-init)

    [[nodiscard]] bool holds(Pass pass) const { return std::ranges::count(passes, pass) > 0; }
    [[nodiscard]] bool has_pictures() const { return !passes.empty(); }
    [[nodiscard]] bool is_quicktime() const { return muxer == "mp4" || muxer == "mov"; }
    /// Whether the output type stores video or sound, so that a scene's table [video] applies to it.
    [[nodiscard]] bool is_video_or_sound() const { return is_y4m || !muxer.empty(); }
    [[nodiscard]] bool is_file() const { return storage != Storage::standard_output; }
    /// Whether an output of this type can be sharded, so that several runs each make a part of it. The same
    /// types store the recipe that `--resume` needs.
    [[nodiscard]] bool is_divisible() const {
        return storage == Storage::frame_files || storage == Storage::segments;
    }
};

std::span<const OutputType> output_types();
/// Returns the output type with this name, or null if there is none. "jpeg" counts as "jpg".
const OutputType* find_output_type(std::string_view name);

} // namespace seedreel
