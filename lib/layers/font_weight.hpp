#pragma once

#include "params/keys.hpp"
#include "text/default_font.hpp"

namespace seedreel {

/// The key `weight`: "auto", a name, or a number on CSS's scale, where 400 is regular.
///
/// Version 1.0 wrote a name in every recipe, and applied it to the default font alone. So a name in a recipe
/// or a built-in scene still means that, and where one is meant for a variable font, a recipe holds its
/// number.
class FontWeight {
public:
    /// `is_varied` tells whether the layer has loaded a variable font.
    Field field(std::function<bool()> is_varied);

    [[nodiscard]] bool is_number() const { return number_ && !is_name_; }
    [[nodiscard]] Weight of_default_font() const;
    /// Nothing leaves a variable font as it comes.
    [[nodiscard]] std::optional<int> of_variable_font() const {
        return spares_files_ ? std::nullopt : number_;
    }

private:
    std::optional<int> number_;
    bool is_name_ = false;
    bool spares_files_ = false;
};

} // namespace seedreel
