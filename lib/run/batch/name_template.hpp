#pragma once

#include "core/base/text.hpp"
#include "core/system/file.hpp"

#include <map>
#include <optional>
#include <vector>

namespace seedreel {

/// The values that a table's row or `--vary` gives to placeholders, keyed by their names in lower case.
using Placeholders = std::map<std::string, std::string>;

/// Returns the names of the {placeholders} in `text`, in lower case and without their widths.
Words placeholders_in(std::string_view text);

/// An output's name, in which {frame}, {seed}, {scene} and any placeholders expand. All else is literal.
class NameTemplate {
public:
    /// Parses an output's name. With `printf_style`, a name without {frame} may have FFmpeg's %04d in its
    /// last component instead. Throws an InputError if a placeholder is wrong.
    NameTemplate(std::string_view text, std::string_view scene, bool printf_style,
                 const Placeholders& placeholders = {});

    [[nodiscard]] bool has_frame() const { return count(Part::frame) > 0; }
    [[nodiscard]] bool has_seed() const { return count(Part::seed) > 0; }
    /// Returns whether a %d with no width was read as {frame}. In a name such as "50%discount.png", the user
    /// did not mean that.
    [[nodiscard]] bool has_bare_percent() const { return has_bare_percent_; }
    /// Returns whether two numeric placeholders have nothing but digits between them, so that different seeds
    /// and frames could expand to the same name.
    [[nodiscard]] bool numbers_touch() const;

    [[nodiscard]] Path path(std::int64_t seed, std::int64_t frame) const { return expand(seed, frame); }
    /// Returns the name with the seed expanded and "{frame}" left in it, which stands for all of the seed's
    /// files.
    [[nodiscard]] Path pattern(std::int64_t seed) const { return expand(seed, std::nullopt); }

private:
    enum class Part : std::uint8_t { text, frame, seed };

    struct Piece {
        Part part;
        std::string text;
        /// The number of digits to which a frame number or seed is padded with zeros.
        int width = 0;
    };

    [[nodiscard]] std::ptrdiff_t count(Part part) const;
    [[nodiscard]] std::string expand(std::int64_t seed, std::optional<std::int64_t> frame) const;

    std::vector<Piece> pieces_;
    bool has_bare_percent_ = false;
};

} // namespace seedreel
