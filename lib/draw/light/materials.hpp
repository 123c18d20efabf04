#pragma once

// The shading of each material under studio lighting. Directions are in the light's axes. Colours are linear
// until they are encoded as levels from 0 to 255.

#include "draw/geometry/solids.hpp"
#include "draw/light/occlusion.hpp"
#include "draw/panorama/panorama.hpp"

namespace seedreel {

/// The encoding of shaded colours. In all three encodings, black is 0 and white is 255.
enum class Levels : std::uint8_t {
    /// sRGB, after a tone curve that never reaches white. It is used if a scene has no panorama and does not
    /// keep highlights.
    muted,
    /// sRGB, after `tone_curve`. It is used if a scene has a panorama and does not keep highlights.
    toned,
    /// The square root of linear light, with no upper limit. It keeps highlights for the lens.
    roots,
};

/// The lighting environment around the solids, in the light's axes. It is either a panorama or the default
/// studio. That studio has soft boxes on a grey ceiling and a floor of the background's colour, and turns
/// with the key light.
struct Room {
    Float3 up;
    /// Two horizontal unit vectors: `ahead` points towards the key light, and `side` is at right angles to
    /// it.
    Float3 ahead;
    Float3 side;
    Float3 background;
    /// The backdrop's normal, or zero if there is none.
    Float3 backdrop;
    float roughness = 0;
    Levels levels = Levels::muted;

    /// The key light's colour multiplied by its strength.
    Float3 key;
    /// The key light's strength, clamped to at most 1.
    float key_presence = 1;
    /// The key light's angular radius in a reflection, in radians.
    float key_size = 0;
    /// A factor for the darkness of the key light's shadows on the backdrop.
    float shadow_depth = 1;

    /// The environment map, or null for the default studio.
    const Panorama* panorama = nullptr;
    /// The panorama's x, y and z axes, expressed in the light's axes.
    std::array<Float3, 3> panorama_axes;
    float panorama_strength = 1;
    /// The part of the panorama's light that the key light's shadows also hide.
    Float3 shadowed_source;
    /// The mean light over all directions, from the panorama and the key light. It is set only with a
    /// panorama.
    Float3 ambient;
};

/// A bit set of the materials in a batch of points.
class Materials {
public:
    void add(Material material) { bits_ |= 1U << static_cast<unsigned>(material); }
    [[nodiscard]] bool has(Material material) const {
        return (bits_ >> static_cast<unsigned>(material) & 1U) != 0;
    }

private:
    unsigned bits_ = 0;
};

/// Converts a ray's spread to the standard deviation of the equivalent blur, in radians.
SEEDREEL_INLINE float blur_of(float spread) { return 0.75F * spread - 0.009F; }

/// A batch of surface points, with all the inputs that shading needs for each point.
struct LitPoints : SurfacePoints {
    PointTriples albedo{};
    PointTriples to_eye{};
    /// The direction of the view ray after it is reflected at each point.
    PointTriples reflection{};
    /// How much each reflected ray widens per unit of distance, because of roughness and the size of a pixel.
    PointValues spread{};
    PointValues key_light{};
    Blockage sky;
    /// How much of each reflected ray nearby capsules block, and their colour. It is computed only for metal.
    Blockage mirrored;
    /// The panorama's light on each surface (`irradiance`) and along each reflected ray (`radiance`). These
    /// are filled only if there is a panorama.
    PointTriples irradiance{};
    PointTriples radiance{};
    /// The direction of each reflected ray after a neighbouring solid reflects it again, and the panorama's
    /// light along it. These are filled only for metal with a panorama.
    PointTriples second_ray{};
    PointTriples second_radiance{};
};

/// The average light that bounces off a neighbouring solid, as a fraction of that solid's colour.
inline constexpr float bounce = 0.36F;

/// Returns Schlick's Fresnel weight. `facing` is the cosine of the angle between the normal and the view ray.
SEEDREEL_INLINE float fresnel(float facing) { return squared(squared(1 - facing)) * (1 - facing); }

/// Returns the light that the glow material emits. Like a neon tube, it is brightest where it faces the eye,
/// since the eye looks through the most gas there.
SEEDREEL_INLINE Float3 glow_of(Float3 albedo, float facing) {
    const float core = squared(squared(squared(facing * facing)));
    return albedo * (0.85F + 0.25F * facing * facing) + grey(0.8F * core * greatest(albedo));
}

/// Shades all the points as one material, and writes their colours to `levels`, encoded as `room.levels`
/// says.
void shade_solids(const Room& room, Material material, const LitPoints& points, PointTriples& levels);

/// Shades points of the backdrop, and writes to `change` how many levels each differs from the background
/// colour. It reads only the points' `key_light` and `sky`.
void shade_backdrop(const Room& room, bool glows, const LitPoints& points, PointTriples& change);

} // namespace seedreel
