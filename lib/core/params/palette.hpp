#pragma once

#include "core/base/random.hpp"
#include "core/image/color.hpp"
#include "core/params/fields.hpp"
#include "core/params/keys.hpp"

namespace seedreel {

/// The colours that a scene's worms or pipes take.
class Palette {
public:
    /// "random", "rgb" or a named palette.
    explicit Palette(std::string_view name);

    /// The colour for the `index`th thing. A list is dealt in turn; the random palettes use `random`.
    [[nodiscard]] Color pick(std::size_t index, Random random) const;

    /// Where that colour stands in the palette; for a random one, `index` itself.
    [[nodiscard]] std::size_t place_of(std::size_t index) const;
    /// How many colours there are, if the user listed them.
    [[nodiscard]] std::optional<std::size_t> own_count() const {
        return name_.empty() ? std::optional(colors_.size()) : std::nullopt;
    }

    /// A name, one colour or a list of colours.
    Field field();

private:
    void read(const Value& value);

    /// Empty for a list of the user's own.
    std::string name_;
    std::vector<Color> colors_;
};

/// While keyframes change a palette, each thing goes from its colour in one to its colour in the other.
inline Color pick(const Between<Palette>& palette, std::size_t index, Random random) {
    return mix_in_oklab(palette.from.pick(index, random), palette.to.pick(index, random), palette.t);
}

} // namespace seedreel
