// The start of every fragment shader. All shading is in integers: float results differ by CPU and by
// Mesa version. Where a float stands in for a slow integer operation, the result is corrected until exact.
// "Q12" means a number times 2^12. A colour is one word, red in the low byte, with premultiplied alpha.

// xy: this surface's corner in the frame. zw: the sample's offset from the pixel's centre, in eighths.
uniform ivec4 place;
// x: 1 for edges without antialiasing. The others are solid.glsl's.
uniform ivec4 look;

ivec2 pixel() { return ivec2(gl_FragCoord.xy) + place.xy; }

// The terms may wrap around; the sum is right wherever the true value fits.
int plane(ivec3 terms, ivec2 at) {
    return int(uint(terms.x) + uint(terms.y) * uint(at.x) + uint(terms.z) * uint(at.y));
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

// 3x^2 - 2x^3 in Q12, for x from 0 to 1.
int ease(int x) { return (((x * x) >> 10) * (12288 - 2 * x)) >> 14; }

// `share` is 0 to 256. Two channels go through each multiplication.
uint blend(uint from, uint to, int share) {
    const uint mask = 0x00ff00ffu;
    uint even = from & mask;
    uint odd = (from >> 8) & mask;
    even = (even << 8) + ((to & mask) - even) * uint(share) + 0x00800080u;
    odd = (odd << 8) + (((to >> 8) & mask) - odd) * uint(share) + 0x00800080u;
    return ((even >> 8) & mask) | (odd & ~mask);
}

// How much of a pixel, 0 to 256, is covered when its centre is `inside` 256ths of a pixel within an edge.
int coverage(int inside) { return clamp((inside << (look.x * 8)) + 128 + look.x * 128, 0, 256); }

// x and y: the colours. z and w: a plane in y that runs from 0 to 2^16 between them.
uint paint(ivec4 gradient, int y) {
    return blend(uint(gradient.x), uint(gradient.y), clamp((gradient.z + gradient.w * y) >> 8, 0, 256));
}
