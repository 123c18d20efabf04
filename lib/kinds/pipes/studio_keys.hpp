#pragma once

#include "draw/studio.hpp"
#include "params/between.hpp"
#include "scene/asset_store.hpp"

namespace seedreel::pipes {

/// The keys that say where a studio's light comes from.
struct StudioLights {
    /// A room's name, or else a file; or neither.
    std::string room;
    std::optional<Asset> file;
    std::shared_ptr<const Panorama> panorama;
    /// In degrees.
    double turn = 0;
    double environment_strength = 1;

    /// Without a panorama, an automatic light stands above the left shoulder.
    Between<std::optional<Vec3>> light;
    bool is_light_given = false;
    AutoColor color;
    double strength = 1;

    /// They are used when the condition holds.
    Keys keys(const Condition& in_studio);
    void load(AssetStore& store);

    [[nodiscard]] bool has_environment() const { return file || !room.empty(); }
    /// Towards the key light, at any length.
    [[nodiscard]] Vec3 light_direction() const;
    /// A studio with these lights.
    [[nodiscard]] Studio studio() const;
};

} // namespace seedreel::pipes
