#pragma once

// The keys of the studio, which lights both pipes and solid worms.

#include "core/params/fields.hpp"
#include "core/params/palette.hpp"
#include "draw/geometry/studio.hpp"
#include "scene/asset_store.hpp"
#include "scene/kind.hpp"

namespace seedreel {

/// The keys that say where a studio's light comes from.
struct StudioLights {
    /// The name of a built-in room to use as the environment. It is empty if the environment is `file`, or if
    /// there is none.
    std::string room;
    std::optional<Asset> file;
    std::shared_ptr<const Panorama> panorama;
    /// The environment's rotation about the vertical axis, in degrees.
    double turn = 0;
    double environment_strength = 1;

    /// The direction towards the key light, or empty for "auto". An automatic light follows the panorama's
    /// brightest source, or stands above the viewer's left shoulder if there is no panorama.
    Between<std::optional<Vec3>> light;
    bool is_light_given = false;
    AutoColor color;
    double strength = 1;

    /// Returns the keys of the lights. They take effect only when `in_studio` holds.
    Keys keys(const Condition& in_studio);
    void load(AssetStore& store);

    [[nodiscard]] bool has_environment() const { return file || !room.empty(); }
    /// Returns the direction towards the key light. The vector is not normalised.
    [[nodiscard]] Vec3 light_direction() const;
    /// Returns a `Studio` with this key light and environment, and defaults for everything else.
    [[nodiscard]] Studio studio() const;
};

enum class Backdrop : std::uint8_t { none, wall, floor };

struct StudioOptions {
    /// The materials: either one for all bodies, or one for each colour of the palette.
    std::vector<Material> finishes{Material::plastic};
    StudioLights lights;
    double softness = 0.2;
    double roughness = 0.15;
    Backdrop backdrop = Backdrop::none;

    Field finish_field();
    /// Returns all the keys except `finish`. They take effect only when `in_studio` holds.
    Keys keys(const Condition& in_studio);

    /// Returns the material that all bodies share, or nothing if their finishes differ.
    [[nodiscard]] std::optional<Material> common_finish() const;
    /// Returns the material that goes with a palette's `index`th pick.
    [[nodiscard]] Material finish_of(const Palette& colors, std::size_t index) const {
        return finishes[colors.place_of(index) % finishes.size()];
    }
    /// Returns the wall or the floor, `distance` away from the origin, or nothing if there is no backdrop.
    [[nodiscard]] std::optional<ShadowCatcher> shadow_catcher(double distance) const;
    /// Returns the studio for solids of about this radius, with the backdrop `distance` away from the origin.
    [[nodiscard]] Studio studio(double radius, double distance) const;

    // In the next three functions, `table` is the TOML table that has the studio's keys, such as "pipes". It
    // prefixes the key names that they report.

    /// Returns the environment's file, if there is one.
    [[nodiscard]] NamedAssets assets(const std::string& table) const;
    /// Adds a conflict if the list of finishes and the palette differ in length.
    void check_finishes(const std::string& table, const Palette& colors, std::vector<Conflict>& found) const;
    /// Adds a conflict for a light with no direction, and a warning for a panorama of the wrong shape.
    void check_lights(const std::string& table, const Settings& settings, std::vector<Conflict>& found) const;
};

} // namespace seedreel
