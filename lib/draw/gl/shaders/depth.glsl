// The depth test that solid.glsl and surface.glsl share. PIECE is the type of the shader's input struct.

// The depth of the nearest surface so far at each sample, in Q23. Greater is nearer, and 0 means no surface.
layout(location = 2) inout uvec2 first_depths;
layout(location = 3) inout uvec2 last_depths;
// The number of bits below the depth in a depth word. surface_style keeps part of the colour in them.
const int depth_shift = STYLE == surface_style ? 9 : 0;
const int nearest_depth = (1 << 23) - int(STYLE == surface_style);

// The normal and depth at which each sample meets a face or a ball.
struct Hit {
    ivec4 x; // The normal's rightward (x) and upward (y) components, in Q14.
    ivec4 y;
    ivec4 z; // The component towards the eye that makes the normal a unit vector, in Q12.
    ivec4 depth;
    bvec4 is_hidden;
};

// Tests each sample against the polygon's edges and the depth buffer, and returns where it meets the surface.
// Stores the depth of each visible sample, with `low_bits` in the bits below the depth.
Hit depth_test(PIECE face, uint low_bits) {
    // The normal's components are clamped so that their squares fit in a word.
    ivec4 x = clamp(sampled(face.normal_x) >> 14, -20000, 20000);
    ivec4 y = clamp(sampled(face.normal_y) >> 14, -20000, 20000);
    ivec4 z2 = (1 << 28) - x * x - y * y;
    ivec4 z = root(max(z2, 0)) >> 2;
    // The bulge is multiplied by z in two parts, so that each product fits in a word.
    ivec4 raised = (face.bulge >> 12) * z + times(z, face.bulge & (one - 1));
    ivec4 depth = clamp((sampled(face.depth) >> 7) + raised, 1, nearest_depth);

    // Each of the three tests fails by being negative.
    uvec4 nearest = uvec4(first_depths, last_depths);
    ivec4 within_ball = z2 & -face.bulge;
    ivec4 in_front = depth - 1 - ivec4(nearest >> depth_shift);
    bvec4 hidden = negative(within_polygon() | within_ball | in_front);
    nearest = mix(uvec4(depth) << depth_shift | low_bits, nearest, hidden);
    first_depths = nearest.xy;
    last_depths = nearest.zw;
    return Hit(x, y, z, depth, hidden);
}
