// Shades a glossy solid under lights that move with the eye. Numbers are Q12 unless a comment says otherwise,
// and weights of colours are Q8.

// The surface's normal at each sample. x is to the right, y is up, and z is towards the eye.
struct Normal {
    ivec4 x;
    ivec4 y;
    ivec4 z;
};

// Directions towards the lights.
const ivec3 key_light = ivec3(-1640, 2380, 2900);
const ivec3 bounce_light = ivec3(2460, -3070, -1000);

// A soft box light, described by the ellipse of normals that reflect it to the eye. The ellipse's radii are
// 256 divided by `sharpness`.
struct Softbox {
    ivec2 centre;
    ivec2 sharpness;
    int dimming;
};
const Softbox top_softbox = Softbox(ivec2(-450, 2000), ivec2(520, 1500), 0);
const Softbox side_softbox = Softbox(ivec2(-2150, 350), ivec2(1900, 640), 500);

const bool is_metal = STYLE == metal_style;

ivec4 lambert(Normal n, ivec3 light) { return max((n.x * light.x + n.y * light.y + n.z * light.z) >> 12, 0); }

// Returns the diffuse light at each sample. Plastic responds almost linearly to the key light's cosine, and
// metal mostly to its cube.
ivec4 diffuse_light(Normal n) {
    const int ambient = 1000;
    const ivec3 key_by_power = is_metal ? ivec3(900, 0, 3300) : ivec3(2850, 600, 0);
    const int bounce = is_metal ? 3400 : 1300;
    ivec4 key = lambert(n, key_light);
    ivec4 key2 = times(key, key);
    return ambient + ((key * key_by_power[0] + key2 * key_by_power[1] + times(key2, key) * key_by_power[2] +
                       lambert(n, bounce_light) * bounce) >> 12);
}

// Returns a value that is above 0 where the surface reflects the soft box.
ivec4 mirrored(Normal n, Softbox box) {
    ivec4 x = min(abs(((n.x - box.centre.x) * box.sharpness.x) >> 8), one);
    ivec4 y = min(abs(((n.y - box.centre.y) * box.sharpness.y) >> 8), one);
    return one - ((x * x + y * y) >> 12) - box.dimming;
}

ivec4 specular_light(Normal n) {
    ivec4 t = clamp(max(mirrored(n, top_softbox), mirrored(n, side_softbox)) * 5 >> 2, 0, one);
    return (((t * t) >> 10) * (3 * one - 2 * t)) >> 14; // This is smoothstep(t).
}

// Returns the fog's opacity, in Q8. Fog begins a quarter of the way through its range, and then thickens
// quadratically.
ivec4 fog_amount(SolidInputs face, ivec4 depth) {
    const int third = one / 3;
    ivec4 fraction = times(clamp((face.fog_near - depth) >> face.fog_shift, 0, one), face.fog_gain);
    ivec4 t = max(times(min(fraction, one), one + third) - third, 0);
    return times(times(t, t), int(uint(face.fog) >> 24));
}

uvec4 shaded(SolidInputs face, Normal n, ivec4 depth) {
    const int whiteness = is_metal ? 190 : 215;
    ivec4 specular = specular_light(n);
    ivec4 fog = fog_amount(face, depth);
    ivec4 white = (specular * (256 - fog) * whiteness) >> 20;
    ivec4 own = times(256 - fog - white, min(diffuse_light(n) + int(is_metal) * specular, one));
    uvec4 color = packed_colors(plus(plus(weighted(face.color, own), weighted(face.fog, fog)), weighted_white(white)));
    // In a matte the fog is black and lowers alpha, so that the layers behind show through.
    uvec4 alpha = MATTE ? uvec4((256 - fog) * 255 + 128) >> 8 : uvec4(255u);
    return (color & 0x00ffffffu) | (alpha << 24);
}

void main() {
    SolidInputs face = INPUTS;
    Hit hit = depth_test(face, 0u);
    set_colors(mix(shaded(face, Normal(hit.x >> 2, hit.y >> 2, hit.z), hit.depth), old_colors(), hit.is_hidden));
}
