#pragma once

#include "core/base/random.hpp"
#include "core/image/color.hpp"
#include "core/params/fields.hpp"
#include "core/params/keys.hpp"

namespace seedreel {

/// The colours that a scene's worms or pipes take.
class Palette {
public:
    /// Makes a palette from its name, which is "random", "rgb" or the name of a built-in list of colours.
    explicit Palette(std::string_view name);

    /// Returns the colour for the `index`th object. A list of colours is used in rotation, and the random
    /// palettes draw from `random`.
    [[nodiscard]] Color pick(std::size_t index, Random random) const;

    /// Returns the position in the palette of the `index`th object's colour. For a random palette, it returns
    /// `index`.
    [[nodiscard]] std::size_t place_of(std::size_t index) const;
    /// Returns the number of colours if the user listed them, and nothing for a named palette.
    [[nodiscard]] std::optional<std::size_t> own_count() const {
        return name_.empty() ? std::optional(colors_.size()) : std::nullopt;
    }

    /// Returns the field that reads this palette from a name, one colour or a list of colours.
    Field field();

private:
    void read(const Value& value);

    /// The palette's name, which is empty if the user listed the colours.
    std::string name_;
    std::vector<Color> colors_;
};

/// Returns the `index`th object's colour while keyframes change the palette. It mixes the object's colours in
/// the two palettes.
inline Color pick(const Between<Palette>& palette, std::size_t index, Random random) {
    return mix_in_oklab(palette.from.pick(index, random), palette.to.pick(index, random), palette.t);
}

} // namespace seedreel
