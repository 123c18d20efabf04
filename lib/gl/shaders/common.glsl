// The start of every fragment shader. All shading is in integers: float results differ by CPU and by
// Mesa version. Where a float stands in for a slow integer operation, the result is corrected until exact.
// "Q12" means a number times 2^12. A colour is one word, red in the low byte, with premultiplied alpha.
//
// There are no uniforms here, since llvmpipe loads one anew for every pixel. What differs from shape to
// shape comes in `data`, and the rest as HARD_EDGES and STYLE, which the program defines.

flat in ivec4 data[GROUPS];

const uint even_bytes = 0x00ff00ffu;

// The terms may wrap around; the sum is right wherever the true value fits.
int plane(ivec4 terms) {
    uvec2 at = uvec2(ivec2(gl_FragCoord.xy));
    return int(uint(terms.x) + uint(terms.y) * at.x + uint(terms.z) * at.y);
}

// floor(sqrt(x)) for x from 0 to 2^31 - 2^18.
int root(int x) {
    int guess = int(sqrt(float(x)) + 0.5);
    return guess - int(guess * guess > x);
}

// floor(x / y) for x from 0 and y above 0, where the result is below 2^18.
int quotient(int x, int y) {
    int guess = int(float(x) / float(y) + 0.5);
    return guess - int(guess * y > x);
}

// A colour as two words of two channels, so that each multiplication does two.
uvec2 spread(uint color) { return uvec2(color, color >> 8) & even_bytes; }

// The colour for a sum of spread colours whose weights add up to 256 at most.
uint gather(uvec2 sum) {
    sum += 0x00800080u;
    return ((sum.x >> 8) & even_bytes) | (sum.y & ~even_bytes);
}

// `share` is 0 to 256.
uint blend(uint from, uint to, int share) {
    return gather((spread(from) << 8) + (spread(to) - spread(from)) * uint(share));
}

// How much of a pixel, 0 to 256, is covered when its centre is `inside` 256ths of a pixel within an edge.
int coverage(int inside) { return HARD_EDGES == 1 ? int(inside >= 0) << 8 : clamp(inside + 128, 0, 256); }

// A vertical gradient: a plane that runs from 0 to 2^16, the top colour, and the bottom colour.
uint paint(ivec4 terms, int bottom) {
    return blend(uint(terms.w), uint(bottom), clamp(plane(ivec4(terms.x, 0, terms.zw)) >> 8, 0, 256));
}
