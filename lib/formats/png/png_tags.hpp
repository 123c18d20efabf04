#pragma once

#include "formats/picture.hpp"

#include <map>

namespace seedreel {

/// The chunks that say how a PNG is to be shown, apart from its ICC profile.
class PngTags {
public:
    static bool is_tag(std::string_view chunk_type);

    /// Takes a whole chunk, with its length, type and CRC. A damaged or repeated chunk is ignored.
    void add(std::string_view chunk);
    /// Turns the picture upright and sets its colour space. Its profile must already have been read.
    void apply(Picture& picture) const;

private:
    /// The data of the chunk of this type, or nothing if there is none of this length.
    [[nodiscard]] std::optional<std::string_view> find(const char* type, std::size_t length) const;
    [[nodiscard]] std::optional<ColorSpace> coded_color_space() const;
    [[nodiscard]] ColorSpace calibrated_color_space() const;

    std::map<std::string, std::string> data_by_type_;
};

} // namespace seedreel
