#pragma once

#include <string>

namespace seedreel {

/// What a frame's PNG says about itself, in text chunks. Empty where it says nothing.
struct PngNotes {
    static constexpr const char* recipe_keyword = "seedreel:recipe";
    static constexpr const char* state_keyword = "seedreel:state";

    /// A scene file.
    std::string recipe;
    /// The simulation's hash.
    std::string state;
};

} // namespace seedreel
