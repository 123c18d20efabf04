#pragma once

#include "core/base/text.hpp"
#include "core/system/file.hpp"

#include <map>
#include <optional>
#include <vector>

namespace seedreel {

/// The values of a table's row or of `--vary`, by their names in lower case.
using Placeholders = std::map<std::string, std::string>;

/// The names between braces, in lower case and without their widths.
Words placeholders_in(std::string_view text);

/// An output's name, in which {frame}, {seed}, {scene} and any placeholders expand. All else is literal.
class NameTemplate {
public:
    /// With `printf_style`, a name without {frame} may have FFmpeg's %04d in its last part instead.
    /// Throws InputError.
    NameTemplate(std::string_view text, std::string_view scene, bool printf_style,
                 const Placeholders& placeholders = {});

    [[nodiscard]] bool has_frame() const { return count(Part::frame) > 0; }
    [[nodiscard]] bool has_seed() const { return count(Part::seed) > 0; }
    /// Whether a %d with no width was read as {frame}. In a name such as "50%discount.png", that was not
    /// meant.
    [[nodiscard]] bool has_bare_percent() const { return has_bare_percent_; }
    /// Whether two numbers have nothing but digits between them, so that different pairs can read alike.
    [[nodiscard]] bool numbers_touch() const;

    [[nodiscard]] Path path(std::int64_t seed, std::int64_t frame) const { return expand(seed, frame); }
    /// One name for all of a seed's frames, with "{frame}" left in it.
    [[nodiscard]] Path pattern(std::int64_t seed) const { return expand(seed, std::nullopt); }

private:
    enum class Part : std::uint8_t { text, frame, seed };

    struct Piece {
        Part part;
        std::string text;
        /// The fewest digits.
        int width = 0;
    };

    [[nodiscard]] std::ptrdiff_t count(Part part) const;
    [[nodiscard]] std::string expand(std::int64_t seed, std::optional<std::int64_t> frame) const;

    std::vector<Piece> pieces_;
    bool has_bare_percent_ = false;
};

} // namespace seedreel
