#pragma once

#include "core/image/pixel_types.hpp"
#include "io/video/video_format.hpp"

#include <functional>
#include <memory>
#include <optional>

namespace seedreel {

class Encoder;
struct EncoderSetup;

/// Where an output's encoded frames go. This decides how it is named, locked, resumed and sharded.
enum class Storage : std::uint8_t {
    /// A file for each frame.
    frame_files,
    /// Closed segments in OUT.parts/, which are then joined into one file.
    segments,
    /// One file that is written from start to end.
    single_file,
    standard_output,
    /// One file of sound, for which nothing is drawn.
    sound_file,
};

/// One row of the table that says what each type of output is and can do.
struct OutputType {
    /// A file's extension, or the name of a format for standard output.
    std::string name;
    Storage storage;
    std::unique_ptr<Encoder> (*make_encoder)(EncoderSetup);

    // The members below have defaults, so that a row may leave them out.
    // NOLINTBEGIN(readability-redundant-member-init)
    /// What libav may encode it with, the usual one first. The codec then says whether there is alpha.
    std::vector<Codec> codecs = {};
    bool has_alpha = false;
    /// Whether it holds video in YUV4MPEG2, which needs no codec.
    bool is_y4m = false;
    /// The passes that it can hold; none for sound alone.
    std::vector<Pass> passes = {Pass::color};
    /// libav's name for the encoder of its sound; empty if it holds none.
    std::string sound_encoder = {};
    /// libav's muxer, and its options.
    std::string muxer = {};
    std::vector<std::pair<std::string, std::string>> muxer_options = {};
    /// How many frames from all over the video its encoder must see before the first is written.
    int preview_frames = 0;
    /// For a type whose frames are files: gives one of them another recipe, where that needs no drawing.
    std::optional<std::string> (*with_recipe)(std::string file, const std::string& old,
                                              const std::string& recipe) = nullptr;
    // NOLINTEND(readability-redundant-member-init)

    [[nodiscard]] bool holds(Pass pass) const { return std::ranges::count(passes, pass) > 0; }
    [[nodiscard]] bool has_pictures() const { return !passes.empty(); }
    [[nodiscard]] bool is_quicktime() const { return muxer == "mp4" || muxer == "mov"; }
    /// Whether a scene's table [video] applies to it.
    [[nodiscard]] bool is_video_or_sound() const { return is_y4m || !muxer.empty(); }
    [[nodiscard]] bool is_file() const { return storage != Storage::standard_output; }
    /// Whether several runs can each make a part of one seed's output, and whether it holds a recipe to
    /// resume by.
    [[nodiscard]] bool is_divisible() const {
        return storage == Storage::frame_files || storage == Storage::segments;
    }
};

std::span<const OutputType> output_types();
/// Null if no type has that name.
const OutputType* find_output_type(std::string_view name);

} // namespace seedreel
