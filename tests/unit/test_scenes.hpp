#pragma once

#include "draw/gl/context/mesa.hpp"
#include "kinds/registry.hpp"
#include "scene/source.hpp"

namespace seedreel {

inline const Mesa& test_mesa() {
    static const Mesa loaded(GlChoice::automatic, 0);
    return loaded;
}

/// A built-in scene, with assignments as `--set` takes them.
inline Scene scene_with(const std::string& name, const Words& assignments) {
    std::vector<Override> overrides;
    for (const std::string& assignment : assignments) {
        overrides.push_back(parse_override(assignment, "test"));
    }
    Diagnostics warnings;
    return Source::built_in(name).load(overrides, all_kinds(), warnings);
}

} // namespace seedreel
