// What solid.glsl and surface.glsl share. PIECE is the type of their inputs.

// Q23: the depth of the nearest surface so far. Greater is nearer, and 0 is none.
layout(location = 2) inout uvec2 first_depths;
layout(location = 3) inout uvec2 last_depths;
// A stored surface keeps part of its colour in the bits below its depth.
const int depth_shift = STYLE == surface_style ? 9 : 0;
const int nearest_depth = (1 << 23) - int(STYLE == surface_style);

// Where a sample meets a face or a ball.
struct Hit {
    ivec4 x; // Q14: the normal to the right and up
    ivec4 y;
    ivec4 z; // Q12: what that leaves of a unit normal
    ivec4 depth;
    bvec4 is_hidden;
};

// Also stores the depths of the samples that show, with `low_bits` under them.
Hit depth_test(PIECE face, uint low_bits) {
    // Held where their squares fit.
    ivec4 x = clamp(sampled(face.normal_x) >> 14, -20000, 20000);
    ivec4 y = clamp(sampled(face.normal_y) >> 14, -20000, 20000);
    ivec4 z2 = (1 << 28) - x * x - y * y;
    ivec4 z = root(max(z2, 0)) >> 2;
    // The product of the bulge and z, in two parts that each fit a word.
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
