#pragma once

#include "draw/geometry/solids.hpp"
#include "draw/light/occlusion.hpp"
#include "draw/panorama/panorama.hpp"

namespace seedreel {

// How each material answers the studio's light. Directions are in the light's axes, and colours are linear
// until they are encoded as sRGB levels from 0 to 255.

/// What a material's light is turned into. All three run from 0 to 255 for black to white.
enum class Levels : std::uint8_t {
    /// sRGB, after a curve that stops short of white. Scenes with neither a panorama nor highlights have it.
    muted,
    /// sRGB, after `tone_curve`.
    toned,
    /// The light's square root, with no limit, for the lens.
    roots,
};

/// The room around the solids: a panorama; or else soft boxes on a grey ceiling, over a floor of the
/// background's colour, which turn with the key light.
struct Room {
    Float3 up;
    /// Level directions: towards the key light, and at right angles to that.
    Float3 ahead;
    Float3 side;
    Float3 background;
    /// The backdrop's normal, or zero if there is none.
    Float3 backdrop;
    float roughness = 0;
    Levels levels = Levels::muted;

    /// The key light, with its strength; that strength, held to 1; and its angular radius as a mirror shows
    /// it.
    Float3 key;
    float key_presence = 1;
    float key_size = 0;
    /// Multiplies the depth of its shadows on the backdrop.
    float shadow_depth = 1;

    /// Null if there is none. Its x, y and z, and the light of its own that the key light's shadows hide.
    const Panorama* panorama = nullptr;
    std::array<Float3, 3> panorama_axes;
    float panorama_strength = 1;
    Float3 shadowed_source;
    /// The mean of all the light in it.
    Float3 ambient;
};

/// Those that some points are made of.
class Materials {
public:
    void add(Material material) { bits_ |= 1U << static_cast<unsigned>(material); }
    [[nodiscard]] bool has(Material material) const {
        return (bits_ >> static_cast<unsigned>(material) & 1U) != 0;
    }

private:
    unsigned bits_ = 0;
};

/// The standard deviation, in radians, of the rays that a spread stands for.
SEEDREEL_INLINE float blur_of(float spread) { return 0.75F * spread - 0.009F; }

/// All that is known of each point.
struct LitPoints : SurfacePoints {
    PointTriples albedo{};
    PointTriples to_eye{};
    /// The mirrored ray, and how much roughness and the size of a pixel spread it.
    PointTriples reflection{};
    PointValues spread{};
    PointValues key_light{};
    Blockage sky;
    /// Only for metal.
    Blockage mirrored;
    /// Only with a panorama: its light on the surface, and along the mirrored ray. For metal, the same along
    /// that ray once a neighbour has mirrored it again.
    PointTriples irradiance{};
    PointTriples radiance{};
    PointTriples second_ray{};
    PointTriples second_radiance{};
};

/// How bright a neighbour is, on the whole, as a share of its colour.
inline constexpr float bounce = 0.36F;

/// Schlick's weight for the light that a surface mirrors at a glancing angle.
SEEDREEL_INLINE float fresnel(float facing) { return squared(squared(1 - facing)) * (1 - facing); }

/// A tube of gas is brightest where the eye looks through the most of it.
SEEDREEL_INLINE Float3 glow_of(Float3 albedo, float facing) {
    const float core = squared(squared(squared(facing * facing)));
    return albedo * (0.85F + 0.25F * facing * facing) + grey(0.8F * core * greatest(albedo));
}

void shade_solids(const Room& room, Material material, const LitPoints& points, PointTriples& levels);

/// By how many levels the backdrop differs from the background. It needs only `key_light` and `sky`.
void shade_backdrop(const Room& room, bool glows, const LitPoints& points, PointTriples& change);

} // namespace seedreel
