// The code that starts every fragment shader. All shading is in integers, because float results differ by CPU
// and by Mesa version. Where a float replaces a slow integer operation, its result is corrected to be exact.
// Colours have premultiplied alpha. A vector of four holds one value for each of the texel's samples.
//
// There are no uniforms, because llvmpipe reloads a uniform for every fragment. The C++ class Program defines
// these macros instead:
//   INPUTS                            the polygon's struct from inputs.glsl, unpacked from `data`
//   EDGE_0, EDGE_1 and so on          the polygon's edges, also unpacked from `data`
//   STYLE, HARD_EDGES, OPAQUE, MATTE  the options in the C++ struct Shader
//   STEPS, RIGHT, DOWN                the samples' positions, from the C++ struct Sampling

flat in ivec4 data[VECTORS];
layout(location = 0) inout uvec2 first_colors;
layout(location = 1) inout uvec2 last_colors;

uvec4 old_colors() { return uvec4(first_colors, last_colors); }

void set_colors(uvec4 colors) {
    first_colors = colors.xy;
    last_colors = colors.zw;
}

const uint even_bytes = 0x00ff00ffu;

// Returns a plane's value at each of the texel's samples. The terms may wrap around, but the sum is right
// wherever the true value fits in 32 bits.
ivec4 sampled(Plane plane) {
    uvec2 slope = uvec2(plane.dx, plane.dy);
    uvec2 own = slope * uvec2(ivec2(gl_FragCoord.xy) * STEPS);
    uvec2 right = slope * uvec2(RIGHT);
    uvec2 down = slope * uvec2(DOWN);
    uint first = uint(plane.base) + own.x + own.y;
    uvec2 upper = uvec2(first, first + (right.x + right.y));
    return ivec4(upper, upper + (down.x + down.y));
}

// Returns a negative value for each sample outside the polygon. The test is needed because the triangles that
// Mesa draws are widened to take in whole texels.
#ifdef EDGE_0
ivec4 within_polygon() {
    ivec4 three = sampled(EDGE_0) | sampled(EDGE_1) | sampled(EDGE_2);
#ifdef EDGE_3
    return three | sampled(EDGE_3);
#else
    return three;
#endif
}
#endif

// Returns the product of two Q12 numbers, in Q12.
ivec4 times(ivec4 a, ivec4 b) { return (a * b) >> 12; }
ivec4 times(ivec4 a, int b) { return (a * b) >> 12; }

const int one = 4096; // This is 1.0 in Q12.

bvec4 negative(ivec4 x) { return lessThan(x, ivec4(0)); }

// Returns floor(sqrt(x)) exactly, for x from 0 to 2^31 - 2^18.
ivec4 root(ivec4 x) {
    ivec4 guess = ivec4(sqrt(vec4(x)) + 0.5);
    return guess - ivec4(greaterThan(guess * guess, x));
}

// Returns floor(x / y) exactly. x must be at least 0, y must be above 0, and the result must be below 2^18.
ivec4 quotient(ivec4 x, ivec4 y) {
    ivec4 guess = ivec4(vec4(x) / vec4(y) + 0.5);
    return guess - ivec4(greaterThan(guess * y, x));
}

// A weighted sum of colours. Each word holds two 16-bit channels, so one multiplication weights two channels.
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

// Divides a weighted sum by 256, and packs it into colours. The weights must add up to at most 256.
uvec4 packed_colors(WeightedSum sum) {
    const uint halves = 0x00800080u;
    return (((sum.red_blue + halves) >> 8) & even_bytes) | ((sum.green_alpha + halves) & ~even_bytes);
}

// Interpolates between two colours. `t` runs from 0, which gives `from`, to 256, which gives `to`.
uvec4 blend(uvec4 from, uvec4 to, ivec4 t) {
    return packed_colors(plus(weighted(from, 256 - t), weighted(to, t)));
}

// Returns how much of a pixel a shape covers, from 0 to 256. `inside` is how far the pixel's centre lies
// inside the shape's edge, in 256ths of a pixel.
ivec4 coverage(ivec4 inside) { return HARD_EDGES ? ~(inside >> 31) & 256 : clamp(inside + 128, 0, 256); }
