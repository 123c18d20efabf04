#pragma once

// This file wraps all use of the OpenEXR library. OpenEXR's interface needs the C++ standard library that it
// was built with, so a build on libc++ compiles openexr.cpp alone against libstdc++. That is why no standard
// string or container appears here, and why failures are plain std::exceptions.

#include "core/image/color_space.hpp"
#include "core/image/image.hpp"

#include <memory>

namespace seedreel {

/// Where an EXR file keeps its main image, and how.
struct ExrLayout {
    enum class Model : std::uint8_t { none, grey, rgb, luminance_chroma };

    /// The kind of colour channels that the main image has. It is `none` if no layer has colour channels, or
    /// if several have and none of them is the main one.
    Model model = Model::none;
    /// The size of the display window, which is the whole image.
    Size size;
    /// The size of the data window, which is the rectangle of pixels that the file stores.
    Size data_size;
    Chromaticities primaries;
    bool holds_integers = false;
    /// Whether the image has one of the lossy compressions DWAA and DWAB.
    bool is_dwa = false;
    /// Whether the channels' names have a prefix, as in "ViewLayer.Combined.R".
    bool is_in_layer = false;
    /// Whether the data window differs from the display window.
    bool is_cropped = false;
    /// Whether the display window's corner is other than (0, 0).
    bool is_offset = false;
};

/// Reads an EXR file from memory, which must outlive the reader.
class ExrReader {
public:
    ExrReader(const char* bytes, std::size_t count);
    ExrReader(const ExrReader&) = delete;
    ExrReader& operator=(const ExrReader&) = delete;
    ~ExrReader();

    [[nodiscard]] const ExrLayout& layout() const;
    /// The value of a string attribute, or "" if there is no such attribute.
    [[nodiscard]] const char* text(const char* name) const;
    /// Copies the main image into `pixels`, which covers the display window with 3 or 4 floats for each
    /// pixel. Pixels outside the data window are left as they are.
    void read(float* pixels, std::size_t channels) const;

private:
    struct File;
    std::unique_ptr<File> file_;
};

/// Builds an EXR file of 32-bit floats with ZIP compression.
class ExrWriter {
public:
    explicit ExrWriter(Size size);
    ExrWriter(const ExrWriter&) = delete;
    ExrWriter& operator=(const ExrWriter&) = delete;
    ~ExrWriter();

    void add_text(const char* name, const char* value);
    /// Adds a channel with one float for each pixel. `values` must stay valid until `encode` has been called.
    void add_channel(const char* name, const float* values);
    /// Encodes the file, and returns its length in bytes. `bytes()` then points to its contents.
    std::size_t encode();
    [[nodiscard]] const char* bytes() const;

private:
    struct File;
    std::unique_ptr<File> file_;
};

} // namespace seedreel
