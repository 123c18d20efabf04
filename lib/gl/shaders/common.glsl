// The start of every fragment shader. All shading is in integers: float results differ by CPU and by
// Mesa version. Where a float stands in for a slow integer operation, the result is corrected until exact.
// "Q12" means a number times 2^12. A colour is one word, red in the low byte, with premultiplied alpha.
//
// A vector of four holds one value for each of the texel's samples; sampling.hpp says where they lie.
// There are no uniforms here, since llvmpipe loads one anew for every fragment. What differs from shape to
// shape comes in `data`, whose last three groups are the polygon's edges. The program defines the rest.

flat in ivec4 data[GROUPS];

layout(location = 0) inout uvec2 first_colors;
layout(location = 1) inout uvec2 last_colors;

uvec4 old_colors() { return uvec4(first_colors, last_colors); }

void set_colors(uvec4 colors) {
    first_colors = colors.xy;
    last_colors = colors.zw;
}

const uint even_bytes = 0x00ff00ffu;

// The terms may wrap around; the sum is right wherever the true value fits.
ivec4 plane(ivec3 terms) {
    uvec2 slope = uvec2(terms.yz);
    uvec2 own = slope * uvec2(ivec2(gl_FragCoord.xy) * STEPS);
    uvec2 right = slope * uvec2(RIGHT);
    uvec2 down = slope * uvec2(DOWN);
    uint first = uint(terms.x) + own.x + own.y;
    uvec2 upper = uvec2(first, first + (right.x + right.y));
    return ivec4(upper, upper + (down.x + down.y));
}

// Below 0 for a sample outside the polygon. Mesa's triangles reach further, to take in whole texels.
ivec4 within() {
    ivec4 a = data[GROUPS - 3], b = data[GROUPS - 2], c = data[GROUPS - 1];
    ivec4 three = plane(a.xyz) | plane(b.xyz) | plane(c.xyz);
    return EDGES == 3 ? three : three | plane(ivec3(a.w, b.w, c.w));
}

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
struct Mixture {
    uvec4 red_blue;
    uvec4 green_alpha;
};

Mixture part(uvec4 colors, ivec4 weight) {
    return Mixture((colors & even_bytes) * uvec4(weight), ((colors >> 8) & even_bytes) * uvec4(weight));
}

Mixture part(int one_color, ivec4 weight) { return part(uvec4(one_color), weight); }

Mixture white_part(ivec4 weight) { return part(0x01010101, weight * 255); }

Mixture plus(Mixture a, Mixture b) { return Mixture(a.red_blue + b.red_blue, a.green_alpha + b.green_alpha); }

// The colours for a sum of parts whose weights add up to 256 at most.
uvec4 mixed(Mixture sum) {
    const uint halves = 0x00800080u;
    return (((sum.red_blue + halves) >> 8) & even_bytes) | ((sum.green_alpha + halves) & ~even_bytes);
}

// `share` is 0 to 256.
uvec4 blend(uvec4 from, uvec4 to, ivec4 share) {
    return mixed(plus(part(from, 256 - share), part(to, share)));
}

// How much of a pixel, 0 to 256, is covered when its centre is `inside` 256ths of a pixel within an edge.
ivec4 coverage(ivec4 inside) { return HARD_EDGES == 1 ? ~(inside >> 31) & 256 : clamp(inside + 128, 0, 256); }
