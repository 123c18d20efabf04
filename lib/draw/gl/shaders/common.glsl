// The start of every fragment shader. All shading is in integers: float results differ by CPU and by
// Mesa version. Where a float stands in for a slow integer operation, the result is corrected until exact.
// Colours have premultiplied alpha. A vector of four holds one value for each of the texel's samples.
//
// There are no uniforms, since llvmpipe loads one anew for every fragment. Program defines these instead:
//   INPUTS, EDGE_0 and on     this polygon's struct from inputs.glsl, and its edges, unpacked from `data`
//   STYLE, HARD_EDGES, OPAQUE, MATTE  the choices of Shader
//   STEPS, RIGHT, DOWN  where the samples lie; see Sampling

flat in ivec4 data[VECTORS];
layout(location = 0) inout uvec2 first_colors;
layout(location = 1) inout uvec2 last_colors;

uvec4 old_colors() { return uvec4(first_colors, last_colors); }

void set_colors(uvec4 colors) {
    first_colors = colors.xy;
    last_colors = colors.zw;
}

const uint even_bytes = 0x00ff00ffu;

// A plane's value at each sample. The terms may wrap around; the sum is right wherever the true value fits.
ivec4 sampled(Plane plane) {
    uvec2 slope = uvec2(plane.dx, plane.dy);
    uvec2 own = slope * uvec2(ivec2(gl_FragCoord.xy) * STEPS);
    uvec2 right = slope * uvec2(RIGHT);
    uvec2 down = slope * uvec2(DOWN);
    uint first = uint(plane.base) + own.x + own.y;
    uvec2 upper = uvec2(first, first + (right.x + right.y));
    return ivec4(upper, upper + (down.x + down.y));
}

// Below 0 for a sample outside the polygon. Mesa's triangles reach further, to take in whole texels.
ivec4 within_polygon() {
    ivec4 three = sampled(EDGE_0) | sampled(EDGE_1) | sampled(EDGE_2);
#ifdef EDGE_3
    return three | sampled(EDGE_3);
#else
    return three;
#endif
}

// The product of two Q12 numbers.
ivec4 times(ivec4 a, ivec4 b) { return (a * b) >> 12; }
ivec4 times(ivec4 a, int b) { return (a * b) >> 12; }

const int one = 4096; // in Q12

bvec4 negative(ivec4 x) { return lessThan(x, ivec4(0)); }

// floor(sqrt(x)) for x from 0 to 2^31 - 2^18.
ivec4 root(ivec4 x) {
    ivec4 guess = ivec4(sqrt(vec4(x)) + 0.5);
    return guess - ivec4(greaterThan(guess * guess, x));
}

// floor(x / y) for x from 0 and y above 0, where the result is below 2^18.
ivec4 quotient(ivec4 x, ivec4 y) {
    ivec4 guess = ivec4(vec4(x) / vec4(y) + 0.5);
    return guess - ivec4(greaterThan(guess * y, x));
}

// Colours, or sums of them, as two words of two channels, so that each multiplication does two.
struct WeightedSum {
    uvec4 red_blue;
    uvec4 green_alpha;
};

WeightedSum weighted(uvec4 colors, ivec4 weight) {
    return WeightedSum((colors & even_bytes) * uvec4(weight), ((colors >> 8) & even_bytes) * uvec4(weight));
}

WeightedSum weighted(int one_color, ivec4 weight) { return weighted(uvec4(one_color), weight); }

WeightedSum weighted_white(ivec4 weight) { return weighted(0x01010101, weight * 255); }

WeightedSum plus(WeightedSum a, WeightedSum b) { return WeightedSum(a.red_blue + b.red_blue, a.green_alpha + b.green_alpha); }

// The colours for a sum of colours whose weights add up to 256 at most.
uvec4 packed_colors(WeightedSum sum) {
    const uint halves = 0x00800080u;
    return (((sum.red_blue + halves) >> 8) & even_bytes) | ((sum.green_alpha + halves) & ~even_bytes);
}

// `t` is 0 to 256.
uvec4 blend(uvec4 from, uvec4 to, ivec4 t) {
    return packed_colors(plus(weighted(from, 256 - t), weighted(to, t)));
}

// How much of a pixel, 0 to 256, is covered when its centre is `inside` 256ths of a pixel within an edge.
ivec4 coverage(ivec4 inside) { return HARD_EDGES ? ~(inside >> 31) & 256 : clamp(inside + 128, 0, 256); }
