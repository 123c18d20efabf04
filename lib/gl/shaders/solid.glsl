// A glossy surface under lights that move with the eye, with its own depth test. Numbers are Q12 unless they say
// otherwise; weights of colours are Q8.

// Q23: the depth of the nearest surface so far. Greater is nearer, and 0 is none.
layout(location = 2) inout uvec2 first_depths;
layout(location = 3) inout uvec2 last_depths;
// A stored surface keeps part of its colour in the bits below its depth.
const int depth_shift = STYLE == surface_style ? 9 : 0;
const int nearest_depth = (1 << 23) - int(STYLE == surface_style);

// x is to the right, y up and z towards the eye.
struct Normal {
    ivec4 x;
    ivec4 y;
    ivec4 z;
};

// Directions towards the lights.
const ivec3 key_light = ivec3(-1640, 2380, 2900);
const ivec3 bounce_light = ivec3(2460, -3070, -1000);

// A soft box, as the ellipse of normals that mirror it. The radii are 256 over `sharpness`.
struct Softbox {
    ivec2 centre;
    ivec2 sharpness;
    int dimming;
};
const Softbox top_softbox = Softbox(ivec2(-450, 2000), ivec2(520, 1500), 0);
const Softbox side_softbox = Softbox(ivec2(-2150, 350), ivec2(1900, 640), 500);

const bool is_metal = STYLE == metal_style;

ivec4 lambert(Normal n, ivec3 light) { return max((n.x * light.x + n.y * light.y + n.z * light.z) >> 12, 0); }

// Plastic answers the key light almost linearly, and metal as its cube.
ivec4 diffuse_light(Normal n) {
    const int ambient = 1000;
    const ivec3 key_by_power = is_metal ? ivec3(900, 0, 3300) : ivec3(2850, 600, 0);
    const int bounce = is_metal ? 3400 : 1300;
    ivec4 key = lambert(n, key_light);
    ivec4 key2 = times(key, key);
    return ambient + ((key * key_by_power[0] + key2 * key_by_power[1] + times(key2, key) * key_by_power[2] +
                       lambert(n, bounce_light) * bounce) >> 12);
}

// Above 0 where the surface mirrors the soft box.
ivec4 mirrored(Normal n, Softbox box) {
    ivec4 x = min(abs(((n.x - box.centre.x) * box.sharpness.x) >> 8), one);
    ivec4 y = min(abs(((n.y - box.centre.y) * box.sharpness.y) >> 8), one);
    return one - ((x * x + y * y) >> 12) - box.dimming;
}

ivec4 specular_light(Normal n) {
    ivec4 t = clamp(max(mirrored(n, top_softbox), mirrored(n, side_softbox)) * 5 >> 2, 0, one);
    return (((t * t) >> 10) * (3 * one - 2 * t)) >> 14; // smoothstep
}

// Q8. Fog begins a quarter of the way back, and thickens as a square.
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
    // A matte's fog is black, and lets the backdrop through.
    uvec4 alpha = MATTE ? uvec4((256 - fog) * 255 + 128) >> 8 : uvec4(255u);
    return (color & 0x00ffffffu) | (alpha << 24);
}

// `x` and `y` are Q14.
uvec4 stored(SolidInputs face, ivec4 x, ivec4 y) {
    if (STYLE == normal_style) {
        return uvec4(x + 32768) | uvec4(y + 32768) << 16;
    }
    uvec4 normal = uvec4(clamp((x + 16384) >> 5, 0, 1023) | clamp((y + 16384) >> 5, 0, 1023) << 10);
    uint color = uint(face.color);
    return STYLE == id_style ? uvec4(color) : normal | (color & 0xfeu) << 19 | (color & 0x3e00u) << 18;
}

void main() {
    SolidInputs face = INPUTS;
    // Q14, and held where its square fits. The normal has unit length, which gives z.
    ivec4 x = clamp(sampled(face.normal_x) >> 14, -20000, 20000);
    ivec4 y = clamp(sampled(face.normal_y) >> 14, -20000, 20000);
    ivec4 z2 = (1 << 28) - x * x - y * y;
    Normal normal = Normal(x >> 2, y >> 2, root(max(z2, 0)) >> 2);
    // The product of the bulge and z, in two parts that each fit a word.
    ivec4 raised = (face.bulge >> 12) * normal.z + times(normal.z, face.bulge & (one - 1));
    ivec4 depth = clamp((sampled(face.depth) >> 7) + raised, 1, nearest_depth);

    // Each of the three tests fails by being negative.
    uvec4 nearest = uvec4(first_depths, last_depths);
    ivec4 within_ball = z2 & -face.bulge;
    ivec4 in_front = depth - 1 - ivec4(nearest >> depth_shift);
    bvec4 hidden = negative(within_polygon() | within_ball | in_front);
    uint rest_of_color = STYLE == surface_style ? (uint(face.color) >> 14 & 3u) | (uint(face.color) >> 15 & 0x1fcu) : 0u;
    nearest = mix(uvec4(depth) << depth_shift | rest_of_color, nearest, hidden);
    first_depths = nearest.xy;
    last_depths = nearest.zw;
    set_colors(mix(STYLE < id_style ? shaded(face, normal, depth) : stored(face, x, y), old_colors(), hidden));
}
